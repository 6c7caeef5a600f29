//! Looks things up by a loose key, such as a name in lower case, without ever guessing.

use std::collections::HashMap;

/// Positions in a list, by key. A key that several items share finds none of them.
#[derive(Default)]
pub struct UniqueIndex {
    /// `None` for a key that is shared.
    positions: HashMap<String, Option<usize>>,
}

impl UniqueIndex {
    pub fn insert(&mut self, key: String, position: usize) {
        self.positions.entry(key).and_modify(|only| *only = None).or_insert(Some(position));
    }

    pub fn get(&self, key: &str) -> Option<usize> {
        self.positions.get(key).copied().flatten()
    }

    /// Whether any item has the key, alone or not.
    pub fn contains(&self, key: &str) -> bool {
        self.positions.contains_key(key)
    }
}
