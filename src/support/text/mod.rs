//! Reading text as people save it, and showing it so that it stays text.

mod clip;
mod decode;
mod escape;
mod order;
pub mod pattern;
mod suggest;

pub use clip::*;
pub use decode::*;
pub use escape::*;
pub use order::natural_order;
pub use suggest::*;
