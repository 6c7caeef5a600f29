//! A list of like items in an input, and how to drop some while mending all that refers to them.

use std::ops::Range;

use super::blocks::Bounds;
use super::document::{Document, Edit, Line, Span, Word};
use super::subject::Subject;
use crate::support::groups::distinct;

/// The words or the characters of one line.
pub type Row = Vec<Span>;

/// What a line is a row of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cells {
    Words,
    Characters,
}

impl Cells {
    pub const ALL: [Self; 2] = [Self::Words, Self::Characters];

    pub fn of(self, document: &Document, line: &Line) -> Row {
        match self {
            Self::Words => line.words.iter().map(|word| word.span()).collect::<Vec<_>>(),
            Self::Characters => document.characters(line.text()).collect::<Vec<_>>(),
        }
    }

    pub fn count(self, document: &Document, line: &Line) -> usize {
        match self {
            Self::Words => line.words.len(),
            // Numbers side by side are no text.
            Self::Characters if line.words.len() > 1 && line.shape().1 => 0,
            Self::Characters => document.characters(line.text()).count(),
        }
    }
}

/// Item `i` is block `i` and the `i`-th cell of each row: in a square matrix, both.
#[derive(Clone, Default)]
pub struct List {
    pub len: usize,
    /// The number that announces it.
    pub count: Option<Word>,
    pub blocks: Bounds,
    pub rows: Vec<Row>,
    /// Positive numbers that may have to stay within its length, as `k` in `n k`.
    pub bounded: Vec<Word>,
    /// Sets of numbers that may name its items by place, as in queries and edges.
    pub labels: Vec<Vec<Word>>,
    /// Its items, if they are the numbers from 0 or 1 up in some order.
    pub permutation: Vec<Word>,
}

impl List {
    pub fn of_blocks(blocks: Bounds, count: Option<Word>) -> Self {
        Self { len: blocks.len() - 1, count, blocks, ..Self::default() }
    }

    /// There is at least one row, and all are equally long.
    pub fn of_columns(rows: Vec<Row>, count: Option<Word>) -> Self {
        Self { len: rows[0].len(), count, rows, ..Self::default() }
    }

    /// About how many bytes its items take.
    pub fn weight(&self, document: &Document) -> usize {
        let of_blocks = match self.blocks[..] {
            [first, .., last] => document.span_of(first..last).len(),
            _ => 0,
        };
        of_blocks.max(self.rows.iter().map(|row| extent(row).len()).sum())
    }

    pub fn subject<'a>(self, document: &'a Document) -> Subject<'a> {
        Subject::items(self.len, move |gone| self.without(document, gone))
    }

    fn without(&self, document: &Document, gone: Range<usize>) -> Vec<Edit> {
        let left = self.len - gone.len();
        let mut plain: Edit = self.count.iter().map(|count| count.less(gone.len())).collect();
        if !self.blocks.is_empty() {
            let lines = self.blocks[gone.start]..self.blocks[gone.end];
            plain.push((document.span_of(lines), Vec::new()));
        }
        let renumbered = (!self.permutation.is_empty()).then(|| {
            let kept = [&self.permutation[..gone.start], &self.permutation[gone.end..]].concat();
            let first = first_label(&self.permutation) as i64;
            let numbers: Vec<_> = ranks(&kept).map(|rank| (first + rank).to_string()).collect();
            let whole = self.permutation[0].start..self.permutation[self.len - 1].end;
            [plain.clone(), vec![(whole, numbers.join(" ").into_bytes())]].concat()
        });
        plain.extend(self.rows.iter().map(|row| keeping(document, row, |at| !gone.contains(&at))));

        let too_large = self.bounded.iter().filter(|word| word.natural() > Some(left));
        let clamped: Vec<_> = too_large.map(|word| word.set(left)).collect();
        let lowered = |word: &Word| word.less(gone.len().min(word.natural().unwrap_or(1) - 1));
        let lowered: Vec<_> = self.bounded.iter().map(lowered).collect();
        let relabelled = self.labels.iter().map(|labels| {
            let first = first_label(labels);
            let moved = |place: usize| match place {
                _ if place >= gone.end => place - gone.len(),
                _ => place.min(gone.start).min(left.saturating_sub(1)),
            };
            let place = |label: &Word| label.natural().unwrap_or(first) - first;
            labels.iter().map(|label| label.set(first + moved(place(label)))).collect::<Vec<_>>()
        });
        let mendings = [Vec::new(), clamped, lowered].into_iter().chain(relabelled);
        renumbered
            .into_iter()
            .chain(mendings.map(|more| [plain.clone(), more].concat()))
            .collect::<Vec<_>>()
    }
}

fn extent(row: &Row) -> Span {
    row[0].start..row[row.len() - 1].end
}

/// Rewrites a row with only some of its cells.
pub fn keeping(document: &Document, row: &Row, keep: impl Fn(usize) -> bool) -> (Span, Vec<u8>) {
    let gap = row.get(1).map_or(&[][..], |second| &document.bytes[row[0].end..second.start]);
    let kept = row.iter().enumerate().filter(|(at, _)| keep(*at));
    let cells: Vec<_> = kept.map(|(_, cell)| &document.bytes[cell.clone()]).collect();
    (extent(row), cells.join(gap))
}

/// Whether these numbers count from 0 or from 1.
pub fn first_label(labels: &[Word]) -> usize {
    usize::from(labels.iter().all(|label| label.value != Some(0)))
}

/// For each number, how many distinct ones are less.
pub fn ranks(numbers: &[Word]) -> impl Iterator<Item = i64> {
    let sorted = distinct(numbers.iter().map(|word| word.value));
    numbers.iter().map(move |word| sorted.partition_point(|less| *less < word.value) as i64)
}
