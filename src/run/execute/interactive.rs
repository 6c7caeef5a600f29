//! Judges one case of an interactive problem.

use std::path::Path;
use std::sync::Arc;

use super::attempt::{Attempt, limits_for};
use super::dialogue;
use super::dialogue::Dialogue;
use super::worker::sandbox_failed;
use crate::judge::checker::protocol::OUTPUT;
use crate::judge::verdict::interaction::IDLE_LIMIT;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Excerpt, Verdict};
use crate::problem::Case;
use crate::program::build::Artifact;
use crate::run::tools::checker::BuiltChecker;
use crate::run::{Tools, Worker};
use crate::sandbox::{self, Execution, Job};
use crate::support::error::Result;
use crate::support::units::ByteSize;

impl Worker<'_> {
    /// The verdict, the program's run, and the transcript.
    pub fn interact(
        &mut self,
        tools: &Tools,
        interactor: &BuiltChecker,
        program: &Arc<Artifact>,
        case: &Case,
    ) -> Result<(Ruling, Execution, Excerpt)> {
        let (runner, problem, its_limits) = (self.runner, tools.problem, interactor.limits());
        let limits = limits_for(problem, case, program, ByteSize(0));
        // An error drops the working folder, whose helper may be gone.
        let kept = self.work_dirs.interactor.take();
        let mut work_dir =
            kept.map_or_else(|| runner.sandbox.work_dir(None), Ok).map_err(sandbox_failed)?;
        let attempt = self.attempt(program, case, limits, |worker, alone| {
            let its_job = interactor.prepare(&mut work_dir, problem, case, Some(program))?;
            // A second run leaves room for all the time that the interactor may use.
            let wall_time = limits.wall_time() + its_limits.time * if alone { 2 } else { 0 };
            let setup = worker.set_up(problem, program, case, limits)?;
            let its_job = Job { records_reads: worker.reads.is_some(), ..its_job };
            let _turn = runner.turn(alone);
            let dialogue = dialogue::hold(
                |stdin, stdout| {
                    let job = Job {
                        stdin: Some(stdin),
                        wall_time: Some(wall_time),
                        idle_limit: (!alone).then_some(IDLE_LIMIT),
                        ..setup.job
                    };
                    worker.execute_now(program, &job, Some(stdout))
                },
                |stdin, stdout| {
                    let (stdin, wall_time) = (Some(stdin), Some(wall_time + its_limits.time));
                    work_dir.run_into(&Job { stdin, wall_time, ..its_job }, Some(stdout))
                },
                limits.output,
            );
            let mut dialogue = dialogue.map_err(sandbox_failed)?;
            worker.note_reads(dialogue.exchange.interactor.reads.take());
            Ok(Attempt {
                is_inconclusive: dialogue.exchange.needs_more_time(&limits),
                ..Attempt::new(dialogue.exchange.program.clone(), dialogue.output, dialogue)
            })
        })?;

        let Dialogue { exchange, transcript, .. } = attempt.left;
        let ruling = interactor.ruling(
            runner,
            &mut work_dir,
            (problem, case),
            &exchange.interactor,
            None,
        )?;
        let is_right = ruling.verdict == Verdict::Accepted && tools.checker.is_none();
        let mut ruling = exchange.decide(attempt.failure, ruling, &limits);
        if is_right && case.expected.exit_code.is_none() {
            ruling = ruling.despite_right_output();
        }
        if let Some(checker) =
            tools.checker.as_ref().filter(|_| ruling.verdict == Verdict::Accepted)
        {
            let written = work_dir.take(Path::new(OUTPUT)).transpose();
            let written = written.unwrap_or_else(sandbox::output_file).map_err(sandbox_failed)?;
            let checked = self.ask_checker(checker, problem, case, Some(program), &written)?;
            ruling = Ruling { objective: checked.objective.or(ruling.objective), ..checked };
        }
        self.work_dirs.interactor = Some(work_dir);
        Ok((ruling, attempt.execution, transcript))
    }
}
