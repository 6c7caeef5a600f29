//! The one error type: what went wrong, in which file, and what to do about it.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::support::text::display_path;

/// The result of anything that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why nothing could be judged. A program that fails is not an error: it gets a verdict.
#[derive(Clone, thiserror::Error)]
#[error("{cause}{}", fix.as_ref().map(|fix| format!("\n  fix: {fix}")).unwrap_or_default())]
pub struct Error {
    cause: String,
    fix: Option<String>,
    judges_fault: bool,
}

impl Error {
    /// The call, the problem or an input file is wrong.
    pub(crate) fn input(cause: impl Display) -> Self {
        Self { cause: cause.to_string(), fix: None, judges_fault: false }
    }

    /// The file at `path` is wrong.
    pub(crate) fn file(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::input(format!("{}: {cause}", display_path(path.as_ref())))
    }

    /// The judge's side failed: a toolchain is missing, a generator crashed.
    pub(crate) fn judge(cause: impl Display) -> Self {
        Self { judges_fault: true, ..Self::input(cause) }
    }

    /// Adds the next step.
    pub(crate) fn fix(self, fix: impl Display) -> Self {
        Self { fix: Some(fix.to_string()), ..self }
    }

    pub(crate) fn reworded(self, change: impl Fn(&str) -> String) -> Self {
        Self { cause: change(&self.cause), fix: self.fix.as_deref().map(change), ..self }
    }

    pub(crate) fn is_judges_fault(&self) -> bool {
        self.judges_fault
    }
}

// So that `?` and `unwrap` in a caller's test print the message, not the fields.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Names the file behind an I/O error.
pub trait AtPath<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| {
            let error = Error::file(path, &cause);
            match cause.kind() {
                io::ErrorKind::NotFound => error.fix("check the path's spelling"),
                io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                    error.fix("check the permissions of the file and its folders")
                }
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    error.fix("free some disk space, then run the command again")
                }
                _ => error,
            }
        })
    }
}
