//! Lowers an input's numbers towards zero: many at once, equal ones together, then one by one.

use std::ops::Range;

use super::subject::{Subject, Subjects};
use crate::workflow::explore::input::numbers::{Integers, ranks};
use crate::workflow::explore::input::{Document, Edit, Word};

/// Fewer numbers than this are as quickly lowered one by one.
const FEWEST_IN_COLUMN: usize = 4;

pub fn lowered<'a>(document: &'a Document) -> Subjects<'a> {
    let Integers { all, by_column, by_value } = Integers::of(document);
    let in_bulk = by_column
        .into_iter()
        .filter(|column| column.len() >= FEWEST_IN_COLUMN)
        .chain([all])
        .map(|numbers| Subject::items(numbers.len(), move |range| bulk_edits(&numbers, range)));
    let equal_ones = by_value.into_iter().rev().filter(|words| words.len() > 1).map(together);
    let one_by_one = document.words().map(move |word| match word.value {
        Some(_) => together(vec![word]),
        None => Subject::whole(move || without_fraction(document, word)),
    });
    Box::new(in_bulk.chain(equal_ones).chain(one_by_one))
}

fn bulk_edits(numbers: &[Word], range: Range<usize>) -> Vec<Edit> {
    let chunk = &numbers[range];
    let mut edits = Vec::new();
    if chunk.len() > 1 {
        edits.push(each_changed(chunk, |_| 0));
        edits.push(each_changed(chunk, |value| if value == 0 { 0 } else { 1 }));
    }
    if chunk.len() == numbers.len() {
        // Both of these keep the order, and ranking also keeps distinct numbers distinct.
        let ranked = chunk.iter().zip(ranks(chunk)).map(|(word, rank)| word.set_to(rank + 1));
        edits.push(ranked.collect());
        edits.push(each_changed(chunk, |value| value - value / 2));
    }
    edits
}

fn each_changed(numbers: &[Word], change: fn(i64) -> i64) -> Edit {
    numbers.iter().map(|word| word.set_to(change(word.value.unwrap_or_default()))).collect()
}

/// Numbers of one value, which stay equal.
pub(super) fn together<'a>(words: Vec<Word>) -> Subject<'a> {
    // Wider than the words, so that the least `i64` can lose its sign.
    let value = i128::from(words[0].value.unwrap_or_default());
    let magnitude = usize::try_from(value.abs()).unwrap_or(usize::MAX);
    Subject::amount(magnitude, move |amount| {
        let targets = if amount < magnitude {
            vec![value.signum() * (magnitude - amount) as i128]
        } else {
            plain_numbers_below(value)
        };
        targets
            .iter()
            .map(|target| words.iter().map(|word| word.set_to(target)).collect())
            .collect()
    })
}

/// The first things to try in place of `value`: zero, no sign, and round numbers of its own sign.
fn plain_numbers_below(value: i128) -> Vec<i128> {
    let mut numbers = vec![0];
    if value < 0 {
        numbers.extend([1, value.abs()]);
    }
    let powers_of_ten = (1..).map(|exponent| 10_i128.pow(exponent));
    for round in [1, 2].into_iter().chain(powers_of_ten) {
        if round >= value.abs() {
            break;
        }
        numbers.push(value.signum() * round);
    }
    numbers
}

/// A decimal fraction without what follows its point. No edit for any other word.
fn without_fraction(document: &Document, word: Word) -> Vec<Edit> {
    let text = str::from_utf8(&document.bytes[word.span()]).unwrap_or_default();
    if text.parse::<f64>().is_ok()
        && let Some((before_point, _)) = text.split_once('.')
        && let Ok(whole) = before_point.parse::<i64>()
    {
        return vec![vec![word.set_to(whole)]];
    }
    Vec::new()
}
