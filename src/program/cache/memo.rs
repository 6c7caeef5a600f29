//! Remembers the digests of files' content, so that a file is read again only after it has changed.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Cache;
use crate::support::digest::{Digest, Hasher};
use crate::support::files::stamp::{Stamp, changed_at};
use crate::support::threads::OnceMap;

const CACHE_KIND: &str = "contents";

/// Less content than this is as quick to read again as to look up in the cache.
const LEAST_CACHED_BYTES: u64 = 256 << 10;
/// Two writes that are closer than this may leave the same stamp on a file.
const TIME_GRAIN: Duration = Duration::from_secs(2);

pub struct DigestMemo {
    cache: Cache,
    /// By the digest of the files' paths and their stamp.
    known: OnceMap<Digest, Option<Digest>>,
}

impl DigestMemo {
    pub fn new(cache: Cache) -> Self {
        Self { cache, known: OnceMap::new() }
    }

    /// The same as [`Digest::of_file`], but an unchanged file is read only once. Reports store such
    /// digests, so they come from the file itself in each command, and never from the cache.
    pub fn of_content(&self, path: &Path) -> io::Result<Digest> {
        match self.of_reading("content", path, || Digest::of_file(path).ok()) {
            Some(digest) => Ok(digest),
            // The cause of a failure is not remembered, and a second try tells it.
            None => Digest::of_file(path),
        }
    }

    /// What `read` makes of the file, once while that is unchanged. `way` names the way of reading.
    pub fn of_reading(
        &self,
        way: &str,
        path: &Path,
        read: impl FnOnce() -> Option<Digest>,
    ) -> Option<Digest> {
        let stamp = Stamp::of([path]);
        self.known.get(Hasher::new().text(way).path(path).digest(stamp.digest()).finish(), read)
    }

    /// The digest of what these regular files hold, and of which are executable. Their paths do not
    /// count. `None` if one is missing, or changed while it was read.
    pub fn of_files(&self, paths: &[PathBuf]) -> Option<Digest> {
        let stamp = Stamp::of(paths);
        let key = Hasher::new().paths(paths).digest(stamp.digest()).finish();
        self.known.get(key, || self.recall_or_read(key, paths, stamp))
    }

    fn recall_or_read(&self, key: Digest, paths: &[PathBuf], stamp: Stamp) -> Option<Digest> {
        let files: Vec<Metadata> = paths.iter().map(fs::metadata).collect::<Result<_, _>>().ok()?;
        let belongs_in_cache = is_large(&files) && files.iter().all(is_settled);
        if belongs_in_cache && let Some(digest) = self.cache.recall(CACHE_KIND, key) {
            return Some(digest);
        }

        let mut hasher = Hasher::new();
        for (path, file) in paths.iter().zip(&files) {
            let is_executable = file.mode() & 0o100 != 0;
            hasher.json(&(Digest::of_file(path).ok(), is_executable));
        }
        if Stamp::of(paths) != stamp {
            return None;
        }
        let digest = hasher.finish();
        if belongs_in_cache {
            self.cache.remember(CACHE_KIND, key, &digest);
        }
        Some(digest)
    }
}

fn is_large(files: &[Metadata]) -> bool {
    files.iter().map(Metadata::len).sum::<u64>() >= LEAST_CACHED_BYTES
}

/// Whether the next write is sure to change the file's stamp.
pub fn is_settled(file: &Metadata) -> bool {
    changed_at(file).elapsed().is_ok_and(|age| age > TIME_GRAIN)
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    #[test]
    fn a_digest_follows_the_content_and_not_the_path() {
        let folder = TempDir::new().unwrap();
        let memo = DigestMemo::new(Cache::in_folder(&folder.path().join("cache")).unwrap());
        let digest_after_writing = |name: &str, content: &str| {
            let path = folder.path().join(name);
            fs::write(&path, content).unwrap();
            memo.of_files(&[path]).unwrap()
        };
        let first = digest_after_writing("a", "one");
        assert_eq!(digest_after_writing("b", "one"), first);
        assert_ne!(digest_after_writing("a", "another"), first);
        assert_eq!(memo.of_files(&[folder.path().join("absent")]), None);
    }

    #[test]
    fn the_digest_of_one_files_content_is_remembered_until_the_file_changes() {
        let folder = TempDir::new().unwrap();
        let memo = DigestMemo::new(Cache::in_folder(&folder.path().join("cache")).unwrap());
        let path = folder.path().join("1.in");
        assert_eq!(memo.of_content(&path).unwrap_err().kind(), io::ErrorKind::NotFound);
        for content in ["one", "another"] {
            fs::write(&path, content).unwrap();
            let expected = Digest::of(content.as_bytes()).unwrap();
            assert_eq!(memo.of_content(&path).unwrap(), expected);
            let remembered = memo.known.keys().len();
            assert_eq!(memo.of_content(&path).unwrap(), expected);
            assert_eq!(memo.known.keys().len(), remembered);
        }
    }
}
