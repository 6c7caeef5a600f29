//! From how runs ended to their verdicts.

pub mod execution;
pub mod exit;
pub mod expectation;
pub mod interaction;
pub mod needed_cases;
pub mod no_grade;
pub mod repeat;
pub mod ruling;
