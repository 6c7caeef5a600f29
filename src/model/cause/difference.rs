//! The first difference that a built-in comparison finds between an answer and an output.

use crate::model::Doubt;

/// `expected` quotes the answer and `got` the output, both cut short with `…`. Lines count from 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Difference {
    /// Both texts go on at `place`, and differ there. An empty quotation stands for an empty line.
    Unequal {
        place: Position,
        expected: String,
        got: String,
        length: Option<OutputLength>,
    },
    /// Only a comparison of whole outputs names the answer's line.
    EmptyOutput {
        answer_line: Option<u64>,
        expected: String,
    },
    EndsEarly {
        answer_line: u64,
        expected: String,
    },
    GoesOn {
        line: u64,
        got: String,
    },
    /// Under `ending`: the output has fewer tokens than the answer.
    TooShort {
        expected: String,
    },
    /// Under `ending`: the answer's last line is wrong.
    WrongEnding {
        line: u64,
        expected: String,
        got: String,
    },
    /// Under `ending`: an earlier line is wrong, and all after it is right.
    WrongBeforeEnding {
        line: u64,
        expected: String,
        got: String,
    },
    /// Under `contains` and `substring`. `after_line` is where the answer's earlier lines end.
    NotContained {
        expected: String,
        after_line: Option<u64>,
    },
    /// Under `contains`: the text is there, but only before the answer's earlier lines.
    OutOfOrder {
        expected: String,
        after_line: u64,
    },
    /// Under `regex`.
    NoMatch {
        pattern: String,
    },
    /// Under `regex`.
    EmptyOutputForPattern {
        pattern: String,
    },
    /// Two of `extract`'s matches differ, or the layout of two lines that were searched for.
    WrongMatch {
        line: u64,
        expected: String,
        got: String,
    },
    /// Under `value`.
    WrongValue {
        expected: String,
        got: String,
    },
    /// Under `extract`: the output has too few matches. `context` is the answer around this one.
    MissingMatch {
        expected: String,
        context: String,
    },
}

/// Where in the output a difference lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: u64,
    /// From 1. Given only where the quotations alone would not show the place.
    pub token: Option<u64>,
    /// Given only if the answer has the difference on another line.
    pub answer_line: Option<u64>,
}

/// One of the two texts ends at the difference, while the other has further tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutputLength {
    Shorter,
    Longer,
}

/// What helps to understand a difference.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    /// A kinder comparison would accept the output.
    NearlyRight(Box<Doubt>),
    /// This text stands before the expected text, and looks like a prompt.
    Prompt(String),
    /// Under `ending`: the answer is in the output, but not at its end.
    AnswerIsNotLast,
    /// Under `ending` and `contains`: the answer's tokens are there, in another layout.
    LayoutCounts,
    /// Two characters that differ, but look the same. Each has its combining marks.
    Lookalike { expected: String, got: String },
    /// `extract` has this pattern, and the diff shows the whole lines.
    OnlyMatchesCompared { pattern: String },
    /// `extract` has this pattern, and the diff shows only the matches.
    OnlyMatchesShown { pattern: String },
}
