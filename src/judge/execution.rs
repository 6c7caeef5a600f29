//! From measurements to a verdict. Pure: the one place that decides how a run ended.

use std::io;

use crate::model::{Limits, Verdict};
use crate::program::language::Language;
use crate::sandbox::{Ending, Execution};
use crate::support::units::{ByteSize, display_duration};

/// A verdict and its cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    /// These two are a checker's, and as in [`crate::model::CaseResult`].
    pub student_message: Option<String>,
    pub credit: Option<f64>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self { verdict, message: message.to_string(), student_message: None, credit: None }
    }

    pub fn judge_error(message: impl ToString) -> Self {
        Self::new(Verdict::JudgeError, message)
    }
}

/// Whether the programs that ran beside it may be why a run failed. An endless loop is no such run.
pub fn deserves_a_run_alone(execution: &Execution, limits: &Limits) -> bool {
    match execution.ending {
        Ending::Exited(_) | Ending::Signalled(_) => execution.cpu_time > limits.time,
        Ending::WallTime { starved } => starved && execution.cpu_time <= limits.time,
        _ => false,
    }
}

/// The limit that a run broke, or the judge's own failure. `None` if it ended by itself within them all.
pub fn broken_limit(execution: &Execution, limits: &Limits, output: ByteSize) -> Option<Ruling> {
    let limit = display_duration(limits.time);
    let (cpu, wall) = (display_duration(execution.cpu_time), display_duration(execution.wall_time));
    let ending = &execution.ending;
    let (verdict, message) = match ending {
        Ending::Cancelled => (Verdict::Skipped, "interrupted".to_owned()),
        Ending::NotStarted(errno) => {
            let hint = match *errno {
                libc::ENOEXEC => "; it is built for another kind of machine, or damaged",
                libc::ENOENT => "; it, or the loader that it names, is missing",
                libc::EACCES => "; if the cache is on a noexec disk, set OJUDGE_CACHE_DIR",
                _ => "",
            };
            (
                Verdict::JudgeError,
                format!("cannot be started: {}{hint}", io::Error::from_raw_os_error(*errno)),
            )
        }
        _ if *ending == Ending::Memory || execution.peak_memory > limits.memory => (
            Verdict::MemoryLimit,
            format!("used more than the {} of memory allowed", limits.memory),
        ),
        _ if *ending == Ending::FileSize || output > limits.output => {
            (Verdict::OutputLimit, format!("wrote more than the {} allowed", limits.output))
        }
        Ending::Exited(_) | Ending::Signalled(_) if execution.cpu_time <= limits.time => {
            return None;
        }
        Ending::Exited(_) | Ending::Signalled(_) => {
            (Verdict::TimeLimit, format!("took {cpu} of CPU time; the limit is {limit}"))
        }
        Ending::WallTime { starved: true } if execution.cpu_time <= limits.time => (
            Verdict::JudgeError,
            format!(
                "the machine is too busy to time it: it got {cpu} of CPU time in {wall}; try again when it is quieter"
            ),
        ),
        Ending::WallTime { .. } if execution.cpu_time <= limits.time => (
            Verdict::TimeLimit,
            format!(
                "idle: stopped after {wall} of wall time, having used {cpu} of CPU time; is it sleeping or waiting?"
            ),
        ),
        _ => (Verdict::TimeLimit, format!("stopped after {cpu} of CPU time; the limit is {limit}")),
    };
    Some(Ruling::new(verdict, message))
}

/// Why a submission's run fails whatever it printed. `None` leaves it to the output.
pub fn failed_run(
    execution: &Execution,
    limits: &Limits,
    output: ByteSize,
    language: &Language,
) -> Option<Ruling> {
    if execution.ending == Ending::Exited(0)
        && execution.cpu_time <= limits.time
        && execution.peak_memory <= limits.memory
        && output <= limits.output
    {
        return None;
    }
    broken_limit(execution, limits, output).or_else(|| {
        let exhausted = language
            .out_of_memory
            .as_ref()
            .is_some_and(|sign| sign.is_match(&execution.stderr.text()));
        Some(match exhausted {
            true => Ruling::new(
                Verdict::MemoryLimit,
                format!("ran out of memory; the limit is {}", limits.memory),
            ),
            false => Ruling::new(Verdict::RuntimeError, ending_words(&execution.ending)),
        })
    })
}

/// How a program that ended by itself did so.
pub fn ending_words(ending: &Ending) -> String {
    match ending {
        Ending::Exited(code) => format!("exited with code {code}"),
        Ending::Signalled(signal) => format!("crashed: {}", signal_words(*signal)),
        _ => "was stopped".to_owned(),
    }
}

pub fn signal_words(signal: i32) -> String {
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const LIMITS: Limits =
        Limits { time: Duration::from_secs(1), memory: ByteSize::mib(64), output: ByteSize(10) };

    fn run(ending: Ending, cpu_ms: u64, memory_mib: u64) -> Execution {
        let cpu_time = Duration::from_millis(cpu_ms);
        Execution {
            ending,
            cpu_time,
            wall_time: cpu_time,
            kept_waiting: Duration::ZERO,
            peak_memory: ByteSize::mib(memory_mib),
            stderr: Default::default(),
        }
    }

    fn verdict(execution: Execution, output: u64) -> Option<Verdict> {
        failed_run(&execution, &LIMITS, ByteSize(output), &Language::default())
            .map(|ruling| ruling.verdict)
    }

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        assert_eq!(verdict(run(Ending::Exited(0), 1000, 64), 10), None);
        assert_eq!(verdict(run(Ending::Exited(0), 1001, 64), 10), Some(Verdict::TimeLimit));
        assert_eq!(verdict(run(Ending::Exited(0), 1000, 65), 10), Some(Verdict::MemoryLimit));
        assert_eq!(verdict(run(Ending::Exited(0), 1000, 64), 11), Some(Verdict::OutputLimit));
    }

    #[test]
    fn a_broken_limit_explains_a_crash() {
        assert_eq!(
            verdict(run(Ending::Signalled(libc::SIGSEGV), 1, 65), 0),
            Some(Verdict::MemoryLimit)
        );
        assert_eq!(
            verdict(run(Ending::Signalled(libc::SIGSEGV), 1, 1), 0),
            Some(Verdict::RuntimeError)
        );
    }

    #[test]
    fn a_program_that_got_no_core_is_not_blamed() {
        assert_eq!(
            verdict(run(Ending::WallTime { starved: true }, 500, 1), 0),
            Some(Verdict::JudgeError)
        );
        assert_eq!(
            verdict(run(Ending::WallTime { starved: true }, 1200, 1), 0),
            Some(Verdict::TimeLimit)
        );
        assert_eq!(
            verdict(run(Ending::WallTime { starved: false }, 1, 1), 0),
            Some(Verdict::TimeLimit)
        );
    }

    #[test]
    fn only_a_near_miss_or_a_starved_run_is_repeated() {
        let repeated = |ending, cpu_ms| deserves_a_run_alone(&run(ending, cpu_ms, 1), &LIMITS);
        assert!(
            repeated(Ending::Exited(0), 1100) && repeated(Ending::WallTime { starved: true }, 500)
        );
        assert!(
            !repeated(Ending::CpuTime, 1500) && !repeated(Ending::WallTime { starved: false }, 1)
        );
        assert!(!repeated(Ending::Exited(0), 900));
    }
}
