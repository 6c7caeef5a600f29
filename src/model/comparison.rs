//! The settings of the built-in comparisons.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::support::text::fold_case;
use crate::support::text::pattern::{LetterCase, Pattern};
use crate::support::units::ByteSize;

/// How much of an output counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CompareMode {
    /// Line by line; line-end style, spaces at the end of a line and blank lines at the end are ignored
    #[default]
    Lines,
    /// Word by word; all layout is ignored
    Tokens,
    /// Byte by byte
    Exact,
    /// The output ends with the answer's words; prompts before them are ignored
    Ending,
    /// Each line of the answer occurs in the output, in order, as whole words
    Contains,
    /// The answer is a regular expression that matches somewhere in the output
    Regex,
    /// The answer occurs anywhere in the output, even inside a word or a number
    Substring,
    /// Both are Python literals, and are equal as values
    Value,
}

impl CompareMode {
    /// As in flags and settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Tokens => "tokens",
            Self::Exact => "exact",
            Self::Ending => "ending",
            Self::Contains => "contains",
            Self::Regex => "regex",
            Self::Substring => "substring",
            Self::Value => "value",
        }
    }

    /// Whether the mode goes token by token, as a tolerance needs.
    pub fn compares_tokens(self) -> bool {
        matches!(self, Self::Tokens | Self::Ending | Self::Contains)
    }

    pub fn takes_tolerance(self) -> bool {
        self.compares_tokens() || self == Self::Value
    }
}

impl fmt::Display for CompareMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How an output is compared with its answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: CompareMode,
    /// Letters match in either case.
    pub ignore_case: bool,
    /// Under `ignore_case`: only `A` to `Z` do, as in Kattis's default validator.
    pub folds_only_ascii: bool,
    /// Where tokens are compared: numbers match if either tolerance that is set allows it.
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Where tokens are compared: the space between the tokens must be the same too.
    pub space_sensitive: bool,
    /// Only this pattern's matches in the answer and in the output are compared.
    pub extract: Option<Pattern>,
    /// As in GitHub Classroom: CRLF becomes LF, the space at the texts' ends is dropped, and all
    /// else stays, colour codes included.
    pub trim: bool,
}

impl Comparison {
    /// The most of an answer, and of an output, that is compared in memory.
    pub const LARGEST_IN_MEMORY: ByteSize = ByteSize::mib(64);

    /// Whether the comparison passes over a part of the output, such as its prompts.
    pub fn leaves_out_text(&self) -> bool {
        let is_whole = matches!(
            self.mode,
            CompareMode::Lines | CompareMode::Tokens | CompareMode::Exact | CompareMode::Value
        );
        self.extract.is_some() || !is_whole
    }

    /// Whether the comparison takes both texts in memory.
    pub fn is_in_memory(&self) -> bool {
        self.leaves_out_text() || self.trim || self.mode == CompareMode::Value
    }

    /// The text of the error for an answer or an output that is past [`Self::LARGEST_IN_MEMORY`].
    pub fn too_large(&self, what: &str) -> String {
        let name = if self.extract.is_some() { "extract" } else { self.mode.name() };
        format!("{what} is larger than {}, the limit for `{name}`", Self::LARGEST_IN_MEMORY)
    }

    /// The part of a text that the mode gets to see.
    pub fn extracted<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        let text = if self.trim { trimmed(text) } else { text };
        match &self.extract {
            Some(pattern) => {
                Cow::Owned(pattern.extract(text, LetterCase::ignored_if(self.ignore_case)))
            }
            None => Cow::Borrowed(text),
        }
    }

    /// Equal for two texts that differ only in the letter case that is ignored.
    pub fn folded<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        if !self.ignore_case {
            return Cow::Borrowed(text);
        }
        Cow::Owned(if self.folds_only_ascii { text.to_ascii_lowercase() } else { fold_case(text) })
    }

    /// With this absolute and relative tolerance, in a mode that takes one.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self {
            mode: if self.mode.takes_tolerance() { self.mode } else { CompareMode::Tokens },
            absolute_tolerance: Some(tolerance),
            relative_tolerance: Some(tolerance),
            ..self
        }
    }

    /// Whether numbers are compared by their value.
    pub fn has_tolerance(&self) -> bool {
        self.mode.compares_tokens()
            && (self.absolute_tolerance.is_some() || self.relative_tolerance.is_some())
    }

    /// Whether it makes no difference how the tokens are spread over lines.
    pub fn ignores_layout(&self) -> bool {
        self.mode == CompareMode::Tokens && !self.space_sensitive
    }

    /// Whether even line ends and trailing space must be the same.
    pub fn counts_all_space(&self) -> bool {
        self.mode != CompareMode::Lines && !self.ignores_layout()
    }
}

/// As JavaScript's `trim`, which takes a byte-order mark for space.
fn trimmed(text: &[u8]) -> &[u8] {
    match str::from_utf8(text) {
        Ok(text) => text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').as_bytes(),
        Err(_) => text.trim_ascii(),
    }
}
