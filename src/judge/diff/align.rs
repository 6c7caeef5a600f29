//! Lines up two short lists of lines or words, to find the items that changed.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

/// A backstop: the lists are so short that it is not reached.
const DEADLINE: Duration = Duration::from_millis(250);

/// The start of a list that may be longer.
pub struct Prefix<'a, T> {
    pub items: &'a [T],
    /// More items follow out of sight.
    pub goes_on: bool,
}

impl<T> Prefix<'_, T> {
    /// The same list with at most `most` items in sight.
    pub fn cut_to(self, most: usize) -> Self {
        if self.items.len() <= most {
            return self;
        }
        Self { items: &self.items[..most], goes_on: true }
    }

    /// How many items of another list can be compared with this one.
    fn comparable_length(&self) -> usize {
        if self.goes_on { self.items.len().max(1) } else { usize::MAX }
    }
}

/// A run of items that are the same on both sides, or that differ.
pub struct Block {
    pub same: bool,
    pub expected: Range<usize>,
    pub actual: Range<usize>,
}

/// Items that have no partner only because the other list was cut off are left out.
pub fn align<T>(
    expected: Prefix<T>,
    actual: Prefix<T>,
    same: impl Fn(&T, &T) -> bool,
) -> Vec<Block> {
    let length = expected.comparable_length().min(actual.comparable_length());
    let expected = expected.cut_to(length);
    let actual = actual.cut_to(length);
    let same_at = |left: usize, right: usize| same(&expected.items[left], &actual.items[right]);

    // Among repeated items a wrong one can also be read as one lost and one added further on.
    // Item by item is how they were compared, so that is preferred unless it has more changes.
    let edited = fewest_edits(expected.items.len(), actual.items.len(), &same_at);
    let paired = pair_up(expected.items.len(), actual.items.len(), &same_at);
    let mut blocks = if changed_items(&paired) <= changed_items(&edited) { paired } else { edited };

    if let Some(last) = blocks.last_mut() {
        let pairs = last.expected.len().min(last.actual.len());
        if actual.goes_on {
            last.expected.end = last.expected.start + pairs;
        }
        if expected.goes_on {
            last.actual.end = last.actual.start + pairs;
        }
    }
    blocks
}

/// Whether the expected item at one index matches the actual item at another.
type SameAt<'a> = &'a dyn Fn(usize, usize) -> bool;

/// Stands for an actual item, and equals the index of each expected item that it matches.
/// `similar` compares items only through `PartialEq`.
struct ActualItem<'a> {
    index: usize,
    same_at: SameAt<'a>,
}

impl PartialEq<usize> for ActualItem<'_> {
    fn eq(&self, expected_index: &usize) -> bool {
        (self.same_at)(*expected_index, self.index)
    }
}

/// By plain Myers: the library's faster ways need a hash, and no hash can follow a tolerance.
fn fewest_edits(expected_length: usize, actual_length: usize, same_at: SameAt) -> Vec<Block> {
    let old: Vec<_> = (0..expected_length).collect();
    let new: Vec<_> = (0..actual_length).map(|index| ActualItem { index, same_at }).collect();
    let mut edits = Compact::new(Replace::new(Capture::new()), &old, &new);
    let deadline = Some(Instant::now() + DEADLINE);
    let Ok(()) =
        myers::diff_deadline_raw(&mut edits, &old, 0..old.len(), &new, 0..new.len(), deadline);

    let mut blocks = Vec::new();
    for edit in edits.into_inner().into_inner().into_ops() {
        let (tag, expected, actual) = edit.as_tag_tuple();
        blocks.push(Block { same: tag == DiffTag::Equal, expected, actual });
    }
    blocks
}

/// Compares each item with the one at the same index.
fn pair_up(expected_length: usize, actual_length: usize, same_at: SameAt) -> Vec<Block> {
    let pairs = expected_length.min(actual_length);
    let indices = 0..expected_length.max(actual_length);
    let sameness: Vec<_> = indices.map(|index| index < pairs && same_at(index, index)).collect();

    let mut blocks = Vec::new();
    let mut start = 0;
    for run in sameness.chunk_by(bool::eq) {
        let end = start + run.len();
        blocks.push(Block {
            same: run[0],
            expected: start.min(expected_length)..end.min(expected_length),
            actual: start.min(actual_length)..end.min(actual_length),
        });
        start = end;
    }
    blocks
}

fn changed_items(blocks: &[Block]) -> usize {
    let changed = blocks.iter().filter(|block| !block.same);
    changed.map(|block| block.expected.len().max(block.actual.len())).sum()
}
