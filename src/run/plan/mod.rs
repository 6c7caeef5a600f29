//! What is to be judged: which programs, on which cases of which problems.

pub mod entry;
pub mod shard;

use std::collections::HashSet;

use entry::PlanEntry;
use globset::{Glob, GlobMatcher};

use super::store::Store;
use crate::problem::{Case, Problem};
use crate::support::error::{Error, Result};
use crate::support::text::{nearest, visible};

pub struct Plan<'a> {
    pub entries: Vec<PlanEntry<'a>>,
    pub stop: Stop,
    /// Runs that it holds are not made again, and new ones are added to it.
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

/// Names cases: in full, by a folder of theirs, or as a glob.
pub struct CasePattern<'a> {
    text: &'a str,
    glob: Option<GlobMatcher>,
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
    entries: impl IntoIterator<Item = &'b PlanEntry<'a>>,
) -> Vec<&'a Problem> {
    let mut seen = HashSet::new();
    entries
        .into_iter()
        .map(|entry| entry.problem)
        .filter(|it| seen.insert(it.id()))
        .collect::<Vec<_>>()
}

impl<'a> Plan<'a> {
    pub fn new(entries: Vec<PlanEntry<'a>>) -> Self {
        Self { entries, stop: Stop::Never, store: None }
    }

    /// The entries' problems, each once, in order.
    pub fn problems(&self) -> Vec<&'a Problem> {
        problems_of(&self.entries)
    }

    /// Each case that some entry has, once.
    pub fn distinct_cases(&self) -> Vec<(&'a Problem, &'a Case)> {
        let mut seen = HashSet::new();
        let all =
            self.entries.iter().flat_map(|it| it.cases.iter().map(|&case| (it.problem, case)));
        all.filter(|&(_, case)| seen.insert(std::ptr::from_ref(case))).collect::<Vec<_>>()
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
            let mut matched = names().filter(|name| name == pattern).collect::<Vec<_>>();
            if matched.is_empty() {
                let pattern = CasePattern::new(pattern);
                for entry in &self.entries {
                    entry.problem.require_answers(|name| pattern.fits(name))?;
                }
                matched = names().filter(|name| pattern.fits(name)).collect::<Vec<_>>();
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

    /// Drops the other cases, and the entries that lose their last. One that never had any is a
    /// solver that cannot be judged, which must not go unreported.
    pub fn keep_cases(&mut self, mut wanted: impl FnMut(&PlanEntry, &Case) -> bool) {
        self.entries.retain_mut(|entry| {
            let all = std::mem::take(&mut entry.cases);
            entry.cases =
                all.iter().copied().filter(|case| wanted(entry, case)).collect::<Vec<_>>();
            all.is_empty() || !entry.cases.is_empty()
        });
    }
}
