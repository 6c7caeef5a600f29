//! Goes through an input, and guesses at its parts. Each guess is made only when it is asked for.

use std::cmp::Reverse;

use super::blocks::{self, Cut};
use super::document::Document;
use super::graph::Graph;
use super::header::Header;
use super::list::{CellKind, List, Row};

/// In so short an input, any line may be taken for a header.
const FEW_LINES: usize = 100;
/// The greatest height of blocks that nothing announces or sets apart.
const MOST_EVEN_HEIGHT: usize = 6;

pub enum InputPart {
    List(List),
    Graph(Graph),
}

/// The test cases of the whole input, then from the top down what a count announces within its
/// own test case.
pub fn announced<'a>(document: &'a Document) -> impl Iterator<Item = InputPart> + Send + 'a {
    let guesses = test_cases(document);
    let likeliest = guesses.first().map(|list| list.blocks.clone()).unwrap_or_default();
    guesses.into_iter().map(InputPart::List).chain(within_test_cases(document, likeliest))
}

/// As [`announced`], in case the test cases were guessed wrongly: by every cut into test cases, by
/// none, and with later lines as headers.
pub fn announced_anywhere<'a>(
    document: &'a Document,
) -> impl Iterator<Item = InputPart> + Send + 'a {
    let total = document.lines.len();
    let mut guesses = Header::at(document, 0, total).lists_of_blocks();
    guesses.extend(blocks::alike(document, 0).into_iter().map(|cut| List::of_blocks(cut, None)));
    let by_every_cut = guesses.into_iter().flat_map(move |list| {
        let inner = within_test_cases(document, list.blocks.clone());
        std::iter::once(InputPart::List(list)).chain(inner)
    });
    let by_later_headers = (1..total)
        .filter(move |&line| total <= FEW_LINES || may_be_header(document, line))
        .flat_map(move |line| {
            let header = Header::at(document, line, total);
            header
                .lists_of_blocks()
                .into_iter()
                .map(InputPart::List)
                .chain(parts_of(document, &header))
        });
    by_every_cut.chain(within_test_cases(document, Cut::new())).chain(by_later_headers)
}

/// What nothing counts: even blocks, a grid's columns, a line's words and a word's letters.
pub fn unannounced<'a>(document: &'a Document) -> impl Iterator<Item = InputPart> + Send + 'a {
    let total = document.lines.len();
    let even_blocks = (2..=MOST_EVEN_HEIGHT)
        .filter(move |height| total % height <= 1)
        .map(move |height| List::of_blocks(blocks::even(0, total / height, height), None));

    let lines = document.lines.iter().map(|line| vec![Row::of_words(&line.words)]);
    let words = document
        .words()
        .filter(|word| word.value.is_none())
        .map(|word| vec![Row::of_characters(document, word.span())]);
    let columns = CellKind::ALL
        .into_iter()
        .flat_map(|kind| grids(document, kind))
        .chain(lines)
        .chain(words)
        .filter(|rows| rows[0].len() > 1)
        .map(|rows| List::of_columns(rows, None));
    even_blocks.chain(columns).map(InputPart::List)
}

/// The ways in which the whole input may be a list of test cases, the likeliest first.
fn test_cases(document: &Document) -> Vec<List> {
    let total = document.lines.len();
    let top = Header::at(document, 0, total);
    let mut guesses = top.lists_of_blocks();
    let Some(uncounted) = blocks::finest_uncounted(document) else { return guesses };

    // A first line that accounts for the whole input is not the start of one test case of many.
    let is_lone_count = document.lines.first().is_some_and(|line| line.words.len() == 1);
    if is_lone_count && !guesses.is_empty() {
        return guesses;
    }
    if top.lists().iter().any(|list| list.blocks.last() == Some(&total)) {
        return guesses;
    }
    guesses.insert(0, List::of_blocks(uncounted, None));
    guesses
}

/// The parts that do not reach from one test case into the next. An empty cut is one test case.
fn within_test_cases<'a>(
    document: &'a Document,
    test_cases: Cut,
) -> impl Iterator<Item = InputPart> + Send + 'a {
    (0..document.lines.len()).flat_map(move |line| announced_by_line(document, &test_cases, line))
}

fn announced_by_line(document: &Document, test_cases: &Cut, line: usize) -> Vec<InputPart> {
    let starts_test_case = test_cases.binary_search(&line).is_ok();
    if !starts_test_case && !may_be_header(document, line) {
        return Vec::new();
    }
    let total = document.lines.len();
    let end = match test_cases.partition_point(|&start| start <= line) {
        // A line before the first test case may announce them all.
        0 => total,
        next => test_cases.get(next).copied().unwrap_or(total),
    };
    let mut parts = parts_of(document, &Header::at(document, line, end));
    if line == 0 && test_cases.is_empty() {
        let all_lines = List::of_blocks(blocks::even(0, total, 1), None);
        parts.push(InputPart::List(all_lines));
    }
    parts
}

/// A header's lists from the largest down, then its graphs.
fn parts_of(document: &Document, header: &Header) -> Vec<InputPart> {
    let mut lists = header.lists();
    lists.sort_by_cached_key(|list| Reverse(list.size(document)));
    let mut parts: Vec<InputPart> = lists.into_iter().map(InputPart::List).collect();
    parts.extend(header.graphs().into_iter().map(InputPart::Graph));
    parts
}

fn may_be_header(document: &Document, line: usize) -> bool {
    let is_early_lone_word = line <= 2 && document.lines[line].words.len() == 1;
    document.shape_changes_at(line) || is_early_lone_word
}

/// The rows of each run of two or more lines that are equally wide.
fn grids<'a>(document: &'a Document, kind: CellKind) -> impl Iterator<Item = Vec<Row>> + Send + 'a {
    document
        .lines
        .chunk_by(move |one, other| kind.width(document, one) == kind.width(document, other))
        .filter(move |lines| lines.len() > 1 && kind.width(document, &lines[0]) > 1)
        .map(move |lines| kind.rows(document, lines))
}
