//! The kernel's resource limits (`setrlimit`) that a program starts under.

use std::io;
use std::sync::LazyLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::sandbox::Job;
use crate::support::units::ByteSize;

#[derive(Clone, Copy)]
pub struct Cap(Resource, Rlimit);

/// What this process may grant. It is asked for once, to spare each run the system calls.
struct Inherited {
    stack: Cap,
    largest_stack: u64,
    file_size: Cap,
    /// Those that are the same for every job.
    fixed: Vec<Cap>,
}

static INHERITED: LazyLock<Inherited> = LazyLock::new(|| {
    // The soft limits of the user's shell are not the problem's.
    let lifted = [Resource::As, Resource::Data, Resource::Cpu].map(Cap::current).into_iter();
    let lifted = lifted.filter(|it| it.1.current != it.1.maximum);
    let lifted =
        lifted.map(|Cap(resource, own)| Cap(resource, Rlimit { current: own.maximum, ..own }));
    Inherited {
        stack: Cap::current(Resource::Stack),
        // glibc gives each thread a stack of this size too, and the kernel refuses one that is
        // larger than the machine's memory.
        largest_stack: cfg_select! {
            target_os = "linux" => {{
                let machine = rustix::system::sysinfo();
                machine.totalram as u64 * u64::from(machine.mem_unit) / 2
            }}
            _ => u64::MAX,
        },
        file_size: Cap::current(Resource::Fsize),
        // Too small for a file. Unlike 0, it also keeps Linux from calling a crash reporter.
        fixed: [Cap::new(Resource::Core, 1)].into_iter().chain(lifted).collect(),
    }
});

impl Cap {
    /// One that a program cannot raise again. No higher than this process may grant.
    pub fn new(resource: Resource, wanted: u64) -> Self {
        Self::current(resource).fixed_at(wanted)
    }

    fn current(resource: Resource) -> Self {
        Self(resource, getrlimit(resource))
    }

    fn fixed_at(self, wanted: u64) -> Self {
        let current = self.raisable_from(wanted).1.current;
        Self(self.0, Rlimit { current, maximum: current })
    }

    /// One that a program can raise as far as it could outside.
    fn raisable_from(self, wanted: u64) -> Self {
        let maximum = self.1.maximum;
        Self(self.0, Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum })
    }

    pub fn apply(&self) -> io::Result<()> {
        Ok(setrlimit(self.0, self.1)?)
    }
}

pub fn caps_of(job: &Job) -> io::Result<Vec<Cap>> {
    let Inherited { stack, largest_stack, file_size, fixed } = &*INHERITED;
    if let Some(allowed) = file_size.1.maximum.filter(|it| *it < job.largest_file()) {
        // Output cut short there would pass for a wrong answer.
        let (allowed, needed) = (ByteSize(allowed), job.limits.output);
        let message = format!("`ulimit -f` allows files of {allowed}: raise it above {needed}");
        return Err(io::Error::other(message));
    }
    let size = job.limits.memory.0.min(*largest_stack).max(ByteSize::mib(8).0) & !0xffff;
    // Solutions often lift the stack's cap. It counts as memory all the same.
    let own = [stack.raisable_from(size), file_size.fixed_at(job.largest_file())];
    Ok([&own, &fixed[..]].concat())
}
