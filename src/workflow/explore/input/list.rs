//! A list of like items in an input, with the numbers that refer to it.

use super::blocks::Cut;
use super::document::{Document, Line, Replacement, Span, Word};

/// The words or the characters of one line.
#[derive(Clone)]
pub struct Row {
    cells: Vec<Span>,
}

impl Row {
    pub(super) fn of_words(words: &[Word]) -> Self {
        Self { cells: words.iter().map(|word| word.span()).collect() }
    }

    pub(super) fn of_characters(document: &Document, text: Span) -> Self {
        Self { cells: document.characters(text).collect() }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// From the first cell to the last, of which there is at least one.
    fn span(&self) -> Span {
        self.cells[0].start..self.cells[self.len() - 1].end
    }

    /// Rewrites the row with only the cells whose index is to be kept.
    pub fn keeping(&self, document: &Document, keep: impl Fn(usize) -> bool) -> Replacement {
        let gap = match &self.cells[..] {
            [first, second, ..] => &document.bytes[first.end..second.start],
            _ => &[],
        };
        let mut kept = Vec::new();
        for (index, cell) in self.cells.iter().enumerate() {
            if keep(index) {
                kept.push(&document.bytes[cell.clone()]);
            }
        }
        Replacement { span: self.span(), text: kept.join(gap) }
    }
}

/// What a line is taken to be a row of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellKind {
    Words,
    Characters,
}

impl CellKind {
    pub const ALL: [Self; 2] = [Self::Words, Self::Characters];

    pub fn rows(self, document: &Document, lines: &[Line]) -> Vec<Row> {
        lines.iter().map(|line| self.row(document, line)).collect()
    }

    fn row(self, document: &Document, line: &Line) -> Row {
        match self {
            Self::Words => Row::of_words(&line.words),
            Self::Characters => Row::of_characters(document, line.text()),
        }
    }

    /// How many such cells the line has.
    pub fn width(self, document: &Document, line: &Line) -> usize {
        match self {
            Self::Words => line.words.len(),
            // Numbers side by side are no text.
            Self::Characters if line.words.len() > 1 && line.shape().starts_with_integer => 0,
            Self::Characters => document.characters(line.text()).count(),
        }
    }
}

/// Item `i` is block `i`, or the `i`-th cell of each row, or in a square matrix both.
#[derive(Clone, Default)]
pub struct List {
    pub len: usize,
    /// The number that announces the list.
    pub count: Option<Word>,
    /// Empty unless the items are blocks of lines.
    pub blocks: Cut,
    /// Empty unless the items are columns. Each row has `len` cells.
    pub rows: Vec<Row>,
    /// Positive numbers that may have to stay within the list's length, as `k` in `n k`.
    pub bounded: Vec<Word>,
    /// Sets of numbers that may name the items by their place, as in queries and edges.
    pub label_sets: Vec<Vec<Word>>,
    /// The items, if they are the numbers from 0 or 1 up in some order.
    pub permutation: Option<Vec<Word>>,
}

impl List {
    pub(super) fn of_blocks(blocks: Cut, count: Option<Word>) -> Self {
        Self { len: blocks.len() - 1, count, blocks, ..Self::default() }
    }

    /// There is at least one row, and all are equally long.
    pub(super) fn of_columns(rows: Vec<Row>, count: Option<Word>) -> Self {
        Self { len: rows[0].len(), count, rows, ..Self::default() }
    }

    /// About how many bytes the items take.
    pub(super) fn size(&self, document: &Document) -> usize {
        let of_blocks = match self.blocks[..] {
            [first, .., last] => document.span_of(first..last).len(),
            _ => 0,
        };
        let of_rows = self.rows.iter().map(|row| row.span().len()).sum();
        of_blocks.max(of_rows)
    }
}
