//! Keeps a thread with one program for as long as that leaves no other thread idle.
//!
//! A thread that turns to another program needs a new helper, and perhaps a new interpreter.

use std::sync::atomic::{AtomicUsize, Ordering};

/// One program's work, which threads take in order.
pub struct Lane<T> {
    items: Vec<T>,
    next: AtomicUsize,
}

impl<T> Lane<T> {
    pub fn new(items: Vec<T>) -> Self {
        Self { items, next: AtomicUsize::new(0) }
    }

    /// The first item that no thread has taken yet.
    pub fn take(&self) -> Option<&T> {
        self.items.get(self.next.fetch_add(1, Ordering::Relaxed))
    }
}

/// The lanes that threads are to enter, in this order, and to stay in until they are empty. Each
/// comes once, and then again for every other thread, which helps with what is left by then.
pub fn visits<T>(lanes: &[Lane<T>], thread_count: usize) -> Vec<&Lane<T>> {
    let helping = lanes.iter().flat_map(|lane| std::iter::repeat_n(lane, thread_count - 1));
    lanes.iter().chain(helping).collect()
}
