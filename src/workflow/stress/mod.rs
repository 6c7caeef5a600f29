//! Searches for an input on which a submission fails, and shrinks it. Prints nothing.
//!
//! Inputs are tried on all threads, but their outcomes are read in order, and the first that counts
//! decides. So the number of jobs changes how long it takes, and not what is found.

mod bench;
pub mod keep;
mod reduce;
mod rounds;
mod search;
pub mod shrink;

use std::time::{Duration, Instant};

pub use bench::{Bench, Failure};
pub use search::{Budget, Search};

use crate::model::{CaseResult, Verdict};

/// What a generated input is called, and with a number the case that it becomes.
pub const CASE_NAME: &str = "stress";

/// Told now and then, from any thread, how far the work has come.
pub type Status<'a> = &'a (dyn Fn(String) + Sync);

/// How a search, or the shrinking of one case, ended.
pub struct Outcome {
    pub verdict: Verdict,
    /// The smallest that was found.
    pub failure: Option<Failure>,
    /// It stands for a search in which every round passed.
    pub slowest_pass: Option<CaseResult>,
    /// What was done, a line for each stage; or why nothing could be.
    pub account: Vec<String>,
    /// What casts doubt on the result, or on the problem's own programs.
    pub warnings: Vec<String>,
}

impl Outcome {
    pub fn without_failure(verdict: Verdict, account: String) -> Self {
        let (account, warnings) = (vec![account], Vec::new());
        Self { verdict, failure: None, slowest_pass: None, account, warnings }
    }
}

/// The end of a budget of time.
#[derive(Clone, Copy)]
struct Deadline {
    start: Instant,
    allowed: Option<Duration>,
}

impl Deadline {
    fn after(allowed: Option<Duration>) -> Self {
        Self { start: Instant::now(), allowed }
    }

    fn has_passed(self) -> bool {
        self.allowed.is_some_and(|allowed| self.start.elapsed() >= allowed)
    }
}
