//! What helps a teacher to review a class: known mistakes, changes since the last run, and sources.

pub mod comments;
pub mod mistakes;
pub mod regrade;
pub mod sources;
