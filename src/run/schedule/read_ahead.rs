//! Asks the kernel for cases' files before they are needed.
//!
//! The files of a large problem are seldom all in memory, and a thread that waits for the disk
//! leaves its core idle. Without this, the benchmark's `many-cases` takes a sixth longer.

use std::path::Path;

use super::slot::Slot;

/// So many cases are asked for together. A problem with fewer is not worth the system calls.
const BATCH: usize = 256;

/// Called as the run of `slots[index]` starts. The first run of each batch asks for the next batch.
pub fn read_ahead(slots: &[Slot], index: usize) {
    if !index.is_multiple_of(BATCH) {
        return;
    }
    for slot in slots.iter().skip(index + BATCH).take(BATCH) {
        for file in slot.case.data().filter_map(|(_, data)| data.file()) {
            ask_for_start_of(file);
        }
    }
}

/// Errors are ignored: a file that cannot be read is reported when its case runs.
#[cfg(target_os = "linux")]
fn ask_for_start_of(path: &Path) {
    use std::num::NonZero;

    use rustix::fs::{Advice, Mode, OFlags, fadvise, open};

    const START_BYTES: u64 = 64 << 10;
    if let Ok(file) = open(path, OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()) {
        let _ = fadvise(file, 0, NonZero::new(START_BYTES), Advice::WillNeed);
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_start_of(_: &Path) {}
