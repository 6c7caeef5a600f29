//! Finds the program in a submission, its language and its toolchain, and builds it into the cache.

pub mod access;
pub mod build;
pub mod cache;
pub mod framework;
pub mod language;
pub mod notebook;
pub mod submission;
pub mod warm;
