//! One entry's dealings with the plan's store: which stored results may serve it, and which new
//! ones may be offered. These rules hold for every kind of store.

use super::slot::Slot;
use crate::model::CaseResult;
use crate::run::plan::entry::PlanEntry;
use crate::run::store::keys::{EntryKey, KeyMaker, RunKey};
use crate::run::store::records::{StoredBuild, StoredRun};
use crate::run::store::{FoundRun, Provenance, Store};
use crate::support::error::Result;
use crate::support::files::stamp::Stamp;

pub struct EntryStore<'a> {
    pub store: &'a dyn Store,
    entry: &'a PlanEntry<'a>,
    /// `None` once the sources were edited, since no key is then known to describe what was built.
    key: Option<EntryKey>,
    /// The stamp of the program's and the checker's sources, from before the key was made.
    sources_stamp: Stamp,
    plan_has_secret_cases: bool,
}

impl<'a> EntryStore<'a> {
    pub fn new(
        store: &'a dyn Store,
        entry: &'a PlanEntry<'a>,
        keys: &KeyMaker,
        plan_has_secret_cases: bool,
    ) -> Self {
        let sources_stamp = entry.sources_stamp();
        let key = Some(keys.key_of(entry));
        Self { store, entry, key, sources_stamp, plan_has_secret_cases }
    }

    /// Takes the key that the entry has after its build. If that is another, fills `slots` anew.
    pub fn update_key(&mut self, key: EntryKey, slots: &mut [Slot]) {
        let sources_changed = self.sources_stamp != self.entry.sources_stamp();
        let key = if sources_changed { None } else { Some(key) };
        if key != self.key {
            self.key = key;
            self.fill(slots);
        }
    }

    /// Gives each slot its stored result, and empties those that have none.
    pub fn fill(&self, slots: &mut [Slot]) {
        for slot in slots {
            slot.clear();
            if let Some(found) = self.find_run(slot)
                && let Some(result) = found.run.applied_to(self.entry.problem, slot.case)
            {
                slot.fill_from_store(result, found.stored_by);
            }
        }
    }

    fn find_run(&self, slot: &Slot) -> Option<FoundRun> {
        if self.entry.fresh {
            return None;
        }
        let found = self.store.find_run(&self.run_key(slot)?)?;
        // A run on a secret case may have learnt of the secret runs beside it. So its output is not
        // shown when that case is made public, as long as other cases stay secret.
        if found.run.was_secret() && slot.case.public && self.plan_has_secret_cases {
            return None;
        }
        Some(found)
    }

    pub fn keep_result(&self, slot: &Slot, result: &CaseResult, origin: &Provenance) -> Result<()> {
        let Some(key) = self.run_key(slot) else { return Ok(()) };
        // After an edit, the key describes other content than the run may have seen.
        if slot.case.stamp() != slot.case_state.stamp {
            return Ok(());
        }
        let stored = StoredRun::new(self.entry.problem, slot.case, result.clone());
        self.store.keep_run(&key, &stored, origin)
    }

    pub fn forget_result(&self, slot: &Slot) -> Result<()> {
        let Some(key) = self.run_key(slot) else { return Ok(()) };
        self.store.forget_run(&key)
    }

    pub fn find_build(&self) -> Option<StoredBuild> {
        if self.entry.fresh {
            return None;
        }
        self.store.find_build(self.key.as_ref()?)
    }

    pub fn keep_build(&self, build: &StoredBuild) -> Result<()> {
        let Some(key) = &self.key else { return Ok(()) };
        self.store.keep_build(key, build)
    }

    fn run_key(&self, slot: &Slot) -> Option<RunKey<'_>> {
        Some(RunKey {
            entry: self.key.as_ref()?,
            case: slot.case_state.digest?,
            repeat: slot.repeat,
            is_remeasurement: slot.repeat >= self.entry.runs,
        })
    }
}
