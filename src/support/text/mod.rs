//! Reading text as people save it, and showing it so that it stays text.

mod clip;
mod decode;
mod escape;
mod order;
pub mod pattern;
mod suggest;

pub use clip::{clip, first_few, fitting_end, fitting_start, short_message, shortened};
pub use decode::{clean, decode, guess_encoding, open_clean};
pub use escape::{
    display_path, is_plain_word, shell_words, spreadsheet_text, visible, visible_lines,
};
pub use order::natural_order;
pub use suggest::nearest;
