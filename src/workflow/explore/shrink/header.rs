//! Guesses which blocks, lines and columns the numbers of one line announce.

use std::cmp::Reverse;
use std::ops::Range;

use super::blocks;
use super::document::{Document, Word};
use super::graph::Graph;
use super::list::{Cells, List, first_label, ranks};
use super::subject::Subject;
use crate::support::groups::distinct;

/// Of a line with more words, only the first is taken for a count.
const HEADER_WORDS: usize = 5;

/// A larger number is not taken for a count.
const LARGEST_COUNT: usize = 1 << 24;

/// A line that may announce what follows it.
pub struct Header<'a> {
    document: &'a Document<'a>,
    line: usize,
    /// All that it announces lies before this line.
    end: usize,
    counts: Vec<(Word, usize)>,
}

impl<'a> Header<'a> {
    pub fn at(document: &'a Document, line: usize, end: usize) -> Self {
        let words = document.lines.get(line).map_or(&[][..], |line| &line.words);
        let telling = if words.len() > HEADER_WORDS { &words[..1] } else { words };
        let counts = telling.iter().filter_map(|&word| Some((word, word.natural()?)));
        let counts = counts.filter(|(_, len)| (1..=LARGEST_COUNT).contains(len));
        Self { document, line, end, counts: counts.collect() }
    }

    fn others(&self, count: Word) -> Vec<usize> {
        self.counts.iter().filter(|(word, _)| *word != count).map(|(_, len)| *len).collect()
    }

    fn runs(&self, count: Word, len: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let starts = blocks::runs(self.document, self.line..self.end, len, &self.others(count));
        starts.into_iter().map(move |start| start..start + len)
    }

    /// Its lists from the largest down, then its graphs.
    pub fn subjects(&self) -> Vec<Subject<'a>> {
        let (document, mut lists) = (self.document, self.lists());
        lists.sort_by_cached_key(|list| Reverse(list.weight(document)));
        let graphs = self.graphs().into_iter().flat_map(|graph| graph.subjects(document));
        lists.into_iter().map(|list| list.subject(document)).chain(graphs).collect::<Vec<_>>()
    }

    /// Its lists of blocks of several lines, which fill the rest of the input.
    pub fn blocks(&self) -> Vec<List> {
        let lists = self.counts.iter().flat_map(|&(count, len)| {
            let cuts = blocks::counted(self.document, self.line, len).into_iter();
            cuts.map(move |bounds| List::of_blocks(bounds, Some(count)))
        });
        lists.collect::<Vec<_>>()
    }

    /// Its lists of single lines, of words and of characters.
    pub fn lists(&self) -> Vec<List> {
        let document = self.document;
        let mut lists = Vec::new();
        for &(count, len) in &self.counts {
            for run in self.runs(count, len) {
                let lines = List::of_blocks(blocks::even(run.start, len, 1), Some(count));
                let lines = self.referred_to(lines, run.end);
                for cells in Cells::ALL {
                    let rows = &document.lines[run.clone()];
                    if len > 1 && rows.iter().all(|row| cells.count(document, row) == len) {
                        let rows: Vec<_> = rows.iter().map(|row| cells.of(document, row)).collect();
                        lists.push(List { rows, ..lines.clone() });
                    }
                }
                lists.push(lines);
            }
            lists.extend(Cells::ALL.into_iter().flat_map(|cells| self.columns(count, len, cells)));
            // The parents in a tree, and the coefficients of a polynomial.
            if let Some(next) = document.lines[..self.end].get(self.line + 1)
                && next.words.len() > 1
                && next.words.len().abs_diff(len) == 1
                && self.counts.len() == 1
            {
                lists.push(List::of_columns(vec![Cells::Words.of(document, next)], Some(count)));
            }
            lists.extend(self.in_line(count, len));
        }
        // A number that counts a list of its own is not bound by another's length.
        let counting: Vec<_> = lists.iter().filter_map(|list| list.count).collect();
        for list in &mut lists {
            list.bounded
                .retain(|word| !counting.contains(word) || word.natural() == Some(list.len));
        }
        lists
    }

    /// The columns of the first lines that are `len` wide: of all of them, and of each likely part.
    fn columns(&self, count: Word, len: usize, cells: Cells) -> Vec<List> {
        let (document, others) = (self.document, self.others(count));
        let fits = |at: &usize| {
            document.lines[..self.end]
                .get(*at)
                .is_some_and(|line| cells.count(document, line) == len)
        };
        let skips = (0..3).chain(others.iter().flat_map(|&other| [other, other + 1]));
        let start = skips.map(|skip| self.line + 1 + skip).find(fits);
        let Some(start) = start.filter(|_| len > 1) else { return Vec::new() };
        let height = (start..).take_while(fits).count();
        let heights = [height, 1, 2].into_iter().chain(others);
        let mut parts = distinct(heights.map(|height| (0, height)).chain([(1, 2)]));
        // A part of a tall grid is a list only if the header tells its height.
        parts.retain(|&(_, to)| to == height || to < height && (to > 2 || height <= 4));
        let list = |(from, to): (usize, usize)| {
            let lines = &document.lines[start + from..start + to];
            let rows: Vec<_> = lines.iter().map(|line| cells.of(document, line)).collect();
            let mut list = List::of_columns(rows, Some(count));
            if let ([line], Cells::Words) = (lines, cells)
                && is_permutation(&line.words)
            {
                list.permutation.clone_from(&line.words);
            }
            self.referred_to(list, start + to)
        };
        parts.into_iter().map(list).collect::<Vec<_>>()
    }

    /// A list on the count's own line, as in `3 7 8 9` and `3 abc`.
    fn in_line(&self, count: Word, len: usize) -> Vec<List> {
        let words = &self.document.lines[self.line].words;
        let after = &words[words.partition_point(|word| word.start <= count.start)..];
        let texts = after.iter().filter(|word| word.value.is_none()).take(HEADER_WORDS);
        let rows = texts.map(|word| self.document.characters(word.span()).collect::<Vec<_>>());
        let rows = rows.chain([after.iter().map(|word| word.span()).collect::<Vec<_>>()]);
        let rows = rows.filter(|row| row.len() == len && len > 1);
        rows.map(|row| List::of_columns(vec![row], Some(count))).collect::<Vec<_>>()
    }

    /// Adds the numbers that may depend on a list: in the header, and in the lines from `end` on.
    fn referred_to(&self, mut list: List, end: usize) -> List {
        let within = |word: &Word| word.natural().is_some_and(|value| value <= list.len);
        let others = self.counts.iter().map(|(word, _)| *word);
        list.bounded =
            others.filter(|word| Some(*word) != list.count && within(word)).collect::<Vec<_>>();
        let later = || self.document.lines[end..self.end].iter().map(|line| &line.words[..]);
        let firsts = later().flat_map(|words| &words[..words.len().min(2)]);
        let lasts = later().flat_map(|words| &words[words.len().saturating_sub(2)..]);
        list.labels = vec![
            firsts.copied().filter(within).collect::<Vec<_>>(),
            lasts.copied().filter(within).collect::<Vec<_>>(),
        ];
        list.labels.dedup();
        list
    }

    /// With as many edges as another count says, or as a tree has.
    fn graphs(&self) -> Vec<Graph> {
        let mut graphs = Vec::new();
        for &(order, vertices) in &self.counts {
            for &(count, len) in &self.counts {
                let (own, len) =
                    if count == order { (None, vertices - 1) } else { (Some(count), len) };
                let graph = |edges| Graph::new(self.document, self.line, order, own, edges);
                graphs.extend(self.runs(count, len).filter_map(graph));
            }
        }
        graphs
    }
}

fn is_permutation(words: &[Word]) -> bool {
    let first = first_label(words) as i64;
    let is_own_rank = |(word, rank): (&Word, i64)| word.value == Some(first + rank);
    ranks(words).max() == Some(words.len() as i64 - 1)
        && words.iter().zip(ranks(words)).all(is_own_rank)
}
