//! Regular expressions over sources and messages, compiled only when a run needs them.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};
use serde::Deserialize;

use crate::support::error::{Error, Result};

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    text: String,
    /// Compiling the patterns of all languages would take longer than judging a small case.
    compiled: OnceLock<Option<Regex>>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self { text, compiled: OnceLock::new() }
    }
}

/// Matches what any of the patterns does.
impl<'a> FromIterator<&'a Pattern> for Pattern {
    fn from_iter<I: IntoIterator<Item = &'a Pattern>>(patterns: I) -> Self {
        let parts: Vec<_> =
            patterns.into_iter().map(|pattern| format!("(?:{})", pattern.text)).collect();
        parts.join("|").into()
    }
}

impl Pattern {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn validate(&self) -> Result<()> {
        Regex::new(&self.text).map(drop).map_err(Error::input)
    }

    fn regex(&self) -> Option<&Regex> {
        self.compiled.get_or_init(|| Regex::new(&self.text).ok()).as_ref()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    pub fn matches<'t>(&self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        self.regex().into_iter().flat_map(move |regex| regex.captures_iter(text))
    }

    /// The first group of each match.
    pub fn captures<'t>(&self, text: &'t str) -> Vec<&'t str> {
        self.matches(text).filter_map(|found| Some(found.get(1)?.as_str())).collect()
    }
}

/// A source in C's family without its comments and literals, where a `main` would not count.
pub fn code_only(source: &str) -> Cow<'_, str> {
    static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
        let parts = [
            r"//[^\n]*",
            r"(?s)/\*.*?\*/",
            r#"(?s)""".*?""""#,
            r#""(?:\\.|[^"\\\n])*""#,
            r"'(?:\\.[0-9a-fA-F]*|[^'\\\n])'",
        ];
        Regex::new(&parts.map(|part| format!("(?:{part})")).join("|")).expect("a fixed pattern")
    });
    NOT_CODE.replace_all(source, " ")
}
