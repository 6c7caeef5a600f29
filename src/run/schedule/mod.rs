//! Carries out a plan: takes what the store holds, builds and runs the rest, and makes the report.

pub mod read_ahead;
pub mod task;
pub mod turns;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

use parking_lot::Mutex;
use read_ahead::read_ahead;
use task::Task;

use super::plan::entry::PlanEntry;
use super::plan::{Plan, Stop, problems_of};
use super::store::Rules;
use super::{Event, Observer, Runner, Tool};
use crate::model::{Isolation, Report, Verdict};
use crate::problem::{Case, Expectation, Problem};
use crate::program::build::NotBuilt;
use crate::program::submission::Program;
use crate::support::error::Result;
use crate::support::files::stamp::Stamp;

impl Runner {
    /// It fails only if a result cannot be stored.
    pub fn run(&self, plan: &Plan, observe: Observer) -> Result<Report> {
        self.run_build_commands(plan, observe);
        let problems = problems_of(&plan.entries);
        let are_trusted =
            plan.entries.iter().any(|it| self.builder.is_trusted(&it.submission.program));
        let data =
            problems.iter().filter(|_| are_trusted).flat_map(|it| &it.cases).flat_map(Case::data);
        self.builder
            .dependencies
            .leave_unlisted(data.filter_map(|(_, it)| Some(it.file()?.to_owned())));
        let (cases, address) = (plan.distinct_cases(), |case: &Case| ptr::from_ref(case).addr());
        let stamps = self.map(&cases, |_, (problem, case)| {
            let stamp = case.stamp();
            // The store reads each case once, before any run, and on all threads.
            plan.store.and_then(|store| store.identify(problem, case));
            stamp
        });
        let supplied =
            |problem: &&Problem| Stamp::of(problem.submission.supplied.all().map(|it| &it.path));
        let supplied_before: Vec<_> = problems.iter().map(supplied).collect();
        let rules = Rules::new();
        let has_secrets = problems.iter().flat_map(|it| &it.cases).any(|case| !case.public);
        let task = |entry| {
            Task::new(entry, plan.store, has_secrets, || {
                plan.store?.keys(entry, &self.builder, &rules)
            })
        };
        let mut tasks = self.map_until(plan.entries.iter(), |_, entry| task(entry), |_| false);
        self.build_tasks(plan, &mut tasks, observe)?;
        self.run_tasks(plan, &tasks, observe)?;
        let now = self.map(&cases, |_, (_, case)| case.stamp());
        let edited = (0..cases.len()).filter(|&at| stamps[at] != now[at]);
        let edited: HashSet<_> = edited.map(|at| address(cases[at].1)).collect();
        tasks.iter_mut().for_each(|task| task.withdraw(|case| edited.contains(&address(case))));
        for (problem, _) in
            problems.iter().zip(supplied_before).filter(|(it, then)| supplied(it) != *then)
        {
            let own = tasks.iter_mut().filter(|task| task.entry.problem.id() == problem.id());
            own.for_each(Task::withdraw_build);
        }
        if let Some(changed) = self.builder.changed_grant() {
            tasks.iter_mut().try_for_each(|task| task.distrust(&changed))?;
        }
        let is_confined = tasks.iter().all(|task| match &task.ready {
            Some((program, _)) => program.view.is_some(),
            None => !self.builder.is_trusted(&task.entry.submission.program),
        });
        let isolation = if is_confined { self.sandbox.level() } else { Isolation::None };
        Ok(Report {
            interrupted: self.is_interrupted(),
            problems: problems.iter().map(|problem| problem.info.clone()).collect(),
            ..Report::new(isolation, tasks.into_iter().map(Task::into_result).collect::<Vec<_>>())
        })
    }

    /// One at a time, since they share a workspace, and before any of its files is looked at.
    /// A failure is kept for each solver's own build.
    pub fn run_build_commands(&self, plan: &Plan, observe: Observer) {
        let solvers = plan.entries.iter().filter_map(|entry| match &entry.submission.program {
            Program::Solver(solver) if solver.build.is_some() => Some(solver),
            _ => None,
        });
        let solvers: Vec<_> = solvers.collect();
        if !solvers.is_empty() {
            observe(Event::Building(solvers.len()));
        }
        for solver in solvers {
            let _ = self.builder.run_build_command(solver);
            observe(Event::Built);
        }
    }

    fn build_tasks(&self, plan: &Plan, tasks: &mut [Task], observe: Observer) -> Result<()> {
        let pending: Vec<_> = tasks.iter_mut().filter(|task| !task.is_stored).collect();
        let entries: Vec<&PlanEntry> = pending.iter().map(|task| task.entry).collect();
        let problems = problems_of(entries.iter().copied());
        let programs = self.build_all(&problems, Tool::CHECKERS, &entries, observe);
        let tools = problems.into_iter().map(|problem: &Problem| {
            let verdict =
                if self.is_interrupted() { Verdict::Skipped } else { Verdict::JudgeError };
            let built = self.build_tools(problem, Tool::CHECKERS);
            (problem.id(), built.map(Arc::new).map_err(|error| NotBuilt::new(verdict, error)))
        });
        let (tools, rules): (HashMap<_, _>, _) = (tools.collect(), Rules::new());
        let keys = self.map(&entries, |_, entry| plan.store?.keys(entry, &self.builder, &rules));
        for ((task, program), keys) in pending.into_iter().zip(programs).zip(keys) {
            task.set_built(program, tools[task.entry.problem.id()].clone(), keys)?;
        }
        Ok(())
    }

    fn run_tasks(&self, plan: &Plan, tasks: &[Task], observe: Observer) -> Result<()> {
        let ready = tasks.iter().filter(|task| task.ready.is_some());
        let runs: Vec<_> =
            ready.flat_map(|task| (0..task.runs.len()).map(move |at| (task, at))).collect();
        observe(Event::Judging(runs.iter().filter(|(task, at)| !task.runs[*at].is_stored).count()));
        let failed = Mutex::new(BTreeSet::<usize>::new());
        // Only earlier failures count, and earlier cases still run, so the number of jobs changes no verdict.
        let is_wanted = |place: usize| {
            let (task, at) = runs[place];
            match plan.stop {
                Stop::Never => true,
                Stop::AtFirstFailure => failed.lock().first().is_none_or(|&first| first >= place),
                Stop::WhenDecided => {
                    let result = |&place: &usize| task.runs[runs[place].1].result.get();
                    let own: Vec<_> =
                        failed.lock().range(place - at..place).filter_map(result).collect();
                    task.entry.expectations().need(task.runs[at].case, &own)
                }
            }
        };
        let shares_problems = problems_of(&plan.entries).len() < plan.entries.len();
        let judge = |worker: &mut super::Worker, place: usize| {
            let (task, at) = runs[place];
            let (run, Some((program, tools))) = (&task.runs[at], &task.ready) else {
                return Ok(());
            };
            if !run.is_stored && !self.is_interrupted() && is_wanted(place) {
                // For the other problems, the search for pitfalls has read each file's start.
                if task.entry.problem.keeps_bytes() {
                    read_ahead(&task.runs, at);
                }
                worker.is_repeating = task.entry.runs > 1;
                worker.shares_inputs = shares_problems || worker.is_repeating;
                worker.reads = plan.store.filter(|store| store.is_reusing()).map(|_| Vec::new());
                let result = run.result.get_or_init(|| task.judge(worker, tools, program, run));
                if !self.is_interrupted() {
                    let reads = worker.reads.take().unwrap_or_default();
                    task.save(run, result, &reads).inspect_err(|_| self.interrupt())?;
                }
            }
            if run.result.get().is_some_and(|result| task.entry.is_stopped_by(result)) {
                failed.lock().insert(place);
            }
            if !run.is_stored {
                observe(Event::Judged(run.result.get().map_or(Verdict::Skipped, |it| it.verdict)));
            }
            Ok(())
        };
        let batches = self.batches(plan, &runs);
        // Students see what a program prints on a public case, so no run that has read a secret
        // may come before it, or beside it: a program can signal to its other runs.
        for public in [true, false] {
            let is_due = |&place: &usize| runs[place].0.runs[runs[place].1].case.public == public;
            let due: Vec<_> =
                batches.iter().filter(|&batch| batch.clone().any(|at| is_due(&at))).collect();
            let ended = self.map(&due, |worker, &batch| {
                batch.clone().filter(is_due).try_for_each(|at| judge(worker, at))
            });
            ended.into_iter().collect::<Result<()>>()?;
        }
        Ok(())
    }

    /// The places of the runs, in the batches that one thread takes. Each run is one, unless there
    /// are enough programs that are meant to be too slow to keep every thread busy: two cases of
    /// such a program at once would both cost a time limit, where the first decides the matter.
    fn batches(&self, plan: &Plan, runs: &[(&Task, usize)]) -> Vec<Range<usize>> {
        let is_slow = |entry: &PlanEntry| entry.expected.iter().any(Expectation::must_be_too_slow);
        let are_enough =
            plan.entries.iter().filter(|it| is_slow(it)).count() >= self.work_dirs.len();
        let (mut whole, mut single) = (Vec::new(), Vec::<Range<usize>>::new());
        for (place, (task, at)) in runs.iter().enumerate() {
            if are_enough && is_slow(task.entry) {
                whole.extend((*at == 0).then_some(place..place + task.runs.len()));
            } else if let Some(last) = single.last_mut()
                && *at > 0
                && task.runs[at - 1].case.shares_suite(task.runs[*at].case)
            {
                // One start of the framework gives them all.
                last.end += 1;
            } else {
                single.push(place..place + 1);
            }
        }
        [whole, single].concat()
    }
}
