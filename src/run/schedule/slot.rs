//! The place for the result of one run: one program on one case, once.

use std::sync::OnceLock;

use super::snapshot::CaseState;
use crate::model::CaseResult;
use crate::problem::Case;
use crate::run::store::StoredBy;

pub struct Slot<'a> {
    pub case: &'a Case,
    /// Which of the case's runs this is, from 0.
    pub repeat: usize,
    /// The case's files before the plan began.
    pub case_state: CaseState,
    /// Empty until the run is made, and if it is skipped.
    pub result: OnceLock<CaseResult>,
    /// `None` unless the result came from the store.
    pub stored_by: Option<StoredBy>,
    /// Set once the queue is done with this slot, whether the run was made or not.
    pub passed_by_queue: OnceLock<()>,
}

impl<'a> Slot<'a> {
    pub fn new(case: &'a Case, repeat: usize, case_state: CaseState) -> Self {
        Self {
            case,
            repeat,
            case_state,
            result: OnceLock::new(),
            stored_by: None,
            passed_by_queue: OnceLock::new(),
        }
    }

    /// Whether the result came from the store, so that no run is needed.
    pub fn is_stored(&self) -> bool {
        self.stored_by.is_some()
    }

    pub fn fill_from_store(&mut self, result: CaseResult, stored_by: StoredBy) {
        self.result = OnceLock::from(result);
        self.stored_by = Some(stored_by);
    }

    pub fn clear(&mut self) {
        self.result = OnceLock::new();
        self.stored_by = None;
    }
}
