//! What a run came to: why it failed, what the machine did to it, and which files it read.

pub mod failure;
pub mod machine;
pub mod reads;
