//! The store of a grades folder: a regrade runs only what has changed.

use super::journal::Journal;
use super::keys::{EntryKey, RunKey};
use super::records::{StoredBuild, StoredRun};
use super::{FoundRun, Provenance, Store, StoredBy};
use crate::model::{CaseResult, Doubt, DoubtKind, Verdict};
use crate::support::error::Result;

/// Keeps failures as well as passes, unless the fault may be the judge's.
pub struct LastingStore {
    journal: Journal,
}

impl LastingStore {
    pub fn new(journal: Journal) -> Self {
        Self { journal }
    }

    /// After a whole run: drops what is no longer used, once that is most of a large file.
    pub fn tidy(self) -> Result<()> {
        self.journal.tidy()
    }
}

impl Store for LastingStore {
    fn find_build(&self, key: &EntryKey) -> Option<StoredBuild> {
        self.journal.get(key.build_digest()?)
    }

    fn keep_build(&self, key: &EntryKey, build: &StoredBuild) -> Result<()> {
        let Some(digest) = key.build_digest() else { return Ok(()) };
        self.journal.put(digest, build)
    }

    fn find_run(&self, key: &RunKey) -> Option<FoundRun> {
        let run = self.journal.get(key.digest()?)?;
        Some(FoundRun { run, stored_by: StoredBy::EarlierCommand })
    }

    fn keep_run(&self, key: &RunKey, run: &StoredRun, _origin: &Provenance) -> Result<()> {
        let Some(digest) = key.digest() else { return Ok(()) };
        if may_be_judges_fault(&run.result) {
            return Ok(());
        }
        self.journal.put(digest, run)
    }

    fn forget_run(&self, key: &RunKey) -> Result<()> {
        let Some(digest) = key.digest() else { return Ok(()) };
        self.journal.forget(digest)
    }

    fn outlives_command(&self) -> bool {
        true
    }
}

/// Whether the checker, the machine or the sandbox may have caused the verdict.
fn may_be_judges_fault(result: &CaseResult) -> bool {
    let blames_judge =
        |doubt: &Doubt| doubt.kind == DoubtKind::Isolation || !doubt.consequence.is_flag();
    result.verdict == Verdict::JudgeError || result.doubt.as_deref().is_some_and(blames_judge)
}
