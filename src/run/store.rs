//! Runs only what the journal does not hold, and adds each new result to it as it comes.
//!
//! A result's key covers all that can change its verdict, and nothing else: points, groups and
//! publicity are laid over it afresh. A `JE` is never saved.

use std::path::Path;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::judge::score;
use crate::model::{BuildInfo, CaseResult, SubmissionResult, Verdict};
use crate::problem::{Case, Problem};
use crate::program::submission::{Program, Submission};
use crate::run::journal::Journal;
use crate::run::plan::{Entry, Plan, Stop};
use crate::run::{Event, Observer, Runner};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::units::tidy;

/// One program, to be judged on all of a problem's cases.
pub struct Task<'a> {
    /// An index into the problems.
    pub problem: usize,
    pub submission: &'a Submission,
    /// Whose it is. Two students never share a result, so that each can be run afresh alone.
    pub owner: &'a str,
    pub fresh: bool,
}

pub struct SavingRunner<'a> {
    runner: &'a Runner,
    journal: &'a Journal,
    problems: &'a [Problem],
    /// For each case of each problem. `None` if it cannot be worked out, which a run will explain.
    case_keys: Vec<Vec<Option<Key>>>,
}

#[derive(Clone, Copy)]
struct Key {
    digest: Digest,
    /// Of the files behind it. If they are edited during the run, the key is no longer theirs.
    stamp: Digest,
}

#[derive(Serialize, Deserialize)]
struct Saved<R> {
    /// A checker may count in points, so its credit holds only while the case is worth as much.
    worth: f64,
    #[serde(flatten)]
    result: R,
}

#[derive(Serialize, Deserialize)]
struct CompileError {
    message: String,
}

/// What the journal holds of a task.
#[derive(Default)]
struct Recalled {
    key: Option<Key>,
    build: Option<BuildInfo>,
    compile_error: Option<CompileError>,
    /// For each of the problem's cases.
    cases: Vec<Option<CaseResult>>,
}

impl<'a> SavingRunner<'a> {
    pub fn new(runner: &'a Runner, journal: &'a Journal, problems: &'a [Problem]) -> Self {
        let keys = |problem: &Problem| {
            let rules = problem.rules_digest(|program| Some(runner.identify(program)?.0));
            runner.map(&problem.cases, |_, case| case_key(rules?, case))
        };
        Self { runner, journal, problems, case_keys: problems.iter().map(keys).collect() }
    }

    /// One result for each task. It stops with an error if a result cannot be saved.
    pub fn run(&self, tasks: &[Task], observe: Observer) -> Result<Vec<SubmissionResult>> {
        let recalled = self.runner.map(tasks, |_, task| self.recall(task));
        let mut plan = Plan { entries: Vec::new(), stop: Stop::Nothing };
        // For each entry: its task, and the places of its cases among the problem's.
        let mut origins = Vec::new();
        for (task, recalled) in
            tasks.iter().zip(&recalled).filter(|(_, recalled)| !recalled.is_whole())
        {
            let problem = &self.problems[task.problem];
            let places: Vec<_> =
                (0..problem.cases.len()).filter(|&at| recalled.cases[at].is_none()).collect();
            let cases = places.iter().map(|&at| &problem.cases[at]).collect();
            plan.entries.push(Entry { cases, ..Entry::new(problem, task.submission.clone()) });
            origins.push((task, recalled.key, places));
        }

        let unsaved = OnceLock::<Error>::new();
        let save = |event: &Event| match *event {
            Event::Built { entry, failure: Some(failure) }
                if failure.verdict == Verdict::CompileError =>
            {
                let (task, key, _) = &origins[entry];
                let value = CompileError { message: failure.message.clone() };
                unedited(*key, source_stamp(task)).map(|key| self.journal.put(key, &value))
            }
            Event::Judged { entry, case, result } if is_final(result.verdict) => {
                let (task, key, places) = &origins[entry];
                let program = unedited(*key, source_stamp(task))?;
                let key = self.case_keys[task.problem][places[case]];
                let files = plan.entries[entry].cases[case];
                let case = unedited(key, case_stamp(files))?;
                let worth = self.problems[task.problem].worth(files);
                Some(self.journal.put(result_key(program, case), &Saved { worth, result }))
            }
            _ => None,
        };
        let report = self.runner.run(&plan, &|event| {
            if !self.runner.is_interrupted()
                && let Some(Err(error)) = save(&event)
            {
                unsaved.get_or_init(|| error);
                self.runner.interrupt();
            }
            observe(event);
        });
        unsaved.into_inner().map_or(Ok(()), Err)?;

        let mut ran = report.results.into_iter();
        let merge = |(task, recalled): (&Task, Recalled)| {
            let ran = if recalled.is_whole() { None } else { ran.next() };
            self.merge(task, recalled, ran)
        };
        Ok(tasks.iter().zip(recalled).map(merge).collect())
    }

    fn recall(&self, task: &Task) -> Recalled {
        let mut recalled = Recalled::default();
        let stamp = source_stamp(task);
        if let Some((recipe, build)) = self.runner.identify(&task.submission.program) {
            let digest = Hasher::new().text(task.owner).digest(recipe).finish();
            (recalled.key, recalled.build) = (Some(Key { digest, stamp }), Some(build));
        }
        let program = recalled.key.filter(|_| !task.fresh).map(|key| key.digest);
        let problem = &self.problems[task.problem];
        let saved = |(case, key): (&Case, &Option<Key>)| {
            let saved: Saved<CaseResult> =
                self.journal.get(result_key(program?, (*key)?.digest))?;
            let applies =
                saved.result.credit.is_none() || tidy(saved.worth) == tidy(problem.worth(case));
            applies.then_some(saved.result)
        };
        recalled.cases =
            problem.cases.iter().zip(&self.case_keys[task.problem]).map(saved).collect();
        // A program that has run does compile, whatever happened before a fresh run.
        if recalled.cases.iter().all(Option::is_none) {
            recalled.compile_error = program.and_then(|key| self.journal.get(key));
        }
        recalled
    }

    fn merge(
        &self,
        task: &Task,
        recalled: Recalled,
        ran: Option<SubmissionResult>,
    ) -> SubmissionResult {
        let problem = &self.problems[task.problem];
        let was_reused = ran.is_none();
        let mut result = ran.unwrap_or_else(|| SubmissionResult {
            problem: problem.id().to_owned(),
            submission: task.submission.name.clone(),
            build: recalled.build,
            ..SubmissionResult::default()
        });
        if let Some(CompileError { message }) = recalled.compile_error {
            (result.verdict, result.message) = (Verdict::CompileError, message);
        }
        let unrun = result.unrun();
        let mut new = std::mem::take(&mut result.cases).into_iter();
        let case = |(case, saved): (&Case, Option<CaseResult>)| {
            let blank = problem.unjudged(case);
            let reused = Some(saved.is_some() || was_reused);
            let found = saved.or_else(|| new.next()).unwrap_or_default();
            CaseResult {
                name: blank.name,
                group: blank.group,
                public: blank.public,
                reused,
                ..found
            }
        };
        result.cases = problem.cases.iter().zip(recalled.cases).map(case).collect();
        score::settle(&mut result, &problem.info, unrun);
        result
    }
}

impl Recalled {
    fn is_whole(&self) -> bool {
        self.compile_error.is_some() || self.cases.iter().all(Option::is_some)
    }
}

fn is_final(verdict: Verdict) -> bool {
    verdict == Verdict::Accepted || verdict.is_failure()
}

fn unedited(key: Option<Key>, stamp: Digest) -> Option<Digest> {
    key.filter(|key| key.stamp == stamp).map(|key| key.digest)
}

fn result_key(program: Digest, case: Digest) -> Digest {
    Hasher::new().digest(program).digest(case).finish()
}

fn case_key(rules: Digest, case: &Case) -> Option<Key> {
    let stamp = case_stamp(case);
    Some(Key { digest: Hasher::new().digest(rules).digest(case.digest().ok()?).finish(), stamp })
}

fn case_stamp(case: &Case) -> Digest {
    stamp([case.input.as_path(), &case.answer])
}

fn source_stamp(task: &Task) -> Digest {
    match &task.submission.program {
        Program::Source(source) => stamp(source.files.iter().map(|file| file.path.as_path())),
        _ => stamp([]),
    }
}

fn stamp<'p>(paths: impl IntoIterator<Item = &'p Path>) -> Digest {
    paths.into_iter().fold(&mut Hasher::new(), |hasher, path| hasher.stamp(path)).finish()
}
