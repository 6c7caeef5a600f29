//! The exit codes that a case allows.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use toml::Value;

use crate::support::groups::distinct;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum ExitCodes {
    Any,
    /// Never empty.
    OneOf(Vec<u8>),
}

impl ExitCodes {
    pub fn allows(&self, code: i32) -> bool {
        match self {
            Self::Any => true,
            Self::OneOf(codes) => codes.iter().any(|&allowed| i32::from(allowed) == code),
        }
    }

    /// `None` if there is no code.
    fn of(codes: Vec<u8>) -> Option<Self> {
        let codes = distinct(codes);
        match codes.len() {
            0 => None,
            256 => Some(Self::Any),
            _ => Some(Self::OneOf(codes)),
        }
    }
}

impl FromStr for ExitCodes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "any" {
            return Ok(Self::Any);
        }
        let codes: Option<Vec<u8>> = text.split(',').map(|code| code.trim().parse().ok()).collect();
        codes
            .and_then(Self::of)
            .ok_or("write numbers from 0 to 255, as in 1 or 10,20, or write any")
    }
}

impl TryFrom<Value> for ExitCodes {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let code = |value: &Value| u8::try_from(value.as_integer()?).ok();
        let read = match &value {
            Value::String(word) if word == "any" => Some(Self::Any),
            Value::Array(codes) => codes.iter().map(code).collect::<Option<_>>().and_then(Self::of),
            one => code(one).map(|code| Self::OneOf(vec![code])),
        };
        read.ok_or(format!("{value} is not an exit code from 0 to 255, a list of them, or \"any\""))
    }
}

impl From<ExitCodes> for Value {
    fn from(codes: ExitCodes) -> Self {
        match codes {
            ExitCodes::Any => "any".into(),
            ExitCodes::OneOf(codes) if codes.len() == 1 => codes[0].into(),
            ExitCodes::OneOf(codes) => codes.into(),
        }
    }
}

/// `10 or 20`
impl fmt::Display for ExitCodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::OneOf(codes) = self else { return f.write_str("any") };
        f.write_str(&codes.iter().map(u8::to_string).collect::<Vec<_>>().join(" or "))
    }
}
