//! Has a problem's reference solver make the answers to a case.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use super::invoke::{self, TOOL_LIMITS};
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Cause, Verdict};
use crate::problem::{Case, Channel, Data};
use crate::run::execute::batch;
use crate::run::execute::case_run::{CaseRun, CaseRunOptions};
use crate::run::execute::worker::unreadable_output;
use crate::run::{Tool, Tools, Worker};
use crate::sandbox;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files::is_junk;
use crate::support::text::visible;
use crate::support::units::ByteSize;

/// An output may be twice its answer's size, so this gives the reference a tool's output limit.
const ASSUMED_ANSWER_SIZE: ByteSize = ByteSize(TOOL_LIMITS.output.0 / 2);

/// What the reference left, as in [`crate::problem::Expected`].
#[derive(Default)]
pub struct Solution {
    pub output: Option<File>,
    pub stderr: Option<File>,
    /// Each with its name.
    pub files: Vec<(String, File)>,
}

/// What the reference gives on a case, under the case's limits, for each of the case's answers.
/// If the case is to have `output_files` and names none, those are all files that the run changed.
/// `tools` must hold a reference.
pub fn solve(worker: &mut Worker, tools: &Tools, case: &Case) -> Result<Solution> {
    let problem = tools.problem;
    let reference = tools.reference.as_ref().expect("the caller has built a reference");
    let run = CaseRun { problem, program: reference, case, options: CaseRunOptions::default() };
    let attempt = batch::run(worker, &run, ASSUMED_ANSWER_SIZE)?;
    let failure =
        |ruling| invoke::failure(Tool::Reference.name(), ruling, reference, &attempt.execution);
    if let Some(ruling) = attempt.failure {
        return Err(failure(ruling));
    }

    let mut solution = Solution::default();
    for ((channel, _), file) in case.answers().zip(attempt.outputs.files) {
        let Some(file) = file else {
            let name = visible(channel.label().unwrap_or_default().as_bytes());
            let cause = Cause::FileNotWritten { name, printed_instead: false };
            return Err(failure(Ruling::new(Verdict::WrongAnswer, cause)));
        };
        match channel {
            Channel::Stderr => solution.stderr = Some(file),
            Channel::File(name) if channel != case.output_channel() => {
                solution.files.push((name.to_owned(), file));
            }
            _ => solution.output = Some(file),
        }
    }

    let wants_files = problem.case_setup.tables.answer_paths(&case.name).files.is_some();
    if wants_files && solution.files.is_empty() {
        solution.files = changed_files(worker, &run).map_err(unreadable_output)?;
        if solution.files.is_empty() {
            return Err(failure(Ruling::new(Verdict::WrongAnswer, Cause::NoFileWritten)));
        }
    }
    Ok(solution)
}

/// The files that the run which has just ended made, and the given ones that it changed.
fn changed_files(worker: &mut Worker, run: &CaseRun) -> io::Result<Vec<(String, File)>> {
    let mut changed = Vec::new();
    for path in batch::new_files(worker, run)? {
        let Some(name) = path.to_str() else { continue };
        if path.iter().any(is_junk) || Channel::File(name) == run.case.output_channel() {
            continue;
        }
        if let Some(copy) = take_copy(worker, run, name)? {
            changed.push((name.to_owned(), copy));
        }
    }
    for (name, given) in &run.case.given.files {
        if let Some(mut copy) = take_copy(worker, run, name)?
            && differs(&mut copy, given, run)?
        {
            changed.push((name.clone(), copy));
        }
    }
    Ok(changed)
}

/// A copy of a file in the working folder, which the next run empties.
fn take_copy(worker: &mut Worker, run: &CaseRun, name: &str) -> io::Result<Option<File>> {
    let Some(mut file) = worker.work_dir(run.program)?.take(Path::new(name))? else {
        return Ok(None);
    };
    let mut copy = sandbox::input_file(&mut file)?;
    copy.rewind()?;
    Ok(Some(copy))
}

/// Whether `file` is no longer as it was given. Leaves it at its start.
fn differs(file: &mut File, given: &Data, run: &CaseRun) -> io::Result<bool> {
    let before = given.open(run.problem.reads_inputs_as()).and_then(Digest::of).ok();
    let now = Digest::of(&mut *file)?;
    file.rewind()?;
    Ok(before != Some(now))
}
