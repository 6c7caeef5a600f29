//! Tells whether files were edited meanwhile, without reading them.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::support::digest::{Digest, Hasher};

/// A digest of what the file system says about some files. A missing file has a stamp too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(Digest);

impl Stamp {
    /// Changes whenever one of the files is written or replaced, even under its old date.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut hasher = Hasher::new();
        for path in paths {
            hasher.json(&fs::metadata(path).ok().map(|file| Self::of_metadata(&file)));
        }
        Self(hasher.finish())
    }

    /// The stamp of one file whose metadata is at hand. Compare it only with another made this way.
    pub fn of_metadata(file: &Metadata) -> Self {
        let facts = (file.ino(), file.len(), file.ctime(), file.ctime_nsec());
        Self(Hasher::new().json(&facts).finish())
    }

    /// The stamp of installed tools, by path, size and mtime. The inode and the ctime are left out,
    /// since they differ in each container made from one image, and a cache must hold for all.
    pub fn of_installed(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut hasher = Hasher::new();
        for path in paths {
            let file = fs::metadata(&path).ok();
            let facts = file.map(|file| (file.len(), file.mtime(), file.mtime_nsec()));
            hasher.path(path.as_ref()).json(&facts);
        }
        Self(hasher.finish())
    }

    pub fn digest(self) -> Digest {
        self.0
    }
}

/// A file's ctime. Unlike the mtime, no program can set it.
pub fn changed_at(file: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}
