//! Measures for how long a program has been blocked on reading a pipe, with nothing else to do.
//!
//! Where `/proc` does not say so for certain, a program counts as active.

use std::fs;
use std::time::Duration;

use super::procfs::threads;
use super::usage::Usage;

const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// A runtime's background threads use some CPU time even while it waits.
const MAX_CPU_TIME: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Idleness {
    pub longest: Duration,
    /// In wall time since the run's start.
    last_check: Duration,
    /// In wall time since the run's start.
    last_active: Duration,
    /// At the last check.
    cpu_time: Duration,
    /// At the last check.
    io_counts: Option<String>,
}

impl Idleness {
    /// Call it after each sample.
    pub fn update(&mut self, usage: &Usage, now: Duration) {
        if now < self.last_check + CHECK_INTERVAL {
            return;
        }
        let io_counts = io_counts(usage);
        let is_idle = io_counts.is_some()
            && io_counts == self.io_counts
            && usage.cpu_time <= self.cpu_time + MAX_CPU_TIME
            && waits_for_a_pipe(usage);
        if !is_idle {
            self.last_active = now;
        }
        self.longest = self.longest.max(now - self.last_active);
        self.last_check = now;
        self.cpu_time = usage.cpu_time;
        self.io_counts = io_counts;
    }
}

/// A text that changes whenever some process reads or writes. `None` if one cannot be read.
fn io_counts(usage: &Usage) -> Option<String> {
    usage.pids().map(|pid| fs::read_to_string(format!("/proc/{pid}/io")).ok()).collect()
}

/// Whether some thread waits for a pipe, and none for a timer.
fn waits_for_a_pipe(usage: &Usage) -> bool {
    // `wchan` names the kernel function that a thread sleeps in.
    let functions: String = usage
        .pids()
        .flat_map(threads)
        .filter_map(|thread| fs::read_to_string(thread.join("wchan")).ok())
        .collect();
    let reads_pipe = functions.contains("pipe_read") || functions.contains("pipe_wait");
    reads_pipe && !functions.contains("nanosleep")
}
