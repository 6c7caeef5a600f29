//! Sets a case up for one run: the files in the working folder, and the job that starts the program.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::case_run::CaseRun;
use super::command;
use super::worker::sandbox_failed;
use crate::judge::checker::objective::SEARCHED_STDERR;
use crate::model::{Limits, Variation};
use crate::problem::Data;
use crate::run::Worker;
use crate::sandbox::{Job, WorkDir};
use crate::support::error::{AtPath, Result};
use crate::support::files::temporary_folder;

pub struct Setup<'a> {
    /// The caller adds the standard streams.
    pub job: Job<'a>,
    /// Holds the input of a command that runs in the user's own folder.
    pub input_folder: Option<TempDir>,
}

impl Setup<'_> {
    pub fn new(worker: &mut Worker, run: &CaseRun, limits: Limits) -> Result<Self> {
        let input_name = run.input_name();
        let mut case_files: Vec<_> = run.case.file_names().collect();
        if let Some(name) = &input_name {
            case_files.push(name);
        }
        let program = run.program.case_command(limits.memory, &case_files);

        // The case's files take the place of the program's data files of the same name. So a
        // student's old output cannot stand in for a new one.
        case_files.retain(|name| !is_supplied_to_be_changed(run, name));
        let mut given: Vec<_> = run.case.given.files.iter().collect();
        if run.options.variation == Some(Variation::WithWithheldFiles) {
            given.extend(&run.case.given.withheld_files);
        }
        let given_names: Vec<_> =
            given.iter().map(|(name, _)| name.as_str()).chain(input_name.as_deref()).collect();
        worker.put_data(run.program, &case_files, &given_names).map_err(sandbox_failed)?;
        let work_dir = worker.work_dir(run.program).map_err(sandbox_failed)?;
        for (name, data) in given {
            put_file(work_dir, run, name, data)?;
        }

        // The input is always copied: from the case's own file, a path would lead to its answer.
        let mut input_folder = None;
        let input_path = match input_name {
            Some(name) if run.program.cwd.is_some() => {
                let path = input_folder.insert(temporary_folder()?).path().join(name);
                copy_input(run, &path)?;
                Some(path.to_string_lossy().into_owned())
            }
            Some(name) => {
                put_file(work_dir, run, &name, run.case.input())?;
                Some(name)
            }
            None => None,
        };
        let words = command::started(run, &program, input_path.as_deref())?;
        let mut job = run.program.case_job(words, limits, run.options.is_randomized);
        // A trial or two are not worth an interpreter of their own.
        if run.options.variation.is_none() {
            run.program.allow_warm_start(&mut job);
        }
        if run.problem.objective.is_some() {
            job.kept_errors = SEARCHED_STDERR.0 as usize;
        }
        Ok(Self { job, input_folder })
    }
}

/// Whether the teacher supplies this file and the case expects it back, so that it must be there.
fn is_supplied_to_be_changed(run: &CaseRun, name: &str) -> bool {
    let is_expected = run.case.expected.files.iter().any(|(expected, _)| expected == name);
    is_expected && run.problem.submission.supplied.all().any(|file| file.name == Path::new(name))
}

fn put_file(work_dir: &mut WorkDir, run: &CaseRun, name: &str, data: &Data) -> Result<()> {
    let mut content = data.open(run.problem.reads_inputs_as()).at(data.place())?;
    work_dir.put(Path::new(name), &mut content).map_err(sandbox_failed)
}

fn copy_input(run: &CaseRun, path: &Path) -> Result<()> {
    let input = run.case.input();
    let mut content = input.open(run.problem.reads_inputs_as()).at(input.place())?;
    let mut copy = File::create(path).at(path)?;
    io::copy(&mut content, &mut copy).at(path)?;
    Ok(())
}
