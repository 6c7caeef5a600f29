//! The result store: the runner looks each run up here before it starts, and adds it once it ends.
//!
//! There are four kinds, which differ in how long they keep a result, and in which results they keep:
//!
//! - a [`LastingStore`] lies in a grades folder, so that a regrade runs only what has changed;
//! - a [`TemporaryStore`] serves one command that carries out several plans;
//! - a [`RecordingStore`] does so too, and notes which files the runs read, for `--shard` and `--against`;
//! - a [`ReuseStore`] keeps passing results in the cache, for `--reuse` and `--watch`.
//!
//! All find a result by the content that it depends on; see [`keys`].

mod files_read;
mod history;
pub mod journal;
pub mod keys;
mod lasting;
mod recording;
pub mod records;
mod reuse;
mod temporary;

pub use files_read::FilesRead;
use keys::{EntryKey, RunKey};
pub use lasting::LastingStore;
pub use recording::RecordingStore;
use records::{StoredBuild, StoredRun};
pub use reuse::ReuseStore;
pub use temporary::TemporaryStore;

use crate::problem::{Case, Problem};
use crate::program::build::Artifact;
use crate::program::cache::memo::DigestMemo;
use crate::run::plan::entry::PlanEntry;
use crate::sandbox::Reads;
use crate::support::digest::Digest;
use crate::support::error::Result;

/// A place for builds' and runs' results. Each `keep_` method may decline what it is offered.
pub trait Store: Sync {
    fn find_build(&self, key: &EntryKey) -> Option<StoredBuild>;

    fn keep_build(&self, key: &EntryKey, build: &StoredBuild) -> Result<()>;

    fn find_run(&self, key: &RunKey) -> Option<FoundRun>;

    fn keep_run(&self, key: &RunKey, run: &StoredRun, origin: &Provenance) -> Result<()>;

    /// Makes sure that no later plan finds this run's result.
    fn forget_run(&self, key: &RunKey) -> Result<()>;

    /// Whether results outlive the command. If so, the report says of each case whether it was reused.
    fn outlives_command(&self) -> bool;

    /// Whether [`Self::keep_run`] needs to know which files each run read.
    fn needs_reads(&self) -> bool {
        false
    }

    /// What was read for the entry's results in this command, be they new or found. `None` if it has
    /// none, or if the store does not [need reads](Self::needs_reads).
    fn files_read(&self, _entry: &PlanEntry) -> Option<FilesRead> {
        None
    }

    /// The case's part of a [`RunKey`]. `None` if the case cannot be read, which its run will explain.
    fn case_digest(&self, _problem: &Problem, case: &Case, memo: &DigestMemo) -> Option<Digest> {
        keys::case_digest(case, memo)
    }
}

/// A run that a store holds.
pub struct FoundRun {
    pub run: StoredRun,
    pub stored_by: StoredBy,
}

/// Which command put a result into the store. A report calls only an earlier command's *reused*.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StoredBy {
    ThisCommand,
    EarlierCommand,
}

/// What a new result was made from.
pub struct Provenance<'a> {
    pub program: &'a Artifact,
    /// What each process that led to the result read; `None` for one that could not be recorded.
    /// Empty unless the store [needs reads](Store::needs_reads).
    pub reads: &'a [Option<Reads>],
}
