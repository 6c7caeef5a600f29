//! Notices when a run reaches its cap on open files, on processes and threads, or on space.

use std::fs;
use std::os::fd::RawFd;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use super::caller::Caller;
use super::places::Places;
use crate::model::{Isolation, Refusal};
use crate::sandbox::supervise::caps::{MAX_OPEN_FILES, MAX_TASKS};

const CHECK_INTERVAL: Duration = Duration::from_millis(5);
/// Once a run has more than [`MANY_TASKS`].
const SHORT_INTERVAL: Duration = Duration::from_millis(1);
const MANY_TASKS: u64 = MAX_TASKS / 8;
/// Processes are only sampled. A run that has started as many as the cap allows, and was seen with
/// this many at one time, counts as having reached it.
const NEARLY_ALL_TASKS: u64 = MAX_TASKS * 3 / 4;

pub struct Caps {
    level: Isolation,
    files_opened: u64,
    most_tasks: u64,
    reached: Option<Refusal>,
}

impl Caps {
    pub fn new(level: Isolation) -> Self {
        Self { level, files_opened: 0, most_tasks: 0, reached: None }
    }

    pub fn note_opening(&mut self, caller: &Caller) {
        self.files_opened += 1;
        // The kernel gives out the lowest free descriptor, so the highest comes last.
        let highest = MAX_OPEN_FILES as RawFd - 1;
        if self.files_opened > MAX_OPEN_FILES / 2 && caller.has_descriptor(highest) {
            self.reached = Some(Refusal::OpenFiles(MAX_OPEN_FILES));
        }
    }

    pub fn note_new_thread(&mut self) {
        self.count_tasks();
    }

    /// Gives how soon to check again.
    pub fn check(&mut self, places: &Places) -> Duration {
        if self.level != Isolation::Full {
            return Duration::MAX;
        }
        self.count_tasks();
        if places.capped_folders().any(|folder| folder.is_full()) {
            self.reached = Some(Refusal::Space);
        }
        if self.most_tasks > MANY_TASKS { SHORT_INTERVAL } else { CHECK_INTERVAL }
    }

    pub fn reached(&self) -> Option<Refusal> {
        if self.most_tasks >= NEARLY_ALL_TASKS && tasks_started() >= MAX_TASKS {
            return Some(Refusal::Tasks(MAX_TASKS));
        }
        self.reached.clone()
    }

    /// Whether the run started so many threads that it could reach their cap unwatched, where they
    /// start sooner and more of them live at one time.
    pub fn may_be_reached_unwatched(&self) -> bool {
        self.level == Isolation::Full && tasks_started() >= MAX_TASKS
    }

    fn count_tasks(&mut self) {
        if tasks_started() > MANY_TASKS {
            self.most_tasks = self.most_tasks.max(living_tasks());
        }
    }
}

/// How many processes and threads the run has started: the namespace numbers them from 2.
fn tasks_started() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let last_id = load.split_ascii_whitespace().last().and_then(|id| id.parse::<u64>().ok());
    last_id.unwrap_or(0).saturating_sub(1)
}

/// Those of the namespace, without the helper.
fn living_tasks() -> u64 {
    /// A folder has a link for each folder in it, and these for its name and its `.`.
    const OWN_LINKS: u64 = 2;
    let mut count = 0;
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let is_process = entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_digit);
        if is_process && let Ok(threads) = fs::metadata(entry.path().join("task")) {
            count += threads.nlink().saturating_sub(OWN_LINKS);
        }
    }
    count.saturating_sub(1)
}
