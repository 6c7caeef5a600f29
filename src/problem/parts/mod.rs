//! The parts of a problem besides its cases.

pub mod authoring;
pub mod checking;
pub mod example;
pub mod folders;
pub mod generation;
pub mod objective;
pub mod origin;
pub mod setup;
pub mod suites;
pub mod timing;
