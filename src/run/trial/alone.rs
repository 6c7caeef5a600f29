//! The first variation of any run: the same again, while nothing else runs.
//!
//! It is made before the output is judged, and its outcome replaces the first whether it is better
//! or not, since a disturbed run says nothing. So it needs no ledger: each start is repeated once.

use crate::judge::verdict::execution;
use crate::model::{Limits, Refusal};
use crate::run::Worker;
use crate::run::exclusion::Company;
use crate::sandbox::{self, Execution, Watch};
use crate::support::error::Result;
use crate::support::signs::Sign;

/// What one start of a program gave.
pub trait Started {
    fn execution(&self) -> &Execution;

    fn execution_mut(&mut self) -> &mut Execution;

    /// Whether the run cannot be judged, for a reason that its execution does not show.
    fn is_inconclusive(&self) -> bool;
}

/// Calls `run_once`, and calls it again, alone, if the first run may have been disturbed.
pub fn undisturbed<T: Started>(
    worker: &mut Worker,
    limits: &Limits,
    mut run_once: impl FnMut(&mut Worker, Company) -> Result<T>,
) -> Result<T> {
    let first = run_once(worker, Company::BesideOthers)?;
    if execution::is_slowed_by_watching(first.execution(), limits) {
        let mut unwatched =
            worker.with_watch(Watch::Off, |worker| run_once(worker, Company::Alone))?;
        if execution::is_late(unwatched.execution(), limits) {
            // Watching was not the cause, and a suite's other tests may need it.
            return run_once(worker, Company::Alone);
        }
        // Whatever else goes wrong in this run may be for lack of a watcher.
        unwatched.execution_mut().refusals.push(Refusal::Assistance);
        return Ok(unwatched);
    }
    if execution::may_be_disturbed(first.execution(), limits) {
        // Recording can itself starve a program that names very many files.
        return worker.without_recording(|worker| run_once(worker, Company::Alone));
    }
    if first.execution().is_interruptible {
        return without_interruptions(worker, first, run_once);
    }
    let ran_beside_others = worker.runner.thread_count() > 1;
    if first.is_inconclusive()
        || reports_a_passing_fault(worker, first.execution())
        || (ran_beside_others && execution::deserves_a_run_alone(first.execution(), limits))
    {
        return run_once(worker, Company::Alone);
    }
    Ok(first)
}

/// For a watched run whose own signals may have made a held call fail.
fn without_interruptions<T: Started>(
    worker: &mut Worker,
    first: T,
    mut run_once: impl FnMut(&mut Worker, Company) -> Result<T>,
) -> Result<T> {
    if !first.execution().is_assisted {
        // The watcher did nothing for the run, and no call is held without one.
        let mut unwatched =
            worker.with_watch(Watch::Off, |worker| run_once(worker, Company::Alone))?;
        let refusals = &mut unwatched.execution_mut().refusals;
        refusals.clone_from(&first.execution().refusals);
        refusals.retain(|refusal| *refusal != Refusal::UninterruptedCalls);
        return Ok(unwatched);
    }
    // A helper that has a core to itself takes calls up sooner.
    let mut second = run_once(worker, Company::Alone)?;
    if Sign::CallInterrupted.is_in(&second.execution().stderr.text()) {
        second.execution_mut().refusals.push(Refusal::UninterruptedCalls);
    }
    Ok(second)
}

/// Whether the program says that it could not get a process or a file, or that a held call failed.
fn reports_a_passing_fault(worker: &Worker, execution: &Execution) -> bool {
    // Most runs say nothing, and need not wait for the patterns to be compiled.
    if execution.stderr.total_bytes == 0 {
        return false;
    }
    let errors = execution.stderr.text();
    // A signal can interrupt a system call in the moment before the helper takes it up. Not every
    // program tries again, and a shell that was searching its `PATH` says that the command is not found.
    let are_calls_held = worker.is_recording() || !execution.time_held.is_zero();
    sandbox::shortage(&errors).is_some() || (are_calls_held && Sign::CallInterrupted.is_in(&errors))
}
