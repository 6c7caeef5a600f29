//! What is to be judged: which programs, on which cases of which problems.

pub mod basis;
mod case_pattern;
pub mod entry;
pub mod shard;

use std::collections::HashSet;

pub use case_pattern::CasePattern;
use entry::PlanEntry;

use super::store::Store;
use crate::problem::{Case, Problem};
use crate::support::error::{Error, Result};
use crate::support::text::{nearest, visible};

pub struct Plan<'a> {
    pub entries: Vec<PlanEntry<'a>>,
    pub stop: Stop,
    /// Runs that the store holds are not made again, and new ones are offered to it.
    pub store: Option<&'a dyn Store>,
}

/// When a plan's remaining cases are skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Never,
    /// Skip a program's remaining cases once its expected verdict is decided.
    WhenDecided,
    AtFirstFailure,
}

/// The entries' problems, each once, in order.
pub fn problems_of<'a: 'b, 'b>(
    entries: impl IntoIterator<Item = &'b PlanEntry<'a>>,
) -> Vec<&'a Problem> {
    let mut seen = HashSet::new();
    let problems = entries.into_iter().map(|entry| entry.problem);
    problems.filter(|problem| seen.insert(problem.id())).collect()
}

impl<'a> Plan<'a> {
    pub fn new(entries: Vec<PlanEntry<'a>>) -> Self {
        Self { entries, stop: Stop::Never, store: None }
    }

    /// The entries' problems, each once, in order.
    pub fn problems(&self) -> Vec<&'a Problem> {
        problems_of(&self.entries)
    }

    /// Each case that some entry has, once, with its problem.
    pub fn distinct_cases(&self) -> Vec<(&'a Problem, &'a Case)> {
        let mut seen = HashSet::new();
        let mut cases = Vec::new();
        for entry in &self.entries {
            for &case in &entry.cases {
                if seen.insert((entry.problem.id(), &case.name)) {
                    cases.push((entry.problem, case));
                }
            }
        }
        cases
    }

    /// Keeps the cases that one of these [`CasePattern`]s names. With no pattern, keeps all.
    pub fn choose_cases(&mut self, patterns: &[String]) -> Result<()> {
        if patterns.is_empty() {
            return Ok(());
        }
        let mut chosen = HashSet::new();
        for pattern in patterns {
            chosen.extend(self.names_matching(pattern)?);
        }
        self.keep_cases(|_, case| chosen.contains(case.name.as_str()));
        Ok(())
    }

    /// Fails if the pattern names no case, or names an input that has no answer.
    fn names_matching(&self, pattern: &str) -> Result<Vec<&'a str>> {
        // A name that holds `[` or `*` must still pick itself alone.
        if let Some(name) = self.case_names().find(|&name| name == pattern) {
            return Ok(vec![name]);
        }
        let matcher = CasePattern::new(pattern);
        for entry in &self.entries {
            entry.problem.require_answers(|name| matcher.fits(name))?;
        }
        let names: Vec<_> = self.case_names().filter(|name| matcher.fits(name)).collect();
        if names.is_empty() {
            return Err(self.no_case_matches(pattern));
        }
        Ok(names)
    }

    fn case_names(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().flat_map(|entry| &entry.cases).map(|case| case.name.as_str())
    }

    fn no_case_matches(&self, pattern: &str) -> Error {
        let example = nearest(pattern, self.case_names()).or(self.case_names().next());
        let example = visible(example.unwrap_or_default().as_bytes());
        Error::input(format!("no case matches --case {}", visible(pattern.as_bytes()))).fix(format!(
            "a case's name is its path below the case folder, without the extension, as in {example}"
        ))
    }

    /// Drops the other cases, and the entries that lose their last. An entry that never had any
    /// stays: it is a solver that cannot be judged, which must be reported.
    pub fn keep_cases(&mut self, mut is_wanted: impl FnMut(&PlanEntry, &Case) -> bool) {
        self.entries.retain_mut(|entry| {
            let all = std::mem::take(&mut entry.cases);
            entry.cases = all.iter().copied().filter(|case| is_wanted(entry, case)).collect();
            all.is_empty() || !entry.cases.is_empty()
        });
    }
}
