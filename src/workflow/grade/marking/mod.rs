//! From a student's results to their total: lateness, manual marks and overrides.

mod columns;
pub mod edits;
pub mod given;
pub mod lateness;
pub mod marks_file;
pub mod total;
