//! Turns what a run did into a verdict, a diff and points. Starts no program.

pub mod compare;
mod credit;
pub mod diff;
pub mod excerpt;
pub mod execution;
pub mod exit;
pub mod expectation;
pub mod flags;
pub mod interaction;
pub mod interval;
pub mod isolation;
pub mod likeness;
mod missing_library;
pub mod objective;
pub mod protocol;
pub mod repeat;
pub mod sanitizer;
pub mod score;
pub mod test_report;
pub mod test_run;
pub mod transcript;
