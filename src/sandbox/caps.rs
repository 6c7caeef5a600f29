//! The kernel's resource limits (`setrlimit`) that a program starts under.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::Job;
use crate::support::units::ByteSize;

#[derive(Clone, Copy)]
pub struct Cap(Resource, Rlimit);

impl Cap {
    /// One that a program cannot raise again. No higher than this process may grant.
    pub fn new(resource: Resource, wanted: u64) -> Self {
        let current = Self::raisable(resource, wanted).1.current;
        Self(resource, Rlimit { current, maximum: current })
    }

    /// One that a program can raise as far as it could outside.
    fn raisable(resource: Resource, wanted: u64) -> Self {
        let maximum = getrlimit(resource).maximum;
        Self(resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum })
    }

    pub fn apply(&self) -> io::Result<()> {
        Ok(setrlimit(self.0, self.1)?)
    }
}

pub fn caps_of(job: &Job) -> io::Result<Vec<Cap>> {
    if let Some(allowed) = getrlimit(Resource::Fsize).maximum.filter(|it| *it < job.largest_file())
    {
        // Output cut short there would pass for a wrong answer.
        let (allowed, needed) = (ByteSize(allowed), job.limits.output);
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
    let caps = [
        // Solutions often lift this one. The stack counts as memory all the same.
        Cap::raisable(Resource::Stack, stack.max(ByteSize::mib(8).0) & !0xffff),
        Cap::new(Resource::Fsize, job.largest_file()),
        // Too small for a file. Unlike 0, it also keeps Linux from calling a crash reporter.
        Cap::new(Resource::Core, 1),
    ];
    // The soft limits of the user's shell are not the problem's.
    let lifted = [Resource::As, Resource::Data, Resource::Cpu].into_iter().filter_map(|resource| {
        let Rlimit { current, maximum } = getrlimit(resource);
        (current != maximum).then_some(Cap(resource, Rlimit { current: maximum, maximum }))
    });
    Ok(caps.into_iter().chain(lifted).collect())
}
