//! Lowers an input's numbers towards zero: many at once, equal ones together, then one by one.

use std::iter::successors;

use super::document::{Document, Edit, Word};
use super::list::ranks;
use super::subject::{Subject, Subjects};
use crate::support::groups::grouped;

/// Lines of at most so many words are records, whose columns each have a meaning of their own.
const RECORD_WORDS: usize = 5;

/// Fewer numbers than this are as quickly lowered one by one.
const FEWEST_IN_COLUMN: usize = 4;

pub fn lowered<'a>(document: &'a Document) -> Subjects<'a> {
    // The first line of several holds counts, which would spoil any change in bulk.
    let body = &document.lines[usize::from(document.lines.len() > 1)..];
    let (mut all, mut columns, mut equals) = (Vec::new(), Vec::new(), Vec::new());
    for line in body {
        for (column, &word) in line.words.iter().enumerate() {
            let Some(value) = word.value else { continue };
            all.push(word);
            equals.push((value, word));
            if line.words.len() <= RECORD_WORDS {
                columns.push(((line.words.len(), column), word));
            }
        }
    }
    let columns = grouped(columns).into_iter().map(|(_, words)| words);
    let equals = grouped(equals).into_iter().map(|(_, words)| words);
    let columns = columns.filter(|column| column.len() >= FEWEST_IN_COLUMN);
    let in_bulk = columns.chain([all]).map(in_bulk);
    let together = equals.rev().filter(|words| words.len() > 1).map(together);
    let singly = document.words().map(move |word| match word.value {
        Some(_) => self::together(vec![word]),
        None => Subject::whole(move || whole_part(document, word)),
    });
    Box::new(in_bulk.chain(together).chain(singly))
}

fn in_bulk<'a>(numbers: Vec<Word>) -> Subject<'a> {
    Subject::items(numbers.len(), move |range| {
        let chunk = &numbers[range.clone()];
        let mapped = |change: fn(i64) -> i64| -> Edit {
            chunk.iter().map(|word| word.set(change(word.value.unwrap_or_default()))).collect()
        };
        let mut edits = Vec::new();
        if range.len() > 1 {
            edits.extend([mapped(|_| 0), mapped(|value| i64::from(value != 0))]);
        }
        if range.len() == numbers.len() {
            // These keep the order, and the first also keeps distinct numbers distinct.
            let ranked = chunk.iter().zip(ranks(chunk)).map(|(word, rank)| word.set(rank + 1));
            edits.extend([ranked.collect::<Vec<_>>(), mapped(|value| value - value / 2)]);
        }
        edits
    })
}

/// Numbers of one value.
fn together<'a>(words: Vec<Word>) -> Subject<'a> {
    let value = words[0].value.unwrap_or_default();
    let size = usize::try_from(value.unsigned_abs()).unwrap_or(usize::MAX);
    let sign = i128::from(value.signum());
    Subject::amount(size, move |less| {
        let targets = if less < size {
            vec![sign * (size - less) as i128]
        } else {
            let round = successors(Some(10), |power| Some(power * 10));
            let round = [1, 2].into_iter().chain(round).take_while(|&round| round < size as i128);
            let positive = [0, 1, size as i128].into_iter().take(if sign < 0 { 3 } else { 1 });
            positive.chain(round.map(|round| sign * round)).collect::<Vec<_>>()
        };
        targets
            .iter()
            .map(|target| words.iter().map(|word| word.set(target)).collect::<Vec<_>>())
            .collect::<Vec<_>>()
    })
}

/// A decimal fraction without what follows its point.
fn whole_part(document: &Document, word: Word) -> Vec<Edit> {
    let text = str::from_utf8(&document.bytes[word.span()]).unwrap_or_default();
    let whole = text.split_once('.').filter(|_| text.parse::<f64>().is_ok());
    let whole = whole.and_then(|(whole, _)| whole.parse::<i64>().ok());
    whole.map(|whole| vec![word.set(whole)]).into_iter().collect::<Vec<_>>()
}
