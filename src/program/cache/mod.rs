//! The content-addressed cache. An entry appears whole or not at all, by a rename, so any number
//! of graders can share it, and any of it can be deleted.

pub mod dependencies;
pub mod memo;
pub mod path_state;
mod size;
mod variables;

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use size::{DRAFT_PREFIX, Lease, size_limit, touch};
use tempfile::TempDir;

use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::files::walk::Walk;
use crate::support::units::ByteSize;

/// The file in an entry that holds the digest of the others, to detect damage or partial deletion.
const CHECKSUM: &str = ".checksum";

/// Folders and small values, each under a kind, such as `builds`, and a digest.
#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
    lease: Arc<Lease>,
    /// Where the user has no cache folder, one that goes away with this process.
    temporary: Option<Arc<TempDir>>,
}

impl Cache {
    /// The cache that the environment names, or else the user's, or else a temporary one.
    pub fn open() -> Result<Self> {
        let limit = size_limit()?;
        if let Some(root) = files::named_cache_folder() {
            return Self::in_folder(&root);
        }
        if let Some(root) = files::cache_folder()
            && let Ok(cache) = Self::with_limit(&root, limit)
        {
            return Ok(cache);
        }
        let folder = files::temporary_folder()?;
        let cache = Self::with_limit(folder.path(), limit).at(folder.path())?;
        Ok(Self { temporary: Some(Arc::new(folder)), ..cache })
    }

    pub fn in_folder(root: &Path) -> Result<Self> {
        let usable = Self::with_limit(root, size_limit()?).at(root);
        usable.map_err(|error| error.fix("set OJUDGE_CACHE_DIR to a folder that you can write"))
    }

    fn with_limit(root: &Path, limit: ByteSize) -> io::Result<Self> {
        private_folder(root)?;
        rustix::fs::access(root, rustix::fs::Access::WRITE_OK)?;
        let root = path::absolute(root)?.canonicalize()?;
        Ok(Self { lease: Arc::new(Lease::take(&root, limit)), root, temporary: None })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// A finished entry's folder.
    pub fn find(&self, kind: &str, key: Digest) -> Option<PathBuf> {
        let folder = self.place(kind, key);
        if touch(&folder) && is_intact(&folder) { Some(folder) } else { None }
    }

    /// Whether a value is kept under this key. That counts as a use of it.
    pub fn has(&self, kind: &str, key: Digest) -> bool {
        touch(&self.place(kind, key))
    }

    /// Starts an entry.
    pub fn draft(&self, kind: &str) -> Result<Draft> {
        let parent = self.root.join(kind);
        private_folder(&parent).map_err(unwritable(&parent))?;
        let folder = TempDir::with_prefix_in(DRAFT_PREFIX, &parent).map_err(unwritable(&parent))?;
        Ok(Draft { folder, parent, lease: self.lease.clone() })
    }

    /// An entry's folder, which `fill` makes if need be.
    pub fn find_or_fill(
        &self,
        kind: &str,
        key: Digest,
        fill: impl FnOnce(&Draft) -> Result<()>,
    ) -> Result<PathBuf> {
        if let Some(folder) = self.find(kind, key) {
            return Ok(folder);
        }
        let draft = self.draft(kind)?;
        fill(&draft)?;
        draft.finish(key)
    }

    /// A folder with just these files.
    pub fn holding(&self, kind: &str, files: &[(PathBuf, &[u8])]) -> Result<PathBuf> {
        let mut hasher = Hasher::new();
        for (name, content) in files {
            hasher.path(name).bytes(content);
        }
        self.find_or_fill(kind, hasher.finish(), |draft| {
            files.iter().try_for_each(|(name, content)| draft.add(name, &mut &**content))
        })
    }

    /// A small value kept by [`Self::remember`].
    pub fn recall<T: DeserializeOwned>(&self, kind: &str, key: Digest) -> Option<T> {
        let place = self.place(kind, key);
        if !touch(&place) {
            return None;
        }
        serde_json::from_slice(&fs::read(place).ok()?).ok()
    }

    /// Keeps a value if it can: one that is not kept is only worked out again.
    pub fn remember(&self, kind: &str, key: Digest, value: &impl Serialize) {
        let Ok(json) = serde_json::to_vec(value) else { return };
        let place = self.place(kind, key);
        if private_folder(&self.root.join(kind)).is_ok()
            && files::write_atomically(&place, &json).is_ok()
        {
            self.lease.note_new(&place);
        }
    }

    /// Where an entry is, or will be.
    pub fn place(&self, kind: &str, key: Digest) -> PathBuf {
        self.root.join(kind).join(key.to_string())
    }
}

/// An entry that nobody else sees yet.
pub struct Draft {
    folder: TempDir,
    parent: PathBuf,
    lease: Arc<Lease>,
}

impl Draft {
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn add(&self, name: &Path, content: &mut dyn Read) -> Result<()> {
        if !files::stays_below(name) {
            return Err(Error::file(name, "cannot be the name of a program's file"));
        }
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(unwritable(&path))?;
        let mut file = File::create(&path).map_err(unwritable(&path))?;
        io::copy(content, &mut file).map_err(unwritable(&path))?;
        Ok(())
    }

    pub fn add_folder(&self, name: &Path) -> Result<()> {
        if !files::stays_below(name) {
            return Err(Error::file(name, "cannot be the name of a program's folder"));
        }
        let path = self.folder.path().join(name);
        fs::create_dir_all(&path).map_err(unwritable(&path))
    }

    /// Makes the entry visible under `key`, and gives its folder.
    pub fn finish(self, key: Digest) -> Result<PathBuf> {
        let place = self.parent.join(key.to_string());
        self.publish(&place).map_err(unwritable(&place))?;
        self.lease.note_new(&place);
        Ok(place)
    }

    fn publish(&self, place: &Path) -> io::Result<()> {
        let draft = self.folder.path();
        fs::write(draft.join(CHECKSUM), checksum(draft)?.to_string())?;
        // Programs may run as another user; the folder above keeps everyone else out.
        for entry in Walk::new(draft).entries() {
            fs::set_permissions(entry?.path(), Permissions::from_mode(0o755))?;
        }
        if fs::rename(draft, place).is_ok() {
            return Ok(());
        }
        // Another grader was first, or a damaged entry is in the way. Mend it one at a time.
        let lock = File::create(self.parent.join(".lock"))?;
        lock.lock()?;
        if is_intact(place) {
            return Ok(());
        }
        let _ = fs::remove_dir_all(place);
        match fs::rename(draft, place) {
            // A grader that did not need the lock was quicker.
            Err(_) if is_intact(place) => Ok(()),
            outcome => outcome,
        }
    }
}

/// Whether an entry still has the files that it was made with.
pub fn is_intact(entry: &Path) -> bool {
    let stored = fs::read_to_string(entry.join(CHECKSUM));
    stored.is_ok_and(|stored| checksum(entry).is_ok_and(|found| found.to_string() == stored))
}

fn checksum(folder: &Path) -> io::Result<Digest> {
    let mut hasher = Hasher::new();
    for entry in Walk::new(folder).entries() {
        let entry = entry?;
        if entry.file_type().is_file() && entry.file_name() != CHECKSUM {
            hasher.path(entry.relative_path()).digest(Digest::of_file(entry.path())?);
        }
    }
    Ok(hasher.finish())
}

fn private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| {
        Error::judge(format!("cannot write to the cache: {}", Error::file(path, cause)))
            .fix("free some disk space, or set OJUDGE_CACHE_DIR to another folder")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store(cache: &Cache, key: Digest, content: &str) -> PathBuf {
        let draft = cache.draft("builds").unwrap();
        draft.add(Path::new("sub/file"), &mut content.as_bytes()).unwrap();
        draft.finish(key).unwrap()
    }

    #[test]
    fn the_first_of_two_writers_wins_and_an_abandoned_draft_is_not_found() {
        let root = TempDir::new().unwrap();
        let cache = Cache::in_folder(root.path()).unwrap();
        let key = Hasher::new().finish();
        let _abandoned = cache.draft("builds").unwrap();
        assert_eq!(cache.find("builds", key), None);
        store(&cache, key, "first");
        let entry = store(&cache, key, "second");
        assert_eq!(fs::read_to_string(entry.join("sub/file")).unwrap(), "first");
    }

    #[test]
    fn a_damaged_entry_is_not_found_and_is_replaced() {
        let root = TempDir::new().unwrap();
        let cache = Cache::in_folder(root.path()).unwrap();
        let key = Hasher::new().finish();
        let entry = store(&cache, key, "whole");
        fs::write(entry.join("sub/file"), [0; 5]).unwrap();
        assert_eq!(cache.find("builds", key), None);
        store(&cache, key, "whole");
        assert_eq!(cache.find("builds", key), Some(entry));
    }
}
