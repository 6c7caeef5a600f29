//! The system calls on files that the helper watches, each read from its arguments into one form.

use std::ffi::c_long;
use std::os::fd::RawFd;

use libc::*;
use rustix::fs::{Access, AtFlags, Mode, OFlags};

use crate::model::Isolation;
use crate::sandbox::linux::bpf::{Assembler, When, argument};
use crate::sandbox::sys::keyed::KEY;

pub struct FileCall {
    pub name: Name,
    pub action: Action,
}

/// How a call names a file.
#[derive(Clone, Copy)]
pub struct Name {
    /// The descriptor that a relative path starts from. Without a path, the file itself.
    pub folder: RawFd,
    /// The path's place in the caller's memory, or 0.
    pub address: u64,
    pub flags: AtFlags,
}

/// A `buffer` is an address in the caller's memory.
pub enum Action {
    Open {
        flags: OFlags,
        mode: Mode,
    },
    Stat {
        buffer: u64,
    },
    Statx {
        mask: u32,
        buffer: u64,
    },
    /// `access`
    Test(Access),
    ReadLink,
    /// Any other use of a file that is there, such as `execve`, `chdir` and `statfs`. The helper does
    /// none of these for a program.
    Use,
    MakeFolder(Mode),
    MakePipe,
    MakeSymlink {
        /// The place of the link's text in the caller's memory.
        target: u64,
    },
    Remove,
    Rename {
        to: Name,
        flags: u32,
    },
    Link {
        to: Name,
    },
    /// What Landlock does not guard.
    Change(Change),
}

#[derive(Clone, Copy)]
pub enum Change {
    Mode(Mode),
    Owner { user: u32, group: u32 },
    Length(u64),
    Times { address: u64, unit: TimeUnit },
}

/// What follows the seconds in each of a call's two times.
#[derive(Clone, Copy)]
pub enum TimeUnit {
    Nanoseconds,
    #[cfg(target_arch = "x86_64")]
    Microseconds,
    #[cfg(target_arch = "x86_64")]
    Seconds,
}

/// These take their flags where a filter can tell a call that is about a descriptor.
const STAT_CALLS: [(c_long, u32); 2] = [(SYS_newfstatat, 3), (SYS_statx, 2)];

/// The highest number of a call that [`read`] knows.
const LAST_FILE_CALL: c_long = SYS_faccessat2;

pub fn add_to_filter(filter: &mut Assembler, level: Isolation) {
    for (call, flags) in STAT_CALLS {
        let on_descriptor = argument(flags).masked(AT_EMPTY_PATH as u32);
        filter.notify(&[call], on_descriptor.is_one_of(&[0]));
    }
    // The helper sleeps until its child has started the program, so it cannot answer that call.
    filter.notify(&[SYS_execve], argument(4).is_none_of(&[KEY.fifth_argument]));

    let mut others = Vec::new();
    for number in 0..=LAST_FILE_CALL {
        let has_rule = number == SYS_execve || STAT_CALLS.iter().any(|(call, _)| *call == number);
        let Some(call) = read(number, [0; 6]) else { continue };
        let is_only_for_partial = matches!(call.action, Action::Change(_) | Action::ReadLink);
        if !has_rule && (level == Isolation::Partial || !is_only_for_partial) {
            others.push(number);
        }
    }
    filter.notify(&others, When::Always);
}

/// `None` if the call is not about a file.
#[allow(non_upper_case_globals)]
pub fn read(number: c_long, arguments: [u64; 6]) -> Option<FileCall> {
    let [first, second, third, fourth, fifth, _] = arguments;
    let at = Name::at(first, second);
    let (name, action) = match number {
        SYS_openat => (at, open(third, fourth)),
        SYS_newfstatat => (at.with(fourth), Action::Stat { buffer: third }),
        SYS_statx => (at.with(third), Action::Statx { mask: fourth as u32, buffer: fifth }),
        SYS_faccessat => (at, test(third)),
        SYS_faccessat2 => (at.with(fourth), test(third)),
        SYS_readlinkat => (at, Action::ReadLink),
        SYS_execve | SYS_chdir | SYS_statfs => (Name::path(first), Action::Use),
        SYS_execveat => (at.with(fifth), Action::Use),
        SYS_mkdirat => (at, Action::MakeFolder(mode(third))),
        SYS_mknodat => (at, Action::MakePipe),
        SYS_symlinkat => (Name::at(second, third), Action::MakeSymlink { target: first }),
        SYS_unlinkat => (at.with(third), Action::Remove),
        SYS_renameat2 => (at, Action::Rename { to: Name::at(third, fourth), flags: fifth as u32 }),
        RENAMEAT => (at, Action::Rename { to: Name::at(third, fourth), flags: 0 }),
        SYS_linkat => (at.with(fifth), Action::Link { to: Name::at(third, fourth) }),
        SYS_fchmod => (Name::at(first, 0), Action::Change(Change::Mode(mode(second)))),
        SYS_fchmodat => (at, Action::Change(Change::Mode(mode(third)))),
        SYS_fchown => (Name::at(first, 0), owner(second, third)),
        SYS_fchownat => (at.with(fifth), owner(third, fourth)),
        SYS_truncate => (Name::path(first), Action::Change(Change::Length(second))),
        SYS_utimensat => (at.with(fourth), times(third, TimeUnit::Nanoseconds)),
        _ => return read_older(number, arguments),
    };
    Some(FileCall { name, action })
}

/// The `libc` crate lacks this number for AArch64.
const RENAMEAT: c_long = cfg_select! {
    target_arch = "x86_64" => SYS_renameat,
    _ => 38,
};

/// The calls that newer processors do without.
#[cfg(target_arch = "x86_64")]
#[allow(non_upper_case_globals)]
fn read_older(number: c_long, [first, second, third, ..]: [u64; 6]) -> Option<FileCall> {
    let path = Name::path(first);
    let link = Name { flags: AtFlags::SYMLINK_NOFOLLOW, ..path };
    let (name, action) = match number {
        SYS_open => (path, open(second, third)),
        SYS_creat => (path, open((O_WRONLY | O_CREAT | O_TRUNC) as u64, second)),
        SYS_stat => (path, Action::Stat { buffer: second }),
        SYS_lstat => (link, Action::Stat { buffer: second }),
        SYS_access => (path, test(second)),
        SYS_readlink => (path, Action::ReadLink),
        SYS_mkdir => (path, Action::MakeFolder(mode(second))),
        SYS_mknod => (path, Action::MakePipe),
        SYS_symlink => (Name::path(second), Action::MakeSymlink { target: first }),
        SYS_unlink => (path, Action::Remove),
        SYS_rmdir => (Name { flags: AtFlags::REMOVEDIR, ..path }, Action::Remove),
        SYS_rename => (path, Action::Rename { to: Name::path(second), flags: 0 }),
        SYS_link => (path, Action::Link { to: Name::path(second) }),
        SYS_chmod => (path, Action::Change(Change::Mode(mode(second)))),
        SYS_chown => (path, owner(second, third)),
        SYS_lchown => (link, owner(second, third)),
        SYS_utime => (path, times(second, TimeUnit::Seconds)),
        SYS_utimes => (path, times(second, TimeUnit::Microseconds)),
        SYS_futimesat => (Name::at(first, second), times(third, TimeUnit::Microseconds)),
        _ => return None,
    };
    Some(FileCall { name, action })
}

#[cfg(not(target_arch = "x86_64"))]
fn read_older(_number: c_long, _arguments: [u64; 6]) -> Option<FileCall> {
    None
}

impl Name {
    fn at(folder: u64, address: u64) -> Self {
        Self { folder: folder as RawFd, address, flags: AtFlags::empty() }
    }

    fn path(address: u64) -> Self {
        Self { folder: AT_FDCWD, address, flags: AtFlags::empty() }
    }

    fn with(self, flags: u64) -> Self {
        Self { flags: AtFlags::from_bits_retain(flags as u32), ..self }
    }

    /// `O_NOFOLLOW` if the call is about a link itself.
    pub fn open_flags(self) -> OFlags {
        if self.flags.contains(AtFlags::SYMLINK_NOFOLLOW) {
            OFlags::NOFOLLOW
        } else {
            OFlags::empty()
        }
    }
}

/// Without the bits by which a file would give its owner's rights to whoever starts it.
fn mode(bits: u64) -> Mode {
    Mode::from_bits_truncate(bits as u32) - Mode::SUID - Mode::SGID
}

fn open(flags: u64, bits: u64) -> Action {
    Action::Open { flags: OFlags::from_bits_retain(flags as u32), mode: mode(bits) }
}

fn test(bits: u64) -> Action {
    Action::Test(Access::from_bits_retain(bits as _))
}

fn owner(user: u64, group: u64) -> Action {
    Action::Change(Change::Owner { user: user as u32, group: group as u32 })
}

fn times(address: u64, unit: TimeUnit) -> Action {
    Action::Change(Change::Times { address, unit })
}
