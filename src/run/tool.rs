//! Runs a problem's validator, generator and reference solver for what they give.

use std::fs::File;
use std::io::Seek;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Worker;
use super::attempt::{open_input, sandbox_failed};
use super::worker::Call;
use crate::judge::execution::{self, Ruling};
use crate::model::{Limits, Verdict};
use crate::problem::Problem;
use crate::program::build::Artifact;
use crate::sandbox::{self, Ending, Execution};
use crate::support::error::{AtPath, Error};
use crate::support::units::ByteSize;

pub const TOOL_MEMORY: ByteSize = ByteSize::mib(2048);
pub const TOOL_OUTPUT: ByteSize = ByteSize::mib(1024);
const LIMITS: Limits =
    Limits { time: Duration::from_secs(30), memory: TOOL_MEMORY, output: TOOL_OUTPUT };
const WALL_TIME: Duration = Duration::from_secs(45);

/// Why a tool did not give what it is for.
#[derive(Clone, Debug)]
pub enum ToolFailure {
    /// It refused, crashed or broke a limit; with what it said.
    Failed(String),
    /// The judge's side failed, or was interrupted.
    Judge(Error),
}

impl From<Error> for ToolFailure {
    fn from(error: Error) -> Self {
        Self::Judge(error)
    }
}

impl std::fmt::Display for ToolFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Failed(said) => said.fmt(f),
            Self::Judge(error) => error.fmt(f),
        }
    }
}

impl Worker<'_> {
    /// `validator` is built from `path`. `Failed` means that the input is not valid.
    pub fn validate(
        &mut self,
        problem: &Problem,
        (path, validator): (&Path, &Arc<Artifact>),
        case: &str,
        input: &Path,
    ) -> Result<(), ToolFailure> {
        let stdin = sandbox::input_file(&mut open_input(problem, input)?).at(input)?;
        let call = Call {
            args: problem.validator_args(path, case),
            stdin: Some(stdin.as_fd()),
            wall_time: Some(WALL_TIME),
            ..Call::under(LIMITS)
        };
        let execution = self.execute(validator, call).map_err(sandbox_failed)?;
        if let Some(ruling) = execution::broken_limit(&execution, &LIMITS, ByteSize(0)) {
            return Err(Error::judge(format!("the validator failed: {}", ruling.message)).into());
        }
        let code = problem.validator_protocol.valid_exit_code();
        let valid = Ending::Exited(code);
        match validator.in_authors_terms(&execution.stderr.message()) {
            _ if execution.ending == valid => Ok(()),
            _ if matches!(execution.ending, Ending::Exited(0 | 42)) => {
                Err(ToolFailure::Failed(format!(
                    "the validator {}, not {code}; see `protocol` under [validate]",
                    execution::ending_words(&execution.ending)
                )))
            }
            said if said.is_empty() => Err(ToolFailure::Failed(format!(
                "the validator {}",
                execution::ending_words(&execution.ending)
            ))),
            said => Err(ToolFailure::Failed(said)),
        }
    }

    /// The input that the generator prints for `args`.
    pub fn generate(
        &mut self,
        generator: &Arc<Artifact>,
        args: &[String],
    ) -> Result<File, ToolFailure> {
        let mut output = sandbox::output_file().map_err(sandbox_failed)?;
        let call = Call {
            args,
            stdout: Some(output.as_fd()),
            wall_time: Some(WALL_TIME),
            ..Call::under(LIMITS)
        };
        let execution = self.execute(generator, call).map_err(sandbox_failed)?;
        let size = ByteSize(output.metadata().map_err(sandbox_failed)?.len());
        output.rewind().map_err(sandbox_failed)?;
        match execution::failed_run(&execution, &LIMITS, size, &generator.language) {
            None => Ok(output),
            Some(ruling) => Err(failure("the generator", ruling, generator, &execution)),
        }
    }

    /// The answer that the reference gives for `input`, under the case's limits.
    pub fn solve(
        &mut self,
        problem: &Problem,
        reference: &Arc<Artifact>,
        case: &str,
        input: &Path,
    ) -> Result<File, ToolFailure> {
        let attempt = self.attempt(problem, reference, case, input, ByteSize(TOOL_OUTPUT.0 / 2))?;
        match attempt.failure {
            None => Ok(attempt.output),
            Some(ruling) => Err(failure("the reference", ruling, reference, &attempt.execution)),
        }
    }
}

fn failure(tool: &str, ruling: Ruling, artifact: &Artifact, execution: &Execution) -> ToolFailure {
    let said = artifact.in_authors_terms(&execution.stderr.message());
    let message = format!("{tool} failed: {}\n{said}", ruling.message).trim_end().to_owned();
    match ruling.verdict {
        Verdict::JudgeError | Verdict::Skipped => Error::judge(message).into(),
        _ => ToolFailure::Failed(message),
    }
}
