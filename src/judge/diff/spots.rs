//! A diff of two places in texts whose other lines need not correspond.

use std::ops::Range;

use super::spans::diff_line;
use super::window::{Line, trim_end};
use crate::model::{Diff, DiffLine, DiffSide};

/// Lines of the output shown before its spot, and after it.
const CONTEXT_LINES: usize = 2;

/// A part of a whole text.
pub struct Spot<'a> {
    pub text: &'a [u8],
    pub part: Range<usize>,
}

impl Spot<'_> {
    /// The line in which the spot starts, without its `\n`.
    pub fn line(&self) -> Range<usize> {
        let (before, rest) = self.text.split_at(self.part.start);
        let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        start..before.len() + memchr::memchr(b'\n', rest).unwrap_or(rest.len())
    }

    pub fn line_number(&self) -> u64 {
        memchr::memchr_iter(b'\n', &self.text[..self.part.start]).count() as u64 + 1
    }

    /// The spot's line, with the spot stressed.
    fn stressed_line(&self, side: DiffSide) -> DiffLine {
        let range = self.line();
        let mut line = Line::new(self.line_number(), &self.text[range.clone()]);
        line.changes
            .push(self.part.start - range.start..self.part.end.min(range.end) - range.start);
        diff_line(side, &line)
    }
}

pub fn diff_of_spots(expected: Option<&Spot>, actual: Option<&Spot>) -> Diff {
    let mut diff = Diff::default();
    if let Some(expected) = expected {
        diff.lines.push(expected.stressed_line(DiffSide::Expected));
    }
    if let Some(actual) = actual {
        diff.lines.push(actual.stressed_line(DiffSide::Actual));
        add_context(actual, &mut diff);
    }
    diff
}

/// Adds the output's lines before and after those that the diff has.
fn add_context(actual: &Spot, diff: &mut Diff) {
    let line = actual.line();
    let own_number = actual.line_number();

    // Each split starts with an empty piece, which is a part of the spot's own line.
    let before = actual.text[..line.start].rsplit(|&byte| byte == b'\n').skip(1);
    for (bytes, number) in before.zip((1..own_number).rev()).take(CONTEXT_LINES) {
        diff.lines.insert(0, context_line(number, bytes));
    }
    let mut after = trim_end(&actual.text[line.end..]).split(|&byte| byte == b'\n').skip(1);
    for (bytes, number) in after.by_ref().take(CONTEXT_LINES).zip(own_number + 1..) {
        diff.lines.push(context_line(number, bytes));
    }
    diff.cut = after.next().is_some();
}

fn context_line(number: u64, bytes: &[u8]) -> DiffLine {
    diff_line(DiffSide::Both, &Line::new(number, trim_end(bytes)))
}
