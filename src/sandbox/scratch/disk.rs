//! Notices when the disk of a scratch folder in `$TMPDIR` is full or fails.
//!
//! A program may ignore a failed write and print a wrong answer, so no run on such a disk counts,
//! unless the program has used up all the space that level `full` would have given it.

use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;

use super::Scratch;
use crate::sandbox::job::MAX_FILES;
use crate::sandbox::{Captured, Job, Termination};
use crate::support::units::ByteSize;

/// A disk that cannot take this much is full.
const MIN_FREE: ByteSize = ByteSize::mib(1);
const ONE_BLOCK: ByteSize = ByteSize::kib(4);

/// A program may have removed its files again by the time that it ends.
pub fn check_during_run(scratch: &Scratch, job: &Job) -> io::Result<()> {
    match free_space(scratch) {
        free if free < MIN_FREE.0 => blame(scratch, job, try_writing(scratch, MIN_FREE)),
        _ => Ok(()),
    }
}

pub fn check_after_run(
    scratch: &Scratch,
    job: &Job,
    termination: &Termination,
    stderr: &Captured,
) -> io::Result<()> {
    check_during_run(scratch, job)?;
    if !scratch.is_temporary()
        || *termination == Termination::Exited(0) && scratch.is_untouched()?
    {
        return Ok(());
    }
    // Its word is taken only if there is indeed less room than it is due.
    if stderr.text().to_lowercase().contains("no space left on device")
        && free_space(scratch) < job.scratch_space().0
    {
        return blame(scratch, job, Err(rustix::io::Errno::NOSPC.into()));
    }
    // A quota, or a broken disk, does not show in the free space.
    blame(scratch, job, try_writing(scratch, ONE_BLOCK))
}

/// In bytes. Unlimited if the file system does not say, or is the sandbox's own.
fn free_space(scratch: &Scratch) -> u64 {
    match scratch.is_temporary().then(|| rustix::fs::fstatvfs(scratch)) {
        Some(Ok(disk)) if disk.f_files > 0 && disk.f_favail == 0 => 0,
        Some(Ok(disk)) if disk.f_blocks > 0 => disk.f_bavail.saturating_mul(disk.f_frsize),
        _ => u64::MAX,
    }
}

/// Beside the scratch folder, which the program may have closed.
fn try_writing(scratch: &Scratch, size: ByteSize) -> io::Result<()> {
    tempfile::tempfile_in(parent(scratch))?.write_all(&vec![1; size.0 as usize])
}

fn parent(scratch: &Scratch) -> &std::path::Path {
    scratch.path().parent().unwrap_or(scratch.path())
}

/// Passes a failed write on as the machine's fault, unless it is the program's.
fn blame(scratch: &Scratch, job: &Job, written: io::Result<()>) -> io::Result<()> {
    let Err(error) = written else { return Ok(()) };
    let entries = walkdir::WalkDir::new(scratch.path()).into_iter().flatten().take(MAX_FILES);
    let sizes: Vec<_> =
        entries.map(|it| it.path().symlink_metadata().map_or(0, |it| it.blocks() * 512)).collect();
    let used = sizes.iter().sum::<u64>().saturating_sub(scratch.put_bytes());
    if used >= job.scratch_space().0 || sizes.len() == MAX_FILES {
        return Ok(());
    }
    let folder = parent(scratch).display();
    let fix = "free some space there, or set TMPDIR to another folder";
    Err(io::Error::new(error.kind(), format!("programs cannot write in {folder}: {error}; {fix}")))
}
