//! Puts causes, doubts and remedies into words. No decision anywhere reads these words.

pub mod audit;
pub mod breach;
pub mod broken_rule;
mod build;
mod call;
mod cause;
mod change;
mod checker;
mod crash;
mod difference;
pub mod doubt;
mod finding;
mod judge_fault;
mod limit;
mod near_miss;
mod no_program;
mod remedy;
mod rerun_cause;
mod stated_cause;
mod unlike;
