//! The words for a difference between an answer and an output.

use std::fmt::{self, Display, Formatter};

use crate::model::{Difference, OutputLength, Position, Remark};

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Unequal { place, expected, got, length } => {
                write!(f, "{place}: expected {}, got {}", quoted_line(expected), quoted_line(got))?;
                f.write_str(match length {
                    Some(OutputLength::Shorter) => "; the output ends early",
                    Some(OutputLength::Longer) => "; the output goes on after the answer ends",
                    None => "",
                })
            }
            Self::EmptyOutput { answer_line, expected } => {
                if let Some(line) = answer_line {
                    write!(f, "line {line}: ")?;
                }
                write!(f, r#"the output is empty: expected "{expected}""#)
            }
            Self::EndsEarly { answer_line, expected } => {
                write!(f, r#"line {answer_line}: the output ends early: expected "{expected}""#)
            }
            Self::GoesOn { line, got } => {
                write!(f, r#"line {line}: the output goes on after the answer ends: got "{got}""#)
            }
            Self::TooShort { expected } => {
                write!(f, r#"the output is shorter than the answer: expected "{expected}""#)
            }
            Self::WrongEnding { line, expected, got } => write!(
                f,
                r#"line {line}: the output should end with "{expected}", but ends with "{got}""#
            ),
            Self::WrongBeforeEnding { line, expected, got } => {
                write!(f, r#"line {line}: expected "{expected}", got "{got}"; the rest is right"#)
            }
            Self::NotContained { expected, after_line } => {
                write!(f, r#"the output does not contain "{expected}""#)?;
                if let Some(line) = after_line {
                    write!(f, " after line {line}")?;
                }
                Ok(())
            }
            Self::OutOfOrder { expected, after_line } => {
                write!(f, r#"the output has "{expected}", but not after line {after_line}"#)
            }
            Self::NoMatch { pattern } => {
                write!(f, r#"the output does not match the pattern "{pattern}""#)
            }
            Self::EmptyOutputForPattern { pattern } => {
                write!(f, r#"the output is empty: expected a match of the pattern "{pattern}""#)
            }
            Self::WrongMatch { line, expected, got } => {
                write!(f, r#"line {line}: expected "{expected}", got "{got}""#)
            }
            Self::WrongValue { expected, got } if got.is_empty() => {
                write!(f, "the output is empty: expected {expected}")
            }
            Self::WrongValue { expected, got } => write!(f, "expected {expected}, got {got}"),
            Self::MissingMatch { expected, context } => {
                write!(f, r#"the output lacks "{expected}", as in "{context}""#)
            }
        }
    }
}

fn quoted_line(text: &str) -> String {
    if text.is_empty() { "an empty line".to_owned() } else { format!(r#""{text}""#) }
}

impl Display for Position {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        if let Some(token) = self.token {
            write!(f, ", token {token}")?;
        }
        if let Some(line) = self.answer_line {
            write!(f, " (line {line} of the answer)")?;
        }
        Ok(())
    }
}

impl Display for Remark {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::NearlyRight(doubt) => doubt.cause.fmt(f),
            Self::Prompt(prompt) => write!(
                f,
                "\"{prompt}\" comes before the expected text: leave prompts out, or print them to \
                 standard error"
            ),
            Self::AnswerIsNotLast => f.write_str(
                "the expected text is there, but other text stands after it or within it",
            ),
            Self::LayoutCounts => f.write_str("the answer's spaces and line ends count too"),
            Self::Lookalike { expected, got } => write!(
                f,
                "characters that look alike differ: expected {}, got {}",
                spelled_out(expected),
                spelled_out(got)
            ),
            Self::OnlyMatchesCompared { pattern } => {
                write!(f, "only what matches {pattern} is compared")
            }
            Self::OnlyMatchesShown { pattern } => {
                write!(f, "only what matches {pattern} is compared and shown")
            }
        }
    }
}

/// `é (U+0065 U+0301)`
fn spelled_out(characters: &str) -> String {
    let codes: Vec<_> = characters.chars().map(|c| format!("U+{:04X}", u32::from(c))).collect();
    format!("{characters} ({})", codes.join(" "))
}
