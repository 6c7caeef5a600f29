//! The store behind `--reuse` and `--watch`: passing results, kept in the cache.
//!
//! A trusted program, such as a solver or a checker, may read any file. So each result comes with
//! the lists of what was read for it, and holds only while all of that is unchanged.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files_read::{FilesByProgram, FilesRead};
use super::history::LastRun;
use super::keys::{self, EntryKey, KeyMaker, RunKey};
use super::recording::list_files_read;
use super::records::{StoredBuild, StoredRun};
use super::{FoundRun, Provenance, Store, StoredBy, TemporaryStore};
use crate::model::{RerunCause, SubmissionResult, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::Builder;
use crate::program::cache::dependencies::Dependencies;
use crate::program::cache::memo::DigestMemo;
use crate::run::plan::entry::PlanEntry;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;

const CACHE_KIND: &str = "results";

pub struct ReuseStore {
    /// All runs of this command, also the failed ones, for its later plans.
    this_command: TemporaryStore,
    dependencies: Arc<Dependencies>,
    unkept: AtomicUsize,
    files: FilesByProgram,
    /// The problem's id and the program's name, for each entry that the cache did not settle.
    run_anew: Mutex<HashSet<(String, String)>>,
}

impl ReuseStore {
    pub fn new(builder: &Builder) -> Result<Self> {
        Ok(Self {
            this_command: TemporaryStore::new()?,
            dependencies: builder.dependencies.clone(),
            unkept: AtomicUsize::new(0),
            files: FilesByProgram::default(),
            run_anew: Mutex::default(),
        })
    }

    /// How many passing results are not in the cache, since it is not known what they depend on.
    pub fn unkept(&self) -> usize {
        self.unkept.load(Ordering::Relaxed)
    }

    /// Why the entry ran again, and notes its state for the next command to compare with. Empty if
    /// all was reused, and if the program was never judged here.
    pub fn explain(
        &self,
        entry: &PlanEntry,
        result: &SubmissionResult,
        keys: &KeyMaker,
        memo: &DigestMemo,
    ) -> Vec<RerunCause> {
        let name = (entry.problem.id().to_owned(), entry.submission.name.clone());
        let has_run =
            self.run_anew.lock().contains(&name) || result.verdict == Verdict::CompileError;
        let key = keys.key_of(entry);
        let mut now = LastRun::of(entry, &key, self.files.of(entry), &self.dependencies);
        for (case, judged) in entry.cases.iter().zip(&result.cases) {
            // A program that does not build has failed each of its cases.
            let verdict = result.unrun().unwrap_or(judged.verdict);
            now.add_case(&case.name, self.case_digest(entry.problem, case, memo), verdict);
        }
        let last = LastRun::recall(&key, &self.dependencies);
        let causes = match &last {
            Some(last) if has_run => now.changes_since(last, &key.workspace, &self.dependencies),
            _ => Vec::new(),
        };
        now.remember_after(last, &key, &self.dependencies);
        causes
    }

    /// The value in the cache with its lists of files, if all those files are as they were.
    fn recall<T: DeserializeOwned>(
        &self,
        key: Digest,
        workspace: &Path,
    ) -> Option<(Vec<Digest>, T)> {
        let (file_lists, value): (Vec<Digest>, T) =
            self.dependencies.cache.recall(CACHE_KIND, versioned(key))?;
        self.dependencies.are_unchanged(workspace, &file_lists).then_some((file_lists, value))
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
        let (_, build) = self.recall(key.digest()?, &key.workspace)?;
        Some(build)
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
        let (file_lists, run) = self.recall(key.digest()?, &key.entry.workspace)?;
        self.files.note(key.entry, Some(&file_lists));
        Some(FoundRun { run, stored_by: StoredBy::EarlierCommand })
    }

    fn keep_run(&self, key: &RunKey, run: &StoredRun, origin: &Provenance) -> Result<()> {
        self.this_command.keep_run(key, run, origin)?;
        // A failed run's files are listed too, since `--watch` waits for a change in any of them.
        let file_lists = list_files_read(&self.dependencies, &key.entry.workspace, origin);
        self.files.note(key.entry, file_lists.as_deref());
        if !key.is_remeasurement {
            let EntryKey { problem_id, submission_name, .. } = key.entry;
            self.run_anew.lock().insert((problem_id.clone(), submission_name.clone()));
        }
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

    fn files_read(&self, entry: &PlanEntry) -> Option<FilesRead> {
        self.files.of(entry)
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
