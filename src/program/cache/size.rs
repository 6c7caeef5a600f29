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
use crate::support::files::walk::Walk;
use crate::support::units::ByteSize;

const SIZE_VARIABLE: &str = "OJUDGE_CACHE_SIZE";
const USUAL_SIZE: ByteSize = ByteSize::mib(5 * 1024);

/// The size when it was last measured, and a line for what each process has added since. Only
/// when their sum is too large is the cache walked.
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
    let Some(text) = std::env::var(SIZE_VARIABLE).ok().filter(|it| !it.is_empty()) else {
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

    pub fn note_new(&self, entry: &Path) {
        self.added.fetch_add(size_of(entry), Ordering::Relaxed);
    }

    fn trim(&self) -> u64 {
        let below = |folder: &Path| Walk::children_of(folder).readable_entries();
        let mut entries = Vec::new();
        for entry in below(&self.root).flat_map(|kind| below(kind.path())) {
            // The folder may hold files of the user's too.
            let path = entry.into_path();
            let name = name_of(&path);
            if name.starts_with(DRAFT_PREFIX) {
                remove(&path);
            } else if name.len() == 32 && name.bytes().all(|it| it.is_ascii_hexdigit()) {
                let used = path.symlink_metadata().and_then(|file| file.modified());
                entries.push((used.unwrap_or(SystemTime::UNIX_EPOCH), size_of(&path), path));
            }
        }
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        // With some room, so that the next command need not trim again.
        let goal = if total > self.limit.0 { self.limit.0 / 10 * 9 } else { total };
        for (_, size, path) in entries {
            if total <= goal {
                break;
            }
            remove(&path);
            total -= size;
        }
        total
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let (tally, added) = (self.root.join(TALLY), *self.added.get_mut());
        if added > 0
            && let Ok(mut file) = File::options().append(true).open(&tally)
        {
            let _ = file.write_all(format!("{added}\n").as_bytes());
        }
        let sum = |text: String| text.lines().map(|it| it.parse::<u64>().ok()).sum::<Option<u64>>();
        let fits =
            fs::read_to_string(&tally).ok().and_then(sum).is_some_and(|it| it <= self.limit.0);
        if !fits
            && self.lock.as_ref().is_some_and(|it| it.unlock().is_ok() && it.try_lock().is_ok())
        {
            let _ = fs::write(&tally, format!("{}\n", self.trim()));
        }
    }
}

/// On the disk.
fn size_of(entry: &Path) -> u64 {
    let files = Walk::new(entry).readable_entries().flat_map(|file| file.path().symlink_metadata());
    files.map(|file| file.len().max(file.blocks() * 512)).sum()
}

fn remove(entry: &Path) {
    let _ = fs::remove_file(entry).or_else(|_| fs::remove_dir_all(entry));
}
