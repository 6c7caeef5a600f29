//! Reads the results of a test framework's run.

pub mod test_report;
pub mod test_run;
