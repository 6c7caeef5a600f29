//! The plain data that every other module shares. Nothing here does I/O.

mod baseline;
mod cause;
mod class;
mod comparison;
mod detail;
mod doubt;
mod finding;
mod lenient;
mod limits;
mod measurements;
mod objective;
mod report;
mod shard;
mod stored_digest;
mod total;
mod upload;
mod verdict;

pub use baseline::*;
pub use cause::*;
pub use class::*;
pub use comparison::*;
pub use detail::*;
pub use doubt::*;
pub use finding::*;
pub use limits::*;
pub use measurements::*;
pub use objective::*;
pub use report::*;
pub use shard::*;
pub use stored_digest::*;
pub use total::*;
pub use upload::*;
pub use verdict::*;
