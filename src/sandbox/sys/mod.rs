//! System calls that have no safe wrapper, or that a child makes where it must not allocate.
//! All of the crate's `unsafe` is in this folder.
#![allow(unsafe_code)]

pub mod buffer;
#[cfg(target_os = "linux")]
pub mod keyed;
#[cfg(target_os = "linux")]
pub mod landlock;
#[cfg(target_os = "linux")]
pub mod linux;
#[cfg(target_os = "linux")]
pub mod notify;
#[cfg(target_os = "linux")]
pub mod socket;

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::process::Pid;

use super::supervise::caps::Cap;
use crate::support::units::ByteSize;

cfg_select! {
    target_os = "linux" => { pub use keyed::{chmodat, fchmod, futimens}; }
    _ => {
        pub use rustix::fs::{fchmod, futimens};

        pub fn chmodat(folder: &std::os::fd::OwnedFd, name: &std::ffi::CStr, mode: rustix::fs::Mode) -> io::Result<()> {
            Ok(rustix::fs::chmodat(folder, name, mode, rustix::fs::AtFlags::empty())?)
        }
    }
}

#[cfg(target_os = "linux")]
fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

pub fn prepare_command(command: &mut Command, caps: Vec<Cap>, is_randomized: bool) {
    let prepare = move || {
        if !is_randomized {
            fix_addresses();
        }
        caps.iter().try_for_each(Cap::apply)
    };
    // SAFETY: the closure makes system calls only: it neither allocates nor locks.
    unsafe { command.pre_exec(prepare) };
}

/// Turns address randomization off for the program that this process becomes. Some containers
/// refuse that, and programs then run as they would anyway.
fn fix_addresses() {
    #[cfg(target_os = "linux")]
    // SAFETY: the calls take numbers only. The first changes nothing.
    unsafe {
        libc::personality((libc::personality(0xffff_ffff) | libc::ADDR_NO_RANDOMIZE) as _);
    }
}

pub enum Waited {
    Ended { pid: Pid, status: ExitStatus, cpu_time: Duration, peak_memory: ByteSize },
    Running,
    NoChild,
}

/// Collects one child that has ended: this one, or any.
pub fn try_wait(only: Option<Pid>) -> io::Result<Waited> {
    let flags = cfg_select! {
        target_os = "linux" => libc::WNOHANG | libc::__WALL,
        _ => libc::WNOHANG,
    };
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers are to live values.
    let (pid, usage) = unsafe {
        let mut usage = std::mem::zeroed();
        (libc::wait4(only.map_or(-1, Pid::as_raw_pid), &mut status, flags, &mut usage), usage)
    };
    if pid < 0 {
        let error = io::Error::last_os_error();
        let has_no_child = error.raw_os_error() == Some(libc::ECHILD);
        return if has_no_child { Ok(Waited::NoChild) } else { Err(error) };
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(Pid::from_raw(pid).map_or(Waited::Running, |pid| Waited::Ended {
        pid,
        status: ExitStatus::from_raw(status),
        cpu_time: time(usage.ru_utime) + time(usage.ru_stime),
        peak_memory: peak_memory(&usage),
    }))
}

pub fn own_peak_memory() -> ByteSize {
    // SAFETY: `rusage` is plain numbers, and the pointer is to a live value.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        peak_memory(&usage)
    }
}

fn peak_memory(usage: &libc::rusage) -> ByteSize {
    let count = usage.ru_maxrss as u64;
    if cfg!(target_vendor = "apple") { ByteSize(count) } else { ByteSize::kib(count) }
}

/// The time of a process's threads, living and ended, to the nanosecond. rustix cannot read
/// another process's clock.
pub fn cpu_time(pid: Pid) -> Option<Duration> {
    cfg_select! {
        target_os = "linux" => {
            let mut clock = 0;
            // SAFETY: the pointer is to a live value.
            if unsafe { libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) } != 0 {
                return None;
            }
            // SAFETY: `timespec` is plain numbers.
            let mut time: libc::timespec = unsafe { std::mem::zeroed() };
            // SAFETY: the pointer is to a live value.
            if unsafe { libc::clock_gettime(clock, &mut time) } != 0 {
                return None;
            }
            Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
        }
        _ => {
            let _ = pid;
            None
        }
    }
}

/// Whether two processes are known to have one address space, as after `vfork`.
pub fn share_memory(a: Pid, b: Pid) -> bool {
    cfg_select! {
        target_os = "linux" => {
            const KCMP_VM: libc::c_int = 1;
            // SAFETY: the call takes numbers only.
            unsafe { libc::syscall(libc::SYS_kcmp, a.as_raw_pid(), b.as_raw_pid(), KCMP_VM, 0, 0) == 0 }
        }
        _ => a == b,
    }
}
