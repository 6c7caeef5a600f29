//! The calls that the helper needs, and that its programs must not make under `partial`.
//!
//! Installing a seccomp filter costs as much as starting a small program, so the helper installs it
//! once and lives under it too. The filter lets these calls pass only with a random key in their
//! unused arguments. No program can read the filter or the helper's memory.

use std::ffi::{CStr, c_char, c_long};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::LazyLock;

use rustix::fs::{Mode, Timestamps};
use rustix::process::Pid;

use super::checked;

pub struct Key {
    pub fifth_argument: u32,
    pub sixth_argument: u32,
}

pub static KEY: LazyLock<Key> =
    LazyLock::new(|| Key { fifth_argument: random_number(), sixth_argument: random_number() });

/// The standard library seeds each `RandomState` differently, from the kernel's random source.
fn random_number() -> u32 {
    RandomState::new().hash_one(0) as u32
}

/// # Safety
/// The arguments must be valid for the call.
unsafe fn call(number: c_long, [first, second, third]: [usize; 3]) -> io::Result<()> {
    let fifth = KEY.fifth_argument as usize;
    let sixth = KEY.sixth_argument as usize;
    // SAFETY: the caller answers for the first arguments, and these calls ignore the key.
    checked(unsafe { libc::syscall(number, first, second, third, 0usize, fifth, sixth) })?;
    Ok(())
}

/// `leader` is a child that has not called `execve`. `None` is this process.
pub fn start_process_group(leader: Option<Pid>) -> io::Result<()> {
    // SAFETY: the call takes numbers only.
    unsafe { call(libc::SYS_setpgid, [Pid::as_raw(leader) as usize, 0, 0]) }
}

/// Returns only with an error.
///
/// # Safety
/// Both arrays must end in a null pointer, after strings that end in NUL.
pub unsafe fn execve(
    path: &CStr,
    argv: &[*const c_char],
    envp: &[*const c_char],
) -> io::Result<()> {
    let arguments = [path.as_ptr() as usize, argv.as_ptr() as usize, envp.as_ptr() as usize];
    // SAFETY: the caller answers for the arrays.
    unsafe { call(libc::SYS_execve, arguments) }
}

pub fn fchmod(file: &OwnedFd, mode: Mode) -> io::Result<()> {
    // SAFETY: the call takes numbers only.
    unsafe { call(libc::SYS_fchmod, [file.as_raw_fd() as usize, mode.bits() as usize, 0]) }
}

pub fn chmodat(folder: &OwnedFd, name: &CStr, mode: Mode) -> io::Result<()> {
    let arguments = [folder.as_raw_fd() as usize, name.as_ptr() as usize, mode.bits() as usize];
    // SAFETY: the name ends in NUL.
    unsafe { call(libc::SYS_fchmodat, arguments) }
}

pub fn futimens(file: &OwnedFd, times: &Timestamps) -> io::Result<()> {
    let times = [times.last_access, times.last_modification]
        .map(|time| libc::timespec { tv_sec: time.tv_sec as _, tv_nsec: time.tv_nsec as _ });
    // SAFETY: with no path the call concerns the descriptor, and it reads two times.
    unsafe { call(libc::SYS_utimensat, [file.as_raw_fd() as usize, 0, times.as_ptr() as usize]) }
}
