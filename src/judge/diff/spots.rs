//! A diff of two places in texts whose other lines need not correspond.

use std::ops::Range;

use super::spans::spans;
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
    /// The line in which it starts, without its `\n`.
    pub fn line(&self) -> Range<usize> {
        let (before, rest) = self.text.split_at(self.part.start);
        let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        start..before.len() + memchr::memchr(b'\n', rest).unwrap_or(rest.len())
    }

    pub fn line_number(&self) -> u64 {
        memchr::memchr_iter(b'\n', &self.text[..self.part.start]).count() as u64 + 1
    }

    fn shown(&self, side: DiffSide) -> DiffLine {
        let line = self.line();
        let stressed = self.part.start - line.start..self.part.end.min(line.end) - line.start;
        shown(side, self.line_number(), &self.text[line], Some(stressed))
    }
}

pub fn diff_of_spots(expected: Option<&Spot>, actual: Option<&Spot>) -> Diff {
    let mut diff = Diff::default();
    diff.lines.extend(expected.map(|spot| spot.shown(DiffSide::Expected)));
    let Some(actual) = actual else { return diff };
    diff.lines.push(actual.shown(DiffSide::Actual));
    let (line, number) = (actual.line(), actual.line_number());
    let context = |(bytes, number)| shown(DiffSide::Both, number, trim_end(bytes), None);
    let before = actual.text[..line.start].rsplit(|&byte| byte == b'\n').skip(1);
    for line in before.zip((1..number).rev()).take(CONTEXT_LINES) {
        diff.lines.insert(0, context(line));
    }
    let after = trim_end(&actual.text[line.end..]).split(|&byte| byte == b'\n').skip(1);
    let mut after = after.zip(number + 1..);
    diff.lines.extend(after.by_ref().take(CONTEXT_LINES).map(context));
    diff.cut = after.next().is_some();
    diff
}

fn shown(side: DiffSide, number: u64, bytes: &[u8], stressed: Option<Range<usize>>) -> DiffLine {
    let line = Line {
        number,
        bytes,
        from: 0,
        has_line_end: false,
        cut_before: false,
        cut_after: false,
        changes: Vec::from_iter(stressed),
    };
    DiffLine { side, number, spans: spans(&line, false) }
}
