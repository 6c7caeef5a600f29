//! The plain data that every other module shares. Nothing here does I/O.

mod baseline;
mod class;
mod comparison;
mod detail;
mod doubt;
mod finding;
mod limits;
mod measurements;
mod report;
mod shard;
mod upload;
mod verdict;

pub use baseline::*;
pub use class::*;
pub use comparison::*;
pub use detail::*;
pub use doubt::*;
pub use finding::*;
pub use limits::*;
pub use measurements::*;
pub use report::*;
pub use shard::*;
pub use upload::*;
pub use verdict::*;
