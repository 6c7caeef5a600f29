//! From how a run ended to a verdict.

use std::time::Duration;

use super::ruling::Ruling;
use crate::model::{BrokenLimit, Limits, Verdict};
use crate::program::language::Language;
use crate::sandbox::{Execution, FailureKind, OverrunEnd, Termination};
use crate::support::units::ByteSize;

/// Whether something outside the program may have ended the run, which a second run would tell.
pub fn may_be_disturbed(execution: &Execution, limits: &Limits) -> bool {
    let is_starved = execution.termination == Termination::WallTime { starved: true };
    execution.machine_fault.is_some()
        || execution.termination.is_kill()
        || (is_starved && execution.used.cpu_time <= limits.time)
}

/// Whether a run broke its time limit while it made so many calls on files that their being watched
/// may be why.
pub fn is_slowed_by_watching(execution: &Execution, limits: &Limits) -> bool {
    is_late(execution, limits) && execution.time_held > execution.used.wall_time / 5
}

pub fn is_late(execution: &Execution, limits: &Limits) -> bool {
    let broken = execution.broken_limit(limits, ByteSize(0));
    broken.is_some_and(|failure| failure.kind == FailureKind::Time)
}

/// Whether a run ended by itself but too late, for which the programs beside it may be to blame.
pub fn deserves_a_run_alone(execution: &Execution, limits: &Limits) -> bool {
    if let Some(overrun) = &execution.overrun {
        return overrun.end == OverrunEnd::Finished;
    }
    matches!(execution.termination, Termination::Exited(_) | Termination::Signalled(_))
        && execution.used.cpu_time > limits.time
}

/// Whether a run was started warm, and a cold one might end otherwise.
pub fn needs_cold_run(execution: &Execution, limits: &Limits) -> bool {
    /// More than a fork saves: it does not map all of its interpreter.
    const UNSEEN_MEMORY: ByteSize = ByteSize::mib(8);
    const UNSEEN_TIME: Duration = Duration::from_millis(20);

    let Execution { used, termination, .. } = execution;
    // A run that was stopped for its CPU time is far past the limit.
    if !execution.is_warm || matches!(termination, Termination::CpuTime | Termination::Cancelled) {
        return false;
    }
    used.cpu_time + UNSEEN_TIME > limits.time * 3 / 4
        || used.memory().0 + UNSEEN_MEMORY.0 > limits.memory.0 / 4 * 3
        || termination.is_kill()
        || !execution.refusals.is_empty()
}

/// Why a program's run fails whatever it printed. `None` leaves it to the output.
pub fn failed_run(
    execution: &Execution,
    limits: &Limits,
    output: ByteSize,
    allows_exit_code: impl Fn(i32) -> bool,
    language: &Language,
) -> Option<Ruling> {
    let failure = execution.failure_allowing(limits, output, allows_exit_code)?;
    if failure.kind == FailureKind::Crash
        && let Some(sign) = &language.running.out_of_memory
        && sign.is_match(&execution.stderr.text())
    {
        let cause = BrokenLimit::HeapExhausted { limit: limits.memory };
        return Some(Ruling::new(Verdict::MemoryLimit, cause));
    }
    Some(failure.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Measurements;

    const LIMITS: Limits =
        Limits { time: Duration::from_secs(1), memory: ByteSize::mib(64), output: ByteSize(10) };

    fn run(termination: Termination, cpu_ms: u64, memory_mib: u64) -> Execution {
        let cpu_time = Duration::from_millis(cpu_ms);
        let used = Measurements { cpu_time, wall_time: cpu_time, memory_kib: memory_mib << 10 };
        Execution { used, ..Execution::without_a_run(termination) }
    }

    fn verdict(execution: Execution, output: u64) -> Option<Verdict> {
        failed_run(&execution, &LIMITS, ByteSize(output), |code| code == 0, &Language::default())
            .map(|ruling| ruling.verdict)
    }

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        assert_eq!(verdict(run(Termination::Exited(0), 1000, 64), 10), None);
        assert_eq!(verdict(run(Termination::Exited(0), 1001, 64), 10), Some(Verdict::TimeLimit));
        assert_eq!(verdict(run(Termination::Exited(0), 1000, 65), 10), Some(Verdict::MemoryLimit));
        assert_eq!(verdict(run(Termination::Exited(0), 1000, 64), 11), Some(Verdict::OutputLimit));
    }

    #[test]
    fn a_broken_limit_explains_a_crash() {
        assert_eq!(
            verdict(run(Termination::Signalled(libc::SIGSEGV), 1, 65), 0),
            Some(Verdict::MemoryLimit)
        );
        assert_eq!(
            verdict(run(Termination::Signalled(libc::SIGSEGV), 1, 1), 0),
            Some(Verdict::RuntimeError)
        );
    }

    #[test]
    fn a_program_that_got_no_core_is_not_blamed() {
        assert_eq!(
            verdict(run(Termination::WallTime { starved: true }, 500, 1), 0),
            Some(Verdict::JudgeError)
        );
        assert_eq!(
            verdict(run(Termination::WallTime { starved: true }, 1200, 1), 0),
            Some(Verdict::TimeLimit)
        );
        assert_eq!(
            verdict(run(Termination::WallTime { starved: false }, 1, 1), 0),
            Some(Verdict::TimeLimit)
        );
    }

    #[test]
    fn only_a_near_miss_or_a_starved_run_is_repeated() {
        let repeated = |termination, cpu_ms| {
            let run = run(termination, cpu_ms, 1);
            deserves_a_run_alone(&run, &LIMITS) || may_be_disturbed(&run, &LIMITS)
        };
        assert!(
            repeated(Termination::Exited(0), 1100)
                && repeated(Termination::WallTime { starved: true }, 500)
        );
        assert!(
            !repeated(Termination::CpuTime, 1500)
                && !repeated(Termination::WallTime { starved: false }, 1)
        );
        assert!(!repeated(Termination::Exited(0), 900));
    }
}
