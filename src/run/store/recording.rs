//! The store of a command that must know which files its programs read, but reuses nothing.

use std::path::Path;
use std::sync::Arc;

use super::files_read::{FilesByProgram, FilesRead};
use super::keys::{EntryKey, RunKey};
use super::records::{StoredBuild, StoredRun};
use super::{FoundRun, Provenance, Store, TemporaryStore};
use crate::program::build::Builder;
use crate::program::cache::dependencies::Dependencies;
use crate::run::plan::entry::PlanEntry;
use crate::support::digest::Digest;
use crate::support::error::Result;

/// A [`TemporaryStore`] that tells the builder's [`Dependencies`] what each run has read.
pub struct RecordingStore {
    runs: TemporaryStore,
    dependencies: Arc<Dependencies>,
    files: FilesByProgram,
}

impl RecordingStore {
    pub fn new(builder: &Builder) -> Result<Self> {
        Ok(Self {
            runs: TemporaryStore::new()?,
            dependencies: builder.dependencies.clone(),
            files: FilesByProgram::default(),
        })
    }
}

impl Store for RecordingStore {
    fn find_build(&self, key: &EntryKey) -> Option<StoredBuild> {
        self.runs.find_build(key)
    }

    fn keep_build(&self, key: &EntryKey, build: &StoredBuild) -> Result<()> {
        self.runs.keep_build(key, build)
    }

    fn find_run(&self, key: &RunKey) -> Option<FoundRun> {
        self.runs.find_run(key)
    }

    fn keep_run(&self, key: &RunKey, run: &StoredRun, origin: &Provenance) -> Result<()> {
        let lists = list_files_read(&self.dependencies, &key.entry.workspace, origin);
        self.files.note(key.entry, lists.as_deref());
        self.runs.keep_run(key, run, origin)
    }

    fn forget_run(&self, key: &RunKey) -> Result<()> {
        self.runs.forget_run(key)
    }

    fn outlives_command(&self) -> bool {
        false
    }

    fn needs_reads(&self) -> bool {
        true
    }

    fn files_read(&self, entry: &PlanEntry) -> Option<FilesRead> {
        self.files.of(entry)
    }
}

/// Lists the files that the program's build and each process read. `None` if some are not known.
pub(super) fn list_files_read(
    dependencies: &Dependencies,
    workspace: &Path,
    origin: &Provenance,
) -> Option<Vec<Digest>> {
    // Every process is listed even after an unknown one, since `--watch` waits on these files.
    let mut lists = Vec::new();
    for reads in origin.reads {
        lists.push(reads.as_ref().and_then(|reads| dependencies.keep(workspace, reads)));
    }
    lists.push(origin.program.build_reads());
    let lists: Option<Vec<_>> = lists.into_iter().collect();
    Some(lists?.concat())
}
