//! Watches a running program: measures it, and ends it at a limit.

pub mod cancel;
pub mod caps;
pub mod clock;
pub mod idle;
pub mod monitor;
pub mod tree;
pub mod usage;
