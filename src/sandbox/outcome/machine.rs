//! Finds what the machine did to a run that failed: it ran out of memory, has a `ulimit` that is
//! tighter than the run's own limits, or lacked something that the program asked for.

use std::time::{Duration, Instant};

use rustix::process::{Resource, getrlimit};

use crate::model::{Limits, MachineFault};
use crate::sandbox::{Execution, Job, Termination};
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

/// The flag of a hard `ulimit` that counts the memory that programs reserve. Programs may reserve
/// far more than they use, so any such limit can fail one that keeps to its own.
pub fn ulimit_on_reserved_memory() -> Option<char> {
    if getrlimit(Resource::As).maximum.is_some() {
        Some('v')
    } else if getrlimit(Resource::Data).maximum.is_some() {
        Some('d')
    } else {
        None
    }
}

/// `oom_kills` was refreshed as the run began.
pub fn fault(execution: &Execution, job: &Job, oom_kills: &mut OomKills) -> Option<MachineFault> {
    let has_ended_well = execution.termination == Termination::Exited(0);
    // A suite's runner ends well even if a test has lost one of its processes.
    if (has_ended_well && job.stages.is_none()) || execution.termination == Termination::CpuTime {
        return None;
    }
    let earlier = std::mem::replace(oom_kills, OomKills::now());
    if let Some(before) = earlier.count
        && oom_kills.count.is_some_and(|now| now > before)
    {
        return Some(MachineFault::OutOfMemory);
    }
    if has_ended_well {
        return None;
    }
    let flag = ulimit_to_blame(execution, &job.limits)?;
    Some(MachineFault::Ulimit { flag })
}

/// The flag of a hard `ulimit` that is tighter than `limits`, and that fits how the run ended.
fn ulimit_to_blame(execution: &Execution, limits: &Limits) -> Option<char> {
    if hard_limit(Resource::As) < limits.memory.0 {
        return Some('v');
    }
    if hard_limit(Resource::Data) < limits.memory.0 {
        return Some('d');
    }
    // Other systems never allow a stack as large as the usual memory limit.
    if cfg!(target_os = "linux") && execution.termination == Termination::Signalled(libc::SIGSEGV) {
        let stack = ByteSize(hard_limit(Resource::Stack));
        if stack < limits.memory && execution.used.memory() >= stack {
            return Some('s');
        }
    }
    if execution.termination == Termination::Signalled(libc::SIGKILL)
        && hard_limit(Resource::Cpu) <= limits.time.as_secs()
    {
        return Some('t');
    }
    None
}

fn hard_limit(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}
