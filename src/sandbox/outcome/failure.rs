//! The one place that decides, from how a run ended and what it used, whether it failed and why.

use std::{fmt, io};

use crate::model::Limits;
use crate::sandbox::{Execution, Termination};
use crate::support::units::{ByteSize, display_duration};

pub struct RunFailure {
    pub kind: FailureKind,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    Cancelled,
    /// The machine failed, so nothing is known about the program.
    Machine,
    Time,
    Memory,
    Output,
    /// A signal, or an exit code that was not expected.
    Crash,
}

impl Execution {
    /// As [`Self::broken_limit`], for a program that must also end with `exit_code`.
    pub fn failure(&self, limits: &Limits, output: ByteSize, exit_code: i32) -> Option<RunFailure> {
        let crash =
            || RunFailure { kind: FailureKind::Crash, message: self.termination.to_string() };
        let failure = self
            .broken_limit(limits, output)
            .or_else(|| (self.termination != Termination::Exited(exit_code)).then(crash))?;
        Some(match (&self.machine_fault, failure.kind) {
            (Some(fault), FailureKind::Crash | FailureKind::Time) => RunFailure {
                kind: FailureKind::Machine,
                message: format!("{}, but {fault}", failure.message),
            },
            _ => failure,
        })
    }

    /// `None` if it ended by itself within all limits. `output` is how much it wrote.
    pub fn broken_limit(&self, limits: &Limits, output: ByteSize) -> Option<RunFailure> {
        let is_in_time = self.used.cpu_time <= limits.time;
        let limit = || display_duration(limits.time);
        let cpu = || display_duration(self.used.cpu_time);
        let wall = || display_duration(self.used.wall_time);
        let (kind, message) = match self.termination {
            Termination::Cancelled => (FailureKind::Cancelled, "interrupted".to_owned()),
            Termination::NotStarted(errno) => {
                let hint = match errno {
                    libc::ENOEXEC => "; it is built for another kind of machine, or damaged",
                    libc::ENOENT => "; it, or the loader that it names, is missing",
                    libc::EACCES => "; if the cache is on a noexec disk, set OJUDGE_CACHE_DIR",
                    _ => "",
                };
                let cause = io::Error::from_raw_os_error(errno);
                (FailureKind::Machine, format!("cannot be started: {cause}{hint}"))
            }
            _ if self.termination == Termination::Memory || self.used.memory() > limits.memory => {
                let message = format!("used more than the {} of memory allowed", limits.memory);
                (FailureKind::Memory, message)
            }
            _ if self.termination == Termination::FileSize || output > limits.output => {
                (FailureKind::Output, format!("wrote more than the {} allowed", limits.output))
            }
            Termination::Exited(_) | Termination::Signalled(_) if is_in_time => return None,
            Termination::Exited(_) | Termination::Signalled(_) => {
                (FailureKind::Time, format!("took {} of CPU time; the limit is {}", cpu(), limit()))
            }
            Termination::WallTime { starved: true } if is_in_time => {
                let got = format!("it got {} of CPU time in {}", cpu(), wall());
                let fix = "try again when it is quieter";
                (FailureKind::Machine, format!("the machine is too busy to time it: {got}; {fix}"))
            }
            Termination::WallTime { .. } if is_in_time => {
                let used = format!("{} of wall time, having used {} of CPU time", wall(), cpu());
                (
                    FailureKind::Time,
                    format!("idle: stopped after {used}; is it sleeping or waiting?"),
                )
            }
            _ => {
                let message =
                    format!("stopped after {} of CPU time; the limit is {}", cpu(), limit());
                (FailureKind::Time, message)
            }
        };
        Some(RunFailure { kind, message })
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(code) => write!(f, "exited with code {code}"),
            Self::Signalled(signal) => write!(f, "crashed: {}", signal_words(*signal)),
            _ => f.write_str("was stopped"),
        }
    }
}

fn signal_words(signal: i32) -> String {
    let (name, words) = match signal {
        libc::SIGSEGV => ("SIGSEGV", "segmentation fault"),
        libc::SIGABRT => ("SIGABRT", "aborted, as by a failed assertion or an uncaught exception"),
        libc::SIGFPE => ("SIGFPE", "arithmetic error, such as a division by zero"),
        libc::SIGBUS => ("SIGBUS", "bus error"),
        libc::SIGILL => ("SIGILL", "illegal instruction"),
        libc::SIGTRAP => ("SIGTRAP", "trap"),
        libc::SIGPIPE => ("SIGPIPE", "broken pipe"),
        libc::SIGKILL => ("SIGKILL", "killed"),
        libc::SIGTERM => ("SIGTERM", "terminated"),
        libc::SIGINT => ("SIGINT", "interrupted"),
        libc::SIGALRM => ("SIGALRM", "its own alarm went off"),
        libc::SIGSYS => ("SIGSYS", "bad system call"),
        _ => return format!("signal {signal}"),
    };
    format!("{words} ({name})")
}
