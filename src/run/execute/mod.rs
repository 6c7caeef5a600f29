//! Runs a submission on one case or one suite, and has the run judged.

pub mod attempt;
pub mod case;
pub mod dialogue;
pub mod interactive;
pub mod setup;
pub mod suite;
pub mod worker;
