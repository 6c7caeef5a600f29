//! Runs one program on one input, and finds what fails it whatever its output.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Worker;
use super::worker::Call;
use crate::judge::execution::{self, Ruling};
use crate::model::{Limits, Verdict};
use crate::problem::Problem;
use crate::program::build::Artifact;
use crate::sandbox::{self, Execution};
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::{display_path, open_clean, shell_words};
use crate::support::units::ByteSize;

const DEFAULT_OUTPUT_LIMIT: ByteSize = ByteSize::mib(64);

/// A program's run on one input, before its output is checked.
pub struct Attempt {
    pub execution: Execution,
    /// At its start.
    pub output: File,
    /// Why it fails, whatever the output.
    pub failure: Option<Ruling>,
    /// What may explain a missing output.
    pub(super) hint: Option<String>,
}

impl Worker<'_> {
    /// Runs a program on `input` under the case's limits, again and alone if others may have slowed it.
    pub fn attempt(
        &mut self,
        problem: &Problem,
        artifact: &Arc<Artifact>,
        case: &str,
        input: &Path,
        answer_size: ByteSize,
    ) -> Result<Attempt> {
        let limits = limits_for(problem, case, artifact, answer_size);
        let mut attempt = self.attempt_once(problem, artifact, input, limits, false)?;
        if self.runner.cells.len() > 1
            && execution::deserves_a_run_alone(&attempt.execution, &limits)
        {
            attempt = self.attempt_once(problem, artifact, input, limits, true)?;
        }
        attempt.failure = attempt.failure.map(|failure| self.blame(artifact, failure));
        Ok(attempt)
    }

    /// The same failure, unless it is a crash that the judge's side caused.
    pub(super) fn blame(&mut self, artifact: &Arc<Artifact>, failure: Ruling) -> Ruling {
        let is_crash = failure.verdict == Verdict::RuntimeError;
        let fault = is_crash.then(|| self.fault_behind_crash(artifact)).flatten();
        fault.map_or(failure, Ruling::judge_error)
    }

    fn attempt_once(
        &mut self,
        problem: &Problem,
        artifact: &Arc<Artifact>,
        input: &Path,
        limits: Limits,
        alone: bool,
    ) -> Result<Attempt> {
        let mut content = open_input(problem, input)?;
        let stdin = match &problem.input_file {
            Some(name) => {
                let cell = self.cell(artifact).map_err(sandbox_failed)?;
                cell.put(Path::new(name), &mut content).map_err(sandbox_failed)?;
                None
            }
            None => Some(sandbox::input_file(&mut content).at(input)?),
        };
        let mut output = sandbox::output_file().map_err(sandbox_failed)?;
        let call = Call {
            stdin: stdin.as_ref().map(File::as_fd),
            stdout: Some(output.as_fd()),
            alone,
            ..Call::under(limits)
        };
        let execution = self.execute(artifact, call).map_err(sandbox_failed)?;

        let size_of = |file: &File| {
            file.metadata().map(|found| ByteSize(found.len())).map_err(unreadable_output)
        };
        let mut size = size_of(&output)?;
        let cell = self.cell(artifact).map_err(sandbox_failed)?;
        let (mut hint, mut unwritten) = (None, None);
        if let Some(name) = &problem.output_file {
            match cell.take(Path::new(name)).map_err(sandbox_failed)? {
                Some(file) => (size, output) = (size.max(size_of(&file)?), file),
                None => {
                    let instead =
                        if size.0 > 0 { "; it printed to standard output instead" } else { "" };
                    let message = format!(
                        "did not write the file {}{instead}",
                        display_path(Path::new(name))
                    );
                    unwritten = Some(Ruling::new(Verdict::WrongAnswer, message));
                }
            }
        } else if size.0 == 0 {
            let files = cell.files().map_err(sandbox_failed)?;
            let is_input =
                |file: &Path| problem.input_file.as_ref().is_some_and(|name| file == name);
            hint = files.iter().find(|file| !is_input(file) && file.components().count() == 1).map(|file| {
                let name = shell_words([file.to_string_lossy()]);
                format!("it printed nothing but wrote the file {name}; if that is its output, use --output-file {name}")
            });
        }
        output.rewind().map_err(unreadable_output)?;
        let failure =
            execution::failed_run(&execution, &limits, size, &artifact.language).or(unwritten);
        Ok(Attempt { execution, output, failure, hint })
    }

    /// A crash is the program's own only if its files are there, and its runtime can run anything at all.
    fn fault_behind_crash(&mut self, artifact: &Arc<Artifact>) -> Option<String> {
        if !artifact.is_intact() {
            return Some("the cache was deleted during the run: run the command again".to_owned());
        }
        let (runner, language) = (self.runner, &artifact.language);
        crate::program::language::template::tool_of(&language.run)?;
        let fault = runner.runtime_faults.get(language.id.clone(), || {
            let limits = Limits {
                time: Duration::from_secs(10),
                memory: ByteSize::mib(512),
                output: DEFAULT_OUTPUT_LIMIT,
            };
            let outcome =
                runner.builder.build_empty(language)?.map_err(|failure| failure.message).and_then(
                    |empty| {
                        let execution = self
                            .execute(&Arc::new(empty), Call::under(limits))
                            .map_err(|error| error.to_string())?;
                        execution::failed_run(&execution, &limits, ByteSize(0), language)
                            .map_or(Ok(()), |ruling| Err(ruling.message))
                    },
                );
            outcome.err().filter(|_| !runner.is_interrupted())
        });
        fault.map(|cause| {
            format!(
                "{} cannot run even an empty program ({cause}); check its installation and its \
                 flags, or let it read more with --allow-read",
                language.name
            )
        })
    }
}

/// An input as programs get it.
pub fn open_input(problem: &Problem, path: &Path) -> Result<Box<dyn Read>> {
    Ok(match problem.keeps_bytes() {
        true => Box::new(File::open(path).at(path)?),
        false => Box::new(open_clean(path).at(path)?),
    })
}

pub(super) fn limits_for(
    problem: &Problem,
    case: &str,
    artifact: &Artifact,
    answer_size: ByteSize,
) -> Limits {
    let own = problem.limits_of(case);
    let roomy = DEFAULT_OUTPUT_LIMIT.max(ByteSize(answer_size.0.saturating_mul(2)));
    Limits {
        time: own.time.mul_f64(artifact.language.time_factor.0),
        memory: own.memory,
        output: own.output.unwrap_or(roomy),
    }
}

pub(super) fn sandbox_failed(cause: io::Error) -> Error {
    Error::judge(format!("the sandbox failed: {cause}"))
}

pub(super) fn unreadable_output(cause: io::Error) -> Error {
    Error::judge(format!("the program's output cannot be read: {cause}"))
}
