//! Measures for how long a program has been blocked on reading a pipe, with nothing else to do.
//!
//! Where `/proc` does not say so for certain, a program counts as active.

use std::fs;
use std::time::Duration;

use super::usage::{Usage, threads};

const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// A runtime's background threads use some CPU time even while it waits.
const MAX_CPU_TIME: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Idleness {
    pub longest: Duration,
    /// These are wall times since the run's start.
    last_check: Duration,
    last_active: Duration,
    cpu_time: Duration,
    io_counts: Option<String>,
}

impl Idleness {
    /// Call it after each sample.
    pub fn update(&mut self, usage: &Usage, now: Duration) {
        if now < self.last_check + CHECK_INTERVAL {
            return;
        }
        let io_counts = usage.pids().map(|pid| fs::read_to_string(format!("/proc/{pid}/io")).ok());
        let io_counts: Option<String> = io_counts.collect();
        // The kernel function that each thread sleeps in.
        let waits = usage.pids().flat_map(threads).map(|it| fs::read_to_string(it.join("wchan")));
        let waits: String = waits.flatten().collect();
        let is_idle = io_counts.is_some()
            && io_counts == self.io_counts
            && usage.cpu_time <= self.cpu_time + MAX_CPU_TIME
            && (waits.contains("pipe_read") || waits.contains("pipe_wait"))
            && !waits.contains("nanosleep");
        if !is_idle {
            self.last_active = now;
        }
        self.longest = self.longest.max(now - self.last_active);
        (self.last_check, self.cpu_time, self.io_counts) = (now, usage.cpu_time, io_counts);
    }
}
