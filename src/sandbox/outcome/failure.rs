//! The one place that decides, from how a run ended and what it used, whether it failed and why.

use crate::model::{BrokenLimit, Cause, Crash, JudgeFault, Limits, Measurements};
use crate::sandbox::{Execution, Overrun, OverrunEnd, Termination};
use crate::support::units::ByteSize;

pub struct RunFailure {
    pub kind: FailureKind,
    pub cause: Cause,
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

impl RunFailure {
    fn new(kind: FailureKind, cause: impl Into<Cause>) -> Self {
        Self { kind, cause: cause.into() }
    }
}

impl Execution {
    /// As [`Self::broken_limit`], for a program that must also exit with 0.
    pub fn failure(&self, limits: &Limits, output: ByteSize) -> Option<RunFailure> {
        self.failure_allowing(limits, output, |code| code == 0)
    }

    /// As [`Self::broken_limit`], for a program that must also exit with a code that `is_allowed`.
    pub fn failure_allowing(
        &self,
        limits: &Limits,
        output: ByteSize,
        is_allowed: impl Fn(i32) -> bool,
    ) -> Option<RunFailure> {
        let exited_well = matches!(self.termination, Termination::Exited(code) if is_allowed(code));
        let failure = match self.broken_limit(limits, output) {
            Some(failure) => failure,
            None if exited_well => return None,
            None => RunFailure::new(FailureKind::Crash, self.termination.crash()?),
        };
        if let Some(fault) = self.machine_fault
            && matches!(failure.kind, FailureKind::Crash | FailureKind::Time)
        {
            let cause = JudgeFault::Machine { failure: Box::new(failure.cause), fault };
            return Some(RunFailure::new(FailureKind::Machine, cause));
        }
        Some(failure)
    }

    /// `None` if the program ended by itself within all limits. `output` is how much it wrote.
    pub fn broken_limit(&self, limits: &Limits, output: ByteSize) -> Option<RunFailure> {
        if self.termination == Termination::Cancelled {
            return Some(RunFailure::new(FailureKind::Cancelled, Cause::Interrupted));
        }
        if let Termination::NotStarted(errno) = self.termination {
            return Some(RunFailure::new(FailureKind::Machine, JudgeFault::NotStarted { errno }));
        }
        if self.termination == Termination::Memory || self.used.memory() > limits.memory {
            let cause = BrokenLimit::Memory { limit: limits.memory };
            return Some(RunFailure::new(FailureKind::Memory, cause));
        }
        if self.termination == Termination::FileSize || output > limits.output {
            let cause = BrokenLimit::Output { limit: limits.output };
            return Some(RunFailure::new(FailureKind::Output, cause));
        }
        match &self.overrun {
            Some(overrun) => Some(overrun.failure()),
            None => self.broken_time_limit(limits),
        }
    }

    fn broken_time_limit(&self, limits: &Limits) -> Option<RunFailure> {
        let Measurements { cpu_time, wall_time, .. } = self.used;
        let limit = limits.time;
        let is_in_time = cpu_time <= limit;
        let cause = match self.termination {
            Termination::Exited(_) | Termination::Signalled(_) if is_in_time => return None,
            Termination::Exited(_) | Termination::Signalled(_) => {
                BrokenLimit::FinishedLate { cpu_time, limit }
            }
            Termination::WallTime { starved: true } if is_in_time => {
                let cause = JudgeFault::Starved { cpu_time, wall_time };
                return Some(RunFailure::new(FailureKind::Machine, cause));
            }
            Termination::WallTime { .. } if is_in_time => BrokenLimit::Idle { cpu_time, wall_time },
            _ => BrokenLimit::StoppedAtCpuTime { cpu_time, limit },
        };
        Some(RunFailure::new(FailureKind::Time, cause))
    }
}

impl Overrun {
    fn failure(&self) -> RunFailure {
        let Self { cpu_time, wall_time, limit, .. } = *self;
        let is_in_time = cpu_time <= limit;
        let cause = match self.end {
            OverrunEnd::Finished => BrokenLimit::FinishedLate { cpu_time, limit },
            OverrunEnd::WallTime { starved: true } if is_in_time => {
                let cause = JudgeFault::Starved { cpu_time, wall_time };
                return RunFailure::new(FailureKind::Machine, cause);
            }
            OverrunEnd::WallTime { .. } if is_in_time => BrokenLimit::Idle { cpu_time, wall_time },
            _ => BrokenLimit::StoppedAtCpuTime { cpu_time, limit },
        };
        RunFailure::new(FailureKind::Time, cause)
    }
}

impl Termination {
    /// The exit code or the signal, unless the sandbox ended the program or could not start it.
    pub fn crash(&self) -> Option<Crash> {
        match *self {
            Self::Exited(code) => Some(Crash::ExitCode { code }),
            Self::Signalled(signal) => Some(Crash::Signal { signal }),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const LIMITS: Limits = Limits {
        time: Duration::from_secs(1),
        memory: ByteSize::mib(64),
        output: ByteSize::mib(1),
    };

    fn failure_after(cpu_ms: u64, wall_ms: u64) -> Option<RunFailure> {
        let mut execution = Execution::without_a_run(Termination::Exited(0));
        execution.used.cpu_time = Duration::from_millis(cpu_ms);
        execution.used.wall_time = Duration::from_millis(wall_ms);
        execution.failure(&LIMITS, ByteSize(0))
    }

    #[test]
    fn a_program_that_sleeps_past_the_limit_and_ends_is_in_time() {
        assert!(failure_after(1000, 2500).is_none());
    }

    #[test]
    fn a_program_that_ends_just_past_the_limit_is_told_what_it_took() {
        let failure = failure_after(1001, 1001).unwrap();
        assert!(failure.kind == FailureKind::Time);
        let late =
            BrokenLimit::FinishedLate { cpu_time: Duration::from_millis(1001), limit: LIMITS.time };
        assert_eq!(failure.cause, Cause::from(late));
    }
}
