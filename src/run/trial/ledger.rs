//! What each variation has cost one submission, and whether it has been of use.

use std::collections::{HashMap, HashSet};

use parking_lot::Mutex;

use crate::model::{CaseResult, Variation, Verdict};

#[derive(Default)]
pub struct Ledger {
    /// How many trials changed nothing. Verdicts are counted apart, since a program that has a
    /// wrong answer of its own may still crash by our fault.
    unchanged: Mutex<HashMap<(Variation, Verdict), usize>>,
    decided: Mutex<HashSet<Variation>>,
}

impl Ledger {
    /// Whether `patience` trials on results like this one changed nothing.
    pub fn is_given_up(&self, variation: Variation, result: &CaseResult, patience: usize) -> bool {
        let unchanged = self.unchanged.lock().get(&(variation, result.verdict)).copied();
        unchanged.unwrap_or(0) >= patience
    }

    /// A variation that has decided a result is never given up.
    pub fn note_no_change(&self, variation: Variation, result: &CaseResult) {
        if !self.has_decided(variation) {
            *self.unchanged.lock().entry((variation, result.verdict)).or_default() += 1;
        }
    }

    pub fn has_decided(&self, variation: Variation) -> bool {
        self.decided.lock().contains(&variation)
    }

    pub fn note_decided(&self, variation: Variation) {
        self.decided.lock().insert(variation);
    }
}
