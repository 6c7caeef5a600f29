//! One undisturbed run of a program, and what fails it whatever its output.

use super::case_run::CaseRun;
use super::runtime_check;
use crate::judge::diagnose::sanitizer;
use crate::judge::verdict::execution::needs_cold_run;
use crate::judge::verdict::exit::{failed_case, record_crash_behind_shell};
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Limits, Verdict};
use crate::run::Worker;
use crate::run::exclusion::Company;
use crate::run::trial::alone::{self, Started};
use crate::sandbox::Execution;
use crate::support::error::Result;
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

impl<T> Started for Attempt<T> {
    fn execution(&self) -> &Execution {
        &self.execution
    }

    fn execution_mut(&mut self) -> &mut Execution {
        &mut self.execution
    }

    fn is_inconclusive(&self) -> bool {
        self.is_inconclusive
    }
}

/// Calls `run_once`, and calls it again, alone, if the first run may have been disturbed, or
/// cold, if its warm start may have mattered. Then decides whether the run failed, and whose fault
/// that is.
pub fn attempt<T>(
    worker: &mut Worker,
    run: &CaseRun,
    limits: Limits,
    mut run_once: impl FnMut(&mut Worker, Company) -> Result<Attempt<T>>,
) -> Result<Attempt<T>> {
    let mut attempt = alone::undisturbed(worker, &limits, |worker, company| {
        let first = run_once(worker, company)?;
        if !needs_cold_run(&first.execution, &limits) {
            return Ok(first);
        }
        run.program.give_up_warm_start();
        run_once(worker, company)
    })?;
    worker.note_judged(&attempt.execution);
    record_crash_behind_shell(run.case, run.program.command(), &mut attempt.execution);
    if let Some(failure) = find_failure(worker, run, &limits, &attempt) {
        attempt.failure = Some(failure);
    }
    Ok(attempt)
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
