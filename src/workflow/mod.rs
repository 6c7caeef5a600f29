//! One module for each command. They decide what to run and what the results mean, and print nothing.

pub mod generate;
pub mod grade;
pub mod merge;
mod missing_cases;
pub mod session;
pub mod stress;
mod suites;
pub mod test;
pub mod timing;
pub mod verify;
