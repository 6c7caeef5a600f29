//! From one start of a test framework to the results of its tests.

use std::time::Duration;

use super::test_report::{Reported, covers};
use crate::judge::evidence::excerpt::excerpt_ends;
use crate::judge::verdict::execution::Ruling;
use crate::model::{CaseResult, Detail, Doubt, DoubtKind, Excerpt, Measurements, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::missing_tool;
use crate::sandbox::{Execution, Termination};
use crate::support::digest::Hasher;
use crate::support::units::display_duration;

pub struct SuiteRun {
    pub tests: Vec<Reported>,
    /// The id of the test or the file that it was at, as it ended.
    pub current: Option<String>,
    /// It came as far as any code of the submission's.
    pub has_started: bool,
    /// Why the process failed.
    pub failure: Option<Ruling>,
    pub execution: Execution,
}

impl SuiteRun {
    /// The report on a test's failure, or on that of a file or a class around it, or else on its pass.
    pub fn report_on(&self, id: &str) -> Option<&Reported> {
        let around = |it: &&Reported| it.ruling.verdict != Verdict::Accepted && covers(&it.id, id);
        let own = self.tests.iter().find(|it| it.id == id);
        own.filter(around).or_else(|| self.tests.iter().find(around)).or(own)
    }
}

/// Whether a runner's timer ended the run, by this signal or by a shell's code for it.
fn ended_by(execution: &Execution, signal: i32) -> bool {
    [Termination::Signalled(signal), Termination::Exited(128 + signal)]
        .contains(&execution.termination)
}

/// Whether a test may have run out of wall time only because the machine is busy.
pub fn was_starved(execution: &Execution) -> bool {
    ended_by(execution, libc::SIGALRM) && execution.kept_waiting > execution.used.wall_time / 2
}

pub fn reported_result(
    problem: &Problem,
    case: &Case,
    test: &Reported,
    run: &SuiteRun,
) -> CaseResult {
    let Reported { ruling, trace, output, time, .. } = test;
    let detail = Detail { stderr: sample(trace), output: sample(output), ..Detail::default() };
    let assertion =
        ruling.message.lines().next().filter(|_| ruling.verdict == Verdict::WrongAnswer);
    CaseResult {
        used: Measurements { cpu_time: *time, wall_time: *time, ..run.execution.used },
        output_digest: assertion.map(|it| Hasher::new().text(it).finish().to_string()),
        ..result(problem, case, ruling.clone(), detail)
    }
}

/// For a test that the run ended without. `shares_blame`: another of its tests may have ended it.
pub fn unreported_result(
    problem: &Problem,
    case: &Case,
    run: &SuiteRun,
    limit: Duration,
    shares_blame: bool,
) -> CaseResult {
    let SuiteRun { execution, failure, .. } = run;
    let (said, limit) = (execution.stderr.message(), display_duration(limit));
    let lacks = missing_tool(execution).filter(|_| run.current.is_none());
    let mut ruling = match (failure.clone(), lacks) {
        (Some(it), _) if matches!(it.verdict, Verdict::JudgeError | Verdict::Skipped) => it,
        _ if !run.has_started => {
            Ruling::judge_error(format!("the framework did not start:\n{said}"))
        }
        (_, Some(cause)) => Ruling::judge_error(format!("the tests' command failed, as {cause}")),
        _ if was_starved(execution) => {
            Ruling::judge_error("the machine is too busy to time it; try again when it is quieter")
        }
        _ if ended_by(execution, libc::SIGPROF) => {
            Ruling::new(Verdict::TimeLimit, format!("stopped at the limit of {limit} of CPU time"))
        }
        _ if ended_by(execution, libc::SIGALRM) => Ruling::new(
            Verdict::TimeLimit,
            "idle: stopped at its wall time; is it sleeping or waiting?",
        ),
        (Some(it), _) if it.verdict == Verdict::RuntimeError => {
            Ruling { message: format!("the test did not finish: the process {}", it.message), ..it }
        }
        (Some(it), _) => it,
        _ if run.current.as_ref().is_some_and(|id| !id.is_empty()) => Ruling::new(
            Verdict::RuntimeError,
            "the test did not finish: the process exited with code 0",
        ),
        _ => Ruling::new(Verdict::WrongAnswer, "the test is absent from this run"),
    };
    if shares_blame && ruling.verdict.is_failure() && failure.is_some() && !said.contains("error:")
    {
        let cause =
            "the tests' command ended without reporting several tests, and all of them failed";
        let remedy = "put {test} into the command, so that each is then run alone";
        ruling.doubt = Some(Doubt::new(DoubtKind::Driver, cause, remedy));
    }
    let errors = &execution.stderr;
    let stderr = (errors.total_bytes > 0)
        .then(|| excerpt_ends(&errors.head, &errors.tail, errors.total_bytes));
    CaseResult {
        used: execution.used,
        ..result(problem, case, ruling, Detail { stderr, ..Detail::default() })
    }
}

fn result(problem: &Problem, case: &Case, ruling: Ruling, detail: Detail) -> CaseResult {
    let Ruling { verdict, message, doubt, .. } = ruling;
    let is_shown = verdict != Verdict::Accepted && detail != Detail::default();
    CaseResult {
        verdict,
        message,
        hint: case.hint_for(verdict),
        doubt: doubt.map(Box::new),
        detail: is_shown.then(|| Box::new(detail)),
        ..problem.unjudged(case)
    }
}

fn sample(text: &str) -> Option<Excerpt> {
    (!text.trim().is_empty()).then(|| excerpt_ends(text.as_bytes(), &[], text.len() as u64))
}
