//! Finds the likely cause of a failure, and whether it is the program's own.

pub mod flags;
pub mod isolation;
pub mod likeness;
pub mod missing_library;
pub mod mistakes;
mod outvoted;
pub mod sanitizer;
