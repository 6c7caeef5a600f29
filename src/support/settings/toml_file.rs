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
    /// The text with LF for CRLF, so that a string of several lines is the same wherever it was saved.
    unix_text: String,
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
        Ok(Self { path: path.to_owned(), unix_text: text.replace("\r\n", "\n"), text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.unix_text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let message = error.message().trim();
            match UnknownName::in_message(message) {
                Some(UnknownName { cause, fix }) => self.error_at(offset, &cause).fix(fix),
                None => self.error_at(offset, message).fix(self.advice(offset)),
            }
        })
    }

    /// An error that quotes the line holding the byte at `offset`.
    pub fn error_at(&self, offset: usize, cause: &str) -> Error {
        let (number, line) = self.line_at(offset);
        let line: String = visible(line.as_bytes()).chars().take(120).collect();
        let path = display_path(&self.path);
        let cause = visible(cause.as_bytes());
        Error::input(format!("{path}:{number}: {cause}\n  line {number}: {line}"))
    }

    /// The number and the text of the line that holds the byte at `offset`.
    fn line_at(&self, offset: usize) -> (usize, &str) {
        let index = self.unix_text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        (index + 1, self.unix_text.lines().nth(index).unwrap_or_default())
    }

    fn advice(&self, offset: usize) -> &'static str {
        let (_, line) = self.line_at(offset);
        if line.contains(['“', '”', '‘', '’']) {
            "use plain quotes (\"), not curly ones"
        } else {
            "correct that line; text and quantities such as \"2s\" go in quotes, and plain numbers do not"
        }
    }
}

/// An error that quotes the line of a key, such as `["cases", "a", "args"]`, or else of the
/// innermost table that would hold it.
pub fn error_at_key(path: &Path, keys: &[&str], cause: &str) -> Error {
    if let Ok(file) = TomlFile::read(path)
        && let Some(offset) = offset_of_key(&file.unix_text, keys)
    {
        return file.error_at(offset, cause);
    }
    Error::file(path, visible(cause.as_bytes()))
}

/// Where the innermost of the nested `keys` that the document has is written.
fn offset_of_key(document: &str, keys: &[&str]) -> Option<usize> {
    let top = DeTable::parse(document).ok()?;
    let mut table = top.get_ref();
    let mut offset = None;
    for wanted in keys {
        let Some((key, value)) = table.iter().find(|(key, _)| key.get_ref() == wanted) else {
            break;
        };
        offset = Some(key.span().start);
        let Some(inner) = value.get_ref().as_table() else { break };
        table = inner;
    }
    offset
}

/// Our words for serde's "unknown field `a`, expected one of `b`, `c`".
struct UnknownName {
    cause: String,
    fix: String,
}

impl UnknownName {
    fn in_message(message: &str) -> Option<Self> {
        let (start, _) = message.split_once(" `")?;
        let kind = match start {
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
        Some(Self { cause: format!("unknown {kind} `{found}`"), fix })
    }
}
