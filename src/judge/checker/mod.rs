//! Reads what checkers and interactors answer: a verdict, a credit or an objective's value.

pub mod credit;
pub mod objective;
pub mod protocol;
