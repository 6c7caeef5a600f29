//! Cuts text to a length that a report can show.

use super::escape::{visible, visible_lines};

/// A tool's message, made visible and cut to a size that a report can hold for every case.
pub fn short_message(bytes: &[u8]) -> String {
    const LINES: usize = 50;
    const COLUMNS: usize = 240;
    let text = visible_lines(bytes);
    let mut lines: Vec<_> =
        text.lines().take(LINES).map(|line| clip(line.as_bytes(), COLUMNS)).collect();
    if text.lines().count() > LINES {
        lines.push("…".to_owned());
    }
    lines.join("\n")
}

/// As [`visible`], cut short with `…` after about `columns`.
pub fn clip(bytes: &[u8], columns: usize) -> String {
    let start = fitting_start(bytes, columns);
    visible(start) + if start.len() < bytes.len() { "…" } else { "" }
}

/// `text`, cut short with `…` if it has more than so many characters.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The longest start of `bytes` that fits in about `columns` once it is made visible.
pub fn fitting_start(bytes: &[u8], columns: usize) -> &[u8] {
    let start = &bytes[..bytes.len().min(most_bytes_in(columns))];
    &bytes[..fitting_length(characters(start), columns)]
}

/// The longest end of `bytes` that fits in about `columns` once it is made visible.
pub fn fitting_end(bytes: &[u8], columns: usize) -> &[u8] {
    let end = &bytes[bytes.len().saturating_sub(most_bytes_in(columns))..];
    let characters: Vec<_> = characters(end).collect();
    &bytes[bytes.len() - fitting_length(characters.into_iter().rev(), columns)..]
}

/// A character has up to four bytes. One more is counted, which a cut may split.
fn most_bytes_in(columns: usize) -> usize {
    4 * (columns + 1)
}

/// Each character's bytes; a byte that is not UTF-8 counts as one.
fn characters(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
        valid.chain(chunk.invalid().chunks(1))
    })
}

/// How many bytes the leading `characters` that fit in `columns` have.
fn fitting_length<'a>(characters: impl Iterator<Item = &'a [u8]>, columns: usize) -> usize {
    let mut used_columns = 0;
    let mut length = 0;
    for character in characters {
        used_columns += width(character);
        if used_columns > columns {
            break;
        }
        length += character.len();
    }
    length
}

/// About how many columns a character takes once it is made visible.
fn width(character: &[u8]) -> usize {
    let shown = visible(character);
    if shown.is_ascii() {
        return shown.len();
    }
    // Half the bytes is right for accents and CJK, and bounds the size of any text.
    shown.len().div_ceil(2)
}

/// The first few of `names`, with commas between them, and how many more there are.
pub fn first_few(names: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 8;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
