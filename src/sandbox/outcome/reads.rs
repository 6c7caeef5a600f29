//! What a program with limits only has asked of the file system.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use serde::{Deserialize, Serialize};

use crate::support::files::stamp::Stamp;

/// The paths that a run and all its processes used, apart from the scratch folder and the files
/// that the run made itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reads {
    pub lookups: Vec<Lookup>,
    pub written: Vec<PathBuf>,
}

/// A path that was opened, started, listed, written or only looked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lookup {
    /// Absolute, but with any links and `..` that the program gave.
    pub path: PathBuf,
    pub usage: Usage,
    /// What was there at that moment.
    pub found: PathContent,
}

/// What a program wanted of a path, and so what about the path can change the program's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Usage {
    /// Whether something is there, and what a file holds.
    Read,
    /// The names in a folder.
    List,
    /// Whether something can be written there.
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PathContent {
    Nothing,
    File(Stamp),
    Folder,
    Listing(Stamp),
    /// A device, a pipe or a socket.
    Other,
    /// For [`Usage::Write`].
    Writable,
    Unwritable,
}

impl PathContent {
    pub fn at(path: &Path, usage: Usage) -> Self {
        if usage == Usage::Write {
            return if is_writable(path) { Self::Writable } else { Self::Unwritable };
        }
        let is_listed = usage == Usage::List;
        match fs::metadata(path) {
            Err(_) => Self::Nothing,
            Ok(found) if found.is_file() => Self::File(Stamp::of_metadata(&found)),
            Ok(found) if found.is_dir() && is_listed => Self::Listing(Stamp::of_metadata(&found)),
            Ok(found) if found.is_dir() => Self::Folder,
            Ok(_) => Self::Other,
        }
    }
}

/// Whether a file at `path` can be made or replaced.
fn is_writable(path: &Path) -> bool {
    let allows_writing = |path: &Path| rustix::fs::access(path, Access::WRITE_OK).is_ok();
    match fs::metadata(path) {
        Ok(found) => !found.is_dir() && allows_writing(path),
        Err(_) => path.parent().is_some_and(|folder| folder.is_dir() && allows_writing(folder)),
    }
}
