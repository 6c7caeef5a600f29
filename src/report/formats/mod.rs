//! The reports that other programs read: JSON, JUnit, CSV, Markdown, GitHub and Gradescope.

pub mod csv;
pub mod github;
pub mod gradescope;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod suites;
