//! What the kernel tells of a process's time and memory.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::Pid;

use crate::support::units::ByteSize;

pub enum Waited {
    Ended { pid: Pid, status: ExitStatus, cpu_time: Duration, peak_memory: ByteSize },
    Running,
    NoChild,
}

/// Reaps one child that has ended, by `wait4`: the child `only`, or else any.
pub fn try_wait(only: Option<Pid>) -> io::Result<Waited> {
    const ANY_CHILD: libc::pid_t = -1;
    let flags = cfg_select! {
        target_os = "linux" => libc::WNOHANG | libc::__WALL,
        _ => libc::WNOHANG,
    };
    let wanted = only.map_or(ANY_CHILD, Pid::as_raw_pid);
    let mut status = 0;
    let mut usage = empty_usage();
    // SAFETY: both pointers are to live values.
    let result = unsafe { libc::wait4(wanted, &mut status, flags, &mut usage) };
    if result < 0 {
        let error = io::Error::last_os_error();
        return match error.raw_os_error() {
            Some(libc::ECHILD) => Ok(Waited::NoChild),
            _ => Err(error),
        };
    }
    let Some(pid) = Pid::from_raw(result) else { return Ok(Waited::Running) };
    Ok(Waited::Ended {
        pid,
        status: ExitStatus::from_raw(status),
        cpu_time: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_memory: peak_memory(&usage),
    })
}

pub fn own_peak_memory() -> ByteSize {
    let mut usage = empty_usage();
    // SAFETY: the pointer is to a live value.
    unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) };
    peak_memory(&usage)
}

fn empty_usage() -> libc::rusage {
    // SAFETY: `rusage` is plain numbers.
    unsafe { std::mem::zeroed() }
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

/// `ru_maxrss` is in bytes on Apple's systems, and in KiB on the others.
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
pub fn share_memory(one: Pid, other: Pid) -> bool {
    cfg_select! {
        target_os = "linux" => {
            const KCMP_VM: libc::c_int = 1;
            // SAFETY: the call takes numbers only.
            let order = unsafe {
                libc::syscall(libc::SYS_kcmp, one.as_raw_pid(), other.as_raw_pid(), KCMP_VM, 0, 0)
            };
            order == 0
        }
        _ => one == other,
    }
}
