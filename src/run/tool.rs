//! Runs a problem's validators, generator and reference solver for what they give.

use std::fs::File;
use std::io::Seek;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use super::attempt::input_file;
use super::worker::sandbox_failed;
use super::{Tool, Tools, Worker};
use crate::judge::execution::{self, Ruling};
use crate::model::{Limits, Verdict};
use crate::problem::Case;
use crate::program::build::Artifact;
use crate::sandbox::{self, Execution, Job, Termination};
use crate::support::error::{Error, Result};
use crate::support::units::ByteSize;

pub const TOOL_MEMORY: ByteSize = ByteSize::mib(2048);
pub const TOOL_OUTPUT: ByteSize = ByteSize::mib(1024);
const LIMITS: Limits =
    Limits { time: Duration::from_secs(30), memory: TOOL_MEMORY, output: TOOL_OUTPUT };
const WALL_TIME: Option<Duration> = Some(Duration::from_secs(45));

impl Worker<'_> {
    /// Why the case's input is not valid, in the words of the first validator that refuses it.
    pub fn validate(&mut self, tools: &Tools, case: &Case) -> Result<Option<String>> {
        let (problem, code) = (tools.problem, tools.problem.validator_protocol.valid_exit_code());
        for (path, validator) in &tools.validators {
            let stdin = input_file(problem, case.input())?;
            let job = validator.job(problem.validator_args(path, &case.name), LIMITS);
            let job = Job { stdin: Some(stdin.as_fd()), wall_time: WALL_TIME, ..job };
            let execution = self.execute_tool(validator, &job).map_err(sandbox_failed)?;
            if let Some(failure) = execution.broken_limit(&LIMITS, ByteSize(0)) {
                return Err(Error::judge(format!("the validator failed: {}", failure.message)));
            }
            let said = validator.in_authors_terms(&execution.stderr.message());
            return Ok(Some(match execution.termination {
                Termination::Exited(given) if given == code => continue,
                termination @ Termination::Exited(0 | 42) => {
                    format!(
                        "the validator {termination}, not {code}; see `protocol` under [validate]"
                    )
                }
                termination if said.is_empty() => format!("the validator {termination}"),
                _ => said,
            }));
        }
        Ok(None)
    }

    fn execute_tool(&mut self, tool: &Arc<Artifact>, job: &Job) -> std::io::Result<Execution> {
        tool.put_data(self.work_dir(tool)?, &[])?;
        self.execute(tool, job)
    }

    /// The input that the generator prints for `args`.
    pub fn generate(&mut self, tools: &Tools, args: &[String]) -> Result<File> {
        let generator = tools.generator.as_ref().expect("its caller asks for a generator");
        let mut output = sandbox::output_file().map_err(sandbox_failed)?;
        let job = Job {
            stdout: Some(output.as_fd()),
            wall_time: WALL_TIME,
            ..generator.job(args, LIMITS)
        };
        let execution = self.execute_tool(generator, &job).map_err(sandbox_failed)?;
        let size = ByteSize(output.metadata().map_err(sandbox_failed)?.len());
        output.rewind().map_err(sandbox_failed)?;
        match execution::failed_run(&execution, &LIMITS, size, 0, &generator.language) {
            None => Ok(output),
            Some(ruling) => Err(failure(Tool::Generator, ruling, generator, &execution)),
        }
    }

    /// The answer that the reference gives on a case, under the case's limits.
    pub fn solve(&mut self, tools: &Tools, case: &Case) -> Result<File> {
        let reference = tools.reference.as_ref().expect("its caller asks for a reference");
        let mut attempt =
            self.run_case(tools.problem, reference, case, ByteSize(TOOL_OUTPUT.0 / 2))?;
        match attempt.failure {
            None => Ok(attempt.left.files.remove(0)),
            Some(ruling) => Err(failure(Tool::Reference, ruling, reference, &attempt.execution)),
        }
    }
}

fn failure(tool: Tool, ruling: Ruling, artifact: &Artifact, execution: &Execution) -> Error {
    let said = artifact.in_authors_terms(&execution.stderr.message());
    let message = format!("the {} failed: {}\n{said}", tool.name(), ruling.message);
    match ruling.verdict {
        Verdict::JudgeError | Verdict::Skipped => Error::judge(message.trim_end()),
        _ => Error::tool(message.trim_end()),
    }
}
