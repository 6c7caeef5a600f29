//! How to make the cases of a package that comes without them. `workflow::session::missing_cases` does it.

use std::path::PathBuf;

use crate::support::digest::Digest;

/// The problem's cases already name their files in this entry of the cache.
#[derive(Clone, Debug)]
pub struct Generation {
    pub key: Digest,
    pub cases: Vec<PlannedCase>,
}

#[derive(Clone, Debug)]
pub struct PlannedCase {
    pub name: String,
    /// A file to copy, or a generator.
    pub source: PathBuf,
    /// `None` if the source is copied.
    pub args: Option<Vec<String>>,
    /// The input, and the answer that the reference gives.
    pub files: [PlannedFile; 2],
}

#[derive(Clone, Debug)]
pub struct PlannedFile {
    pub name: String,
    /// In hexadecimal.
    pub sha256: String,
}

impl Generation {
    pub const CACHE_KIND: &str = "cases";
}
