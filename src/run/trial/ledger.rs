//! What each variation has cost one submission, and whether it has been of use.

use std::collections::{HashMap, HashSet};

use parking_lot::Mutex;

use crate::model::{CaseResult, Variation, Verdict};

/// A variation that changes outcomes may yet decide one, so it gets more trials than its patience.
const MOST_USELESS_CHANGES: usize = 10;

#[derive(Default)]
pub struct Ledger {
    /// How many trials changed nothing. Verdicts are counted apart, since a program that has a
    /// wrong answer of its own may still crash by our fault.
    unchanged: Mutex<HashMap<(Variation, Verdict), usize>>,
    /// How many trials gave another outcome, but decided nothing.
    useless_changes: Mutex<HashMap<Variation, usize>>,
    decided: Mutex<HashSet<Variation>>,
}

impl Ledger {
    /// Whether `patience` trials on results like this one changed nothing, or too many were of no use.
    pub fn is_given_up(&self, variation: Variation, result: &CaseResult, patience: usize) -> bool {
        let unchanged = self.unchanged.lock().get(&(variation, result.verdict)).copied();
        let useless = self.useless_changes.lock().get(&variation).copied();
        unchanged.unwrap_or(0) >= patience
            || useless.unwrap_or(0) >= patience.max(MOST_USELESS_CHANGES)
    }

    /// A variation that has decided a result is never given up.
    pub fn note_no_change(&self, variation: Variation, result: &CaseResult) {
        if !self.has_decided(variation) {
            *self.unchanged.lock().entry((variation, result.verdict)).or_default() += 1;
        }
    }

    pub fn note_useless_change(&self, variation: Variation) {
        if !self.has_decided(variation) {
            *self.useless_changes.lock().entry(variation).or_default() += 1;
        }
    }

    fn has_decided(&self, variation: Variation) -> bool {
        self.decided.lock().contains(&variation)
    }

    pub fn note_decided(&self, variation: Variation) {
        self.decided.lock().insert(variation);
    }
}
