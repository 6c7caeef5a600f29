//! Changes the mode, owner, length or times of a file that is known to be the program's own.

use std::os::fd::BorrowedFd;

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, Timespec, Timestamps};
use rustix::io::{Errno, Result};

use super::caller::Caller;
use super::calls::{Change, TimeUnit};
use super::places::path_of_descriptor;
use super::run::Run;

/// As an id in `chown`, this leaves the owner or the group as it is.
const UNCHANGED: u32 = u32::MAX;

pub fn change(file: BorrowedFd, change: Change, caller: &Caller, run: &Run) -> Result<()> {
    let path = path_of_descriptor(file);
    let stat = fs::fstat(file)?;
    let kind = FileType::from_raw_mode(stat.st_mode);
    match change {
        Change::Mode(_) if kind == FileType::Symlink => Err(Errno::OPNOTSUPP),
        // The top folder's mode is what keeps the machine's other users out.
        Change::Mode(mode) if run.places.has_top(file) => fs::chmod(path, mode & Mode::RWXU),
        Change::Mode(mode) => fs::chmod(path, mode),
        // Tools that copy a file give it the owner that it already has.
        Change::Owner { user, group } => {
            let keeps_user = [UNCHANGED, stat.st_uid].contains(&user);
            let keeps_group = [UNCHANGED, stat.st_gid].contains(&group);
            if keeps_user && keeps_group { Ok(()) } else { Err(Errno::PERM) }
        }
        Change::Length(_) if kind == FileType::Directory => Err(Errno::ISDIR),
        Change::Length(_) if kind != FileType::RegularFile => Err(Errno::INVAL),
        // The helper is not under the program's limit on a file's size.
        Change::Length(length) if length > run.largest_file => Err(Errno::FBIG),
        Change::Length(length) => {
            let flags = OFlags::WRONLY | OFlags::CLOEXEC | OFlags::NONBLOCK;
            fs::ftruncate(fs::open(path, flags, Mode::empty())?, length)
        }
        Change::Times { address, unit } => {
            fs::utimensat(fs::CWD, path, &times_at(caller, address, unit)?, AtFlags::empty())
        }
    }
}

fn times_at(caller: &Caller, address: u64, unit: TimeUnit) -> Result<Timestamps> {
    if address == 0 {
        let now = Timespec { tv_sec: 0, tv_nsec: fs::UTIME_NOW };
        return Ok(Timestamps { last_access: now, last_modification: now });
    }
    let (words_of_each, nanoseconds_in_unit) = match unit {
        TimeUnit::Nanoseconds => (2, 1),
        #[cfg(target_arch = "x86_64")]
        TimeUnit::Microseconds => (2, 1000),
        #[cfg(target_arch = "x86_64")]
        TimeUnit::Seconds => (1, 0),
    };
    let words = caller.numbers_at(address, 2 * words_of_each)?;
    let time = |words: &[i64]| Timespec {
        tv_sec: words[0],
        tv_nsec: words.get(1).map_or(0, |part| part.saturating_mul(nanoseconds_in_unit)) as _,
    };
    let (access, modification) = words.split_at(words_of_each);
    Ok(Timestamps { last_access: time(access), last_modification: time(modification) })
}
