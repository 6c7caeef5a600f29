//! Reading text as people save it, and showing it so that it stays text.

mod decode;
mod escape;
mod excerpt;
mod order;
mod suggest;
mod transcript;

pub use decode::*;
pub use escape::*;
pub use excerpt::*;
pub use order::natural_order;
pub use suggest::*;
pub use transcript::Transcript;
