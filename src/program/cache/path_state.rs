//! The state of a path: a digest of all that a program can learn about it, apart from its times.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};

use super::Cache;
use super::memo::{DigestMemo, is_settled};
use crate::sandbox::{PathContent, Usage};
use crate::support::digest::{Digest, Hasher};
use crate::support::files::simplified;
use crate::support::files::stamp::Stamp;
use crate::support::files::walk::Walk;

/// Python makes this folder beside each module that it imports.
pub const BYTECODE_FOLDER: &str = "__pycache__";

/// A path, and how a program looked at it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PathUse {
    pub path: PathBuf,
    pub usage: Usage,
}

impl PathUse {
    pub fn found_now(&self) -> PathContent {
        PathContent::at(&self.path, self.usage)
    }
}

pub struct PathStates {
    cache_root: PathBuf,
    file_digests: DigestMemo,
    /// The command's reports: a folder that gains or loses one of these is unchanged.
    unlisted: RwLock<HashSet<PathBuf>>,
    /// Digests of folders' names. Each of a folder's Python solvers lists it.
    listings: Mutex<HashMap<(PathBuf, Stamp), Digest>>,
}

impl PathStates {
    pub fn new(cache: Cache) -> Self {
        Self {
            cache_root: cache.root().to_owned(),
            file_digests: DigestMemo::new(cache),
            unlisted: RwLock::default(),
            listings: Mutex::default(),
        }
    }

    pub fn leave_unlisted(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.unlisted.write().extend(files);
        self.listings.lock().clear();
    }

    /// The path's state now. `None` if that cannot be told, as for a pipe.
    pub fn current(&self, used: &PathUse) -> Option<Digest> {
        let path = &used.path;
        let mut hasher = Hasher::new();
        hasher.path(&fs::read_link(path).unwrap_or_default());
        match used.found_now() {
            PathContent::Nothing => hasher.text("nothing"),
            // Files below a folder are recorded under its real path, so only where it leads counts.
            PathContent::Folder => hasher.text("folder").path(&link_target_suffix(path)?),
            PathContent::File(_) => {
                hasher.digest(self.file_digests.of_files(std::slice::from_ref(path))?)
            }
            PathContent::Listing(stamp) => hasher.digest(self.listing(path, stamp)?),
            PathContent::Other if path.canonicalize().ok()?.starts_with("/dev") => {
                hasher.text("device")
            }
            PathContent::Other => return None,
            PathContent::Writable => hasher.text("writable"),
            PathContent::Unwritable => hasher.text("unwritable"),
        };
        Some(hasher.finish())
    }

    fn listing(&self, folder: &Path, stamp: Stamp) -> Option<Digest> {
        let key = (folder.to_owned(), stamp);
        if let Some(&known) = self.listings.lock().get(&key) {
            return Some(known);
        }
        let is_lasting = folder.metadata().is_ok_and(|found| is_settled(&found));
        let digest = Hasher::new().json(&self.names_in(folder)?).finish();
        if is_lasting {
            self.listings.lock().insert(key, digest);
        }
        Some(digest)
    }

    /// The names that count as a folder's content.
    pub fn names_in(&self, folder: &Path) -> Option<Vec<OsString>> {
        let unlisted = self.unlisted.read();
        let mut names = Vec::new();
        for entry in Walk::children_of(folder.canonicalize().ok()?).entries() {
            let entry = entry.ok()?;
            let is_cache = entry.path() == self.cache_root || entry.file_name() == BYTECODE_FOLDER;
            if !is_cache && !unlisted.contains(entry.path()) {
                names.push(entry.file_name().to_owned());
            }
        }
        Some(names)
    }
}

/// The end of a path's real path, from where the two differ: `v2/src` for `/repo/lib/src`, if `lib`
/// links to `v2`. Empty for a path without links. Unlike the whole, it is the same in every checkout.
fn link_target_suffix(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    let written = simplified(path);
    let shared_parts = real.iter().zip(&written).take_while(|(one, other)| one == other).count();
    Some(real.iter().skip(shared_parts).collect())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_linked_folder_is_told_by_where_it_leads_and_not_by_its_checkout() {
        let checkout = tempfile::tempdir().unwrap();
        let root = checkout.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("v2/src")).unwrap();
        symlink("v2", root.join("lib")).unwrap();
        assert_eq!(link_target_suffix(&root.join("lib/src")), Some("v2/src".into()));
        assert_eq!(link_target_suffix(&root.join("v2/src")), Some(PathBuf::new()));
    }
}
