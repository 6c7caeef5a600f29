//! A grades folder: renders every file of it from a report, and keeps what a later run reuses.

mod adjustments;
mod earlier;
mod feedback;
pub mod file_names;
mod replace;
mod shards;
mod upload;
mod write;
pub mod written_cells;

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

pub use adjustments::{AdjustmentsFile, NO_FILE, declare_teachers_files};
pub use replace::Interrupted;
use replace::Replacement;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::report::saved::RESULTS;
use crate::run::plan::shard::Part;
use crate::run::store::journal::Journal;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::user::{Output, Role, UserFiles};
use crate::support::files::walk::readable_children;
use crate::support::files::write_atomically_with;

const GRADES: &str = "grades.csv";
const INDEX: &str = "index.html";
const UPLOAD: &str = "upload.csv";
const FEEDBACK_ZIP: &str = "feedback.zip";
/// The subfolder for ojudge's own state: locks, saved results and drafts.
const STATE: &str = ".ojudge";
const LOCK: &str = "lock";
const JOURNAL: &str = "journal";
/// How long removing the drafts may delay the exit after Ctrl-C. The next run removes the rest.
const CLEANUP_AFTER_INTERRUPT: Duration = Duration::from_millis(300);

/// Declares what a run writes into the grades folder at `root`.
pub fn declare(root: &Path, files: &UserFiles) -> Result<()> {
    let names = [RESULTS, GRADES, INDEX, UPLOAD, FEEDBACK_ZIP, "feedback", "sources", STATE];
    files.will_write(names.map(|name| Output {
        path: root.join(name),
        writer: "the grades folder".to_owned(),
        updates: &[Role::Results],
        // The folder's own list tells its files from the teacher's.
        is_of_own_kind: true,
    }))
}

/// No other ojudge uses the folder, or that shard's part of it, while this lives.
pub struct GradesFolder {
    root: PathBuf,
    part: Option<Part>,
    scratch: PathBuf,
    /// Ctrl-C was pressed while the files were drafted.
    was_interrupted: AtomicBool,
    /// The problems of the report that the folder holds, once that has been read.
    graded_problems: OnceLock<BTreeSet<String>>,
    _lock: File,
}

impl GradesFolder {
    /// Calls `on_wait` before it waits for another ojudge to finish with the folder.
    pub fn open(root: &Path, part: Option<Part>, on_wait: impl FnOnce()) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            let error = Error::file(root, "this is a file, not a folder");
            return Err(error.fix("name a folder with --out"));
        }
        fs::create_dir_all(root).at(root)?;
        let root = root.canonicalize().at(root)?;
        let state = match part {
            Some(part) => shards::state_path(&root, part),
            None => root.join(STATE),
        };
        DirBuilder::new().recursive(true).mode(0o700).create(&state).at(&root)?;
        let lock = lock(&state.join(LOCK), on_wait)?;

        // A run that was killed has left its scratch folder behind.
        let scratch = state.join("work");
        let _ = fs::remove_dir_all(&scratch);
        fs::create_dir(&scratch).at(&scratch)?;
        let was_interrupted = AtomicBool::new(false);
        let folder = Self {
            root,
            part,
            scratch,
            was_interrupted,
            graded_problems: OnceLock::new(),
            _lock: lock,
        };

        if let Some(part) = part {
            // If this run dies, the last one's report must not pass for its own.
            let _ = fs::remove_file(shards::report_path(&folder.root, part));
            return Ok(folder);
        }
        folder.gather_journals()?;
        // A file that is in the way is better reported now than after the judging.
        let replacement = folder.replacement();
        for name in [RESULTS, GRADES, INDEX] {
            replacement.refuse_if_foreign(name)?;
        }
        Ok(folder)
    }

    /// Canonical.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A folder for files that are needed only while this lives.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// The saved results. A shard writes to a journal of its own, and reads the folder's too.
    pub fn journal(&self) -> Result<Journal> {
        let shared = self.root.join(STATE).join(JOURNAL);
        let Some(part) = self.part else { return Journal::open(&shared) };
        let own = shards::state_path(&self.root, part).join(JOURNAL);
        Journal::open(&own)?.with_fallback(&shared)
    }

    fn load_state<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        load_state(&self.root, name)
    }

    fn save_state(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.root.join(STATE).join(name);
        write_atomically_with(&path, |out| Ok(serde_json::to_writer(out, value)?))
    }

    fn replacement(&self) -> Replacement<'_> {
        Replacement::begin(&self.root, self.root.join(STATE).join("written.json"), &self.scratch)
    }
}

fn load_state<T: DeserializeOwned>(root: &Path, name: &str) -> Option<T> {
    let json = fs::read(root.join(STATE).join(name)).ok()?;
    serde_json::from_slice(&json).ok()
}

/// The lock is held until the file is closed.
fn lock(path: &Path, on_wait: impl FnOnce()) -> Result<File> {
    let file = File::create(path).at(path)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            on_wait();
            file.lock().at(path)?;
        }
        Err(TryLockError::Error(error)) => return Err(error).at(path),
    }
    Ok(file)
}

impl Drop for GradesFolder {
    fn drop(&mut self) {
        if *self.was_interrupted.get_mut() {
            let start = Instant::now();
            for draft in readable_children(&self.scratch) {
                let _ = fs::remove_file(draft);
                if start.elapsed() > CLEANUP_AFTER_INTERRUPT {
                    return;
                }
            }
        }
        let _ = fs::remove_dir_all(&self.scratch);
    }
}
