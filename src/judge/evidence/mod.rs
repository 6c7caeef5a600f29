//! Bounded samples of what a run read and wrote, to show beside its verdict.

pub mod excerpt;
pub mod transcript;
