//! Notices when the disk of a scratch folder in `$TMPDIR` is full or fails.
//!
//! A program may ignore a failed write and print a wrong answer, so no run on such a disk counts,
//! unless the program has used up all the space that level `full` would have given it.

use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::io::Errno;

use super::Scratch;
use crate::sandbox::job::MAX_FILES;
use crate::sandbox::{Captured, Job, Termination};
use crate::support::files::walk::Walk;
use crate::support::signs::Sign;
use crate::support::units::ByteSize;

/// A disk that cannot take this much is full.
const MIN_FREE: ByteSize = ByteSize::mib(1);
const ONE_BLOCK: ByteSize = ByteSize::kib(4);

/// Checks the disk at each sample, since a program may remove its files again before it ends.
pub fn check_during_run(scratch: &Scratch, job: &Job) -> io::Result<()> {
    if free_space(scratch) < MIN_FREE.0
        && let Err(error) = try_writing(scratch, MIN_FREE)
    {
        return blame_machine_unless_program(scratch, job, error);
    }
    Ok(())
}

pub fn check_after_run(
    scratch: &Scratch,
    job: &Job,
    termination: &Termination,
    stderr: &Captured,
) -> io::Result<()> {
    check_during_run(scratch, job)?;
    if !scratch.is_temporary() {
        return Ok(());
    }
    if *termination == Termination::Exited(0) && scratch.is_untouched()? {
        return Ok(());
    }
    // The program is believed only if there is indeed less room than it is due.
    if Sign::DiskFull.is_in(&stderr.text()) && free_space(scratch) < job.scratch_space().0 {
        return blame_machine_unless_program(scratch, job, Errno::NOSPC.into());
    }
    // A quota, or a broken disk, does not show in the free space.
    match try_writing(scratch, ONE_BLOCK) {
        Ok(()) => Ok(()),
        Err(error) => blame_machine_unless_program(scratch, job, error),
    }
}

/// In bytes. Unlimited if the file system does not say, or is the sandbox's own.
fn free_space(scratch: &Scratch) -> u64 {
    if !scratch.is_temporary() {
        return u64::MAX;
    }
    let Ok(disk) = rustix::fs::fstatvfs(scratch) else { return u64::MAX };
    let is_out_of_inodes = disk.f_files > 0 && disk.f_favail == 0;
    if is_out_of_inodes {
        return 0;
    }
    if disk.f_blocks == 0 {
        return u64::MAX;
    }
    disk.f_bavail.saturating_mul(disk.f_frsize)
}

/// Writes beside the scratch folder, whose mode the program may have changed.
fn try_writing(scratch: &Scratch, size: ByteSize) -> io::Result<()> {
    tempfile::tempfile_in(parent(scratch))?.write_all(&vec![1; size.0 as usize])
}

fn parent(scratch: &Scratch) -> &Path {
    scratch.path().parent().unwrap_or(scratch.path())
}

/// Passes a failed write on as the machine's fault, unless the program has used all that it is due.
fn blame_machine_unless_program(scratch: &Scratch, job: &Job, error: io::Error) -> io::Result<()> {
    if has_used_its_share(scratch, job) {
        return Ok(());
    }
    let folder = parent(scratch).display();
    let fix = "free some space there, or set TMPDIR to another folder";
    Err(io::Error::new(error.kind(), format!("programs cannot write in {folder}: {error}; {fix}")))
}

fn has_used_its_share(scratch: &Scratch, job: &Job) -> bool {
    /// The unit of `st_blocks`.
    const BLOCK_BYTES: u64 = 512;
    let mut files = 0;
    let mut bytes: u64 = 0;
    for entry in Walk::new(scratch.path()).unsorted().readable_entries().take(MAX_FILES) {
        files += 1;
        if let Ok(metadata) = entry.path().symlink_metadata() {
            bytes += metadata.blocks() * BLOCK_BYTES;
        }
    }
    files == MAX_FILES || bytes.saturating_sub(scratch.put_bytes) >= job.scratch_space().0
}
