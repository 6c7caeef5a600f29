//! The kernel's resource limits (`setrlimit`) that a program starts under.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::Job;
use crate::support::units::ByteSize;

/// A resource limit that a program cannot raise again.
#[derive(Clone, Copy)]
pub struct Cap(Resource, u64);

impl Cap {
    /// No higher than this process may grant.
    pub fn new(resource: Resource, wanted: u64) -> Self {
        Self(resource, getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)))
    }

    pub fn apply(&self) -> io::Result<()> {
        Ok(setrlimit(self.0, Rlimit { current: Some(self.1), maximum: Some(self.1) })?)
    }
}

pub fn caps_of(job: &Job) -> io::Result<[Cap; 3]> {
    let file_size = Cap::new(Resource::Fsize, job.largest_file());
    if file_size.1 < job.largest_file() {
        // Output cut short there would pass for a wrong answer.
        let (allowed, needed) = (ByteSize(file_size.1), job.limits.output);
        let message = format!("`ulimit -f` allows files of {allowed}: raise it above {needed}");
        return Err(io::Error::other(message));
    }
    // glibc gives each thread a stack of this size too, and the kernel refuses one that is
    // larger than the machine's memory.
    let stack = job.limits.memory.0;
    #[cfg(target_os = "linux")]
    let stack = {
        let machine = rustix::system::sysinfo();
        stack.min(machine.totalram as u64 * u64::from(machine.mem_unit) / 2)
    };
    Ok([
        Cap::new(Resource::Stack, stack.max(ByteSize::mib(8).0) & !0xffff),
        file_size,
        // Too small for a file. Unlike 0, it also keeps Linux from calling a crash reporter.
        Cap::new(Resource::Core, 1),
    ])
}
