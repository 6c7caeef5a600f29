//! Makes the runs of a plan on the pool of threads: decides their order, which of them one thread
//! takes together, and which are skipped after a failure.

use std::collections::BTreeSet;

use parking_lot::Mutex;

use super::lanes::{self, Lane};
use super::read_ahead::read_ahead;
use super::slot::Slot;
use super::task::Task;
use crate::model::Verdict;
use crate::problem::Expectation;
use crate::run::execute::case_run::CaseRunOptions;
use crate::run::plan::entry::PlanEntry;
use crate::run::plan::{Plan, Stop};
use crate::run::{Event, Observer, Runner, Worker};
use crate::support::error::Result;

/// The runs of all tasks whose program is built.
pub struct Queue<'a> {
    runner: &'a Runner,
    plan: &'a Plan<'a>,
    observe: Observer<'a>,
    /// In the order of the report.
    runs: Vec<QueuedRun<'a>>,
    /// The positions of the runs that have failed so far.
    failed: Mutex<BTreeSet<usize>>,
    /// Some problem has several programs, which get the same inputs.
    has_shared_problem: bool,
}

#[derive(Clone, Copy)]
struct QueuedRun<'a> {
    task: &'a Task<'a>,
    slot: &'a Slot<'a>,
    /// The index of this run in the queue.
    position: usize,
    /// The position of the first run of the same task.
    task_start: usize,
}

impl QueuedRun<'_> {
    fn is_public(&self) -> bool {
        self.slot.case.public
    }

    fn is_of_same_task(&self, other: &Self) -> bool {
        self.task_start == other.task_start
    }
}

impl<'a> Queue<'a> {
    pub fn new(
        runner: &'a Runner,
        plan: &'a Plan<'a>,
        tasks: &'a [Task<'a>],
        observe: Observer<'a>,
    ) -> Self {
        let mut runs = Vec::new();
        for task in tasks.iter().filter(|task| task.built().is_some()) {
            let task_start = runs.len();
            for slot in &task.slots {
                runs.push(QueuedRun { task, slot, position: runs.len(), task_start });
            }
        }
        let has_shared_problem = plan.problems().len() < plan.entries.len();
        Self { runner, plan, observe, runs, failed: Mutex::default(), has_shared_problem }
    }

    /// Fails only if a result cannot be stored.
    pub fn run_all(&self) -> Result<()> {
        let new_runs = self.runs.iter().filter(|queued| !queued.slot.is_stored());
        (self.observe)(Event::Judging(new_runs.count()));

        let mut public_lanes = Vec::new();
        let mut secret_lanes = Vec::new();
        for batches in self.batches_by_task() {
            let (public, secret) = batches
                .into_iter()
                .map(|batch| batch.iter().copied().partition(QueuedRun::is_public))
                .unzip();
            public_lanes.push(Lane::new(public));
            secret_lanes.push(Lane::new(secret));
        }
        // Students see what a program prints on a public case, and a program can signal to its
        // other runs. So every public run ends before any secret run starts.
        self.run_lanes(&public_lanes)?;
        self.run_lanes(&secret_lanes)
    }

    /// A batch is the runs that no two threads may share. Most batches are a single run.
    fn batches_by_task(&self) -> Vec<Vec<&[QueuedRun<'a>]>> {
        // Two cases of a program that is meant to be too slow would each cost a time limit if they
        // ran at once, where the first decides the matter. So each such program gets one thread,
        // provided that there are enough of them to keep all threads busy.
        let slow_programs = self.plan.entries.iter().filter(|entry| must_be_too_slow(entry));
        let has_enough_slow_programs = slow_programs.count() >= self.runner.thread_count();

        let mut slow_batches = Vec::new();
        let mut other_batches = Vec::new();
        for of_task in self.runs.chunk_by(QueuedRun::is_of_same_task) {
            if has_enough_slow_programs && must_be_too_slow(of_task[0].task.entry) {
                slow_batches.push(vec![of_task]);
            } else {
                let problem = of_task[0].task.entry.problem;
                let batches = of_task
                    .chunk_by(|one, next| problem.runs_together(one.slot.case, next.slot.case));
                other_batches.push(batches.collect());
            }
        }
        [slow_batches, other_batches].concat()
    }

    /// Returns once all of these runs have ended.
    fn run_lanes(&self, lanes: &[Lane<Vec<QueuedRun>>]) -> Result<()> {
        let visits = lanes::visits(lanes, self.runner.thread_count());
        let outcomes = self.runner.map(&visits, |worker, lane| {
            let mut outcome = Ok(());
            for queued in std::iter::from_fn(|| lane.take()).flatten() {
                outcome = outcome.and_then(|()| self.settle(worker, queued));
                // A later case's trial may be waiting for this, even after an error.
                queued.slot.passed_by_queue.get_or_init(|| ());
            }
            outcome
        });
        outcomes.into_iter().collect()
    }

    /// Makes the run, unless it is stored or no longer needed, and notes how it ended.
    fn settle(&self, worker: &mut Worker, queued: &QueuedRun) -> Result<()> {
        let QueuedRun { task, slot, position, task_start } = *queued;
        if !slot.is_stored() && !self.runner.is_interrupted() && self.is_needed(queued) {
            read_ahead(&task.slots, position - task_start);
            let is_repeated = task.entry.runs > 1;
            let options = CaseRunOptions {
                is_randomized: is_repeated,
                shares_input: is_repeated || self.has_shared_problem,
                variation: None,
            };
            if let Err(error) = task.make_run(worker, slot, options) {
                // Results cannot be stored, so further runs would be lost too.
                self.runner.interrupt();
                return Err(error);
            }
        }
        if slot.result.get().is_some_and(|result| task.entry.is_stopped_by(result)) {
            self.failed.lock().insert(position);
        }
        if !slot.is_stored() {
            let verdict = slot.result.get().map_or(Verdict::Skipped, |result| result.verdict);
            (self.observe)(Event::Judged(verdict));
        }
        Ok(())
    }

    /// Only failures at earlier positions count, and earlier runs are still made after a later
    /// one has failed. So the number of jobs changes no verdict.
    fn is_needed(&self, queued: &QueuedRun) -> bool {
        match self.plan.stop {
            Stop::Never => true,
            Stop::AtFirstFailure => self.failed.lock().range(..queued.position).next().is_none(),
            Stop::WhenDecided => {
                let own_failures: Vec<_> = self
                    .failed
                    .lock()
                    .range(queued.task_start..queued.position)
                    .filter_map(|&position| self.runs[position].slot.result.get())
                    .collect();
                queued.task.entry.expectations().need(queued.slot.case, &own_failures)
            }
        }
    }
}

fn must_be_too_slow(entry: &PlanEntry) -> bool {
    entry.expected.iter().any(Expectation::must_be_too_slow)
}
