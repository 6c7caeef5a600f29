//! Reads a TOML file, with errors that point at the line and suggest what was meant.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::de::DeTable;

use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_start;
use crate::support::text::{decode, display_path, nearest, visible};
use crate::support::units::ByteSize;

/// Parsing can take a hundred times a file's size in memory.
const LARGEST: ByteSize = ByteSize::mib(8);

pub struct TomlFile {
    path: PathBuf,
    text: String,
    /// With LF for CRLF, so that a string of several lines is the same wherever it was saved.
    parsed: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_start(path, LARGEST.0 + 1).at(path)?;
        if bytes.len() as u64 > LARGEST.0 {
            return Err(Error::file(
                path,
                format!("is larger than {LARGEST}, the limit for a TOML file"),
            )
            .fix("check that it is the right file"));
        }
        let text = decode(&bytes);
        Ok(Self { path: path.to_owned(), parsed: text.replace("\r\n", "\n"), text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.parsed).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let message = error.message().trim();
            match unknown_name(message) {
                Some((cause, fix)) => self.error_at(offset, &cause).fix(fix),
                None => self.error_at(offset, message).fix(self.advice(offset)),
            }
        })
    }

    /// An error that quotes the line holding the byte at `offset`.
    pub fn error_at(&self, offset: usize, cause: &str) -> Error {
        let (number, line) = self.line_at(offset);
        let line: String = visible(line.as_bytes()).chars().take(120).collect();
        let (path, cause) = (display_path(&self.path), visible(cause.as_bytes()));
        Error::input(format!("{path}:{number}: {cause}\n  line {number}: {line}"))
    }

    fn line_at(&self, offset: usize) -> (usize, &str) {
        let index = self.parsed.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        (index + 1, self.parsed.lines().nth(index).unwrap_or_default())
    }

    fn advice(&self, offset: usize) -> &'static str {
        if self.line_at(offset).1.contains(['“', '”', '‘', '’']) {
            "use plain quotes (\"), not curly ones"
        } else {
            "correct that line; text and quantities such as \"2s\" go in quotes, and plain numbers do not"
        }
    }
}

/// An error that quotes the line of a key, such as `["cases", "a", "args"]`, or else of the
/// innermost table that would hold it.
pub fn error_at_key(path: &Path, keys: &[&str], cause: &str) -> Error {
    let located = || {
        let file = TomlFile::read(path).ok()?;
        let top = DeTable::parse(&file.parsed).ok()?;
        let (mut table, mut offset) = (Some(top.get_ref()), None);
        for wanted in keys {
            let found = table.and_then(|it| it.iter().find(|(key, _)| key.get_ref() == wanted));
            offset = found.map(|(key, _)| key.span().start).or(offset);
            table = found.and_then(|(_, value)| value.get_ref().as_table());
        }
        Some(file.error_at(offset?, cause))
    };
    located().unwrap_or_else(|| Error::file(path, visible(cause.as_bytes())))
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`".
fn unknown_name(message: &str) -> Option<(String, String)> {
    let kind = match message.split_once(" `")?.0 {
        "unknown field" => "key",
        "unknown variant" => "value",
        _ => return None,
    };
    let mut quoted = message.split('`').skip(1).step_by(2);
    let found = quoted.next()?;
    let known: Vec<_> = quoted.collect();
    let fix = match nearest(found, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the {kind}s here are {}", known.join(", ")),
    };
    Some((format!("unknown {kind} `{found}`"), fix))
}
