//! A model of an input's structure, guessed from its text alone. Pure, and knows no problem.
//!
//! A [`Document`] is the text as lines of words. In it, `layout` finds the *parts*: each a [`List`]
//! of like items with the count that announces it, or a [`Graph`]. `numbers` and `characters` find
//! the values that belong together. A change to a document is an [`Edit`].
//!
//! Every guess may be wrong, and guesses overlap. A validator can tell which edits give a valid
//! input. Without one, `format` keeps the guesses that hold in all of a problem's cases.

pub mod blocks;
pub mod characters;
mod document;
mod graph;
mod header;
pub mod layout;
mod list;
pub mod numbers;

pub use document::{Document, Edit, Line, Replacement, Span, Word, integer};
pub use graph::Graph;
pub use layout::InputPart;
pub use list::{List, Punctuation, Row};
