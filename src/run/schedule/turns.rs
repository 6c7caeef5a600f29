//! Runs two programs in turns on the same cases, so that both meet the machine in the same state.

use std::sync::Arc;

use crate::model::CaseResult;
use crate::problem::Case;
use crate::program::build::Artifact;
use crate::run::execute::case::CaseJudge;
use crate::run::plan::entry::PlanEntry;
use crate::run::{Event, Observer, Runner, Tool, Tools};
use crate::support::error::{Error, Result};

/// Two programs for one problem, built.
pub struct Turns<'a> {
    runner: &'a Runner,
    tools: Tools<'a>,
    programs: [Arc<Artifact>; 2],
}

impl<'a> Turns<'a> {
    pub fn new(runner: &'a Runner, entries: [&PlanEntry<'a>; 2]) -> Result<Self> {
        let problem = entries[0].problem;
        let [one, other] = entries.map(|entry| {
            let built = runner.build(&entry.submission.program, problem.submission_role());
            built.map_err(|failure| Error::judge(failure.cause))
        });
        let tools = runner.build_tools(problem, Tool::CHECKERS)?;
        Ok(Self { runner, tools, programs: [one?, other?] })
    }

    /// Judges both programs on each case, one right after the other. Rounds are numbered from 0.
    pub fn round(&self, number: usize, cases: &[&Case], observe: Observer) -> Vec<[CaseResult; 2]> {
        observe(Event::Judging(2 * cases.len()));
        let cases: Vec<_> = cases.iter().enumerate().collect();
        self.runner.map(&cases, |worker, &(place, case)| {
            let first = first_to_run(number, place);
            let mut results = [first, 1 - first].map(|side| {
                let result = CaseJudge::new(&self.tools, &self.programs[side]).judge(worker, case);
                observe(Event::Judged(result.verdict));
                result
            });
            results.rotate_left(first);
            results
        })
    }
}

/// 0 or 1, as in ABBA BAAB: each starts equally often, and no rhythm of the machine keeps in step.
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
