//! Characters that a reader cannot tell apart, such as `é` and `e` with a combining accent.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::model::{Diff, DiffSide, Remark};

/// Each character of the first text looks like the one at its place in the second.
const TYPOGRAPHIC: (&str, &str) = ("‘’‚′ʼ´`“”„″‐‑‒–—−", "'''''''\"\"\"\"------");
const CYRILLIC: (&str, &str) = ("аеорсухАВЕКМНОРСТХ", "aeopcyxABEKMHOPCTX");
const ZERO_WIDTH: [char; 3] = ['\u{200b}', '\u{2060}', '\u{feff}'];

/// Equal for two texts that look the same.
pub fn skeleton(text: &str) -> String {
    let visible = text.chars().filter(|character| !ZERO_WIDTH.contains(character));
    visible.map(plain_form).nfkd().collect()
}

fn plain_form(character: char) -> char {
    let mut pairs =
        [TYPOGRAPHIC, CYRILLIC].into_iter().flat_map(|(odd, plain)| odd.chars().zip(plain.chars()));
    pairs.find(|&(odd, _)| odd == character).map_or(character, |(_, plain)| plain)
}

/// Names two characters of a diff that differ, but look the same.
pub fn remark(diff: &Diff) -> Option<Remark> {
    let expected = changed_characters(diff, DiffSide::Expected);
    let actual = changed_characters(diff, DiffSide::Actual);
    if expected.iter().chain(&actual).all(|character| character.is_ascii()) {
        return None;
    }
    for wanted in expected.iter().filter(|wanted| !actual.contains(wanted)) {
        let look = skeleton(wanted);
        if let Some(got) = actual.iter().find(|got| skeleton(got) == look) {
            return Some(Remark::Lookalike { expected: wanted.clone(), got: got.clone() });
        }
    }
    None
}

/// Each with its combining marks.
fn changed_characters(diff: &Diff, side: DiffSide) -> Vec<String> {
    let spans = diff.lines.iter().filter(|line| line.side == side).flat_map(|line| &line.spans);
    let mut characters: Vec<String> = Vec::new();
    for character in spans.filter(|span| span.changed).flat_map(|span| span.text.chars()) {
        match characters.last_mut() {
            Some(last) if is_combining_mark(character) => last.push(character),
            _ => characters.push(character.into()),
        }
    }
    characters
}
