//! Which of an input's integers belong together, and how numbers name things.

use std::collections::BTreeMap;

use super::document::{Document, Word};
use crate::support::groups::distinct;

/// Lines of at most so many words are records, whose columns each have a meaning of their own.
const RECORD_WORDS: usize = 5;

/// The integers of an input, apart from the first line of several, which holds counts.
pub struct Integers {
    pub all: Vec<Word>,
    /// The integers in one place of all records of one width.
    pub by_column: Vec<Vec<Word>>,
    /// The integers of one value, from the least value up.
    pub by_value: Vec<Vec<Word>>,
}

impl Integers {
    pub fn of(document: &Document) -> Self {
        let body = match &document.lines[..] {
            [_counts, rest @ ..] if !rest.is_empty() => rest,
            lines => lines,
        };
        let mut all = Vec::new();
        let mut by_column: BTreeMap<_, Vec<Word>> = BTreeMap::new();
        let mut by_value: BTreeMap<_, Vec<Word>> = BTreeMap::new();
        for line in body {
            let width = line.words.len();
            for (column, &word) in line.words.iter().enumerate() {
                let Some(value) = word.value else { continue };
                all.push(word);
                by_value.entry(value).or_default().push(word);
                if width <= RECORD_WORDS {
                    by_column.entry((width, column)).or_default().push(word);
                }
            }
        }
        Self {
            all,
            by_column: by_column.into_values().collect(),
            by_value: by_value.into_values().collect(),
        }
    }
}

/// What these numbers count from: 0 if that is among them, and otherwise 1.
pub fn first_label(labels: &[Word]) -> usize {
    if labels.iter().any(|label| label.value == Some(0)) { 0 } else { 1 }
}

/// For each number, how many distinct ones are less.
pub fn ranks(numbers: &[Word]) -> Vec<usize> {
    let sorted = distinct(numbers.iter().map(|word| word.value));
    numbers.iter().map(|word| sorted.partition_point(|other| *other < word.value)).collect()
}

/// Whether these are the numbers from 0 or 1 up, each once.
pub(super) fn is_permutation(words: &[Word]) -> bool {
    let first = first_label(words);
    let ranks = ranks(words);
    let are_distinct = ranks.iter().any(|rank| rank + 1 == words.len());
    are_distinct && words.iter().zip(ranks).all(|(word, rank)| word.natural() == Some(first + rank))
}
