//! The programs that pass a problem's own cases, ready to be judged on new ones.

use std::collections::BTreeSet;

use crate::model::{CaseResult, Verdict};
use crate::problem::Case;
use crate::run::plan::entry::PlanEntry;
use crate::run::trial::Trials;
use crate::run::{Runner, Tools, Worker};
use crate::support::error::{Error, Result};
use crate::workflow::explore::deadline::Deadline;
use crate::workflow::explore::oracle::judge_as_case;

/// A program that has broken a limit so often skips the rest of a batch, as each time costs dearly.
const MOST_BROKEN_LIMITS: usize = 2;

/// Some of the panel's programs, by their places in it.
pub type Members = BTreeSet<usize>;

pub struct Panel<'a> {
    pub runner: &'a Runner,
    members: Vec<Trials<'a>>,
}

impl<'a> Panel<'a> {
    /// The programs have been built before, so they come from the cache.
    pub fn new(runner: &'a Runner, entries: &'a [PlanEntry<'a>]) -> Result<Self> {
        let built = runner.build_all(&[], &[], &entries.iter().collect::<Vec<_>>(), &|_| {});
        let mut members = Vec::new();
        for (entry, program) in entries.iter().zip(built) {
            members
                .push(Trials::new(entry, program.map_err(|failure| Error::judge(failure.cause))?));
        }
        Ok(Self { runner, members })
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn judge(
        &self,
        worker: &mut Worker,
        member: usize,
        tools: &Tools,
        case: &Case,
    ) -> CaseResult {
        judge_as_case(worker, &self.members[member], tools, case)
    }

    /// Each program's result, in the panel's order.
    pub fn results(&self, tools: &Tools, case: &Case) -> Vec<CaseResult> {
        self.runner.map(&self.members, |worker, trials| judge_as_case(worker, trials, tools, case))
    }

    /// For each case, the programs that were seen to fail on it before the deadline. One program takes
    /// all the cases in a row, since setting up its sandbox costs more than a run.
    pub fn failing(&self, tools: &Tools, cases: &[Case], deadline: Deadline) -> Vec<Members> {
        let failed_cases = self.runner.map(&self.members, |worker, trials| {
            let mut failed = Vec::new();
            let mut broken_limits = 0;
            for (index, case) in cases.iter().enumerate() {
                if deadline.has_passed() || broken_limits == MOST_BROKEN_LIMITS {
                    break;
                }
                let verdict = judge_as_case(worker, trials, tools, case).verdict;
                if verdict.is_failure() {
                    failed.push(index);
                }
                if matches!(
                    verdict,
                    Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
                ) {
                    broken_limits += 1;
                }
            }
            failed
        });
        let mut failing = vec![Members::new(); cases.len()];
        for (member, failed) in failed_cases.into_iter().enumerate() {
            for index in failed {
                failing[index].insert(member);
            }
        }
        failing
    }
}
