//! Adds up samples of a process tree's CPU time and resident memory.
//!
//! Where there is no `/proc`, samples find nothing, and `wait4` alone measures a run.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::procfs::{self, Process};
use crate::support::units::ByteSize;

/// How far a time that `/proc` gives in whole ticks may fall short.
const TICK_ERROR: Duration = Duration::from_millis(20);

/// What the samples of one run have shown so far.
#[derive(Default)]
pub struct Usage {
    pub cpu_time: Duration,
    pub peak_memory: ByteSize,
    /// Whether processes came or went between the last two samples.
    pub is_changing: bool,
    /// Whether some ended with nobody waiting for them, which takes their time with them.
    pub is_losing_time: bool,
    /// At the last sample.
    processes: Vec<Process>,
    /// The time of processes that are gone, as last seen. Nobody may have waited for them.
    ended_time: Duration,
    /// The sum over all processes at the last sample.
    last_memory: ByteSize,
    last_sample: Option<Duration>,
    /// For how long some process was running, or waiting for a core or a disk.
    runnable: Duration,
}

impl Usage {
    /// `reaped` is the CPU time of the tree's processes that the caller has waited for. `now`
    /// is the wall time so far.
    pub fn sample(&mut self, roots: Vec<Pid>, reaped: Duration, now: Duration) {
        let earlier = std::mem::replace(&mut self.processes, procfs::read_tree(roots));
        let survivors = self.note_ended(&earlier);
        if let Some(last_sample) = self.last_sample {
            self.is_changing = survivors < earlier.len().max(self.processes.len());
            if self.processes.iter().any(|process| process.is_runnable) {
                self.runnable += now - last_sample;
            }
        }
        self.last_sample = Some(now);
        self.note_cpu_time(reaped);
        self.note_memory();
    }

    pub fn pids(&self) -> impl Iterator<Item = Pid> {
        self.processes.iter().map(|process| process.pid)
    }

    /// Keeps the time of the `earlier` processes that have ended. Gives how many are still there.
    fn note_ended(&mut self, earlier: &[Process]) -> usize {
        let alive: HashSet<_> =
            self.processes.iter().map(|process| (process.pid, process.started)).collect();
        let mut survivors = 0;
        for process in earlier {
            if alive.contains(&(process.pid, process.started)) {
                survivors += 1;
                continue;
            }
            // A walk of the tree can miss a process that is passing to a new parent.
            if Process::read(process.pid).is_none_or(|now| now.started != process.started) {
                self.ended_time += process.own_time;
            }
        }
        survivors
    }

    fn note_cpu_time(&mut self, reaped: Duration) {
        let living: Duration = self.processes.iter().map(|process| process.own_time).sum();
        let of_children: Duration =
            self.processes.iter().map(|process| process.children_time).sum();
        let waited_for = reaped + of_children;
        self.cpu_time = self.cpu_time.max(living + self.ended_time.max(waited_for));
        self.is_losing_time = self.ended_time > waited_for + TICK_ERROR;
    }

    fn note_memory(&mut self) {
        let mut total = ByteSize(0);
        for process in &self.processes {
            self.peak_memory = self.peak_memory.max(process.resident);
            total.0 += process.resident.0;
        }
        // That sum counts a shared page many times. The exact one is costly, so it is read only
        // when it could be a new peak.
        if total > self.peak_memory {
            total =
                ByteSize(self.processes.iter().map(|process| process.proportional_size().0).sum());
        }
        // Shares shift while they are read, so a sum counts once two samples in a row reach it.
        self.peak_memory = self.peak_memory.max(total.min(self.last_memory));
        self.last_memory = total;
    }

    /// How long the tree waited for a core or a disk.
    pub fn time_kept_waiting(&self) -> Duration {
        self.waits().since(&Waits::default())
    }

    pub fn waits(&self) -> Waits {
        let mut by_thread = HashMap::new();
        for thread in self.pids().flat_map(procfs::threads) {
            if let Some(time) = procfs::time_in_run_queue(&thread) {
                by_thread.insert(thread, time);
            }
        }
        Waits { by_thread, sampled: self.runnable.saturating_sub(self.cpu_time) }
    }
}

/// Two counts of how long a tree has waited for a core or a disk so far.
#[derive(Default)]
pub struct Waits {
    /// The kernel's count is exact, but is lost when its thread ends.
    by_thread: HashMap<PathBuf, Duration>,
    sampled: Duration,
}

impl Waits {
    pub fn since(&self, earlier: &Self) -> Duration {
        let mut longest = self.sampled.saturating_sub(earlier.sampled);
        for (thread, time) in &self.by_thread {
            let before = earlier.by_thread.get(thread).copied().unwrap_or_default();
            longest = longest.max(time.saturating_sub(before));
        }
        longest
    }
}
