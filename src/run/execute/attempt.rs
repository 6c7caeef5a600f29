//! The one place that repeats a run which may have been disturbed, and that finds what fails a run
//! whatever its output.

use super::case_run::CaseRun;
use super::runtime_check;
use crate::judge::diagnose::sanitizer;
use crate::judge::verdict::execution;
use crate::judge::verdict::exit::{failed_case, record_crash_behind_shell};
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Limits, Verdict};
use crate::run::Worker;
use crate::run::exclusion::Company;
use crate::sandbox::Execution;
use crate::support::error::Result;
use crate::support::signs::Sign;
use crate::support::units::ByteSize;

/// A program's run, before its output is checked.
pub struct Attempt<T> {
    pub execution: Execution,
    /// The size of the largest output.
    pub output_size: ByteSize,
    /// Why the run fails, whatever its output.
    pub failure: Option<Ruling>,
    /// The run must be repeated alone before it can be judged.
    pub is_inconclusive: bool,
    /// What the run produced: files, a dialogue or a framework's reports.
    pub outputs: T,
}

impl<T> Attempt<T> {
    pub fn new(execution: Execution, output_size: ByteSize, outputs: T) -> Self {
        Self { execution, output_size, failure: None, is_inconclusive: false, outputs }
    }
}

/// Calls `run_once`, and calls it again, alone, if the first run may have been disturbed. Then
/// decides whether the run failed, and whose fault that is.
pub fn attempt<T>(
    worker: &mut Worker,
    run: &CaseRun,
    limits: Limits,
    mut run_once: impl FnMut(&mut Worker, Company) -> Result<Attempt<T>>,
) -> Result<Attempt<T>> {
    let mut attempt = run_once(worker, Company::BesideOthers)?;
    if execution::may_be_disturbed(&attempt.execution, &limits) {
        // Recording can itself starve a program that names very many files.
        attempt = worker.without_recording(|worker| run_once(worker, Company::Alone))?;
    } else if needs_run_alone(worker, &attempt, &limits) {
        attempt = run_once(worker, Company::Alone)?;
    }
    record_crash_behind_shell(run.case, run.program.command(), &mut attempt.execution);
    if let Some(failure) = find_failure(worker, run, &limits, &attempt) {
        attempt.failure = Some(failure);
    }
    Ok(attempt)
}

fn needs_run_alone<T>(worker: &Worker, attempt: &Attempt<T>, limits: &Limits) -> bool {
    if attempt.is_inconclusive {
        return true;
    }
    // A signal can interrupt a system call in the moment before it is recorded. Not every program
    // tries again, and a shell that was searching its `PATH` says that the command is not found.
    if worker.is_recording() && Sign::CallInterrupted.is_in(&attempt.execution.stderr.text()) {
        return true;
    }
    let ran_beside_others = worker.runner.thread_count() > 1;
    ran_beside_others && execution::deserves_a_run_alone(&attempt.execution, limits)
}

fn find_failure<T>(
    worker: &mut Worker,
    run: &CaseRun,
    limits: &Limits,
    attempt: &Attempt<T>,
) -> Option<Ruling> {
    let Attempt { execution, output_size, .. } = attempt;
    let failure = failed_case(run.case, execution, limits, *output_size, &run.program.language);
    let failure = sanitizer::ruling_on(run.program, execution).or(failure)?;
    if failure.verdict == Verdict::RuntimeError
        && let Some(fault) = runtime_check::fault_behind_crash(worker, run.program)
    {
        return Some(Ruling::judge_error(fault));
    }
    Some(failure)
}
