//! A helper's signal mask and actions.
//!
//! Both are set by raw system calls, since the C library's wrappers pass over the two signals that
//! it keeps for itself.

use std::ffi::c_int;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::ptr;
use std::time::Duration;

use super::checked;

/// The kernel's `sigset_t`: a bit for each signal.
pub type SignalSet = u64;

pub const NONE: SignalSet = 0;
pub const ALL: SignalSet = u64::MAX;
pub const CHILD: SignalSet = 1 << (libc::SIGCHLD - 1);

const ALARM: SignalSet = 1 << (libc::SIGALRM - 1);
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
    change_mask(libc::SIG_SETMASK, set);
}

fn change_mask(how: c_int, set: SignalSet) {
    // SAFETY: the set is as large as stated.
    unsafe { libc::syscall(libc::SYS_rt_sigprocmask, how, &set, NO_OLD_VALUE, SET_SIZE) };
}

/// Does `work`, in which a system call that waits fails with `EINTR` after at most `limit`. This
/// must be the process's only thread.
pub fn interrupt_after<T>(limit: Duration, work: impl FnOnce() -> T) -> T {
    extern "C" fn do_nothing(_signal: c_int) {}

    // SAFETY: zeros are a valid action, which lacks `SA_RESTART`. The handler touches nothing.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = do_nothing as extern "C" fn(c_int) as libc::sighandler_t;
        libc::sigaction(libc::SIGALRM, &action, ptr::null_mut());
    }
    // The alarm repeats, since the first may come before the call.
    set_alarm_interval(limit);
    change_mask(libc::SIG_UNBLOCK, ALARM);
    let result = work();
    change_mask(libc::SIG_BLOCK, ALARM);
    set_alarm_interval(Duration::ZERO);
    result
}

/// Zero stops the alarm.
fn set_alarm_interval(interval: Duration) {
    let time =
        libc::timeval { tv_sec: interval.as_secs() as _, tv_usec: interval.subsec_micros() as _ };
    let timer = libc::itimerval { it_interval: time, it_value: time };
    // SAFETY: the kernel only reads the struct.
    unsafe { libc::syscall(libc::SYS_setitimer, libc::ITIMER_REAL, &timer, NO_OLD_VALUE) };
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
