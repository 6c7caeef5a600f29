//! Carries out a plan: builds every program, runs every case, and makes the report.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use super::read_ahead::read_ahead;
use super::{Event, Observer, Referee, Runner};
use crate::judge::expectation;
use crate::judge::score;
use crate::model::{CaseResult, Isolation, Report, SubmissionResult};
use crate::problem::Expectation;
use crate::program::build::{Artifact, NotBuilt};
use crate::program::submission::{Program, Role};
use crate::run::plan::{Entry, Plan, Stop};
use crate::support::sync::lock;
use crate::support::text::display_path;

/// An entry's program and its problem's checker, built.
type Ready<'a> = Result<(Referee<'a>, Arc<Artifact>), NotBuilt>;

impl Runner {
    pub fn run(&self, plan: &Plan, observe: Observer) -> Report {
        let ready = self.prepare(plan, observe);
        let mut judged = self.run_cases(plan, &ready, observe).into_iter();
        let result = |(entry, ready): (&Entry, &Ready)| {
            let cases = match ready {
                Ok(_) => judged.by_ref().take(entry.cases.len()).collect(),
                Err(_) => entry.cases.iter().map(|case| entry.problem.unjudged(case)).collect(),
            };
            conclude(entry, ready, cases)
        };
        let is_confined =
            |ready: &Ready| ready.as_ref().map_or(true, |(_, artifact)| artifact.view.is_some());
        let isolation =
            if ready.iter().all(is_confined) { self.sandbox.level() } else { Isolation::None };
        Report {
            interrupted: self.is_interrupted(),
            problems: plan.problems().iter().map(|problem| problem.info.clone()).collect(),
            ..Report::new(isolation, plan.entries.iter().zip(&ready).map(result).collect())
        }
    }

    /// Builds programs side by side, so that nothing that needs them later has to wait.
    pub fn build_ahead(&self, programs: &[(&Program, Role)], observe: Observer) {
        observe(Event::Building(programs.len()));
        self.builder.expect(programs.iter().map(|(program, _)| *program));
        self.map(
            &programs.iter().enumerate().collect::<Vec<_>>(),
            |worker, &(entry, (program, role))| {
                observe(Event::Built {
                    entry,
                    failure: worker.build(program, *role).as_ref().err(),
                });
            },
        );
    }

    fn prepare<'a>(&self, plan: &Plan<'a>, observe: Observer) -> Vec<Ready<'a>> {
        observe(Event::Building(plan.entries.len()));
        self.builder.expect(plan.entries.iter().map(|entry| &entry.submission.program));
        // Checkers go first, beside the programs.
        let problems = plan.problems();
        let steps: Vec<_> = problems
            .iter()
            .map(|&problem| (problem, None))
            .chain(plan.entries.iter().enumerate().map(|(at, entry)| (entry.problem, Some(at))))
            .collect();
        let built = self.map(&steps, |worker, &(problem, entry)| match entry {
            None => (Some(worker.referee(problem)), None),
            Some(entry) => {
                let artifact = worker
                    .build(&plan.entries[entry].submission.program, problem.submission_role());
                observe(Event::Built { entry, failure: artifact.as_ref().err() });
                (None, Some(artifact))
            }
        });
        let (referees, artifacts): (Vec<_>, Vec<_>) = built.into_iter().unzip();
        let pair = |(entry, artifact): (&Entry, Result<Arc<Artifact>, NotBuilt>)| {
            let own = problems
                .iter()
                .zip(referees.iter().flatten())
                .find(|(problem, _)| std::ptr::eq(**problem, entry.problem));
            let artifact = artifact?;
            let referee = own.expect("every entry's problem is among the plan's").1.clone()?;
            Ok((referee, artifact))
        };
        plan.entries.iter().zip(artifacts.into_iter().flatten()).map(pair).collect()
    }

    /// The results of the cases of every entry that is ready, in order.
    fn run_cases(&self, plan: &Plan, ready: &[Ready], observe: Observer) -> Vec<CaseResult> {
        let mut runs = Vec::new();
        for (entry, ready) in ready.iter().enumerate() {
            if let Ok((referee, artifact)) = ready {
                let cases = 0..plan.entries[entry].cases.len();
                runs.extend(cases.map(|case| (entry, referee, artifact, case)));
            }
        }
        observe(Event::Judging(runs.len()));
        let results: Vec<OnceLock<CaseResult>> = runs.iter().map(|_| OnceLock::new()).collect();
        let failed = Mutex::new(BTreeSet::<usize>::new());
        // Only earlier failures count, and earlier cases still run, so the number of jobs changes no verdict.
        let is_wanted = |place: usize, entry: &Entry, case: usize| match plan.stop {
            Stop::Nothing => true,
            Stop::Everything => lock(&failed).range(..place).next().is_none(),
            Stop::Settled => {
                let own = lock(&failed).range(place - case..place).copied().collect::<Vec<_>>();
                let own: Vec<_> = own.iter().filter_map(|&at| results[at].get()).collect();
                expectation::is_needed(entry, entry.cases[case], &own)
            }
        };
        let batches = self.batches(plan, runs.iter().map(|run| run.0));
        self.map(&batches, |worker, batch| {
            for place in batch.clone() {
                let (entry, referee, artifact, case) = runs[place];
                let files = plan.entries[entry].cases[case];
                let is_run = !self.is_interrupted() && is_wanted(place, &plan.entries[entry], case);
                let result = results[place].get_or_init(|| match is_run {
                    true => {
                        read_ahead(&plan.entries[entry].cases, case);
                        worker.judge(referee, artifact, files)
                    }
                    false => referee.problem.unjudged(files),
                });
                if is_run && plan.entries[entry].is_stopped_by(result) {
                    lock(&failed).insert(place);
                }
                observe(Event::Judged { entry, case, result });
            }
        });
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    /// The places of the runs, in the batches that one thread takes. Each run is one, unless there
    /// are enough programs that are meant to be too slow to keep every thread busy: two cases of
    /// such a program at once would both cost a time limit, where the first settles the matter.
    fn batches(&self, plan: &Plan, owners: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
        let is_slow = |entry: &Entry| entry.expected.iter().any(Expectation::must_be_too_slow);
        let are_enough = plan.entries.iter().filter(|it| is_slow(it)).count() >= self.cells.len();
        let (mut whole, mut single) = (BTreeMap::new(), Vec::new());
        for (place, entry) in owners.enumerate() {
            if are_enough && is_slow(&plan.entries[entry]) {
                whole.entry(entry).or_insert(place..place).end += 1;
            } else {
                single.push(place..place + 1);
            }
        }
        whole.into_values().chain(single).collect()
    }
}

fn conclude(entry: &Entry, ready: &Ready, cases: Vec<CaseResult>) -> SubmissionResult {
    let unrun = ready.as_ref().err();
    let is_bundled =
        |path: &Path| entry.problem.info.bundled && path.starts_with(&entry.problem.folder);
    let mut result = SubmissionResult {
        problem: entry.problem.id().to_owned(),
        submission: entry.submission.name.clone(),
        file: entry.submission.entry_point().filter(|path| !is_bundled(path)).map(display_path),
        message: unrun.map(|failure| failure.message.clone()).unwrap_or_default(),
        build: match ready {
            Ok((_, artifact)) => Some(artifact.info.clone()),
            Err(failure) => failure.info.as_deref().cloned(),
        },
        rerun: entry.rerun.clone(),
        cases,
        ..SubmissionResult::default()
    };
    score::settle(&mut result, &entry.problem.info, unrun.map(|failure| failure.verdict));
    result
}
