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

/// What is expected of a reference solver.
static MUST_PASS: LazyLock<[Expectation; 1]> =
    LazyLock::new(|| [Expectation::verdict(&[Verdict::Accepted])]);

#[derive(Clone)]
pub struct PlanEntry<'a> {
    pub problem: &'a Problem,
    pub submission: Submission,
    pub cases: Vec<&'a Case>,
    /// The command that judges this entry again. May be empty.
    pub rerun: Vec<String>,
    /// The names of the cases whose failure does not stop `--fail-fast`.
    pub known_failures: HashSet<String>,
    /// The verdicts that the program must get, if it is one of the problem's own.
    pub expected: &'a [Expectation],
    /// How often each case is run.
    pub runs: usize,
    /// Further runs of some cases, by the cases' names.
    pub more_runs: HashMap<String, usize>,
    /// The student or team. Two never share a stored result, so that each can be run afresh alone.
    pub owner: &'a str,
    /// Run every case again, whatever the store holds.
    pub fresh: bool,
}

impl<'a> PlanEntry<'a> {
    /// An entry for all of the problem's cases.
    pub fn new(problem: &'a Problem, submission: Submission) -> Self {
        Self {
            problem,
            submission,
            cases: problem.cases.iter().collect(),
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
        let mut entries = Vec::new();
        if let Some(reference) = unlisted_reference(problem, languages) {
            entries.push(Ok(Self { expected: &*MUST_PASS, ..Self::new(problem, reference) }));
        }
        for example in problem.authoring.examples.iter().flatten() {
            entries.push(match example.submission(problem.assignment(), languages) {
                Ok(found) => Ok(Self { expected: &example.expected, ..Self::new(problem, found) }),
                Err(error) => Err((example.name.clone(), error)),
            });
        }
        entries.into_iter()
    }

    pub fn expectations(&self) -> Expectations<'a> {
        let time_factor = match &self.submission.program {
            Program::Source(source) => source.language.running.time_factor.0,
            _ => 1.0,
        };
        Expectations { problem: self.problem, rules: self.expected, time_factor }
    }

    /// The stamp of the sources of the program, and of the problem's checker.
    pub fn sources_stamp(&self) -> Stamp {
        let checkers = self.problem.check.programs().into_iter().map(|checker| &checker.program);
        Stamp::of(checkers.chain([&self.submission.program]).flat_map(Program::files))
    }

    /// The folder that holds the files which a trusted program reads.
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
    fn shown_file(&self) -> Option<&Path> {
        let file = self.submission.entry_point()?;
        let is_bundled = self.problem.info.bundled && file.starts_with(&self.problem.folders.root);
        if is_bundled { None } else { Some(file) }
    }

    /// How often `case` is run.
    pub fn runs_of(&self, case: &Case) -> usize {
        self.runs + self.more_runs.get(&case.name).unwrap_or(&0)
    }

    /// Whether `--fail-fast` stops at this result.
    pub fn is_stopped_by(&self, result: &CaseResult) -> bool {
        let is_known = result.verdict.is_failure() && self.known_failures.contains(&result.name);
        result.verdict != Verdict::Accepted && !is_known
    }
}

/// The problem's reference, unless it cannot be read or is also one of the example submissions.
fn unlisted_reference(problem: &Problem, languages: &Languages) -> Option<Submission> {
    let mut examples = problem.authoring.examples.iter().flatten();
    if examples.any(|example| problem.authoring.solutions.contains(&example.path)) {
        return None;
    }
    problem.reference(languages).ok().flatten()
}
