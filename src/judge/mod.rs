//! Turns what a run did into a verdict, a diff and points. Starts no program.

pub mod checker;
pub mod compare;
pub mod diagnose;
pub mod diff;
pub mod evidence;
pub mod score;
pub mod suite;
pub mod verdict;
