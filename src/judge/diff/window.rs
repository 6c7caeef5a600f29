//! The bytes around a difference, and the lines in them.

use std::ops::Range;

use crate::model::{CompareMode, Comparison};

/// What separates tokens: the bytes of C's `isspace`, which are a space and `\t` to `\r`.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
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
    /// The number of the difference's line, from 1.
    pub line: u64,
    /// The stream has more before `bytes`.
    pub cut_before: bool,
    /// The stream has more after `bytes`.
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
    /// The `\n` is to be spelled out and stressed.
    pub line_end_changed: bool,
}

impl Window {
    /// A stream may end right after a line or token that matches, while the other has moved on to
    /// its next. This gives the one that ended its line end, so that both stand at a start.
    pub fn align(how: &Comparison, one: &mut Self, other: &mut Self) {
        if one.is_behind(how, other) {
            one.insert_line_end();
        } else if other.is_behind(how, one) {
            other.insert_line_end();
        }
    }

    fn is_behind(&self, how: &Comparison, other: &Self) -> bool {
        match how.mode {
            CompareMode::Lines => self.line < other.line,
            _ => how.ignores_layout() && self.is_after_token() && !other.is_after_token(),
        }
    }

    fn insert_line_end(&mut self) {
        self.bytes.insert(self.at, b'\n');
        self.at += 1;
        self.line += 1;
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

    /// The bytes on both sides of the difference, as far as they are all `inside`.
    fn stretch(&self, inside: impl Fn(u8) -> bool) -> Range<usize> {
        let (before, after) = self.bytes.split_at(self.at);
        let start = self.at - before.iter().rev().take_while(|&&byte| inside(byte)).count();
        start..self.at + after.iter().take_while(|&&byte| inside(byte)).count()
    }

    /// The whole lines before the one with the difference, the nearest first.
    pub(super) fn lines_before(&self, how: &Comparison) -> impl Iterator<Item = Line<'_>> {
        let before = &self.bytes[..self.line_range().start];
        let mut whole = memchr::memchr_iter(b'\n', before).count();
        if self.cut_before {
            // The window's first line may lack its start.
            whole = whole.saturating_sub(1);
        }
        let lines = before.split_inclusive(|&byte| byte == b'\n').rev().take(whole);
        lines.zip((1..self.line).rev()).map(|(bytes, number)| Line::as_compared(how, number, bytes))
    }

    /// The lines from the one with the difference on, without blank ones that `how` ignores.
    pub(super) fn lines_from(&self, how: &Comparison) -> impl Iterator<Item = Line<'_>> {
        let start = self.line_range().start;
        let rest = &self.bytes[start..];
        let rest = if how.counts_all_space() || self.cut_after { rest } else { trim_end(rest) };
        let lines = rest.split_inclusive(|&byte| byte == b'\n').zip(self.line..);
        lines.map(move |(bytes, number)| {
            let mut line = Line::as_compared(how, number, bytes);
            line.cut_after = self.cut_after && !line.has_line_end;
            if number == self.line {
                line.cut_before = self.cut_before && start == 0;
                let word_start = if self.is_after_token() || how.ignores_layout() {
                    self.token().start
                } else {
                    self.stretch(is_space).start.max(start)
                };
                line.from = line.bytes.len().min(word_start - start);
            }
            line
        })
    }
}

impl<'a> Line<'a> {
    /// A whole line without a line end or changes.
    pub fn new(number: u64, bytes: &'a [u8]) -> Self {
        Self {
            number,
            bytes,
            from: 0,
            has_line_end: false,
            cut_before: false,
            cut_after: false,
            changes: Vec::new(),
            line_end_changed: false,
        }
    }

    /// From bytes that may end in `\n`. Space at the end is dropped where `how` ignores it.
    fn as_compared(how: &Comparison, number: u64, bytes: &'a [u8]) -> Self {
        let text = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        let compared = if how.counts_all_space() { text } else { trim_end(text) };
        Self { has_line_end: text.len() < bytes.len(), ..Self::new(number, compared) }
    }
}
