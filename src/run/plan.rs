//! What is to be judged: which programs, on which cases of which problems.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use globset::{Glob, GlobMatcher};

use super::store::Store;
use crate::judge::expectation::Expectations;
use crate::model::{CaseResult, Verdict};
use crate::problem::{Case, Expectation, Problem};
use crate::program::language::Languages;
use crate::program::submission::{Program, Submission};
use crate::support::error::{Error, Result};
use crate::support::text::{nearest, visible};

pub struct Plan<'a> {
    pub entries: Vec<Entry<'a>>,
    pub stop: Stop,
    /// Runs that it holds are not made again, and new ones are added to it.
    pub store: Option<&'a Store>,
}

/// One program on one problem.
#[derive(Clone)]
pub struct Entry<'a> {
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

/// When a plan's remaining cases are skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Never,
    /// Skip a program's remaining cases once its expected verdict is decided.
    WhenDecided,
    AtFirstFailure,
}

/// Names cases: in full, by a folder of theirs, or as a glob.
pub struct CasePattern<'a> {
    text: &'a str,
    glob: Option<GlobMatcher>,
}

impl<'a> Entry<'a> {
    /// On all of the problem's cases.
    pub fn new(problem: &'a Problem, submission: Submission) -> Self {
        let cases = problem.cases.iter().collect();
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
        let mut listed = problem.examples.iter().flatten();
        let is_listed = listed.any(|example| problem.solutions.contains(&example.path));
        let reference = problem.reference(languages).ok().flatten().filter(|_| !is_listed);
        let reference =
            reference.map(|it| Ok(Self { expected: &*ACCEPTED, ..Self::new(problem, it) }));
        let examples = problem.examples.iter().flatten().map(move |example| {
            let name = example.name.clone();
            match Submission::own(&example.path, problem.assignment(), languages) {
                Ok(found) => {
                    let entry = Self::new(problem, Submission { name, ..found });
                    Ok(Self { expected: &example.expected, ..entry })
                }
                Err(error) => Err((name, error)),
            }
        });
        reference.into_iter().chain(examples)
    }

    pub fn expectations(&self) -> Expectations<'a> {
        let time_factor = match &self.submission.program {
            Program::Source(source) => source.language.time_factor.0,
            _ => 1.0,
        };
        Expectations { problem: self.problem, rules: self.expected, time_factor }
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

impl<'a> CasePattern<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, glob: Glob::new(text).map(|glob| glob.compile_matcher()).ok() }
    }

    pub fn fits(&self, name: &str) -> bool {
        let below = name.strip_prefix(self.text.trim_end_matches('/'));
        name == self.text
            || below.is_some_and(|rest| rest.starts_with('/'))
            || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }
}

/// Their problems, each once, in order.
pub fn problems_of<'a: 'b, 'b>(
    entries: impl IntoIterator<Item = &'b Entry<'a>>,
) -> Vec<&'a Problem> {
    let mut seen = HashSet::new();
    entries.into_iter().map(|entry| entry.problem).filter(|it| seen.insert(it.id())).collect()
}

impl<'a> Plan<'a> {
    pub fn new(entries: Vec<Entry<'a>>) -> Self {
        Self { entries, stop: Stop::Never, store: None }
    }

    /// Keeps the cases that a [`CasePattern`] names.
    pub fn choose_cases(&mut self, patterns: &[String]) -> Result<()> {
        if patterns.is_empty() {
            return Ok(());
        }
        let names =
            || self.entries.iter().flat_map(|entry| &entry.cases).map(|case| case.name.as_str());
        let mut chosen = HashSet::new();
        for pattern in patterns {
            // A name that holds `[` or `*` must still pick itself alone.
            let mut matched: Vec<_> = names().filter(|name| name == pattern).collect();
            if matched.is_empty() {
                let pattern = CasePattern::new(pattern);
                matched = names().filter(|name| pattern.fits(name)).collect();
            }
            if matched.is_empty() {
                let example = nearest(pattern, names()).or(names().next()).unwrap_or_default();
                return Err(Error::input(format!("no case matches --case {}", visible(pattern.as_bytes()))).fix(format!(
                    "a case's name is its path below the case folder, without the extension, as in {}",
                    visible(example.as_bytes())
                )));
            }
            chosen.extend(matched.into_iter().map(str::to_owned));
        }
        self.keep_cases(|_, case| chosen.contains(&case.name));
        Ok(())
    }

    /// Drops the other cases, and the entries that are left with none.
    pub fn keep_cases(&mut self, mut wanted: impl FnMut(&Problem, &Case) -> bool) {
        for entry in &mut self.entries {
            entry.cases.retain(|case| wanted(entry.problem, case));
        }
        self.entries.retain(|entry| !entry.cases.is_empty());
    }
}
