//! The bytes around a difference, and the lines in them.

use std::ops::Range;

use crate::model::{CompareMode, Comparison};

/// What separates tokens: the bytes of C's `isspace`.
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

pub fn trim_start(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|&&byte| is_space(byte)).count()..]
}

pub fn trim_end(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

/// `index`, moved back to the start of the UTF-8 character that it is in.
pub fn character_start(bytes: &[u8], index: usize) -> usize {
    let is_start = |&index: &usize| bytes.get(index).is_none_or(|byte| byte & 0xc0 != 0x80);
    (index.saturating_sub(3)..=index).rev().find(is_start).unwrap_or(index)
}

/// A bounded stretch of one stream around the first difference.
pub struct Window {
    pub bytes: Vec<u8>,
    /// Where in `bytes` the difference is.
    pub at: usize,
    /// The number of its line, from 1.
    pub line: u64,
    /// Whether the stream has more than `bytes`.
    pub cut_before: bool,
    pub cut_after: bool,
}

/// A line of a window, without its `\n`.
#[derive(Clone)]
pub(super) struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
    /// What comes before this index is known to match.
    pub from: usize,
    pub has_line_end: bool,
    pub cut_before: bool,
    pub cut_after: bool,
    /// The stretches to stress, in order.
    pub changes: Vec<Range<usize>>,
}

impl Window {
    /// A stream may end right after a line or token that matches, while the other has moved on to
    /// its next. This gives the one that ended its line end, so that both stand at a start.
    pub fn align(how: &Comparison, a: &mut Self, b: &mut Self) {
        let is_behind = |this: &Self, other: &Self| match how.mode {
            CompareMode::Lines => this.line < other.line,
            _ => how.ignores_layout() && this.is_after_token() && !other.is_after_token(),
        };
        let behind = [is_behind(a, b), is_behind(b, a)];
        for (window, _) in [a, b].into_iter().zip(behind).filter(|(_, behind)| *behind) {
            window.bytes.insert(window.at, b'\n');
            window.at += 1;
            window.line += 1;
        }
    }

    fn is_after_token(&self) -> bool {
        self.token().start < self.at
    }

    /// Whether nothing that counts comes after the difference.
    pub fn has_ended(&self) -> bool {
        self.at == self.bytes.len() && !self.cut_after
    }

    /// The token at the difference.
    pub fn token(&self) -> Range<usize> {
        self.stretch(|byte| !is_space(byte))
    }

    /// The line at the difference, without its `\n`.
    pub fn line_range(&self) -> Range<usize> {
        self.stretch(|byte| byte != b'\n')
    }

    fn stretch(&self, inside: impl Fn(u8) -> bool) -> Range<usize> {
        let (before, after) = self.bytes.split_at(self.at);
        let start = self.at - before.iter().rev().take_while(|&&byte| inside(byte)).count();
        start..self.at + after.iter().take_while(|&&byte| inside(byte)).count()
    }

    /// The whole lines before the one with the difference, the nearest first.
    pub(super) fn lines_before(&self, how: &Comparison) -> impl Iterator<Item = Line<'_>> {
        let before = &self.bytes[..self.line_range().start];
        let whole =
            memchr::memchr_iter(b'\n', before).count().saturating_sub(self.cut_before.into());
        let lines = before.split_inclusive(|&byte| byte == b'\n').rev().take(whole);
        lines.zip((1..self.line).rev()).map(|(bytes, number)| Line::new(how, number, bytes))
    }

    /// The lines from the one with the difference on, without blank ones that `how` ignores.
    pub(super) fn lines_from(&self, how: &Comparison) -> impl Iterator<Item = Line<'_>> {
        let start = self.line_range().start;
        let rest = &self.bytes[start..];
        let rest = if how.counts_all_space() || self.cut_after { rest } else { trim_end(rest) };
        let lines = rest.split_inclusive(|&byte| byte == b'\n').zip(self.line..);
        lines.map(move |(bytes, number)| {
            let mut line = Line::new(how, number, bytes);
            line.cut_after = self.cut_after && !line.has_line_end;
            if number == self.line {
                line.cut_before = self.cut_before && start == 0;
                let word_start = match self.is_after_token() || how.ignores_layout() {
                    true => self.token().start,
                    false => self.stretch(is_space).start.max(start),
                };
                line.from = line.bytes.len().min(word_start - start);
            }
            line
        })
    }
}

impl<'a> Line<'a> {
    fn new(how: &Comparison, number: u64, bytes: &'a [u8]) -> Self {
        let text = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        Self {
            number,
            bytes: if how.counts_all_space() { text } else { trim_end(text) },
            from: 0,
            has_line_end: text.len() < bytes.len(),
            cut_before: false,
            cut_after: false,
            changes: Vec::new(),
        }
    }
}
