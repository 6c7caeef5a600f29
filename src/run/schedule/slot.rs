//! The place for the result of one run: one program on one case, once.

use std::sync::OnceLock;

use super::snapshot::CaseState;
use crate::model::CaseResult;
use crate::problem::Case;

pub struct Slot<'a> {
    pub case: &'a Case,
    /// Which of the case's runs this is, from 0.
    pub repeat: usize,
    /// The case's files before the plan began.
    pub case_state: CaseState,
    /// Empty until the run is made, and if it is skipped.
    pub result: OnceLock<CaseResult>,
    /// The result came from the store.
    pub is_stored: bool,
}

impl<'a> Slot<'a> {
    pub fn new(case: &'a Case, repeat: usize, case_state: CaseState) -> Self {
        Self { case, repeat, case_state, result: OnceLock::new(), is_stored: false }
    }

    pub fn fill_from_store(&mut self, result: CaseResult) {
        self.result = OnceLock::from(result);
        self.is_stored = true;
    }

    pub fn clear(&mut self) {
        self.result = OnceLock::new();
        self.is_stored = false;
    }
}
