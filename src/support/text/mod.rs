//! Reading text as people save it, and showing it so that it stays text.

mod clip;
mod colours;
mod decode;
mod escape;
mod letter_case;
mod order;
pub mod pattern;
mod suggest;

pub use clip::{clip, first_few, fitting_end, fitting_start, short_message, shortened};
pub use colours::{seeks_colours, without_colours};
pub use decode::{clean, decode, guess_encoding, open_clean};
pub use escape::{
    display_path, is_plain_word, shell_words, spreadsheet_text, visible, visible_lines,
};
pub use letter_case::{fold_case, fold_character};
pub use order::natural_order;
pub use suggest::nearest;
