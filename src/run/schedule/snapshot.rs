//! The state of a plan's cases and supplied files before anything runs, to tell later which of
//! them were edited meanwhile.

use std::collections::{HashMap, HashSet};

use crate::problem::{Case, Problem};
use crate::run::Runner;
use crate::run::plan::Plan;
use crate::support::digest::Digest;
use crate::support::files::stamp::Stamp;

pub struct Snapshot<'a> {
    cases: Vec<(&'a Problem, &'a Case)>,
    case_states: HashMap<CaseName<'a>, CaseState>,
    supplied_stamps: Vec<(&'a Problem, Stamp)>,
}

#[derive(Clone, Copy)]
pub struct CaseState {
    pub stamp: Stamp,
    /// The case's part of a store's key. `None` without a store, or if the case cannot be read.
    pub digest: Option<Digest>,
}

/// What was edited since a snapshot.
pub struct EditedParts<'a> {
    cases: HashSet<CaseName<'a>>,
    /// The ids of the problems with an edited supplied file.
    supplied: HashSet<&'a str>,
}

#[derive(PartialEq, Eq, Hash)]
struct CaseName<'a> {
    problem: &'a str,
    name: &'a str,
}

impl<'a> CaseName<'a> {
    fn new(problem: &'a Problem, case: &'a Case) -> Self {
        Self { problem: problem.id(), name: &case.name }
    }
}

impl<'a> Snapshot<'a> {
    /// If the plan has a store, this reads the cases that the command has not yet digested.
    pub fn take(runner: &Runner, plan: &Plan<'a>) -> Self {
        let cases = plan.distinct_cases();
        let states = runner.map(&cases, |_, &(problem, case)| {
            // The stamp comes first, so that an edit while the case is read is noticed.
            let stamp = case.stamp();
            let digest =
                plan.store.and_then(|store| store.case_digest(problem, case, &runner.case_digests));
            (CaseName::new(problem, case), CaseState { stamp, digest })
        });
        let problems = plan.problems().into_iter();
        let supplied_stamps = problems.map(|problem| (problem, supplied_stamp(problem))).collect();
        Self { cases, case_states: states.into_iter().collect(), supplied_stamps }
    }

    /// `case` must be one of the plan's.
    pub fn state_of(&self, problem: &Problem, case: &Case) -> CaseState {
        self.case_states[&CaseName::new(problem, case)]
    }

    pub fn changes(&self, runner: &Runner) -> EditedParts<'a> {
        let mut changes = EditedParts { cases: HashSet::new(), supplied: HashSet::new() };
        let stamps_now = runner.map(&self.cases, |_, (_, case)| case.stamp());
        for (&(problem, case), stamp_now) in self.cases.iter().zip(stamps_now) {
            if stamp_now != self.state_of(problem, case).stamp {
                changes.cases.insert(CaseName::new(problem, case));
            }
        }
        for &(problem, stamp_before) in &self.supplied_stamps {
            if supplied_stamp(problem) != stamp_before {
                changes.supplied.insert(problem.id());
            }
        }
        changes
    }
}

impl EditedParts<'_> {
    pub fn has_case(&self, problem: &Problem, case: &Case) -> bool {
        self.cases.contains(&CaseName::new(problem, case))
    }

    pub fn has_supplied_file(&self, problem: &Problem) -> bool {
        self.supplied.contains(problem.id())
    }
}

fn supplied_stamp(problem: &Problem) -> Stamp {
    Stamp::of(problem.submission.supplied.all().map(|file| &file.path))
}
