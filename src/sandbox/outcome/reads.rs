//! What a program with limits only has asked of the file system.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::support::files::stamp::Stamp;

/// The paths that a run and all its processes used, apart from the scratch folder and the files
/// that the run made itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reads {
    pub lookups: Vec<Lookup>,
    pub written: Vec<PathBuf>,
}

/// A path that was opened, started, listed or only looked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lookup {
    /// Absolute, but with any links and `..` that the program gave.
    pub path: PathBuf,
    /// Whether the names in this folder were read.
    pub is_listed: bool,
    /// What was there at that moment.
    pub found: PathContent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PathContent {
    Nothing,
    File(Stamp),
    Folder,
    Listing(Stamp),
    /// A device, a pipe or a socket.
    Other,
}

impl PathContent {
    pub fn at(path: &Path, is_listed: bool) -> Self {
        match fs::metadata(path) {
            Err(_) => Self::Nothing,
            Ok(found) if found.is_file() => Self::File(Stamp::of_metadata(&found)),
            Ok(found) if found.is_dir() && is_listed => Self::Listing(Stamp::of_metadata(&found)),
            Ok(found) if found.is_dir() => Self::Folder,
            Ok(_) => Self::Other,
        }
    }
}
