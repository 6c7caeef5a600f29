//! One program on some cases of one problem: the unit of which plans are made.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::judge::verdict::needed_cases::Expectations;
use crate::model::{CaseResult, SubmissionResult, Verdict};
use crate::problem::{Case, Expectation, Problem};
use crate::program::language::Languages;
use crate::program::submission::{Program, Submission};
use crate::support::error::{Error, Result};
use crate::support::files::stamp::Stamp;
use crate::support::text::display_path;

#[derive(Clone)]
pub struct PlanEntry<'a> {
    pub problem: &'a Problem,
    pub submission: Submission,
    pub cases: Vec<&'a Case>,
    /// The command that judges it again, or nothing.
    pub rerun: Vec<String>,
    /// The names of the cases whose failure stops nothing.
    pub known_failures: HashSet<String>,
    /// What it must do, if it is one of the problem's own.
    pub expected: &'a [Expectation],
    /// How often each case is run.
    pub runs: usize,
    /// How much more often some cases are, by name.
    pub more_runs: HashMap<String, usize>,
    /// Whose it is. Two students never share a stored result, so that each can be run afresh alone.
    pub owner: &'a str,
    /// None of its stored results is used.
    pub fresh: bool,
}

impl<'a> PlanEntry<'a> {
    /// On all of the problem's cases.
    pub fn new(problem: &'a Problem, submission: Submission) -> Self {
        let cases: Vec<_> = problem.cases.iter().collect();
        Self {
            problem,
            submission,
            cases,
            rerun: Vec::new(),
            known_failures: HashSet::new(),
            expected: &[],
            runs: 1,
            more_runs: HashMap::new(),
            owner: "",
            fresh: false,
        }
    }

    /// The reference and the example submissions. One that cannot be read gives its name and the cause.
    pub fn known(
        problem: &'a Problem,
        languages: &Languages,
    ) -> impl Iterator<Item = Result<Self, (String, Error)>> {
        static ACCEPTED: LazyLock<[Expectation; 1]> =
            LazyLock::new(|| [Expectation::verdict(&[Verdict::Accepted])]);
        let mut listed = problem.authoring.examples.iter().flatten();
        let is_listed = listed.any(|example| problem.authoring.solutions.contains(&example.path));
        let reference = problem.reference(languages).ok().flatten().filter(|_| !is_listed);
        let reference =
            reference.map(|it| Ok(Self { expected: &*ACCEPTED, ..Self::new(problem, it) }));
        let examples = problem.authoring.examples.iter().flatten().map(move |example| {
            let found = example.submission(problem.assignment(), languages);
            let found = found.map_err(|error| (example.name.clone(), error))?;
            Ok(Self { expected: &example.expected, ..Self::new(problem, found) })
        });
        reference.into_iter().chain(examples)
    }

    pub fn expectations(&self) -> Expectations<'a> {
        let time_factor = match &self.submission.program {
            Program::Source(source) => source.language.running.time_factor.0,
            _ => 1.0,
        };
        Expectations { problem: self.problem, rules: self.expected, time_factor }
    }

    /// Of the sources of its program, and of its problem's checker.
    pub fn sources_stamp(&self) -> Stamp {
        let checkers = self.problem.check.programs().into_iter().map(|checker| &checker.program);
        Stamp::of(checkers.chain([&self.submission.program]).flat_map(Program::files))
    }

    /// The workspace, where the files lie that its programs read.
    pub fn workspace(&self) -> PathBuf {
        match &self.submission.program {
            Program::Solver(solver) => solver.root.clone(),
            _ => std::env::current_dir().unwrap_or_default(),
        }
    }

    /// A result that names the problem and the program, and holds nothing else yet.
    pub fn blank_result(&self) -> SubmissionResult {
        SubmissionResult {
            problem: self.problem.id().to_owned(),
            submission: self.submission.name.clone(),
            file: self.shown_file().map(display_path),
            rerun: self.rerun.clone(),
            ..SubmissionResult::default()
        }
    }

    /// The program's main file, unless that is part of a bundled problem, whose folder is ojudge's own.
    pub fn shown_file(&self) -> Option<&Path> {
        let file = self.submission.entry_point()?;
        let is_bundled = self.problem.info.bundled && file.starts_with(&self.problem.folders.root);
        if is_bundled { None } else { Some(file) }
    }

    pub fn runs_of(&self, case: &Case) -> usize {
        self.runs + self.more_runs.get(&case.name).unwrap_or(&0)
    }

    /// Whether `--fail-fast` stops at this result.
    pub fn is_stopped_by(&self, case: &CaseResult) -> bool {
        let is_known = case.verdict.is_failure() && self.known_failures.contains(&case.name);
        case.verdict != Verdict::Accepted && !is_known
    }
}
