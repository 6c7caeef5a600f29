//! The end of a budget of time.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Deadline {
    start: Instant,
    allowed: Option<Duration>,
}

impl Deadline {
    /// Without a duration, the deadline never passes.
    pub fn after(allowed: Option<Duration>) -> Self {
        Self { start: Instant::now(), allowed }
    }

    pub fn elapsed(self) -> Duration {
        self.start.elapsed()
    }

    pub fn has_passed(self) -> bool {
        self.allowed.is_some_and(|allowed| self.elapsed() >= allowed)
    }
}
