//! The store behind `--reuse` and `--watch`: passing results, kept in the cache.
//!
//! A trusted program, such as a solver or a checker, may read any file. So each result comes with
//! the lists of what was read for it, and holds only while all of that is unchanged.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keys::{self, EntryKey, RunKey};
use super::recording::list_files_read;
use super::records::{StoredBuild, StoredRun};
use super::{FoundRun, Provenance, Store, StoredBy, TemporaryStore};
use crate::model::Verdict;
use crate::problem::{Case, Problem};
use crate::program::build::Builder;
use crate::program::cache::dependencies::Dependencies;
use crate::program::cache::memo::DigestMemo;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;

const CACHE_KIND: &str = "results";

pub struct ReuseStore {
    /// All runs of this command, also the failed ones, for its later plans.
    this_command: TemporaryStore,
    dependencies: Arc<Dependencies>,
    unkept: AtomicUsize,
}

impl ReuseStore {
    pub fn new(builder: &Builder) -> Result<Self> {
        Ok(Self {
            this_command: TemporaryStore::new()?,
            dependencies: builder.dependencies.clone(),
            unkept: AtomicUsize::new(0),
        })
    }

    /// How many passing results are not in the cache, since it is not known what they depend on.
    pub fn unkept(&self) -> usize {
        self.unkept.load(Ordering::Relaxed)
    }

    /// The value in the cache, if all files that it depends on are as they were.
    fn recall<T: DeserializeOwned>(&self, key: Digest, workspace: &Path) -> Option<T> {
        let (file_lists, value): (Vec<Digest>, T) =
            self.dependencies.cache.recall(CACHE_KIND, versioned(key))?;
        self.dependencies.are_unchanged(workspace, &file_lists).then_some(value)
    }

    fn remember(&self, key: Digest, file_lists: &[Digest], value: &impl Serialize) {
        self.dependencies.cache.remember(CACHE_KIND, versioned(key), &(file_lists, value));
    }

    fn forget_in_cache(&self, key: Digest) {
        let cache = &self.dependencies.cache;
        if cache.has(CACHE_KIND, versioned(key)) {
            cache.remember(CACHE_KIND, versioned(key), &());
        }
    }
}

impl Store for ReuseStore {
    fn find_build(&self, key: &EntryKey) -> Option<StoredBuild> {
        self.recall(key.digest()?, &key.workspace)
    }

    fn keep_build(&self, key: &EntryKey, build: &StoredBuild) -> Result<()> {
        let Some(digest) = key.digest() else { return Ok(()) };
        if build.compile_error.is_none() {
            // The files that the build read are listed with each of its runs.
            self.remember(digest, &[], build);
        }
        Ok(())
    }

    fn find_run(&self, key: &RunKey) -> Option<FoundRun> {
        if let Some(found) = self.this_command.find_run(key) {
            return Some(found);
        }
        if key.is_remeasurement {
            return None;
        }
        let run = self.recall(key.digest()?, &key.entry.workspace)?;
        Some(FoundRun { run, stored_by: StoredBy::EarlierCommand })
    }

    fn keep_run(&self, key: &RunKey, run: &StoredRun, origin: &Provenance) -> Result<()> {
        self.this_command.keep_run(key, run, origin)?;
        // A failed run's files are listed too, since `--watch` waits for a change in any of them.
        let file_lists = list_files_read(&self.dependencies, &key.entry.workspace, origin);
        let Some(digest) = key.digest() else { return Ok(()) };
        if run.result.verdict != Verdict::Accepted {
            // A case that has been seen to fail must not pass from the cache next time.
            self.forget_in_cache(digest);
        } else if let Some(file_lists) = file_lists {
            self.remember(digest, &file_lists, run);
        } else {
            self.unkept.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }

    fn forget_run(&self, key: &RunKey) -> Result<()> {
        if let Some(digest) = key.digest() {
            self.forget_in_cache(digest);
        }
        self.this_command.forget_run(key)
    }

    fn outlives_command(&self) -> bool {
        true
    }

    fn needs_reads(&self) -> bool {
        true
    }

    fn case_digest(&self, problem: &Problem, case: &Case, memo: &DigestMemo) -> Option<Digest> {
        let content = keys::case_digest(case, memo)?;
        let Some(command) = &case.given.command else { return Some(content) };
        // A case's command may name environment variables, whose values then count.
        self.dependencies.variables.with_settings(&(content, command), &problem.folders.root)
    }
}

/// Another version of ojudge may judge differently.
fn versioned(key: Digest) -> Digest {
    Hasher::new().text(env!("CARGO_PKG_VERSION")).digest(key).finish()
}
