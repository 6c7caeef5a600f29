//! Finds the changed words, by the comparison's own idea of what is the same.

use std::ops::Range;

use super::align::{Prefix, align};
use super::number::numbers_match;
use super::window::{Line, character_start, is_space};
use crate::model::Comparison;

/// More words than these do not fit in a diff.
const MOST_WORDS: usize = 100;
/// In a longer word, such as a row of a grid, only the part that differs is stressed.
const WHOLE_WORD_BYTES: usize = 20;

/// Lines of one stream, in which changes are to be marked.
pub struct Passage<'lines, 'text> {
    pub lines: &'lines mut [Line<'text>],
    /// More words follow these lines.
    pub goes_on: bool,
}

impl<'lines, 'text> Passage<'lines, 'text> {
    pub fn of_line(line: &'lines mut Line<'text>) -> Self {
        Self { goes_on: line.cut_after, lines: std::slice::from_mut(line) }
    }
}

/// A token, or the space between two.
struct Word<'a> {
    /// An index into the passage's lines.
    line: usize,
    /// The word's offset in that line.
    start: usize,
    bytes: &'a [u8],
}

/// Whether two tokens match, or two stretches of space.
pub fn same_word(how: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    expected == actual
        || (how.ignore_case && how.folded(expected) == how.folded(actual))
        || (how.has_tolerance() && numbers_match(how, expected, actual))
}

/// Whether two whole lines match, where layout counts.
pub fn same_line(how: &Comparison, expected: &Line, actual: &Line) -> bool {
    if expected.cut_before || expected.cut_after || actual.cut_before || actual.cut_after {
        return false;
    }
    if how.counts_all_space() && expected.has_line_end != actual.has_line_end {
        return false;
    }
    let mut actual_words = split(actual.bytes);
    let is_matched = |word| actual_words.next().is_some_and(|other| same_word(how, word, other));
    split(expected.bytes).all(is_matched) && actual_words.next().is_none()
}

/// Fills in the `changes` of both passages' lines.
pub fn mark_changes<'a>(how: &Comparison, expected: Passage<'_, 'a>, actual: Passage<'_, 'a>) {
    let same = |expected: &Word, actual: &Word| same_word(how, expected.bytes, actual.bytes);
    let old = words(how, expected.lines);
    let new = words(how, actual.lines);
    let matching = old.iter().zip(&new).take_while(|(old, new)| same(old, new)).count();
    let old = &old[matching..];
    let new = &new[matching..];
    let blocks = align(
        Prefix { items: old, goes_on: expected.goes_on }.cut_to(MOST_WORDS),
        Prefix { items: new, goes_on: actual.goes_on }.cut_to(MOST_WORDS),
        same,
    );
    for block in blocks.into_iter().filter(|block| !block.same) {
        let removed = &old[block.expected];
        let added = &new[block.actual];
        mark_words(how, expected.lines, removed, added);
        mark_words(how, actual.lines, added, removed);
    }
}

/// Marks each of the `changed` words where it differs from its counterpart among `others`.
fn mark_words(how: &Comparison, lines: &mut [Line], changed: &[Word], others: &[Word]) {
    for (index, word) in changed.iter().enumerate() {
        let other = others.get(index).map_or(&[][..], |other| other.bytes);
        let part = differing_part(how, word.bytes, other);
        lines[word.line].changes.push(word.start + part.start..word.start + part.end);
    }
}

fn split(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.chunk_by(|&left, &right| is_space(left) == is_space(right))
}

/// The words that count, from each line's `from` on.
fn words<'a>(how: &Comparison, lines: &[Line<'a>]) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let mut start = line.from;
        for bytes in split(&line.bytes[line.from..]) {
            if !(how.ignores_layout() && is_space(bytes[0])) {
                words.push(Word { line: index, start, bytes });
            }
            start += bytes.len();
        }
    }
    // The window may have cut the last word in two.
    if words.len() > 1 && lines.last().is_some_and(|line| line.cut_after) {
        words.pop();
    }
    words
}

/// All of a short word. Of a long one, what lies between the start and the end that both share.
fn differing_part(how: &Comparison, word: &[u8], other: &[u8]) -> Range<usize> {
    if word.len().min(other.len()) <= WHOLE_WORD_BYTES {
        return 0..word.len();
    }
    let same = |(a, b): &(&u8, &u8)| a == b || (how.ignore_case && a.eq_ignore_ascii_case(b));
    let start = word.iter().zip(other).take_while(same).count();
    let from_end = word[start..].iter().rev().zip(other[start..].iter().rev());
    let mut end = word.len() - from_end.take_while(same).count();
    while character_start(word, end) < end {
        end += 1;
    }
    character_start(word, start)..end
}
