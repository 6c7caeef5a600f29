//! Runs a program on a case that is not interactive, and collects its outputs.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use super::attempt::{Attempt, attempt};
use super::case_run::CaseRun;
use super::setup::Setup;
use super::worker::{sandbox_failed, unreadable_output};
use crate::judge::verdict::ruling::Ruling;
use crate::model::{BrokenLimit, Doubt, DoubtCause, Limits, Variation, Verdict};
use crate::problem::{Channel, Data, Problem};
use crate::program::language::printed_by_function;
use crate::run::Worker;
use crate::run::exclusion::Company;
use crate::sandbox::{self, Execution, Input, InputKey, Job, Termination};
use crate::support::error::{AtPath, Result};
use crate::support::files::stamp::Stamp;
use crate::support::units::ByteSize;

/// So much of standard error is kept, where a case compares it.
const LARGEST_STDERR: ByteSize = ByteSize::mib(16);

pub struct Outputs {
    pub stdout: File,
    /// One for each of the case's answers; `None` for a file that was not written.
    pub files: Vec<Option<File>>,
    /// What may explain a missing output.
    pub doubt: Option<Doubt>,
}

/// `answer_size` decides the output limit, unless the problem states one.
pub fn run(worker: &mut Worker, run: &CaseRun, answer_size: ByteSize) -> Result<Attempt<Outputs>> {
    let limits = run.limits_for_answer(answer_size);
    attempt(worker, run, limits, |worker, company| run_once(worker, run, limits, company))
}

fn run_once(
    worker: &mut Worker,
    run: &CaseRun,
    limits: Limits,
    company: Company,
) -> Result<Attempt<Outputs>> {
    let setup = Setup::new(worker, run, limits)?;
    let turn = worker.runner.exclusion.wait_for_turn(company);
    let stdin = standard_input(worker, run)?;
    let stdout = sandbox::output_file().map_err(sandbox_failed)?;
    let mut job = setup.job;
    job.stdin = stdin.as_ref().map(|input| input.file.as_fd());
    job.stdout = Some(stdout.as_fd());
    if run.case.expected.stderr.is_some() {
        job.kept_errors = LARGEST_STDERR.0 as usize;
    }
    let execution = match &stdin {
        Some(input) if run.options.variation == Some(Variation::LineAtATime) => {
            sandbox::type_into(&input.file, |keyboard| {
                worker.execute_in_turn(run.program, Job { stdin: Some(keyboard), ..job }, None)
            })
        }
        _ => worker.execute_in_turn(run.program, job, None),
    };
    let execution = execution.map_err(sandbox_failed)?;
    drop(turn);
    if let Some(folder) = &setup.input_folder {
        worker.forget_reads_in(folder.path());
    }

    let mut attempt = collect_outputs(worker, run, execution, stdout).map_err(unreadable_output)?;
    worker.keep_left_files(run.program).map_err(unreadable_output)?;
    // Another run may have tampered with a shared copy of the input.
    attempt.is_inconclusive = stdin.is_some_and(|input| !input.is_intact());
    let expects_only_stdout = run.case.answers().map(|(channel, _)| channel).eq([Channel::Stdout]);
    // A program that fails half way may have written any file.
    let has_ended_well = attempt.execution.termination == Termination::Exited(0);
    let is_silent = attempt.output_size == ByteSize(0);
    if expects_only_stdout && has_ended_well && is_silent && !run.problem.shares_folder() {
        let written = new_files(worker, run).map_err(unreadable_output)?;
        attempt.outputs.doubt = output_file_doubt(written);
    }
    Ok(attempt)
}

/// `None` if the case has no input, or gives it in a file.
fn standard_input(worker: &Worker, run: &CaseRun) -> Result<Option<Input>> {
    let Some(data) = &run.case.given.input else { return Ok(None) };
    if run.input_name().is_some() {
        return Ok(None);
    }
    let is_exact = run.problem.keeps_bytes();
    let size = data.size()?;
    let key = match data.file() {
        Some(file) if run.options.shares_input => {
            Some(InputKey { stamp: Stamp::of([file]), is_exact })
        }
        _ => None,
    };
    let mut content = data.open(run.problem.reads_inputs_as()).at(data.place())?;
    let input = worker.runner.inputs.open(&mut content, size, key).at(data.place())?;
    Ok(Some(input))
}

fn collect_outputs(
    worker: &mut Worker,
    run: &CaseRun,
    execution: Execution,
    stdout: File,
) -> io::Result<Attempt<Outputs>> {
    let work_dir = worker.work_dir(run.program)?;
    let mut largest = stdout.metadata()?.len();
    let mut files = Vec::new();
    for (channel, _) in run.case.answers() {
        let mut file = match channel {
            Channel::Stdout => Some(stdout.try_clone()?),
            Channel::Stderr => {
                let mut printed = execution.stderr.head.as_slice();
                if run.problem.function().is_some() {
                    printed = printed_by_function(printed);
                }
                Some(sandbox::input_file(&mut printed)?)
            }
            Channel::File(name) => work_dir.take(Path::new(name))?,
        };
        if let Some(file) = &mut file {
            largest = largest.max(file.metadata()?.len());
            file.rewind()?;
        }
        files.push(file);
    }

    let mut failure = None;
    if run.case.expected.stderr.is_some() && execution.stderr.total_bytes > LARGEST_STDERR.0 {
        let cause = BrokenLimit::Stderr { limit: LARGEST_STDERR };
        failure = Some(Ruling::new(Verdict::OutputLimit, cause));
    }
    let outputs = Outputs { stdout, files, doubt: None };
    Ok(Attempt { failure, ..Attempt::new(execution, ByteSize(largest), outputs) })
}

/// The files that the run which has just ended left in its working folder, and was not given.
pub fn new_files(worker: &mut Worker, run: &CaseRun) -> io::Result<Vec<PathBuf>> {
    let mut given: Vec<_> = run.case.given.files.iter().map(|(name, _)| name.clone()).collect();
    if let Some(name) = run.input_name() {
        given.push(name);
    }
    let mut files = worker.work_dir(run.program)?.files()?;
    files.retain(|file| !run.program.has_data(file) && given.iter().all(|name| file != name));
    Ok(files)
}

/// A program that printed nothing may have written its answer to a file in its working folder.
fn output_file_doubt(written: Vec<PathBuf>) -> Option<Doubt> {
    let file = written.into_iter().find(|file| file.iter().count() == 1)?;
    Some(DoubtCause::OutputInFile { file }.into())
}

/// A copy of an input, as programs get it.
pub fn input_copy(problem: &Problem, data: &Data) -> Result<File> {
    let mut content = data.open(problem.reads_inputs_as()).at(data.place())?;
    sandbox::input_file(&mut content).at(data.place())
}
