//! Finds what the machine did to a run that failed: it ran out of memory, has a `ulimit` that is
//! tighter than the run's own limits, or lacked something that the program asked for.

use std::time::{Duration, Instant};

use rustix::process::{Resource, getrlimit};

use crate::model::{Limits, MachineFault};
use crate::sandbox::{Execution, Termination};
use crate::support::signs::Sign;
use crate::support::units::ByteSize;

/// Reading the kernel's count before every run would slow tiny ones down.
const MAX_AGE: Duration = Duration::from_millis(100);

/// How many processes Linux has killed for lack of memory, on the machine or in any container.
#[derive(Clone, Copy)]
pub struct OomKills {
    count: Option<u64>,
    read_at: Instant,
}

impl OomKills {
    pub fn now() -> Self {
        let text = std::fs::read_to_string("/proc/vmstat").unwrap_or_default();
        let count = text.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok());
        Self { count, read_at: Instant::now() }
    }

    pub fn refresh(&mut self) {
        if self.read_at.elapsed() > MAX_AGE {
            *self = Self::now();
        }
    }
}

/// The words in which a program reports that it could not get a process, a thread or a file, that
/// the disk failed, or that someone killed a process of its own.
pub fn shortage(stderr: &str) -> Option<String> {
    Sign::Shortage.find(stderr).map(str::to_lowercase)
}

/// The flag of a hard `ulimit` that counts the memory that programs reserve. They may reserve far
/// more than they use, so any such limit can fail one that keeps to its own.
pub fn ulimit_on_reserved_memory() -> Option<char> {
    let limits = [(Resource::As, 'v'), (Resource::Data, 'd')];
    limits.into_iter().find_map(|(resource, flag)| getrlimit(resource).maximum.map(|_| flag))
}

/// `before` was refreshed as the run began.
pub fn fault(
    execution: &Execution,
    limits: &Limits,
    before: &mut OomKills,
) -> Option<MachineFault> {
    if matches!(execution.termination, Termination::Exited(0) | Termination::CpuTime) {
        return None;
    }
    let earlier = std::mem::replace(before, OomKills::now()).count;
    if earlier.zip(before.count).is_some_and(|(earlier, now)| now > earlier) {
        return Some(MachineFault::OutOfMemory);
    }
    let hard = |resource| getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let (used, memory) = (&execution.used, limits.memory);
    let by_signal = |signal| execution.termination == Termination::Signalled(signal);
    // Other systems never allow a stack as large as the usual memory limit.
    let stack = if cfg!(target_os = "linux") { hard(Resource::Stack) } else { u64::MAX };
    let flag = if hard(Resource::As) < memory.0 {
        'v'
    } else if hard(Resource::Data) < memory.0 {
        'd'
    } else if by_signal(libc::SIGSEGV) && stack < memory.0 && used.memory() >= ByteSize(stack) {
        's'
    } else if by_signal(libc::SIGKILL) && hard(Resource::Cpu) <= limits.time.as_secs() {
        't'
    } else {
        return None;
    };
    Some(MachineFault::Ulimit { flag })
}
