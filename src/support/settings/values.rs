//! The values of settings files, each checked as it is read so that an error has its line.

use std::ops::Deref;
use std::time::Duration;

use serde::Deserialize;
use toml::Value;

use crate::support::units::{ByteSize, parse_duration};

/// A quantity as it was written. A bare number gets the parser's advice about units.
fn as_written(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Time(pub Duration);

impl TryFrom<Value> for Time {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        parse_duration(&as_written(value)).map(Self)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Size(pub ByteSize);

impl TryFrom<Value> for Size {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        as_written(value).parse().map(Self)
    }
}

/// Points, or a tolerance.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if !(0.0..=1e12).contains(&number) {
            return Err(format!("{number} is not a number from 0 to 1e12"));
        }
        Ok(Self(number))
    }
}

/// What a limit is multiplied by.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Factor(pub f64);

impl TryFrom<f64> for Factor {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if !(0.01..=100.0).contains(&number) {
            return Err(format!("{number} is not a factor from 0.01 to 100"));
        }
        Ok(Self(number))
    }
}

/// A file in the program's working folder.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(pub String);

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if matches!(name.as_str(), "" | "." | "..")
            || name.contains(['/', '\0'])
            || name.len() > 255
        {
            return Err(format!("`{name}` is not a plain file name, such as sticks.in"));
        }
        Ok(Self(name))
    }
}

/// Arguments: a list, or one string that is split as a shell would, with nothing expanded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Words(pub Vec<String>);

impl TryFrom<Value> for Words {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let words = match &value {
            Value::String(line) => shlex::split(line),
            Value::Array(words) => {
                words.iter().map(|word| word.as_str().map(str::to_owned)).collect()
            }
            _ => None,
        };
        words
            .map(Self)
            .ok_or(format!("{value} is not a string with closed quotes, or a list of strings"))
    }
}

impl Deref for Words {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}
