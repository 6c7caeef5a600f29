//! A bounded excerpt around the first difference, which shows as changed only what counts.

mod align;
mod number;
mod spans;
mod spots;
mod window;
mod words;

use self::align::{Prefix, align};
pub use self::number::{numbers_match, parse_number};
pub use self::spots::{Spot, diff_of_spots};
use self::window::Line;
pub use self::window::{Window, character_start, is_space, trim_end, trim_start};
use self::words::Passage;
pub use self::words::same_word;
use crate::model::{Comparison, Diff, DiffSide};

/// Matching lines shown before the first change, and after it.
const CONTEXT_LINES: usize = 2;
/// Changed lines shown of each side.
const CHANGED_LINES: usize = 3;
/// Lines of each side that are lined up; more than are shown, so that a lost line is seen as one.
const ALIGNED_LINES: usize = 24;

pub fn diff(how: &Comparison, expected: &Window, actual: &Window) -> Diff {
    let mut old = Side::new(how, expected);
    let mut new = Side::new(how, actual);
    let is_layout = |line: &Line| how.ignores_layout() && line.bytes.is_empty();
    let mut before = actual.lines_before(how).filter(|line| !is_layout(line));
    // The output's last line holds the start of the answer's line, so they stand side by side.
    if how.ignores_layout()
        && new.lines.is_empty()
        && old.starts_mid_line()
        && let Some(last) = before.next()
    {
        new.lines.push(Line { from: last.bytes.len(), ..last });
    }

    let mut diff = Diff::default();
    for line in before.take(CONTEXT_LINES) {
        diff.lines.insert(0, spans::diff_line(DiffSide::Both, &line));
    }
    if how.ignores_layout() {
        // The two sides' lines need not correspond, so each shows those with changed tokens.
        words::mark_changes(how, old.passage(), new.passage());
        add_lines_with_changes(DiffSide::Expected, &old.lines, &mut diff);
        add_lines_with_changes(DiffSide::Actual, &new.lines, &mut diff);
    } else {
        add_aligned_lines(how, &mut old, &mut new, &mut diff);
    }
    diff.cut |= old.goes_on || new.goes_on;
    diff
}

/// The lines of one stream from the difference on.
struct Side<'a> {
    lines: Vec<Line<'a>>,
    goes_on: bool,
}

impl<'a> Side<'a> {
    fn new(how: &Comparison, window: &'a Window) -> Self {
        let mut rest = window.lines_from(how);
        let mut lines: Vec<_> = rest.by_ref().take(ALIGNED_LINES).collect();
        // Whether a later line differs cannot be told from a part of it.
        if lines.len() > 1 {
            lines.pop_if(|line| line.cut_after);
        }
        Self { lines, goes_on: window.cut_after || rest.next().is_some() }
    }

    fn starts_mid_line(&self) -> bool {
        self.lines.first().is_some_and(|line| !trim_end(&line.bytes[..line.from]).is_empty())
    }

    fn prefix(&self) -> Prefix<'_, Line<'a>> {
        Prefix { items: &self.lines, goes_on: self.goes_on }
    }

    fn passage(&mut self) -> Passage<'_, 'a> {
        Passage { lines: &mut self.lines, goes_on: self.goes_on }
    }
}

/// Shows the first line, and those near it that hold changes.
fn add_lines_with_changes(side: DiffSide, lines: &[Line], diff: &mut Diff) {
    let mut passed = 0;
    for (index, line) in lines.iter().enumerate().take(CHANGED_LINES) {
        if index == 0 || !line.changes.is_empty() {
            diff.lines.push(spans::diff_line(side, line));
            passed = index + 1;
        }
    }
    diff.cut |= passed < lines.len();
}

/// Shows blocks of changed and of matching lines in turn, until either kind has had its share.
fn add_aligned_lines<'a>(
    how: &Comparison,
    old: &mut Side<'a>,
    new: &mut Side<'a>,
    diff: &mut Diff,
) {
    let first = old.lines.first().map(|line| line.number);
    let blocks = align(old.prefix(), new.prefix(), |expected, actual| {
        // The first two are known to differ, even if that is out of sight.
        let are_first = Some(expected.number) == first && Some(actual.number) == first;
        !are_first && words::same_line(how, expected, actual)
    });
    let mut context_left = CONTEXT_LINES;
    let mut changes_left = CHANGED_LINES;
    for block in blocks {
        let expected = &mut old.lines[block.expected];
        let actual = &mut new.lines[block.actual];
        let length = expected.len().max(actual.len());
        let left = if block.same { &mut context_left } else { &mut changes_left };
        let count = length.min(*left);
        *left -= count;
        if block.same {
            for line in &actual[..count] {
                diff.lines.push(spans::diff_line(DiffSide::Both, line));
            }
        } else {
            add_changed_block(how, expected, actual, count, diff);
        }
        if count < length {
            diff.cut = true;
            break;
        }
    }
}

/// Shows the first `count` lines of each side, with the changes between each pair stressed.
fn add_changed_block<'a>(
    how: &Comparison,
    expected: &mut [Line<'a>],
    actual: &mut [Line<'a>],
    count: usize,
    diff: &mut Diff,
) {
    for (old, new) in expected.iter_mut().zip(actual.iter_mut()).take(count) {
        words::mark_changes(how, Passage::of_line(old), Passage::of_line(new));
    }
    for (index, line) in expected.iter().enumerate().take(count) {
        let line = set_beside(how, line, actual.get(index));
        diff.lines.push(spans::diff_line(DiffSide::Expected, &line));
    }
    for (index, line) in actual.iter().enumerate().take(count) {
        let line = set_beside(how, line, expected.get(index));
        diff.lines.push(spans::diff_line(DiffSide::Actual, &line));
    }
}

/// A changed line as it is shown beside its partner on the other side, if it has one.
fn set_beside<'a>(how: &Comparison, line: &Line<'a>, partner: Option<&Line>) -> Line<'a> {
    let mut line = line.clone();
    let Some(partner) = partner else {
        line.changes.push(0..line.bytes.len());
        line.line_end_changed = line.bytes.is_empty();
        return line;
    };
    // A long line with no change of its own is shown where its partner has one.
    let place = partner.changes.first().map_or(partner.bytes.len(), |change| change.start);
    line.from = character_start(line.bytes, place.min(line.bytes.len()));
    line.line_end_changed = how.counts_all_space() && !partner.has_line_end && !partner.cut_after;
    line
}
