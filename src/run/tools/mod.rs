//! Builds and runs a problem's own programs, its tools: checker, interactor, validators, generator
//! and reference.

pub(super) mod build;
pub(super) mod checker;
pub(super) mod checker_trial;
pub mod generator;
mod invoke;
pub mod reference;
pub mod validator;
