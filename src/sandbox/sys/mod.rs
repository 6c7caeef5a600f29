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
pub mod measure;
#[cfg(target_os = "linux")]
pub mod seccomp;
#[cfg(target_os = "linux")]
pub mod signals;
#[cfg(target_os = "linux")]
pub mod socket;
#[cfg(target_os = "linux")]
pub mod spawn;

use std::os::unix::process::CommandExt;
use std::process::Command;

use super::Job;
use super::supervise::caps::Cap;

// A helper's seccomp filter lets these calls pass only with its key.
cfg_select! {
    target_os = "linux" => { pub use keyed::{chmodat, fchmod, futimens}; }
    _ => {
        pub use rustix::fs::{fchmod, futimens};

        pub fn chmodat(
            folder: &std::os::fd::OwnedFd,
            name: &std::ffi::CStr,
            mode: rustix::fs::Mode,
        ) -> std::io::Result<()> {
            Ok(rustix::fs::chmodat(folder, name, mode, rustix::fs::AtFlags::empty())?)
        }
    }
}

/// Turns a system call's negative result into the error in `errno`.
#[cfg(target_os = "linux")]
fn checked(result: libc::c_long) -> std::io::Result<libc::c_long> {
    if result < 0 { Err(std::io::Error::last_os_error()) } else { Ok(result) }
}

/// Has `command` start under `caps`, and with fixed addresses unless the job is randomized.
pub fn prepare_command(command: &mut Command, job: &Job, caps: Vec<Cap>) {
    let is_randomized = job.is_randomized;
    // SAFETY: the closure makes system calls only, and neither allocates nor locks.
    unsafe {
        command.pre_exec(move || {
            if !is_randomized {
                disable_address_randomization();
            }
            caps.iter().try_for_each(Cap::apply)
        });
    }
}

/// Takes effect at the next `execve`. Some containers refuse the call, and programs then run with
/// random addresses.
fn disable_address_randomization() {
    #[cfg(target_os = "linux")]
    // SAFETY: the calls take numbers only.
    unsafe {
        const ONLY_ASK: libc::c_ulong = 0xffff_ffff;
        let current = libc::personality(ONLY_ASK);
        libc::personality((current | libc::ADDR_NO_RANDOMIZE) as _);
    }
}
