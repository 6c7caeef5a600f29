//! Keeps the cache within its size, by dropping the entries that were used longest ago.
//!
//! Every process holds a shared lock on the cache, and the last one to leave trims it. So nothing
//! is taken from under a run.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_NOW, utimensat};

use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::files::walk::{Walk, readable_children};
use crate::support::units::ByteSize;

const SIZE_VARIABLE: &str = "OJUDGE_CACHE_SIZE";
const USUAL_SIZE: ByteSize = ByteSize::mib(5 * 1024);

/// A file with the cache's size when it was last measured, and a line for what each process has
/// added since. Only when their sum is too large is the cache walked.
const TALLY: &str = ".size";

/// How the folder of an unfinished entry starts.
pub const DRAFT_PREFIX: &str = ".draft-";

/// One process's use of the cache.
pub struct Lease {
    root: PathBuf,
    /// `None` where the file system has no locks. Such a cache is never trimmed.
    lock: Option<File>,
    limit: ByteSize,
    added: AtomicU64,
}

pub fn size_limit() -> Result<ByteSize> {
    let Some(text) = std::env::var(SIZE_VARIABLE).ok().filter(|text| !text.is_empty()) else {
        return Ok(USUAL_SIZE);
    };
    text.parse()
        .map_err(|advice| Error::input(format!("{SIZE_VARIABLE} is not a size")).fix(advice))
}

/// Marks an entry as used now. False if it is not there.
pub fn touch(entry: &Path) -> bool {
    let now = Timespec { tv_sec: 0, tv_nsec: UTIME_NOW };
    let times = Timestamps { last_access: now, last_modification: now };
    utimensat(CWD, entry, &times, AtFlags::empty()).is_ok()
}

impl Lease {
    /// Waits while another process trims the cache.
    pub fn take(root: &Path, limit: ByteSize) -> Self {
        let lock = File::open(root).ok().filter(|folder| folder.lock_shared().is_ok());
        Self { root: root.to_owned(), lock, limit, added: AtomicU64::new(0) }
    }

    /// Counts an entry that this process has added.
    pub fn note_new(&self, entry: &Path) {
        self.added.fetch_add(size_on_disk(entry), Ordering::Relaxed);
    }

    /// Appends what this process has added to the tally. Without a tally, the next trim measures all.
    fn add_to_tally(&self) {
        let added = self.added.load(Ordering::Relaxed);
        if added > 0
            && let Ok(mut tally) = File::options().append(true).open(self.root.join(TALLY))
        {
            let _ = tally.write_all(format!("{added}\n").as_bytes());
        }
    }

    /// The cache's size by the tally. `None` if that is missing or damaged.
    fn tallied_size(&self) -> Option<u64> {
        let tally = fs::read_to_string(self.root.join(TALLY)).ok()?;
        tally.lines().map(|line| line.parse::<u64>().ok()).sum()
    }

    /// Trades the shared lock for an exclusive one, which fails while another process uses the cache.
    fn try_lock_exclusively(&self) -> bool {
        self.lock.as_ref().is_some_and(|lock| lock.unlock().is_ok() && lock.try_lock().is_ok())
    }

    /// Removes abandoned drafts, and the oldest entries if there is too much. Gives the size left.
    fn trim(&self) -> u64 {
        let mut entries = Vec::new();
        for path in readable_children(&self.root).flat_map(|kind| readable_children(&kind)) {
            let name = name_of(&path);
            if name.starts_with(DRAFT_PREFIX) {
                remove(&path);
            } else if is_key(&name) {
                entries.push(SizedEntry::measure(path));
            }
        }
        let mut total: u64 = entries.iter().map(|entry| entry.size).sum();
        if total <= self.limit.0 {
            return total;
        }
        // Leave some room, so that the next command need not trim again.
        let goal = self.limit.0 / 10 * 9;
        entries.sort_by_key(|entry| entry.last_used);
        for entry in entries {
            if total <= goal {
                break;
            }
            remove(&entry.path);
            total -= entry.size;
        }
        total
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.add_to_tally();
        let fits = self.tallied_size().is_some_and(|size| size <= self.limit.0);
        if !fits && self.try_lock_exclusively() {
            let size = self.trim();
            let _ = fs::write(self.root.join(TALLY), format!("{size}\n"));
        }
    }
}

struct SizedEntry {
    path: PathBuf,
    size: u64,
    last_used: SystemTime,
}

impl SizedEntry {
    fn measure(path: PathBuf) -> Self {
        let modified = path.symlink_metadata().and_then(|file| file.modified());
        Self {
            size: size_on_disk(&path),
            last_used: modified.unwrap_or(SystemTime::UNIX_EPOCH),
            path,
        }
    }
}

/// Whether a name is an entry's. The cache's folder may hold files of the user's too.
fn is_key(name: &str) -> bool {
    name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn size_on_disk(entry: &Path) -> u64 {
    let files = Walk::new(entry).readable_entries().flat_map(|file| file.path().symlink_metadata());
    files.map(|file| file.len().max(file.blocks() * 512)).sum()
}

fn remove(entry: &Path) {
    let _ = fs::remove_file(entry).or_else(|_| fs::remove_dir_all(entry));
}
