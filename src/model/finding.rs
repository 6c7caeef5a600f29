//! What `verify` finds out about a problem.

use serde::{Deserialize, Serialize};

/// The outcome of one of `verify`'s checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Finding {
    pub problem: String,
    /// What was checked: `inputs`, `answers`, `generator`, `time limit`, `reference`, or a submission's name.
    pub subject: String,
    pub status: Status,
    /// The first line is a summary.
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
    /// The subject of a finding about the reference solution.
    pub const REFERENCE: &str = "reference";
}
