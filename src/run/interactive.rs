//! Judges one case of an interactive problem.

use std::path::Path;
use std::sync::Arc;

use super::Worker;
use super::attempt::{limits_for, sandbox_failed};
use super::checker::Examiner;
use super::dialogue::{self, Dialogue};
use super::worker::Call;
use crate::judge::execution::{self, Ruling};
use crate::judge::protocol::OUTPUT;
use crate::model::{Limits, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::Artifact;
use crate::sandbox::{self, Cell};
use crate::support::error::Result;
use crate::support::units::ByteSize;

/// Who talks with whom, and about what.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    pub problem: &'a Problem,
    pub case: &'a Case,
    pub program: &'a Arc<Artifact>,
    pub interactor: &'a Examiner<'a>,
    pub checker: Option<&'a Examiner<'a>>,
}

impl Worker<'_> {
    pub(super) fn interact(&mut self, meeting: Meeting) -> Result<(Ruling, Dialogue)> {
        let Meeting { problem, case, program, interactor, checker } = meeting;
        let runner = self.runner;
        let limits = limits_for(problem, &case.name, program, ByteSize(0));
        // An error drops the cell, whose helper may be gone.
        let kept = self.cells.interactor.take();
        let mut cell =
            kept.map_or_else(|| runner.sandbox.cell(None), Ok).map_err(sandbox_failed)?;
        let mut dialogue = self.talk(meeting, &mut cell, limits, false)?;
        if dialogue.exchange.needs_more_time(&limits)
            || dialogue.exchange.may_have_read_past_the_end()
            || runner.cells.len() > 1
                && execution::deserves_a_run_alone(&dialogue.exchange.program, &limits)
        {
            dialogue = self.talk(meeting, &mut cell, limits, true)?;
        }

        let exchange = &dialogue.exchange;
        let question = interactor.question(problem, case);
        let ruling = interactor.ruling(runner, &mut cell, question, &exchange.interactor, "")?;
        let failure =
            execution::failed_run(&exchange.program, &limits, dialogue.output, &program.language);
        let failure = failure.map(|failure| self.blame(program, failure));
        let mut ruling = exchange.decide(failure, ruling, &limits);
        if let Some(checker) = checker.filter(|_| ruling.verdict == Verdict::Accepted) {
            let written = cell.take(Path::new(OUTPUT)).transpose();
            let written = written.unwrap_or_else(sandbox::output_file).map_err(sandbox_failed)?;
            ruling = self.ask_checker(checker, problem, case, &written)?;
        }
        self.cells.interactor = Some(cell);
        Ok((ruling, dialogue))
    }

    /// `again` runs the two alone, and leaves room for all the time that the interactor may use.
    /// It also tells for sure which side ended first.
    fn talk(
        &mut self,
        meeting: Meeting,
        cell: &mut Cell,
        limits: Limits,
        again: bool,
    ) -> Result<Dialogue> {
        let Meeting { problem, case, program, interactor, .. } = meeting;
        let args = interactor.prepare(cell, problem, case)?;
        let its_limits = interactor.limits();
        let wall_time = limits.wall_time() + its_limits.time * if again { 2 } else { 0 };
        let _turn = self.runner.turn(again);
        let dialogue = dialogue::hold(
            |stdin, stdout| {
                let (stdin, stdout, wall_time) = (Some(stdin), Some(stdout), Some(wall_time));
                self.execute_now(program, Call { stdin, stdout, wall_time, ..Call::under(limits) })
            },
            |stdin, stdout| {
                let (stdin, stdout) = (Some(stdin), Some(stdout));
                let wall_time = Some(wall_time + its_limits.time);
                let call =
                    Call { args: &args, stdin, stdout, wall_time, ..Call::under(its_limits) };
                call.run(&interactor.artifact, cell)
            },
            limits.output,
            again,
        );
        dialogue.map_err(sandbox_failed)
    }
}
