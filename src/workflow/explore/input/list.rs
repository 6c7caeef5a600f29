//! A list of like items in an input, with the numbers that refer to it.

use super::blocks::Cut;
use super::document::{Document, Edit, Line, Replacement, Span, Word};

/// The words or the characters of one line, or the items between two brackets.
#[derive(Clone)]
pub struct Row {
    /// There is at least one.
    cells: Vec<Span>,
    /// Where the row ends, which may be after a last comma.
    end: usize,
    punctuation: Punctuation,
}

/// How a row is written.
#[derive(Clone, Copy, Default)]
pub struct Punctuation {
    /// What goes between cells, if the row has only one to tell by.
    pub gap: &'static str,
    /// What follows a cell that stands alone, as the comma in `(1,)`.
    pub after_lone_cell: &'static str,
}

impl Row {
    pub fn new(cells: Vec<Span>, end: usize, punctuation: Punctuation) -> Self {
        Self { cells, end, punctuation }
    }

    pub fn of_words(words: &[Word]) -> Self {
        let end = words.last().map_or(0, |word| word.end);
        let punctuation = Punctuation { gap: " ", after_lone_cell: "" };
        Self::new(words.iter().map(|word| word.span()).collect(), end, punctuation)
    }

    pub fn of_characters(document: &Document, text: Span) -> Self {
        Self::new(document.characters(text.clone()).collect(), text.end, Punctuation::default())
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn span(&self) -> Span {
        self.cells[0].start..self.end
    }

    /// Rewrites the row with only the cells whose index is to be kept.
    pub fn keeping(&self, document: &Document, keep: impl Fn(usize) -> bool) -> Replacement {
        let kept: Vec<usize> = (0..self.len()).filter(|&index| keep(index)).collect();
        self.arranged(document, &kept)
    }

    /// Rewrites the row with the cells of these indices, which may repeat.
    fn arranged(&self, document: &Document, order: &[usize]) -> Replacement {
        let gap = match &self.cells[..] {
            [first, second, ..] => &document.bytes[first.end..second.start],
            _ => self.punctuation.gap.as_bytes(),
        };
        let cells: Vec<_> =
            order.iter().map(|&index| &document.bytes[self.cells[index].clone()]).collect();
        let mut text = cells.join(gap);
        if cells.len() == 1 {
            text.extend(self.punctuation.after_lone_cell.bytes());
        }
        Replacement { span: self.span(), text }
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
    pub fn of_blocks(blocks: Cut, count: Option<Word>) -> Self {
        Self { len: blocks.len() - 1, count, blocks, ..Self::default() }
    }

    /// There is at least one row, and all are equally long.
    pub fn of_columns(rows: Vec<Row>, count: Option<Word>) -> Self {
        Self { len: rows[0].len(), count, rows, ..Self::default() }
    }

    /// Whether each item is one line.
    pub fn is_of_lines(&self) -> bool {
        matches!(self.blocks[..], [first, .., last] if last - first == self.len)
    }

    /// From the first item to the last.
    pub fn span(&self, document: &Document) -> Span {
        match (&self.blocks[..], &self.rows[..]) {
            (&[first, .., last], _) if first < last => document.span_of(first..last),
            (_, [first, .., last]) => first.span().start..last.span().end,
            (_, [only]) => only.span(),
            _ => 0..0,
        }
    }

    /// Rewrites the list with the items of these indices, which may repeat, and mends its count.
    pub fn arranged(&self, document: &Document, order: &[usize]) -> Edit {
        let mut edit = Edit::new();
        if let Some(count) = self.count {
            let value = count.natural().unwrap_or_default();
            edit.push(count.set_to((value + order.len()).saturating_sub(self.len)));
        }
        let rows = self.rows.iter().map(|row| row.arranged(document, order));
        if self.blocks.is_empty() {
            edit.extend(rows);
            return edit;
        }

        // In a square matrix, the rows are the blocks too.
        let with_new_columns = document.edited(rows.collect());
        let source = Document::new(&with_new_columns);
        let mut text = Vec::new();
        for &index in order {
            text.extend(&source.bytes[source.span_of(self.blocks[index]..self.blocks[index + 1])]);
            if !text.ends_with(b"\n") {
                text.push(b'\n');
            }
        }
        let span = self.span(document);
        if !document.bytes[span.clone()].ends_with(b"\n") {
            text.pop();
        }
        edit.push(Replacement { span, text });
        edit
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
