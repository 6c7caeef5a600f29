//! A helper's signal mask and actions.
//!
//! Both are set by raw system calls, since the C library's wrappers pass over the two signals that
//! it keeps for itself.

use std::ffi::c_int;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use super::checked;

/// The kernel's `sigset_t`: a bit for each signal.
pub type SignalSet = u64;

pub const NONE: SignalSet = 0;
pub const ALL: SignalSet = u64::MAX;
pub const CHILD: SignalSet = 1 << (libc::SIGCHLD - 1);

const SET_SIZE: usize = size_of::<SignalSet>();
/// A null pointer, where a call could write what it replaces.
const NO_OLD_VALUE: usize = 0;

/// Gives every signal its default action.
pub fn reset_actions() {
    let default_action = [0u64; 4];
    for signal in 1..=SignalSet::BITS {
        // SAFETY: zeros are a valid action, and the array is as large as the kernel's struct.
        unsafe {
            libc::syscall(libc::SYS_rt_sigaction, signal, &default_action, NO_OLD_VALUE, SET_SIZE)
        };
    }
}

/// Blocks these signals, and no others.
pub fn block_only(set: SignalSet) {
    // SAFETY: the set is as large as stated.
    unsafe {
        libc::syscall(libc::SYS_rt_sigprocmask, libc::SIG_SETMASK, &set, NO_OLD_VALUE, SET_SIZE)
    };
}

/// A `signalfd` that can be read when a child has ended. `SIGCHLD` must be blocked.
pub fn child_ended() -> io::Result<OwnedFd> {
    const NEW_DESCRIPTOR: c_int = -1;
    let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
    // SAFETY: the set is as large as stated.
    let fd = checked(unsafe {
        libc::syscall(libc::SYS_signalfd4, NEW_DESCRIPTOR, &CHILD, SET_SIZE, flags)
    })?;
    // SAFETY: the new descriptor has no other owner.
    Ok(unsafe { OwnedFd::from_raw_fd(fd as c_int) })
}
