//! Python's literals: plain data as `repr` writes it, and as people type it.

mod read;
#[cfg(test)]
mod tests;
mod text;

use std::fmt::{self, Display, Formatter};

pub use read::NotALiteral;

/// A value as it was written: the items of a set or a dict keep their order, and may repeat.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    /// Of any size: decimal digits without leading zeros, after a `-` if it is negative.
    Int(String),
    Float(f64),
    Complex {
        real: f64,
        imaginary: f64,
    },
    Str(String),
    Bytes(Vec<u8>),
    List(Vec<Literal>),
    Tuple(Vec<Literal>),
    Set(Vec<Literal>),
    /// Each key with its value.
    Dict(Vec<(Literal, Literal)>),
    /// What has no literal, by the text between `<` and `>`, as in `<generator>`.
    Object(String),
}

impl Literal {
    /// Also takes `inf`, `nan`, `float("inf")`, `set()` and `frozenset(…)`.
    pub fn parse(text: &str) -> Result<Self, NotALiteral> {
        read::whole(text)
    }

    /// The description of the first [`Self::Object`] within.
    pub fn first_object(&self) -> Option<&str> {
        match self {
            Self::Object(description) => Some(description),
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => {
                items.iter().find_map(Self::first_object)
            }
            Self::Dict(entries) => {
                entries.iter().find_map(|(key, value)| key.first_object().or(value.first_object()))
            }
            _ => None,
        }
    }
}

/// Writes the value on one line, much as `repr` does.
impl Display for Literal {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(true) => f.write_str("True"),
            Self::Bool(false) => f.write_str("False"),
            Self::Int(digits) => f.write_str(digits),
            Self::Float(number) => f.write_str(&float_text(*number)),
            Self::Complex { real, imaginary } => {
                let sign = if *imaginary < 0.0 { '-' } else { '+' };
                write!(f, "({}{sign}{}j)", float_text(*real), float_text(imaginary.abs()))
            }
            Self::Str(content) => text::write_string(content, f),
            Self::Bytes(content) => write!(f, "b'{}'", content.escape_ascii()),
            Self::List(items) => write_items("[", items, "]", f),
            Self::Tuple(items) if items.len() == 1 => write_items("(", items, ",)", f),
            Self::Tuple(items) => write_items("(", items, ")", f),
            Self::Set(items) if items.is_empty() => f.write_str("set()"),
            Self::Set(items) => write_items("{", items, "}", f),
            Self::Dict(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{key}: {value}"));
                write_items("{", entries, "}", f)
            }
            Self::Object(description) => write!(f, "<{description}>"),
        }
    }
}

fn float_text(number: f64) -> String {
    if number.is_nan() { "nan".to_owned() } else { format!("{number:?}") }
}

fn write_items(
    open: &str,
    items: impl IntoIterator<Item = impl Display>,
    close: &str,
    f: &mut Formatter,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            f.write_str(", ")?;
        }
        item.fmt(f)?;
    }
    f.write_str(close)
}
