//! Reads the results of a test framework's run.

pub mod command_id;
pub mod observations;
pub mod test_report;
pub mod test_run;
