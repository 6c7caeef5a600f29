//! Why an archive, or a file in it, was not unpacked.

use std::path::Path;

use crate::support::error::Error;
use crate::support::text::visible;

/// Why something was not unpacked.
#[derive(Debug)]
pub enum UnpackError {
    /// The archive's fault, in words that do not name the archive.
    Content(String),
    /// This machine's, such as a full disk.
    Machine(Error),
}

impl UnpackError {
    pub fn into_error(self, archive: &Path) -> Error {
        self.with_fix(archive, "get the archive again, or unpack it yourself and name the folder")
    }

    pub fn with_fix(self, archive: &Path, fix: &str) -> Error {
        match self {
            Self::Content(cause) => Error::file(archive, cause).fix(fix),
            Self::Machine(error) => error,
        }
    }
}

impl From<Error> for UnpackError {
    fn from(error: Error) -> Self {
        Self::Machine(error)
    }
}

impl From<String> for UnpackError {
    fn from(cause: String) -> Self {
        Self::Content(cause)
    }
}

/// A fault of the entry `name`, in words.
pub fn entry_fault(name: &str, fault: &str) -> String {
    let short: String = name.chars().take(200).collect();
    format!("`{}` {fault}", visible(short.as_bytes()))
}
