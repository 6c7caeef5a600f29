//! Guesses which blocks, lines and columns the numbers of one line announce.

use std::ops::Range;

use super::blocks;
use super::document::{Document, Line, Word};
use super::graph::Graph;
use super::list::{CellKind, List, Row};
use super::numbers::is_permutation;
use crate::support::groups::distinct;

/// The most words in a header line. In a longer line, only the first is taken for a count.
const HEADER_WORDS: usize = 5;
/// A larger number is not taken for a count.
const LARGEST_COUNT: usize = 1 << 24;
/// A grid of at most so many rows may be several arrays, one or two lines each.
const MOST_PARALLEL_ARRAYS: usize = 4;
/// So many words at either end of a line may name a list's items, as a query's do.
const LABELS_IN_A_LINE: usize = 2;

/// A line that may announce what follows it.
pub struct Header<'a> {
    document: &'a Document<'a>,
    line: usize,
    /// The document's lines, up to the last that the header may announce.
    lines: &'a [Line],
    counts: Vec<Count>,
}

/// A number of the header that may count something.
#[derive(Clone, Copy)]
struct Count {
    word: Word,
    value: usize,
}

impl<'a> Header<'a> {
    /// All that the header announces lies before the line `end`.
    pub fn at(document: &'a Document, line: usize, end: usize) -> Self {
        let words = match document.lines.get(line) {
            Some(own) if own.words.len() > HEADER_WORDS => &own.words[..1],
            Some(own) => &own.words,
            None => &[],
        };
        let mut counts = Vec::new();
        for &word in words {
            if let Some(value @ 1..=LARGEST_COUNT) = word.natural() {
                counts.push(Count { word, value });
            }
        }
        Self { document, line, lines: &document.lines[..end], counts }
    }

    /// The lists of blocks of several lines, which fill the rest of the input.
    pub fn lists_of_blocks(&self) -> Vec<List> {
        let mut lists = Vec::new();
        for count in &self.counts {
            for cut in blocks::counted(self.document, self.line, count.value) {
                lists.push(List::of_blocks(cut, Some(count.word)));
            }
        }
        lists
    }

    /// The lists of single lines, of words and of characters.
    pub fn lists(&self) -> Vec<List> {
        let mut lists = Vec::new();
        for &count in &self.counts {
            for run in self.runs_of_lines(count, count.value) {
                lists.extend(self.lists_of_lines(count, run));
            }
            for kind in CellKind::ALL {
                lists.extend(self.lists_of_columns(count, kind));
            }
            if let Some(list) = self.list_off_by_one(count) {
                lists.push(list);
            }
            lists.extend(self.lists_in_own_line(count));
        }
        // A number that counts a list of its own is not bound by another list's length.
        let counting: Vec<Word> = lists.iter().filter_map(|list| list.count).collect();
        for list in &mut lists {
            list.bounded
                .retain(|word| !counting.contains(word) || word.natural() == Some(list.len));
        }
        lists
    }

    /// Graphs with as many edges as another count says, or as a tree has.
    pub fn graphs(&self) -> Vec<Graph> {
        let mut graphs = Vec::new();
        for &vertices in &self.counts {
            for &count in &self.counts {
                let is_tree = count.word == vertices.word;
                let edge_count = if is_tree { None } else { Some(count.word) };
                let edges = if is_tree { vertices.value - 1 } else { count.value };
                graphs.extend(self.runs_of_lines(count, edges).into_iter().filter_map(|run| {
                    Graph::recognize(self.document, self.line, vertices.word, edge_count, run)
                }));
            }
        }
        graphs
    }

    fn other_values(&self, count: Count) -> Vec<usize> {
        self.counts
            .iter()
            .filter(|other| other.word != count.word)
            .map(|other| other.value)
            .collect()
    }

    /// The lines at which what `count` announces may start: soon after the header, or after the
    /// lines that another count announces. The likeliest come first.
    fn possible_starts(&self, count: Count) -> Vec<usize> {
        let next = self.line + 1;
        let mut starts = vec![next, next + 1, next + 2];
        for other in self.other_values(count) {
            starts.extend([next + other, next + other + 1]);
        }
        starts
    }

    /// Where `len` lines that `count` announces could be.
    fn runs_of_lines(&self, count: Count, len: usize) -> Vec<Range<usize>> {
        let runs =
            distinct(self.possible_starts(count)).into_iter().map(|start| start..start + len);
        runs.filter(|run| self.could_announce(count, run)).collect()
    }

    fn could_announce(&self, count: Count, run: &Range<usize>) -> bool {
        let Some(lines @ [first, ..]) = self.lines.get(run.clone()) else { return false };
        if run.end == self.lines.len() {
            return true;
        }
        let starts_well = run.start == self.line + 1 || self.document.shape_changes_at(run.start);
        if !starts_well || lines.iter().any(|line| line.words.len() != first.words.len()) {
            return false;
        }
        let is_before_next_header =
            first.words.len() == 1 && self.lines[run.end].shape() == self.lines[self.line].shape();
        let leaves_room_for_another =
            self.other_values(count).contains(&(self.lines.len() - run.end));
        self.document.shape_changes_at(run.end) || is_before_next_header || leaves_room_for_another
    }

    /// The run as a square matrix, if it is one, and then as a list of lines.
    fn lists_of_lines(&self, count: Count, run: Range<usize>) -> Vec<List> {
        let len = count.value;
        let mut of_lines = List::of_blocks(blocks::even(run.start, len, 1), Some(count.word));
        self.add_references(&mut of_lines, run.end);
        let lines = &self.lines[run];
        let mut lists = Vec::new();
        for kind in CellKind::ALL {
            if len > 1 && lines.iter().all(|line| kind.width(self.document, line) == len) {
                lists.push(List { rows: kind.rows(self.document, lines), ..of_lines.clone() });
            }
        }
        lists.push(of_lines);
        lists
    }

    /// The columns of the first lines that are as wide as `count`: of each likely part of those
    /// lines, and of them all.
    fn lists_of_columns(&self, count: Count, kind: CellKind) -> Vec<List> {
        if count.value == 1 {
            return Vec::new();
        }
        let is_as_wide = |line: &Line| kind.width(self.document, line) == count.value;
        let mut starts = self.possible_starts(count).into_iter();
        let Some(start) = starts.find(|&start| self.lines.get(start).is_some_and(is_as_wide))
        else {
            return Vec::new();
        };
        let height = self.lines[start..].iter().take_while(|line| is_as_wide(line)).count();

        let mut lists = Vec::new();
        for part in self.likely_parts(count, height) {
            let lines = &self.lines[start + part.start..start + part.end];
            let mut list = List::of_columns(kind.rows(self.document, lines), Some(count.word));
            if let [line] = lines
                && kind == CellKind::Words
                && is_permutation(&line.words)
            {
                list.permutation = Some(line.words.clone());
            }
            self.add_references(&mut list, start + part.end);
            lists.push(list);
        }
        lists
    }

    /// Which of `height` equally wide rows may form one list: the first few, or the second alone.
    fn likely_parts(&self, count: Count, height: usize) -> Vec<Range<usize>> {
        let ends = distinct([height, 1, 2].into_iter().chain(self.other_values(count)));
        let mut parts: Vec<_> = ends.into_iter().map(|end| 0..end).collect();
        parts.push(1..2);
        // A part of a tall grid is a list only if the header tells its height.
        let is_likely = |end: usize| end > 2 || height <= MOST_PARALLEL_ARRAYS;
        parts.retain(|part| part.end == height || (part.end < height && is_likely(part.end)));
        parts
    }

    /// A next line with one word fewer or more than a lone count says, such as the parents in a
    /// tree, or the coefficients of a polynomial.
    fn list_off_by_one(&self, count: Count) -> Option<List> {
        let words = &self.lines.get(self.line + 1)?.words;
        if self.counts.len() != 1 || words.len() <= 1 || words.len().abs_diff(count.value) != 1 {
            return None;
        }
        Some(List::of_columns(vec![Row::of_words(words)], Some(count.word)))
    }

    /// Lists after the count in its own line, as in `3 abc` and `3 7 8 9`.
    fn lists_in_own_line(&self, count: Count) -> Vec<List> {
        let words = &self.lines[self.line].words;
        let after = &words[words.partition_point(|word| word.start <= count.word.start)..];
        let mut rows: Vec<Row> = after
            .iter()
            .filter(|word| word.value.is_none())
            .take(HEADER_WORDS)
            .map(|word| Row::of_characters(self.document, word.span()))
            .collect();
        rows.push(Row::of_words(after));
        rows.retain(|row| row.len() == count.value && row.len() > 1);
        rows.into_iter().map(|row| List::of_columns(vec![row], Some(count.word))).collect()
    }

    /// Adds the numbers that may depend on a list: in the header, and in the lines after the list.
    fn add_references(&self, list: &mut List, line_after: usize) {
        let len = list.len;
        let fits = |word: &Word| word.natural().is_some_and(|value| value <= len);
        for other in &self.counts {
            if Some(other.word) != list.count && fits(&other.word) {
                list.bounded.push(other.word);
            }
        }
        let mut leading = Vec::new();
        let mut trailing = Vec::new();
        for line in &self.lines[line_after..] {
            let words = line.words.iter().copied();
            leading.extend(words.clone().take(LABELS_IN_A_LINE).filter(fits));
            trailing
                .extend(words.skip(line.words.len().saturating_sub(LABELS_IN_A_LINE)).filter(fits));
        }
        list.label_sets = vec![leading, trailing];
        list.label_sets.dedup();
    }
}
