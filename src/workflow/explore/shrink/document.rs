//! An input as lines of words, edits to it, and what makes one input simpler than another.

use std::cmp::Reverse;
use std::ops::Range;

/// A stretch of an input's bytes.
pub type Span = Range<usize>;

/// Stretches, and what takes their place. One that lies inside another is left out.
pub type Edit = Vec<(Span, Vec<u8>)>;

pub struct Document<'a> {
    pub bytes: &'a [u8],
    pub lines: Vec<Line>,
}

pub struct Line {
    /// With its line feed.
    pub span: Span,
    pub words: Vec<Word>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Word {
    pub start: usize,
    pub end: usize,
    /// If it is an integer as programs print one: `007` is not.
    pub value: Option<i64>,
}

impl Word {
    pub fn span(self) -> Span {
        self.start..self.end
    }

    /// Its value, if it could count or name something.
    pub fn natural(self) -> Option<usize> {
        self.value?.try_into().ok()
    }

    pub fn set(self, value: impl ToString) -> (Span, Vec<u8>) {
        (self.span(), value.to_string().into_bytes())
    }

    pub fn less(self, amount: usize) -> (Span, Vec<u8>) {
        self.set(self.natural().unwrap_or_default().saturating_sub(amount))
    }
}

impl Line {
    /// From its first word to its last.
    pub fn text(&self) -> Span {
        match (self.words.first(), self.words.last()) {
            (Some(first), Some(last)) => first.start..last.end,
            _ => self.span.start..self.span.start,
        }
    }

    /// What lines that play the same part tend to share.
    pub fn shape(&self) -> (usize, bool) {
        (self.words.len(), self.words.first().is_some_and(|word| word.value.is_some()))
    }
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut at = 0;
        let line = |line: &[u8]| {
            let span = at..at + line.len();
            let mut words = Vec::new();
            for run in line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()) {
                if !run[0].is_ascii_whitespace() {
                    words.push(Word { start: at, end: at + run.len(), value: integer(run) });
                }
                at += run.len();
            }
            Line { span, words }
        };
        Self { bytes, lines: bytes.split_inclusive(|&byte| byte == b'\n').map(line).collect() }
    }

    pub fn words(&self) -> impl Iterator<Item = Word> + Send {
        self.lines.iter().flat_map(|line| line.words.iter().copied())
    }

    /// The bytes of some lines, of which there is at least one.
    pub fn span_of(&self, lines: Range<usize>) -> Span {
        self.lines[lines.start].span.start..self.lines[lines.end - 1].span.end
    }

    /// The characters of a stretch, those of several UTF-8 bytes kept whole.
    pub fn characters(&self, span: Span) -> impl Iterator<Item = Span> + Send + use<'a> {
        let mut end = span.start;
        self.bytes[span].chunk_by(|_, next| next & 0xC0 == 0x80).map(move |character| {
            end += character.len();
            end - character.len()..end
        })
    }

    /// Whether a run of like lines starts or ends before this line.
    pub fn is_seam(&self, line: usize) -> bool {
        let shape = |line: usize| self.lines.get(line).map(Line::shape);
        line == 0 || shape(line) != shape(line - 1)
    }

    pub fn edited(&self, mut edit: Edit) -> Vec<u8> {
        edit.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
        let (mut result, mut copied) = (Vec::with_capacity(self.bytes.len()), 0);
        for (span, replacement) in edit {
            if span.start >= copied {
                result.extend(&self.bytes[copied..span.start]);
                result.extend(replacement);
                copied = span.end;
            }
        }
        result.extend(&self.bytes[copied..]);
        result
    }
}

fn integer(word: &[u8]) -> Option<i64> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let is_plain = word == b"0" || matches!(digits.first(), Some(b'1'..=b'9'));
    is_plain.then(|| str::from_utf8(word).ok()?.parse().ok()).flatten()
}

/// Shorter, or as long and with a plainer byte at the first difference.
pub fn is_simpler(one: &[u8], other: &[u8]) -> bool {
    let difference = || one.iter().zip(other).find(|(one, other)| one != other);
    one.len() < other.len()
        || one.len() == other.len() && difference().is_some_and(|(&a, &b)| rank(a) < rank(b))
}

/// The empty cell of most grids comes first, then digits, small letters, capitals, and the rest.
pub fn rank(byte: u8) -> (u8, u8) {
    let class = match byte {
        b'.' => 0,
        b'0'..=b'9' => 1,
        b'a'..=b'z' => 2,
        b'A'..=b'Z' => 3,
        _ => 4,
    };
    (class, byte)
}
