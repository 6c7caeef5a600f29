//! Cuts text to a length that a report can show.

use super::visible;

/// A tool's message, made visible and cut to a size that a report can hold for every case.
pub fn short_message(bytes: &[u8]) -> String {
    const LINES: usize = 50;
    const COLUMNS: usize = 240;
    let text = super::visible_lines(bytes);
    let more = text.lines().nth(LINES).map(|_| "…".to_owned());
    let lines = text.lines().take(LINES).map(|line| clip(line.as_bytes(), COLUMNS));
    lines.chain(more).collect::<Vec<_>>().join("\n")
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
    let near = &bytes[..bytes.len().min(4 * columns + 4)];
    &bytes[..fitting_length(characters(near), columns)]
}

/// The longest end of `bytes` that fits in about `columns` once it is made visible.
pub fn fitting_end(bytes: &[u8], columns: usize) -> &[u8] {
    let near: Vec<_> = characters(&bytes[bytes.len().saturating_sub(4 * columns + 4)..]).collect();
    &bytes[bytes.len() - fitting_length(near.into_iter().rev(), columns)..]
}

/// Each character's bytes; a byte that is not UTF-8 counts as one.
fn characters(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
        valid.chain(chunk.invalid().chunks(1))
    })
}

fn fitting_length<'a>(characters: impl Iterator<Item = &'a [u8]>, columns: usize) -> usize {
    let mut used = 0;
    let fits = |character: &&[u8]| {
        used += match character {
            [b' '..=b'~'] => 1,
            // Going by bytes is right for accents and CJK, and bounds the size of any text.
            _ => match visible(character) {
                escape if escape.is_ascii() => escape.len(),
                plain => plain.len().div_ceil(2),
            },
        };
        used <= columns
    };
    characters.take_while(fits).map(<[u8]>::len).sum()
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
