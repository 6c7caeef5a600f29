//! The parts of a problem besides its cases: its checking, objective, examples and generation.

pub mod checking;
pub mod example;
pub mod generation;
pub mod objective;
