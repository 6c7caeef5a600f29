//! The kernel's resource limits (`setrlimit`) that a program starts under.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::sandbox::Job;
use crate::support::units::ByteSize;

/// For each confined process.
#[cfg(target_os = "linux")]
pub const MAX_OPEN_FILES: u64 = 1024;
/// Processes and threads at one time, for each run under `full`.
#[cfg(target_os = "linux")]
pub const MAX_TASKS: u64 = 256;
const SMALLEST_STACK: ByteSize = ByteSize::mib(8);
/// A stack's size is rounded down to this, which is a whole number of pages on every system.
const STACK_STEP: ByteSize = ByteSize::kib(64);

/// One resource limit, never higher than this process may grant.
#[derive(Clone, Copy)]
pub struct Cap {
    resource: Resource,
    limit: Rlimit,
}

impl Cap {
    /// A cap that a program cannot raise again.
    pub fn new(resource: Resource, wanted: u64) -> Self {
        let granted = Self::soft(resource, wanted).limit.current;
        Self { resource, limit: Rlimit { current: granted, maximum: granted } }
    }

    /// A cap that a program can raise as far as it could outside.
    fn soft(resource: Resource, wanted: u64) -> Self {
        let maximum = getrlimit(resource).maximum;
        let granted = wanted.min(maximum.unwrap_or(u64::MAX));
        Self { resource, limit: Rlimit { current: Some(granted), maximum } }
    }

    /// The soft limit, raised to the hard one.
    fn lifted(resource: Resource) -> Self {
        let maximum = getrlimit(resource).maximum;
        Self { resource, limit: Rlimit { current: maximum, maximum } }
    }

    pub fn apply(&self) -> io::Result<()> {
        Ok(setrlimit(self.resource, self.limit)?)
    }
}

/// The caps that hold at every level of isolation.
pub fn caps_of(job: &Job) -> io::Result<Vec<Cap>> {
    // Output that the shell's limit cut short would pass for a wrong answer.
    if let Some(allowed) = getrlimit(Resource::Fsize).maximum
        && allowed < job.largest_file()
    {
        let allowed = ByteSize(allowed);
        let needed = job.limits.output;
        let message = format!("`ulimit -f` allows files of {allowed}: raise it above {needed}");
        return Err(io::Error::other(message));
    }
    let mut caps = vec![
        // Solutions often lift the stack's cap. The stack counts as memory all the same.
        Cap::soft(Resource::Stack, stack_size(job)),
        Cap::new(Resource::Fsize, job.largest_file()),
        // One byte is too small for a core file. Unlike 0, it also stops Linux's crash reporter.
        Cap::new(Resource::Core, 1),
    ];
    // The soft limits of the user's shell are not the problem's.
    for resource in [Resource::As, Resource::Data, Resource::Cpu] {
        let inherited = getrlimit(resource);
        if inherited.current != inherited.maximum {
            caps.push(Cap::lifted(resource));
        }
    }
    Ok(caps)
}

fn stack_size(job: &Job) -> u64 {
    let size = job.limits.memory.0.min(largest_stack()).max(SMALLEST_STACK.0);
    size - size % STACK_STEP.0
}

/// glibc gives each thread a stack as large as the cap, and Linux refuses a mapping that is larger
/// than the machine's memory.
fn largest_stack() -> u64 {
    cfg_select! {
        target_os = "linux" => {
            let machine = rustix::system::sysinfo();
            machine.totalram as u64 * u64::from(machine.mem_unit) / 2
        }
        _ => u64::MAX,
    }
}
