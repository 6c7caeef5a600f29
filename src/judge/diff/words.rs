//! Finds the changed words, by the comparison's own idea of what is the same.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

use super::number::numbers_match;
use super::window::{Line, character_start, is_space};
use crate::model::Comparison;

/// More words than these do not fit in a diff.
const MOST_WORDS: usize = 100;
/// In a longer word, such as a row of a grid, only the part that differs is stressed.
const WHOLE_WORD_BYTES: usize = 20;
/// A backstop: the inputs are so small that it is not reached.
const DEADLINE: Duration = Duration::from_millis(250);

/// A run of items that are the same on both sides, or that differ.
pub struct Block {
    pub same: bool,
    pub expected: Range<usize>,
    pub actual: Range<usize>,
}

/// An actual item, by its place. It equals the places of the expected items that it matches.
struct Actual<'a>(usize, &'a dyn Fn(usize, usize) -> bool);

impl PartialEq<usize> for Actual<'_> {
    fn eq(&self, expected: &usize) -> bool {
        self.1(*expected, self.0)
    }
}

/// Lines up two lists, each with whether it goes on out of sight. Items that have no partner only
/// because the other list was cut off are left out.
pub fn align<T>(
    (expected, expected_goes_on): (&[T], bool),
    (actual, actual_goes_on): (&[T], bool),
    same: &dyn Fn(&T, &T) -> bool,
) -> Vec<Block> {
    let in_sight = |items: &[T], goes_on| if goes_on { items.len().max(1) } else { usize::MAX };
    let limit = in_sight(expected, expected_goes_on).min(in_sight(actual, actual_goes_on));
    let expected_goes_on = expected_goes_on || expected.len() > limit;
    let actual_goes_on = actual_goes_on || actual.len() > limit;
    let expected = &expected[..expected.len().min(limit)];
    let actual = &actual[..actual.len().min(limit)];

    let mut blocks =
        fewest_edits(expected.len(), actual.len(), &|e, a| same(&expected[e], &actual[a]));
    // Among repeated items a wrong one can also be read as one lost and one added further on.
    // Item by item is how they were compared, so that is preferred unless it has more changes.
    let paired = pair_up(expected, actual, same);
    if changed_items(&paired) <= changed_items(&blocks) {
        blocks = paired;
    }
    if let [.., last] = &mut blocks[..] {
        let pairs = last.expected.len().min(last.actual.len());
        if actual_goes_on {
            last.expected.end = last.expected.start + pairs;
        }
        if expected_goes_on {
            last.actual.end = last.actual.start + pairs;
        }
    }
    blocks
}

/// By plain Myers: the library's faster ways need a hash, and none can follow a tolerance.
fn fewest_edits(expected: usize, actual: usize, same: &dyn Fn(usize, usize) -> bool) -> Vec<Block> {
    let old = Vec::from_iter(0..expected);
    let new = Vec::from_iter((0..actual).map(|place| Actual(place, same)));
    let mut edits = Compact::new(Replace::new(Capture::new()), &old, &new);
    let deadline = Some(Instant::now() + DEADLINE);
    let Ok(()) = myers::diff_deadline_raw(&mut edits, &old, 0..expected, &new, 0..actual, deadline);
    let edits = edits.into_inner().into_inner().into_ops();
    let block = |(tag, expected, actual)| Block { same: tag == DiffTag::Equal, expected, actual };
    edits.iter().map(|edit| block(edit.as_tag_tuple())).collect::<Vec<_>>()
}

fn pair_up<T>(expected: &[T], actual: &[T], same: &dyn Fn(&T, &T) -> bool) -> Vec<Block> {
    let is_same =
        |index| expected.get(index).zip(actual.get(index)).is_some_and(|(a, b)| same(a, b));
    let sameness: Vec<_> = (0..expected.len().max(actual.len())).map(is_same).collect();
    let mut end = 0;
    let block = |run: &[bool]| {
        let start = end;
        end += run.len();
        let within = |items: &[T]| start.min(items.len())..end.min(items.len());
        Block { same: run[0], expected: within(expected), actual: within(actual) }
    };
    sameness.chunk_by(bool::eq).map(block).collect::<Vec<_>>()
}

fn changed_items(blocks: &[Block]) -> usize {
    let changed = blocks.iter().filter(|block| !block.same);
    changed.map(|block| block.expected.len().max(block.actual.len())).sum()
}

/// A token, or the space between two.
struct Word<'a> {
    line: usize,
    start: usize,
    bytes: &'a [u8],
}

fn split(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.chunk_by(|&a, &b| is_space(a) == is_space(b))
}

fn same_word(how: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    expected == actual
        || (how.ignore_case && expected.eq_ignore_ascii_case(actual))
        || (how.has_tolerance() && numbers_match(how, expected, actual))
}

/// Whether two whole lines match, where layout counts.
pub fn same_line(how: &Comparison, expected: &Line, actual: &Line) -> bool {
    let mut actual_words = split(actual.bytes);
    let is_matched = |word| actual_words.next().is_some_and(|other| same_word(how, word, other));
    !(expected.cut_before || expected.cut_after || actual.cut_before || actual.cut_after)
        && (expected.has_line_end == actual.has_line_end || !how.counts_all_space())
        && split(expected.bytes).all(is_matched)
        && actual_words.next().is_none()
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

/// Fills in the `changes` of each side's lines, given with whether more words follow them.
pub fn mark_changes<'a>(
    how: &Comparison,
    (expected, expected_goes_on): (&mut [Line<'a>], bool),
    (actual, actual_goes_on): (&mut [Line<'a>], bool),
) {
    let same = |expected: &Word, actual: &Word| same_word(how, expected.bytes, actual.bytes);
    let (old, new) = (words(how, expected), words(how, actual));
    let matching = old.iter().zip(&new).take_while(|(a, b)| same(a, b)).count();
    let (old, new) = (&old[matching..], &new[matching..]);
    let blocks = align(
        (&old[..old.len().min(MOST_WORDS)], expected_goes_on || old.len() > MOST_WORDS),
        (&new[..new.len().min(MOST_WORDS)], actual_goes_on || new.len() > MOST_WORDS),
        &same,
    );
    for block in blocks.into_iter().filter(|block| !block.same) {
        let (old, new) = (&old[block.expected], &new[block.actual]);
        for (lines, words, others) in [(&mut *expected, old, new), (&mut *actual, new, old)] {
            for (index, word) in words.iter().enumerate() {
                let other = others.get(index).map_or(&[][..], |other| other.bytes);
                let part = differing_part(how, word.bytes, other);
                lines[word.line].changes.push(word.start + part.start..word.start + part.end);
            }
        }
    }
}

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
