//! Builds and runs a problem's own programs: checker, interactor, validators, generator and reference.

pub mod build;
pub mod checker;
pub mod checker_trial;
pub mod invoke;
