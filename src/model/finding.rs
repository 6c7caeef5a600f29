//! What `verify` finds out about a problem.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Finding {
    pub problem: String,
    /// What was checked: `inputs`, `answers`, `generator`, `time limit`, `reference`, or a submission's name.
    pub subject: String,
    pub status: Status,
    /// Its first line is a summary.
    pub message: String,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    /// The problem lacks what this check needs, or the run was stopped.
    Skipped,
    Warning,
    Fault,
    /// The judge's side failed, so the check could not be made.
    JudgeError,
}

impl Finding {
    pub const REFERENCE: &str = "reference";

    /// The message's first line, and the rest.
    pub fn parts(&self) -> (&str, &str) {
        self.message.split_once('\n').unwrap_or((&self.message, ""))
    }
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Warning => "warning",
            Self::Fault => "fault",
            Self::JudgeError => "JE",
        }
    }
}
