//! Asks the kernel for cases' files before they are needed. The files of a large problem are seldom
//! all in memory, and a thread that waits for the disk leaves its core idle.

use std::path::Path;

use super::task::Run;

/// So many cases are asked for together. A problem with fewer is not worth the system calls.
const BATCH: usize = 256;

/// Call it as the run at `place` starts.
pub fn read_ahead(runs: &[Run], place: usize) {
    if place.is_multiple_of(BATCH) {
        let data = runs.iter().skip(place + BATCH).take(BATCH).flat_map(|run| run.case.data());
        data.filter_map(|(_, data)| data.file()).for_each(announce);
    }
}

/// A file that cannot be read is reported when its case runs.
#[cfg(target_os = "linux")]
fn announce(path: &Path) {
    use rustix::fs::{Advice, Mode, OFlags, fadvise, open};
    const START: u64 = 64 << 10;
    if let Ok(file) = open(path, OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()) {
        let _ = fadvise(file, 0, std::num::NonZero::new(START), Advice::WillNeed);
    }
}

#[cfg(not(target_os = "linux"))]
fn announce(_: &Path) {}
