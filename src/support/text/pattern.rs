//! A regular expression that a user wrote, to be sought in a program's output.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::support::text::clip;
use crate::support::units::ByteSize;

const LONGEST: ByteSize = ByteSize(64 << 10);

/// A pattern never matches the empty string, since that is found in any output.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    // A clone of a `Regex` would have a cache of its own, and every case has a clone.
    as_written: Arc<Regex>,
    ignoring_case: Arc<Regex>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LetterCase {
    Matters,
    Ignored,
}

impl LetterCase {
    pub fn ignored_if(ignore_case: bool) -> Self {
        if ignore_case { Self::Ignored } else { Self::Matters }
    }
}

/// Why a text is no pattern.
#[derive(Debug)]
pub struct PatternError {
    pub cause: String,
    pub fix: &'static str,
}

/// `^` and `$` match at each line's start and end.
pub fn compile(text: &str, case: LetterCase) -> Result<Regex, PatternError> {
    let regex = build(text, case)?;
    if regex.is_match(b"") { Err(matches_anything()) } else { Ok(regex) }
}

/// As [`compile`], but a pattern such as `\A\d*\z` may accept an empty text, as it does not accept all.
pub fn compile_for_whole_text(text: &str, case: LetterCase) -> Result<Regex, PatternError> {
    let regex = build(text, case)?;
    let matches_all = regex.is_match(b"") && regex.is_match(b"?! 1\nx\n");
    if matches_all { Err(matches_anything()) } else { Ok(regex) }
}

fn matches_anything() -> PatternError {
    let cause = "the pattern matches the empty string, so any output has a match".to_owned();
    PatternError { cause, fix: r"make it need at least one character, as with \d+ in place of \d*" }
}

fn build(text: &str, case: LetterCase) -> Result<Regex, PatternError> {
    if text.len() as u64 > LONGEST.0 {
        let cause = format!("the pattern is longer than {LONGEST}");
        return Err(PatternError { cause, fix: "write a shorter one" });
    }
    let built = RegexBuilder::new(text)
        .multi_line(true)
        .case_insensitive(case == LetterCase::Ignored)
        .build();
    built.map_err(|error| {
        // The lines before the last quote the pattern.
        let error = error.to_string();
        let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        let cause = format!("the pattern is not valid: {}", clip(reason.as_bytes(), 120));
        let fix = r"correct it; a sign that stands for itself takes a backslash, as in \( or \*";
        PatternError { cause, fix }
    })
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, PatternError> {
        Ok(Self {
            as_written: Arc::new(compile(text, LetterCase::Matters)?),
            ignoring_case: Arc::new(compile(text, LetterCase::Ignored)?),
        })
    }

    pub fn as_str(&self) -> &str {
        self.as_written.as_str()
    }

    /// For a message: visible, and cut short.
    pub fn quoted(&self) -> String {
        format!("`{}`", clip(self.as_str().as_bytes(), 80))
    }

    /// The text of each match: the first group that took part in it, or else the whole match.
    pub fn find_all<'a>(
        &'a self,
        text: &'a [u8],
        case: LetterCase,
    ) -> Box<dyn Iterator<Item = Range<usize>> + 'a> {
        let regex = match case {
            LetterCase::Matters => &self.as_written,
            LetterCase::Ignored => &self.ignoring_case,
        };
        // Asking for groups takes several times as long.
        if regex.captures_len() == 1 {
            return Box::new(regex.find_iter(text).map(|found| found.range()));
        }
        Box::new(regex.captures_iter(text).map(|groups| {
            let first_group = groups.iter().skip(1).flatten().next();
            first_group.unwrap_or(groups.get_match()).range()
        }))
    }

    /// What [`Self::find_all`] finds, each with a line end.
    pub fn extract(&self, text: &[u8], case: LetterCase) -> Vec<u8> {
        let mut lines = Vec::new();
        for found in self.find_all(text, case) {
            lines.extend_from_slice(&text[found]);
            lines.push(b'\n');
        }
        lines
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::new(text).map_err(|error| format!("{}; {}", error.cause, error.fix))
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_may_use_unicode_properties() {
        let words: Pattern = r"\p{Alphabetic}+".parse().unwrap();
        assert_eq!(
            words.extract("1 Zoë, 火柴".as_bytes(), LetterCase::Matters),
            "Zoë\n火柴\n".as_bytes()
        );
    }
}
