//! How a search, or the shrinking of one case, ended.

use super::oracle::FailingInput;
use crate::model::{CaseResult, Verdict};
use crate::support::error::Result;

pub struct Exploration {
    pub verdict: Verdict,
    /// The smallest failure that was found.
    pub failure: Option<FailingInput>,
    /// Set if every round of a search passed, to stand for them all in the report.
    pub slowest_pass: Option<CaseResult>,
    /// What was done, with a line for each stage, or why nothing could be.
    pub account: Vec<String>,
    /// What casts doubt on the result, or on the problem's own programs.
    pub warnings: Vec<String>,
}

impl Exploration {
    pub fn without_failure(verdict: Verdict, account: impl Into<String>) -> Self {
        Self {
            verdict,
            failure: None,
            slowest_pass: None,
            account: vec![account.into()],
            warnings: Vec::new(),
        }
    }
}

/// An outcome as it is shown, once the failing input has been written.
pub struct Conclusion<T> {
    pub shown: T,
    pub warnings: Vec<String>,
    /// Whether the failing input could be written. The input is shown either way.
    pub kept: Result<()>,
}
