//! The store of a command that carries out several plans: a later plan runs only what the earlier
//! ones did not.

use super::journal::Journal;
use super::keys::{EntryKey, RunKey};
use super::records::{StoredBuild, StoredRun};
use super::{FoundRun, Provenance, Store, StoredBy};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;

/// Keeps every run, failed or not. Keeps no build, since the builder remembers those.
pub struct TemporaryStore {
    journal: Journal,
}

impl TemporaryStore {
    pub fn new() -> Result<Self> {
        Ok(Self { journal: Journal::temporary()? })
    }
}

impl Store for TemporaryStore {
    fn find_build(&self, _key: &EntryKey) -> Option<StoredBuild> {
        None
    }

    fn keep_build(&self, _key: &EntryKey, _build: &StoredBuild) -> Result<()> {
        Ok(())
    }

    fn find_run(&self, key: &RunKey) -> Option<FoundRun> {
        let run = self.journal.get(journal_key(key))?;
        Some(FoundRun { run, stored_by: StoredBy::ThisCommand })
    }

    fn keep_run(&self, key: &RunKey, run: &StoredRun, _origin: &Provenance) -> Result<()> {
        self.journal.put(journal_key(key), run)
    }

    fn forget_run(&self, key: &RunKey) -> Result<()> {
        self.journal.forget(journal_key(key))
    }

    fn outlives_command(&self) -> bool {
        false
    }
}

/// Leaves out an inferred time limit, because the runs that it was inferred from hold under it.
/// Adds the entry's names, so that two copies of one program are each measured.
fn journal_key(key: &RunKey) -> Digest {
    let entry = key.entry;
    let mut hasher = Hasher::new();
    hasher.text(&entry.problem_id).text(&entry.submission_name);
    if let Some(content) = entry.content {
        hasher.digest(content.program).digest(content.rules);
    }
    hasher.digest(key.case).json(&key.repeat).finish()
}
