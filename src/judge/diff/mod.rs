//! A bounded excerpt around the first difference, which shows as changed only what counts.

mod number;
mod spans;
mod spots;
mod window;
mod words;

use std::slice;

pub use self::number::{numbers_match, parse_number};
pub use self::spots::{Spot, diff_of_spots};
use self::window::Line;
pub use self::window::{Window, character_start, is_space, trim_end, trim_start};
use crate::model::{Comparison, Diff, DiffLine, DiffSide};

/// Matching lines shown before the first change, and after it.
const CONTEXT_LINES: usize = 2;
/// Changed lines shown of each side.
const CHANGED_LINES: usize = 3;
/// Lines of each side that are lined up; more than are shown, so that a lost line is seen as one.
const ALIGNED_LINES: usize = 24;

pub fn diff(how: &Comparison, expected: &Window, actual: &Window) -> Diff {
    let mut diff = Diff::default();
    let (mut old, mut new) = (Side::new(how, expected), Side::new(how, actual));
    let is_layout = |line: &Line| how.ignores_layout() && line.bytes.is_empty();
    let mut before = actual.lines_before(how).filter(|line| !is_layout(line));
    if how.ignores_layout() && new.lines.is_empty() && old.starts_mid_line() {
        // The output's last line holds the start of the answer's line, so they stand side by side.
        new.lines.extend(before.next());
        new.lines.iter_mut().for_each(|line| line.from = line.bytes.len());
    }
    for line in before.take(CONTEXT_LINES) {
        diff.lines.insert(0, shown(DiffSide::Both, &line, false));
    }
    if how.ignores_layout() {
        add_changed_tokens(how, &mut old, &mut new, &mut diff);
    } else {
        add_changed_lines(how, &mut old, &mut new, &mut diff);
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
}

fn shown(side: DiffSide, line: &Line, stress_line_end: bool) -> DiffLine {
    DiffLine { side, number: line.number, spans: spans::spans(line, stress_line_end) }
}

/// The two sides' lines need not correspond, so each shows those that hold changed tokens.
fn add_changed_tokens<'a>(
    how: &Comparison,
    old: &mut Side<'a>,
    new: &mut Side<'a>,
    diff: &mut Diff,
) {
    words::mark_changes(how, (&mut old.lines, old.goes_on), (&mut new.lines, new.goes_on));
    for (side, lines) in [(DiffSide::Expected, &old.lines), (DiffSide::Actual, &new.lines)] {
        let is_shown = |(index, line): &(usize, &Line)| *index == 0 || !line.changes.is_empty();
        let mut passed = 0;
        for (index, line) in lines.iter().enumerate().take(CHANGED_LINES).filter(is_shown) {
            diff.lines.push(shown(side, line, false));
            passed = index + 1;
        }
        diff.cut |= passed < lines.len();
    }
}

fn add_changed_lines<'a>(
    how: &Comparison,
    old: &mut Side<'a>,
    new: &mut Side<'a>,
    diff: &mut Diff,
) {
    let first = old.lines.first().map(|line| line.number);
    // The first two are known to differ, even if that is out of sight.
    let same = |expected: &Line, actual: &Line| {
        (Some(expected.number), Some(actual.number)) != (first, first)
            && words::same_line(how, expected, actual)
    };
    let blocks = words::align((&old.lines, old.goes_on), (&new.lines, new.goes_on), &same);
    let (mut context_left, mut changes_left) = (CONTEXT_LINES, CHANGED_LINES);
    for block in blocks {
        let (expected, actual) = (&mut old.lines[block.expected], &mut new.lines[block.actual]);
        let length = expected.len().max(actual.len());
        let left = if block.same { &mut context_left } else { &mut changes_left };
        let count = length.min(*left);
        *left -= count;
        if block.same {
            diff.lines
                .extend(actual[..count].iter().map(|line| shown(DiffSide::Both, line, false)));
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
        let (old_cut, new_cut) = (old.cut_after, new.cut_after);
        words::mark_changes(how, (slice::from_mut(old), old_cut), (slice::from_mut(new), new_cut));
    }
    for (side, lines, others) in
        [(DiffSide::Expected, &*expected, &*actual), (DiffSide::Actual, &*actual, &*expected)]
    {
        for (index, line) in lines.iter().enumerate().take(count) {
            let mut line = line.clone();
            let other = others.get(index);
            match other {
                None => line.changes.push(0..line.bytes.len()),
                // A long line with no change of its own is shown where its partner has one.
                Some(other) => {
                    let place = other.changes.first().map_or(other.bytes.len(), |at| at.start);
                    line.from = character_start(line.bytes, place.min(line.bytes.len()));
                }
            }
            let lacks_line_end = |other: &Line| !other.has_line_end && !other.cut_after;
            let stress_line_end = line.bytes.is_empty() && other.is_none()
                || how.counts_all_space() && other.is_some_and(lacks_line_end);
            diff.lines.push(shown(side, &line, stress_line_end));
        }
    }
}
