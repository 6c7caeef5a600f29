//! Runs two programs in turns on the same cases, so that both meet the machine in the same state.

use std::sync::Arc;

use crate::model::CaseResult;
use crate::problem::Case;
use crate::program::build::{Artifact, NotBuilt};
use crate::run::execute::case::CaseJudge;
use crate::run::plan::entry::PlanEntry;
use crate::run::{Event, Observer, Runner, Tool, Tools};
use crate::support::error::{Error, Result};

/// Two programs, built, each with the checker of its own problem.
pub struct Turns<'a> {
    runner: &'a Runner,
    tools: [Tools<'a>; 2],
    programs: [Arc<Artifact>; 2],
}

impl<'a> Turns<'a> {
    pub fn new(runner: &'a Runner, entries: [&PlanEntry<'a>; 2]) -> Result<Self> {
        let build = |entry: &PlanEntry| {
            let program = runner.build(&entry.submission.program, entry.problem.submission_role());
            program.map_err(|failure: NotBuilt| Error::judge(failure.cause))
        };
        let [first, second] = entries;
        Ok(Self {
            runner,
            programs: [build(first)?, build(second)?],
            tools: [
                runner.build_tools(first.problem, Tool::CHECKERS)?,
                runner.build_tools(second.problem, Tool::CHECKERS)?,
            ],
        })
    }

    /// Judges each program on its own version of each case, one right after the other. Rounds are numbered from 0.
    /// Each pair of results is in the order of the entries, whichever ran first.
    pub fn round(
        &self,
        number: usize,
        cases: &[[&Case; 2]],
        observe: Observer,
    ) -> Vec<[CaseResult; 2]> {
        observe(Event::Judging(2 * cases.len()));
        let cases: Vec<_> = cases.iter().enumerate().collect();
        self.runner.map(&cases, |worker, &(index, case)| {
            let mut results = [CaseResult::default(), CaseResult::default()];
            let first = first_to_run(number, index);
            for side in [first, 1 - first] {
                let judge = CaseJudge::new(&self.tools[side], &self.programs[side]);
                results[side] = judge.judge(worker, case[side]);
                observe(Event::Judged(results[side].verdict));
            }
            results
        })
    }
}

/// Which program starts, 0 or 1, in the pattern ABBA BAAB. So each starts equally often, and no
/// periodic load on the machine falls on one of them.
fn first_to_run(round: usize, case: usize) -> usize {
    (round.count_ones() as usize + case) % 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_program_starts_equally_often_in_rounds_and_in_cases() {
        let starts = |case| (0..8).map(|round| first_to_run(round, case)).collect::<Vec<_>>();
        assert_eq!(starts(0), [0, 1, 1, 0, 1, 0, 0, 1]);
        assert_eq!(starts(1), [1, 0, 0, 1, 0, 1, 1, 0]);
    }
}
