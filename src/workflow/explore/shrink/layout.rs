//! The passes that drop things: they go through an input, and guess at its lists.

use super::blocks;
use super::blocks::Bounds;
use super::document::Document;
use super::header::Header;
use super::list::{Cells, List};
use super::subject::{Subject, Subjects};

/// In so short an input, any line may be taken for a header.
const FEW_LINES: usize = 100;

/// Of blocks that nothing announces or sets apart.
const MOST_EVEN_HEIGHT: usize = 6;

/// A guessed block holds at most so many lines that look like its first.
const MOST_LOOKALIKES: usize = 6;

/// The test cases of the whole input, then from the top down the lists that a count announces
/// within its own test case.
pub fn announced<'a>(document: &'a Document) -> Subjects<'a> {
    let total = document.lines.len();
    let top = Header::at(document, 0, total);
    let counted = top.blocks();
    let uncounted = blocks::uncounted(document).map(|cut| List::of_blocks(cut, None));
    let is_lone_count = document.lines.first().is_some_and(|line| line.words.len() == 1);
    let fills_input = |list: &List| list.blocks.last() == Some(&total);
    let tests: Vec<_> = match uncounted {
        Some(_) if is_lone_count && !counted.is_empty() || top.lists().iter().any(fills_input) => {
            counted
        }
        _ => uncounted.into_iter().chain(counted).collect::<Vec<_>>(),
    };
    let starts = tests.first().map(|list| list.blocks.clone()).unwrap_or_default();
    Box::new(tests.into_iter().map(|list| list.subject(document)).chain(within(document, starts)))
}

/// In case the test cases were guessed wrongly: by every other cut, and by none.
pub fn announced_anywhere<'a>(document: &'a Document) -> Subjects<'a> {
    let total = document.lines.len();
    let uncounted = blocks::alike(document, 0).into_iter().map(|cut| List::of_blocks(cut, None));
    let cuts = Header::at(document, 0, total).blocks().into_iter().chain(uncounted);
    let by_cuts = cuts.flat_map(move |list| {
        let starts = list.blocks.clone();
        [list.subject(document)].into_iter().chain(within(document, starts))
    });
    let later = (1..total).filter(move |&line| total <= FEW_LINES || may_be_header(document, line));
    let later = later.flat_map(move |line| {
        let header = Header::at(document, line, total);
        header.blocks().into_iter().map(|list| list.subject(document)).chain(header.subjects())
    });
    Box::new(by_cuts.chain(within(document, Vec::new())).chain(later))
}

/// The lists that do not reach across any of the `starts` of test cases.
fn within<'a>(document: &'a Document, starts: Bounds) -> impl Iterator<Item = Subject<'a>> {
    let total = document.lines.len();
    (0..total).flat_map(move |line| {
        let next = starts.partition_point(|&start| start <= line);
        let starts_test = next > 0 && starts[next - 1] == line;
        if !starts_test && !may_be_header(document, line) {
            return Vec::new();
        }
        let end = starts.get(next).copied().filter(|_| next > 0).unwrap_or(total);
        let mut subjects = Header::at(document, line, end).subjects();
        if line == 0 && starts.is_empty() {
            subjects.push(List::of_blocks(blocks::even(0, total, 1), None).subject(document));
        }
        subjects
    })
}

fn may_be_header(document: &Document, line: usize) -> bool {
    document.is_seam(line) || line <= 2 && document.lines[line].words.len() == 1
}

/// What nothing counts: even blocks, the columns of a grid, the words of a line, the letters of a word.
pub fn unannounced<'a>(document: &'a Document) -> Subjects<'a> {
    let total = document.lines.len();
    let heights = (2..=MOST_EVEN_HEIGHT).filter(move |height| total % height <= 1);
    let even =
        heights.map(move |height| List::of_blocks(blocks::even(0, total / height, height), None));
    let grids = Cells::ALL.into_iter().flat_map(move |cells| {
        let runs = document
            .lines
            .chunk_by(move |one, other| cells.count(document, one) == cells.count(document, other));
        runs.filter(move |run| run.len() > 1 && cells.count(document, &run[0]) > 1)
            .map(move |run| run.iter().map(|line| cells.of(document, line)).collect::<Vec<_>>())
    });
    let lines = document.lines.iter().map(|line| vec![Cells::Words.of(document, line)]);
    let words = document.words().filter(|word| word.value.is_none());
    let words = words.map(|word| vec![document.characters(word.span()).collect::<Vec<_>>()]);
    let columns = grids.chain(lines).chain(words).filter(|rows| rows[0].len() > 1);
    let lists = even.chain(columns.map(|rows| List::of_columns(rows, None)));
    Box::new(lists.map(|list| list.subject(document)))
}

/// Where the first line counts blocks whose lengths follow no known rule: one block at a time.
pub fn guessed_blocks<'a>(document: &'a Document) -> Subjects<'a> {
    let lines = &document.lines;
    let count = match lines.first().map(|line| &line.words[..]) {
        Some(&[count]) if count.natural() > Some(1) => count,
        _ => return Box::new(std::iter::empty()),
    };
    let starts =
        move |from| (from..lines.len()).filter(|&at| lines[at].shape() == lines[1].shape());
    Box::new(starts(1).map(move |start| {
        Subject::whole(move || {
            let ends = starts(start + 1).chain([lines.len()]).take(MOST_LOOKALIKES);
            ends.map(|end| vec![count.less(1), (document.span_of(start..end), Vec::new())])
                .collect::<Vec<_>>()
        })
    }))
}
