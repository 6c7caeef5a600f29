//! The first variation of any run: the same again, while nothing else runs.
//!
//! It is made before the output is judged, and its outcome replaces the first whether it is better
//! or not, since a disturbed run says nothing. So it needs no ledger: each start is repeated once.

use crate::judge::verdict::execution;
use crate::model::Limits;
use crate::run::Worker;
use crate::run::exclusion::Company;
use crate::sandbox::{Execution, Watch};
use crate::support::error::Result;
use crate::support::signs::Sign;

/// What one start of a program gave.
pub trait Started {
    fn execution(&self) -> &Execution;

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
        return worker.with_watch(Watch::Off, |worker| run_once(worker, Company::Alone));
    }
    if execution::may_be_disturbed(first.execution(), limits) {
        // Recording can itself starve a program that names very many files.
        return worker.without_recording(|worker| run_once(worker, Company::Alone));
    }
    if first.is_inconclusive() || may_have_met_others(worker, first.execution(), limits) {
        return run_once(worker, Company::Alone);
    }
    Ok(first)
}

fn may_have_met_others(worker: &Worker, execution: &Execution, limits: &Limits) -> bool {
    // A signal can interrupt a system call in the moment before the helper takes it up. Not every
    // program tries again, and a shell that was searching its `PATH` says that the command is not found.
    let are_calls_held = worker.is_recording() || !execution.time_held.is_zero();
    if are_calls_held && Sign::CallInterrupted.is_in(&execution.stderr.text()) {
        return true;
    }
    let ran_beside_others = worker.runner.thread_count() > 1;
    ran_beside_others && execution::deserves_a_run_alone(execution, limits)
}
