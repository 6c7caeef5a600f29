//! Notes, for each program of a command, which files its results rest on.

use std::collections::{BTreeSet, HashMap};

use parking_lot::Mutex;

use super::keys::EntryKey;
use crate::run::plan::entry::PlanEntry;
use crate::support::digest::Digest;

/// What a program's build, its runs and its checker have read.
#[derive(Clone, Default)]
pub struct FilesRead {
    /// The keys of lists that [`crate::program::cache::dependencies`] keeps.
    pub lists: BTreeSet<Digest>,
    /// Some run may have read more than the lists hold.
    pub has_gaps: bool,
}

/// By a problem's id and a program's name.
#[derive(Default)]
pub(super) struct FilesByProgram(Mutex<HashMap<(String, String), FilesRead>>);

impl FilesByProgram {
    /// `lists` are those of one run, if they are known.
    pub fn note(&self, key: &EntryKey, lists: Option<&[Digest]>) {
        let mut all = self.0.lock();
        let own = all.entry((key.problem_id.clone(), key.submission_name.clone())).or_default();
        match lists {
            Some(lists) => own.lists.extend(lists),
            None => own.has_gaps = true,
        }
    }

    /// `None` if no run of the entry was noted.
    pub fn of(&self, entry: &PlanEntry) -> Option<FilesRead> {
        self.0.lock().get(&(entry.problem.id().to_owned(), entry.submission.name.clone())).cloned()
    }
}
