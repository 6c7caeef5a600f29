//! Carries out a plan, in five steps:
//!
//! 1. note the state of the problems' files ([`snapshot`]);
//! 2. make a [`Task`] of each entry, with the results that the store already holds;
//! 3. build the programs and checkers that are still needed;
//! 4. make the missing runs, public cases first ([`queue`]);
//! 5. take back the verdicts whose files changed meanwhile, and make the report.

mod entry_store;
mod lanes;
mod queue;
mod read_ahead;
mod slot;
mod snapshot;
mod task;
pub mod turns;

use std::collections::HashMap;
use std::sync::Arc;

use entry_store::EntryStore;
use queue::Queue;
use snapshot::Snapshot;
use task::Task;

use super::plan::{Plan, problems_of};
use super::store::keys::KeyMaker;
use super::{Event, Observer, Runner, Tool};
use crate::model::{Isolation, Report, Verdict};
use crate::program::build::NotBuilt;
use crate::program::submission::Program;
use crate::support::error::Result;

/// Fails only if a result cannot be stored.
pub(super) fn carry_out(runner: &Runner, plan: &Plan, observe: Observer) -> Result<Report> {
    run_build_commands(runner, plan, observe);
    let snapshot = Snapshot::take(runner, plan);
    let mut tasks = tasks_with_stored_results(runner, plan, &snapshot);
    build_pending(runner, plan, &mut tasks, observe)?;
    Queue::new(runner, plan, &tasks, observe).run_all()?;
    let isolation = isolation_of(runner, &tasks);
    invalidate_after_changes(runner, &snapshot, &mut tasks)?;

    let results = tasks.into_iter().map(Task::into_result).collect();
    Ok(Report {
        interrupted: runner.is_interrupted(),
        problems: plan.problems().iter().map(|problem| problem.info.clone()).collect(),
        ..Report::new(isolation, results)
    })
}

/// Runs the solvers' own build commands: one at a time, since they share a workspace, and before
/// any of the workspace's files is looked at.
pub(super) fn run_build_commands(runner: &Runner, plan: &Plan, observe: Observer) {
    let mut solvers = Vec::new();
    for entry in &plan.entries {
        if let Program::Solver(solver) = &entry.submission.program
            && solver.build.is_some()
        {
            solvers.push(solver);
        }
    }
    if solvers.is_empty() {
        return;
    }
    observe(Event::Building(solvers.len()));
    for solver in solvers {
        // The builder remembers a failure, and reports it when the solver itself is built.
        let _ = runner.builder.run_build_command(solver);
        observe(Event::Built);
    }
}

fn tasks_with_stored_results<'a>(
    runner: &Runner,
    plan: &'a Plan,
    snapshot: &Snapshot,
) -> Vec<Task<'a>> {
    let mut all_cases = plan.problems().into_iter().flat_map(|problem| &problem.cases);
    let has_secret_cases = all_cases.any(|case| !case.public);
    let keys = KeyMaker::new(&runner.builder);
    runner.map(&plan.entries, |_, entry| {
        let mut task = Task::new(entry, snapshot);
        if let Some(store) = plan.store {
            task.attach(EntryStore::new(store, entry, &keys, has_secret_cases));
        }
        task
    })
}

/// Builds the programs of the tasks that the store could not settle, and their problems' checkers.
fn build_pending(
    runner: &Runner,
    plan: &Plan,
    tasks: &mut [Task],
    observe: Observer,
) -> Result<()> {
    let mut pending: Vec<_> = tasks.iter_mut().filter(|task| task.needs_build()).collect();
    let entries: Vec<_> = pending.iter().map(|task| task.entry).collect();
    let problems = problems_of(entries.iter().copied());
    let programs = runner.build_all(&problems, Tool::CHECKERS, &entries, observe);

    let mut checkers = HashMap::new();
    for problem in problems {
        let built = match runner.build_tools(problem, Tool::CHECKERS) {
            Ok(tools) => Ok(Arc::new(tools)),
            Err(error) if runner.is_interrupted() => Err(NotBuilt::new(Verdict::Skipped, error)),
            Err(error) => Err(NotBuilt::new(Verdict::JudgeError, error)),
        };
        checkers.insert(problem.id(), built);
    }

    if plan.store.is_some() {
        // A build may change a key: only the compiler can tell which headers a C program uses.
        let key_maker = KeyMaker::new(&runner.builder);
        let keys = runner.map(&entries, |_, entry| key_maker.key_of(entry));
        for (task, key) in pending.iter_mut().zip(keys) {
            task.update_key(key);
        }
    }
    for (task, program) in pending.into_iter().zip(programs) {
        task.set_built(program, checkers[task.entry.problem.id()].clone())?;
    }
    Ok(())
}

/// The sandbox's level, unless some program ran outside it.
fn isolation_of(runner: &Runner, tasks: &[Task]) -> Isolation {
    let all_confined = tasks.iter().all(|task| match task.built() {
        Some(built) => built.program.view.is_some(),
        None => !runner.builder.is_trusted(&task.entry.submission.program),
    });
    if all_confined { runner.isolation() } else { Isolation::None }
}

/// A verdict cannot stand if a file that it rests on was edited while the plan ran.
fn invalidate_after_changes(
    runner: &Runner,
    snapshot: &Snapshot,
    tasks: &mut [Task],
) -> Result<()> {
    let changes = snapshot.changes(runner);
    let changed_grant = runner.builder.changed_grant();
    for task in tasks {
        task.withdraw_changed_cases(&changes);
        if changes.has_supplied_file(task.entry.problem) {
            task.withdraw_build();
        }
        if let Some(path) = &changed_grant {
            task.invalidate_after_change(path)?;
        }
    }
    Ok(())
}
