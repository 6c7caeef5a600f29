//! An input as lines of words, and edits to it.

use std::cmp::Reverse;
use std::ops::Range;

/// A stretch of an input's bytes.
pub type Span = Range<usize>;

/// Replacements in any order. One that starts inside another is left out.
pub type Edit = Vec<Replacement>;

#[derive(Clone)]
pub struct Replacement {
    pub span: Span,
    pub text: Vec<u8>,
}

pub struct Document<'a> {
    pub bytes: &'a [u8],
    pub lines: Vec<Line>,
}

pub struct Line {
    /// With the line feed.
    pub span: Span,
    pub words: Vec<Word>,
}

/// What lines that play the same part tend to share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub words: usize,
    pub starts_with_integer: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Word {
    pub start: usize,
    pub end: usize,
    /// Set if the word is an integer as programs print one, which `007` is not.
    pub value: Option<i64>,
}

impl Word {
    pub fn span(self) -> Span {
        self.start..self.end
    }

    /// The value, if it could count or name something.
    pub fn natural(self) -> Option<usize> {
        self.value?.try_into().ok()
    }

    pub fn set_to(self, value: impl ToString) -> Replacement {
        Replacement { span: self.span(), text: value.to_string().into_bytes() }
    }

    /// Never goes below 0.
    pub fn lowered_by(self, amount: usize) -> Replacement {
        self.set_to(self.natural().unwrap_or_default().saturating_sub(amount))
    }
}

impl Line {
    fn parse(text: &[u8], start: usize) -> Self {
        let mut words = Vec::new();
        let mut position = start;
        for run in text.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()) {
            let end = position + run.len();
            if !run[0].is_ascii_whitespace() {
                words.push(Word { start: position, end, value: integer(run) });
            }
            position = end;
        }
        Self { span: start..position, words }
    }

    /// From the first word to the last.
    pub fn text(&self) -> Span {
        match (self.words.first(), self.words.last()) {
            (Some(first), Some(last)) => first.start..last.end,
            _ => self.span.start..self.span.start,
        }
    }

    pub fn shape(&self) -> Shape {
        Shape {
            words: self.words.len(),
            starts_with_integer: self.words.first().is_some_and(|word| word.value.is_some()),
        }
    }
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut lines = Vec::new();
        let mut start = 0;
        for text in bytes.split_inclusive(|&byte| byte == b'\n') {
            lines.push(Line::parse(text, start));
            start += text.len();
        }
        Self { bytes, lines }
    }

    pub fn words(&self) -> impl Iterator<Item = Word> + Send {
        self.lines.iter().flat_map(|line| line.words.iter().copied())
    }

    /// The index of the line that holds this byte.
    pub fn line_at(&self, position: usize) -> usize {
        self.lines.partition_point(|line| line.span.end <= position)
    }

    /// The bytes of some lines, of which there is at least one.
    pub fn span_of(&self, lines: Range<usize>) -> Span {
        self.lines[lines.start].span.start..self.lines[lines.end - 1].span.end
    }

    /// Removes some lines, of which there is at least one.
    pub fn removal_of(&self, lines: Range<usize>) -> Replacement {
        Replacement { span: self.span_of(lines), text: Vec::new() }
    }

    /// The characters of a stretch, with those of several UTF-8 bytes kept whole.
    pub fn characters(&self, span: Span) -> impl Iterator<Item = Span> + Send + use<'a> {
        let mut end = span.start;
        self.bytes[span].chunk_by(|_, &next| continues_character(next)).map(move |character| {
            let start = end;
            end += character.len();
            start..end
        })
    }

    /// Whether a run of lines of one shape starts or ends just before this line.
    pub fn shape_changes_at(&self, line: usize) -> bool {
        let shape = |line: usize| self.lines.get(line).map(Line::shape);
        line == 0 || shape(line) != shape(line - 1)
    }

    pub fn edited(&self, mut edit: Edit) -> Vec<u8> {
        edit.sort_by_key(|Replacement { span, .. }| (span.start, Reverse(span.end)));
        let mut result = Vec::with_capacity(self.bytes.len());
        let mut copied = 0;
        for Replacement { span, text } in edit {
            if span.start >= copied {
                result.extend(&self.bytes[copied..span.start]);
                result.extend(text);
                copied = span.end;
            }
        }
        result.extend(&self.bytes[copied..]);
        result
    }
}

/// In UTF-8, every byte of a character but its first is `10xxxxxx`.
fn continues_character(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}

pub fn integer(word: &[u8]) -> Option<i64> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let is_plain = word == b"0" || matches!(digits.first(), Some(b'1'..=b'9'));
    if !is_plain {
        return None;
    }
    str::from_utf8(word).ok()?.parse().ok()
}
