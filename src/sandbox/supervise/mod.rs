//! Watches a running program: measures it, and ends it at a limit.

pub mod cancel;
pub mod caps;
pub mod clock;
mod idle;
pub mod keyboard;
pub mod monitor;
pub mod procfs;
mod stages;
pub mod tree;
mod usage;
