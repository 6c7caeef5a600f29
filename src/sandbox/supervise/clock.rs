//! Wall time, without the time for which this process was stopped, frozen or suspended.

use std::time::{Duration, Instant};

/// How much later than asked a wait may end, before the rest counts as a pause.
const SLACK: Duration = Duration::from_millis(50);

pub struct Clock {
    last_tick: Instant,
    /// The time up to the last tick, without pauses.
    pub elapsed: Duration,
    pub paused: Duration,
}

impl Clock {
    pub fn start() -> Self {
        Self { last_tick: Instant::now(), elapsed: Duration::ZERO, paused: Duration::ZERO }
    }

    /// Call it after every wait, with the longest that the wait was to take. Gives `elapsed`.
    pub fn tick(&mut self, timeout: Duration) -> Duration {
        let now = Instant::now();
        let gap = now - self.last_tick;
        self.last_tick = now;
        self.elapsed += gap.min(timeout + SLACK);
        self.paused += gap.saturating_sub(timeout + SLACK);
        self.elapsed
    }
}
