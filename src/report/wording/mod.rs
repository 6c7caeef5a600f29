//! Puts causes, doubts and remedies into words. No decision anywhere reads these words.

pub mod doubt;
mod remedy;
