//! Runs a program on one case of an interactive problem, and rules on the dialogue.

use std::path::Path;

use super::attempt::{Attempt, attempt};
use super::case_run::CaseRun;
use super::dialogue::{self, Dialogue};
use super::setup::Setup;
use super::worker::{sandbox_failed, unreadable_output};
use crate::judge::checker::protocol::OUTPUT;
use crate::judge::verdict::interaction::IDLE_LIMIT;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Excerpt, Verdict};
use crate::run::Worker;
use crate::run::exclusion::Company;
use crate::run::tools::checker::BuiltChecker;
use crate::sandbox::{self, Execution, Job, WorkDir};
use crate::support::error::Result;

pub struct Interaction {
    pub ruling: Ruling,
    /// The program's run.
    pub execution: Execution,
    pub transcript: Excerpt,
}

/// If the interactor accepts, a `checker` then judges the file that the interactor wrote.
pub fn interact(
    worker: &mut Worker,
    run: &CaseRun,
    interactor: &BuiltChecker,
    checker: Option<&BuiltChecker>,
) -> Result<Interaction> {
    let limits = run.limits();
    let mut interactor_dir = worker.take_interactor_dir().map_err(sandbox_failed)?;
    let attempt = attempt(worker, run, limits, |worker, company| {
        run_once(worker, run, interactor, &mut interactor_dir, company)
    })?;
    let Dialogue { exchange, transcript, .. } = attempt.outputs;

    let interactors_ruling = interactor.ruling(
        worker.runner,
        &mut interactor_dir,
        run.case,
        &exchange.interactor,
        None,
    )?;
    let is_known_right = interactors_ruling.verdict == Verdict::Accepted && checker.is_none();
    let mut ruling = exchange.decide(attempt.failure, interactors_ruling, &limits);
    if is_known_right && run.case.expected.exit_code.is_none() {
        ruling = ruling.despite_right_output();
    }
    if ruling.verdict == Verdict::Accepted
        && let Some(checker) = checker
    {
        let written = match interactor_dir.take(Path::new(OUTPUT)).map_err(sandbox_failed)? {
            Some(file) => file,
            None => sandbox::output_file().map_err(sandbox_failed)?,
        };
        let checked = checker.check(worker, run.case, Some(run.program), &written)?;
        ruling = Ruling { objective: checked.objective.or(ruling.objective), ..checked };
    }
    worker.return_interactor_dir(interactor_dir);
    Ok(Interaction { ruling, execution: attempt.execution, transcript })
}

fn run_once(
    worker: &mut Worker,
    run: &CaseRun,
    interactor: &BuiltChecker,
    interactor_dir: &mut WorkDir,
    company: Company,
) -> Result<Attempt<Dialogue>> {
    let limits = run.limits();
    let interactor_time = interactor.limits().time;
    let mut interactor_job = interactor.prepare(interactor_dir, run.case, Some(run.program))?;
    let setup = Setup::new(worker, run, limits)?;
    let mut program_job = setup.job;

    let mut wall_time = limits.wall_time();
    match company {
        Company::BesideOthers => program_job.idle_limit = Some(IDLE_LIMIT),
        // The second run leaves room for all the time that the interactor may use.
        Company::Alone => wall_time += 2 * interactor_time,
    }
    program_job.wall_time = Some(wall_time);
    interactor_job.wall_time = Some(wall_time + interactor_time);
    interactor_job.records_reads = worker.is_recording();

    let _turn = worker.runner.exclusion.wait_for_turn(company);
    let dialogue = dialogue::hold(
        |stdin, stdout| {
            let job = Job { stdin: Some(stdin), ..program_job };
            worker.execute_in_turn(run.program, job, Some(stdout))
        },
        |stdin, stdout| {
            interactor_dir.run_into(&Job { stdin: Some(stdin), ..interactor_job }, Some(stdout))
        },
        limits.output,
    );
    let mut dialogue = dialogue.map_err(sandbox_failed)?;
    worker.keep_left_files(run.program).map_err(unreadable_output)?;
    worker.note_reads(dialogue.exchange.interactor.reads.take());
    Ok(Attempt {
        is_inconclusive: dialogue.exchange.needs_more_time(&limits),
        ..Attempt::new(dialogue.exchange.program.clone(), dialogue.output_size, dialogue)
    })
}
