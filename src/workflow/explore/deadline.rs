//! How long a search may go on.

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

/// Whichever runs out first ends the search. One round is always run.
#[derive(Clone, Copy)]
pub struct Budget {
    pub time: Option<Duration>,
    pub rounds: Option<u64>,
}
