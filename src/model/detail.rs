//! The evidence for a failed case. All text here is bounded, and has its control characters escaped.

use serde::{Deserialize, Serialize};

/// What a reader needs to see why a case failed. A case that passed has only its standard
/// error, and its output if it has no answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Detail {
    /// What was run, as a student would type it, unless the case is a plain one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    /// A few of the files that the program was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<NamedExcerpt>,
    /// From a built-in comparison: the first thing that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// The other things that differ, where a case expects several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_diffs: Vec<Diff>,
    /// The answer, if there is no diff, or if it is small and the diff shows only a part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Excerpt>,
    /// The program's output, if there is no diff, or beside the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Excerpt>,
    /// As `answer`, for standard error and the other files that a case expects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_answers: Vec<NamedExcerpt>,
    /// What the program wrote to those files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_outputs: Vec<NamedExcerpt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
    /// In an interactive case's transcript, the interactor's lines start with `< `, and the program's with `> `.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Excerpt>,
}

impl Detail {
    /// The first diff becomes `diff`, and the others `more_diffs`.
    pub fn of_diffs(diffs: Vec<Diff>) -> Self {
        let mut diffs = diffs.into_iter();
        Self { diff: diffs.next(), more_diffs: diffs.collect(), ..Self::default() }
    }

    pub fn diffs(&self) -> impl Iterator<Item = &Diff> {
        self.diff.iter().chain(&self.more_diffs)
    }
}

/// Some lines of a stream. A `…` marks each place where something is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Excerpt {
    /// Lines joined by `\n`, with none at the end.
    pub text: String,
    /// The size of the whole stream.
    pub total_bytes: u64,
    /// Whether anything is left out.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct NamedExcerpt {
    /// A file's name, or `standard error`.
    pub name: String,
    #[serde(flatten)]
    pub excerpt: Excerpt,
}

/// The lines around the first difference between an answer and an output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Diff {
    /// What differs: a file's name, or `standard error`. Absent for standard output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub lines: Vec<DiffLine>,
    /// Whether either side goes on past these lines.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DiffLine {
    pub side: DiffSide,
    /// From 1: in the answer for `Expected`, else in the output.
    pub number: u64,
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum DiffSide {
    Both,
    Expected,
    Actual,
}

/// A stretch of a line; a changed one is to be stressed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Span {
    pub text: String,
    pub changed: bool,
}
