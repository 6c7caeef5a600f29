//! One module for each command. They decide what to run and what the results mean, and print nothing.

pub mod explore;
pub mod generate;
pub mod grade;
pub mod render;
pub mod session;
pub mod shards;
pub mod test;
pub mod verify;
