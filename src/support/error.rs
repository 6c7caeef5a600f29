//! The one error type: what went wrong, in which file, and what to do about it.

use std::fmt::{self, Display};
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;

use crate::support::text::display_path;

/// The result of anything that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why nothing could be judged. A program that fails is not an error: it gets a verdict.
#[derive(Clone)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    message: String,
    fix: Option<String>,
    source: Option<Arc<io::Error>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// The call, the problem or an input file is wrong.
    Input,
    /// As `Input`, where all that is wrong is that there is no case to judge on.
    NoCases,
    /// One of a problem's own programs refused an input, crashed or broke a limit.
    Tool,
    /// The judge's side failed: a toolchain is missing, or the sandbox broke.
    Judge,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), fix: None, source: None }
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn tool(message: impl Display) -> Self {
        Self::new(ErrorKind::Tool, message)
    }

    pub(crate) fn judge(message: impl Display) -> Self {
        Self::new(ErrorKind::Judge, message)
    }

    /// The file at `path` is wrong.
    pub(crate) fn file(path: impl AsRef<Path>, message: impl Display) -> Self {
        Self::input(format!("{}: {message}", display_path(path.as_ref())))
    }

    /// The file at `path` cannot be read or written.
    pub(crate) fn io(path: impl AsRef<Path>, cause: io::Error) -> Self {
        let kind = cause.kind();
        let error = Self::file(path, &cause).caused_by(cause);
        match kind {
            io::ErrorKind::NotFound => error.fix("check the path's spelling"),
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                error.fix("check the permissions of the file and its folders")
            }
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                error.fix("free some disk space, then run the command again")
            }
            _ => error,
        }
    }

    /// Adds the next step.
    pub(crate) fn fix(self, fix: impl Display) -> Self {
        Self { fix: Some(fix.to_string()), ..self }
    }

    pub(crate) fn for_lack_of_cases(self) -> Self {
        Self { kind: ErrorKind::NoCases, ..self }
    }

    pub(crate) fn is_for_lack_of_cases(&self) -> bool {
        self.kind == ErrorKind::NoCases
    }

    pub(crate) fn caused_by(self, source: io::Error) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }

    /// Puts `place` before the message.
    pub(crate) fn context(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Applies `change` to the message and to the next step.
    pub(crate) fn reworded(self, change: impl Fn(&str) -> String) -> Self {
        Self { message: change(&self.message), fix: self.fix.as_deref().map(change), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(fix) = &self.fix {
            write!(f, "\n  fix: {fix}")?;
        }
        Ok(())
    }
}

// So that `?` and `unwrap` in a caller's test print the message, not the fields.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

// The source is never changed, so a panic cannot leave it half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

/// Names the file behind an I/O error.
pub trait AtPath<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error::io(path, cause))
    }
}
