//! From a student's results to their total: lateness, manual marks and overrides.

pub mod given;
pub mod lateness;
pub mod marks_file;
pub mod total;
