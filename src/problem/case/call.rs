//! How a call ends, as an answer states it and as a function driver replies.

use std::fmt::{self, Display, Formatter};

use crate::support::literal::{Literal, NotALiteral};

/// The class of the exceptions that end a program, such as `SystemExit`, and so are no `Exception`.
const ANY_EXCEPTION: &str = "BaseException";

#[derive(Clone, Debug, PartialEq)]
pub enum CallResult {
    Returns(Literal),
    Raises(Exception),
}

/// `raises KeyError(LookupError)`
#[derive(Clone, Debug, PartialEq)]
pub struct Exception {
    pub name: String,
    /// The classes that it is also of, besides `Exception`.
    bases: Vec<String>,
}

impl CallResult {
    pub fn parse(text: &str) -> Result<Self, NotALiteral> {
        match Exception::parse(text) {
            Some(exception) => Ok(Self::Raises(exception)),
            None => Literal::parse(text).map(Self::Returns),
        }
    }
}

impl Display for CallResult {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Returns(value) => value.fmt(f),
            Self::Raises(exception) => write!(f, "raises {}", exception.name),
        }
    }
}

impl Exception {
    pub fn parse(text: &str) -> Option<Self> {
        let classes = text.trim().strip_prefix("raises ")?;
        let (name, bases) = match classes.split_once('(') {
            Some((name, bases)) => (name, bases.strip_suffix(')')?.split(',').collect()),
            None => (classes, Vec::new()),
        };
        let bases = bases.into_iter().map(class_name).collect::<Option<_>>()?;
        Some(Self { name: class_name(name)?, bases })
    }

    /// Whether `except` with the name of `other` would catch this one.
    pub fn is_a(&self, other: &Self) -> bool {
        let is_of = |class: &str| self.name == class || self.bases.iter().any(|base| base == class);
        match other.name.as_str() {
            ANY_EXCEPTION => true,
            "Exception" => !is_of(ANY_EXCEPTION),
            class => is_of(class),
        }
    }
}

/// Without its module, as in `json.JSONDecodeError`.
fn class_name(text: &str) -> Option<String> {
    let path = text.trim();
    let name = path.rsplit('.').next()?;
    let is_name = path.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.');
    (is_name && !name.is_empty()).then(|| name.to_owned())
}
