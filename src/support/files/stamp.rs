//! Tells whether files were edited meanwhile, without reading them.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::support::digest::{Digest, Hasher};

/// It changes whenever one of some files is written or replaced, even under its old date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(Digest);

impl Stamp {
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut hasher = Hasher::new();
        for found in paths.into_iter().map(fs::metadata) {
            hasher.bytes(found.map(|it| facts(&it)).unwrap_or_default().as_flattened());
        }
        Self(hasher.finish())
    }

    pub fn of_metadata(file: &fs::Metadata) -> Self {
        Self(Hasher::new().bytes(facts(file).as_flattened()).finish())
    }
}

fn facts(file: &fs::Metadata) -> [[u8; 8]; 4] {
    [file.ino(), file.len(), file.ctime() as u64, file.ctime_nsec() as u64].map(u64::to_le_bytes)
}
