//! Loads a problem in ojudge's own layout: reads its settings, and finds its cases and programs.

pub mod discover;
pub mod manifest;
pub mod native;
pub mod numbered;
pub mod overrides;
pub mod pitfalls;
pub mod programs;
pub mod tolerance;
pub mod unanswered;
