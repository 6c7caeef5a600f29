//! Why the call of a `[function]` problem fails its case.

/// What the call did. Values and answers are quoted, cut short with `…`.
#[derive(Clone, Debug, PartialEq)]
pub enum CallFault {
    /// `printed_instead`: it returned `None`, and printed the expected value.
    Returned { got: String, expected: Wanted, printed_instead: bool },
    /// `place` is the student's line, as `main.py:4`.
    Raised { exception: String, place: Option<String>, expected: Wanted },
    /// The call uses this name, which the submission does not define.
    NeedsName { name: String },
    /// The process ended before the call did.
    NeverReturned,
}

/// What a case's answer asks of a call.
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Value(String),
    Exception(String),
    /// The case has no answer, or has one that is for a checker to read.
    Unknown,
}
