//! Values that several threads need, and only one works out.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

/// One value for each key. A thread that asks for one that is being made waits for it.
pub struct OnceMap<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: Eq + Hash, V: Clone> OnceMap<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    #[cfg(test)]
    pub fn keys(&self) -> Vec<K>
    where
        K: Clone,
    {
        self.0.lock().keys().cloned().collect()
    }

    /// The value for `key`, which only the first caller makes.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let slot = self.0.lock().entry(key).or_default().clone();
        slot.get_or_init(make).clone()
    }
}
