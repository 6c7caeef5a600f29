//! Reads packages' text and YAML files, and the quantities in them.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_at_most;
use crate::support::settings::values::{Amount, FileName};
use crate::support::text::{decode, short_message, visible};
use crate::support::units::{ByteSize, parse_duration};

pub const LARGEST_CONFIG: ByteSize = ByteSize::mib(16);

/// The keys that a struct has no field for.
pub type OtherKeys = BTreeMap<String, IgnoredAny>;

/// A number, a word or a truth value, as text.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Scalar(pub String);

impl TryFrom<Value> for Scalar {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::String(text) => Ok(Self(text)),
            Value::Array(_) | Value::Object(_) => Err("expected one value".to_owned()),
            other => Ok(Self(other.to_string())),
        }
    }
}

/// A list, or one text that is split at its spaces.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct List(pub Vec<String>);

impl TryFrom<Value> for List {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text = |value| Scalar::try_from(value).map(|scalar| scalar.0);
        Ok(Self(match value {
            Value::Null => Vec::new(),
            Value::Array(values) => values.into_iter().map(text).collect::<Result<_, _>>()?,
            value => text(value)?.split_whitespace().map(str::to_owned).collect(),
        }))
    }
}

impl List {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }
}

/// A whole text file, however it is encoded.
pub fn read_text(path: &Path, largest: ByteSize) -> Result<String> {
    if !path.metadata().at(path)?.is_file() {
        return Err(Error::file(path, "is not an ordinary file").fix("get the package again"));
    }
    let file = File::open(path).at(path)?;
    if file.metadata().at(path)?.len() > largest.0 {
        return Err(Error::file(
            path,
            format!("is larger than {largest}, the limit for such a file"),
        )
        .fix("check that it is the right file, or export fewer problems at a time"));
    }
    Ok(decode(&read_at_most(file, largest.0).at(path)?))
}

/// A file with nothing but comments gives the default.
pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let read: Result<Option<T>, _> =
        serde_saphyr::from_str_with_options(&read_text(path, LARGEST_CONFIG)?, options);
    read.map(Option::unwrap_or_default).map_err(|error| {
        let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        Error::file(path, short_message(cause.as_bytes()))
            .fix("correct that line; YAML is indented with spaces, and has one after each colon")
    })
}

/// `unit` is that of a bare number.
pub fn time(path: &Path, text: &str, unit: &str) -> Result<Duration> {
    parse_duration(&with_unit(text, unit)).map_err(|cause| wrong_value(path, cause))
}

/// `unit` is that of a bare number.
pub fn size(path: &Path, text: &str, unit: &str) -> Result<ByteSize> {
    with_unit(text, unit).parse::<ByteSize>().map_err(|cause| wrong_value(path, cause))
}

/// As [`time`], for a key that may be absent.
pub fn optional_time(path: &Path, value: Option<&Scalar>, unit: &str) -> Result<Option<Duration>> {
    value.map(|text| time(path, &text.0, unit)).transpose()
}

/// As [`size`], for a key that may be absent.
pub fn optional_size(path: &Path, value: Option<&Scalar>, unit: &str) -> Result<Option<ByteSize>> {
    value.map(|text| size(path, &text.0, unit)).transpose()
}

fn with_unit(text: &str, unit: &str) -> String {
    text.trim().parse().map_or(text.to_owned(), |number: f64| format!("{number}{unit}"))
}

/// Points, or a tolerance.
pub fn amount(path: &Path, text: &str) -> Result<f64> {
    let number = text.trim().parse::<f64>().map_err(|_| format!("`{text}` is not a number"));
    number
        .and_then(Amount::try_from)
        .map(|amount| amount.0)
        .map_err(|cause| wrong_value(path, cause))
}

/// As [`amount`], for a key that may be absent.
pub fn optional_amount(path: &Path, value: Option<&Scalar>) -> Result<Option<f64>> {
    value.map(|text| amount(path, &text.0)).transpose()
}

/// A file in the program's working folder.
pub fn file_name(path: &Path, name: String) -> Result<String> {
    FileName::try_from(name).map(|name| name.0).map_err(|cause| wrong_value(path, cause))
}

pub fn wrong_value(path: &Path, cause: impl ToString) -> Error {
    Error::file(path, short_message(cause.to_string().as_bytes())).fix("correct it there")
}

/// A user's word in a message.
pub fn quoted(word: &str) -> String {
    format!("`{}`", visible(word.chars().take(100).collect::<String>().as_bytes()))
}
