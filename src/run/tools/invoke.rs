//! Runs a problem's validators, generator and reference solver for what they give.

use std::fs::File;
use std::io::Seek;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::judge::verdict::execution;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Cause, Limits, Verdict};
use crate::problem::{Case, Channel, Data, Problem};
use crate::program::build::Artifact;
use crate::run::execute::attempt::{Attempt, input_file, unreadable_output};
use crate::run::execute::setup::input_name;
use crate::run::execute::worker::sandbox_failed;
use crate::run::{Tool, Tools, Worker};
use crate::sandbox::{self, Execution, Job, Termination};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files::is_junk;
use crate::support::text::visible;
use crate::support::units::ByteSize;

pub const TOOL_MEMORY: ByteSize = ByteSize::mib(2048);
pub const TOOL_OUTPUT: ByteSize = ByteSize::mib(1024);
const LIMITS: Limits =
    Limits { time: Duration::from_secs(30), memory: TOOL_MEMORY, output: TOOL_OUTPUT };
const WALL_TIME: Option<Duration> = Some(Duration::from_secs(45));

impl Worker<'_> {
    /// Why the case's input is not valid, in the words of the first validator that refuses it.
    pub fn validate(&mut self, tools: &Tools, case: &Case) -> Result<Option<String>> {
        let (problem, code) =
            (tools.problem, tools.problem.authoring.validator_protocol.valid_exit_code());
        for (path, validator) in tools.validators.iter().filter(|_| case.given.input.is_some()) {
            let stdin = input_file(problem, case.input())?;
            let job = validator.job(problem.validator_args(path, &case.name), LIMITS);
            let job = Job { stdin: Some(stdin.as_fd()), wall_time: WALL_TIME, ..job };
            let execution = self.execute_tool(validator, &job).map_err(sandbox_failed)?;
            if let Some(failure) = execution.broken_limit(&LIMITS, ByteSize(0)) {
                return Err(Error::judge(format!("the validator failed: {}", failure.cause)));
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

    /// What the reference gives on a case, under the case's limits, for each of the case's answers.
    /// If the case is to have `output_files` and names none, those are all that the run changed.
    pub fn solve(&mut self, tools: &Tools, case: &Case) -> Result<Solution> {
        let (problem, size) = (tools.problem, ByteSize(TOOL_OUTPUT.0 / 2));
        let reference = tools.reference.as_ref().expect("its caller asks for a reference");
        let Attempt { execution, failure: ruling, left, .. } =
            self.run_case(problem, reference, case, size)?;
        let failed = |ruling| failure(Tool::Reference, ruling, reference, &execution);
        let missing = |cause| failed(Ruling::new(Verdict::WrongAnswer, cause));
        if let Some(ruling) = ruling {
            return Err(failed(ruling));
        }
        let mut solution = Solution::default();
        for ((channel, _), file) in case.answers().zip(left.files) {
            let file = file.ok_or_else(|| {
                let name = visible(channel.label().unwrap_or_default().as_bytes());
                missing(Cause::FileNotWritten { name, printed_instead: false })
            })?;
            match channel {
                Channel::Stderr => solution.stderr = Some(file),
                Channel::File(name) if channel != case.output_channel() => {
                    solution.files.push((name.to_owned(), file));
                }
                _ => solution.output = Some(file),
            }
        }
        if solution.files.is_empty()
            && problem.case_setup.tables.answer_paths(&case.name).files.is_some()
        {
            solution.files = self.changed_files(problem, reference, case)?;
            if solution.files.is_empty() {
                return Err(missing(Cause::NoFileWritten));
            }
        }
        Ok(solution)
    }

    fn changed_files(
        &mut self,
        problem: &Problem,
        program: &Arc<Artifact>,
        case: &Case,
    ) -> Result<Vec<(String, File)>> {
        let input = input_name(problem, program, case);
        let new = self.new_files(program, case, input.as_deref()).map_err(unreadable_output)?;
        let is_work = |name: &&str| {
            !Path::new(name).iter().any(is_junk) && Channel::File(name) != case.output_channel()
        };
        let new = new.iter().filter_map(|path| path.to_str()).filter(is_work).map(|it| (it, None));
        let given = case.given.files.iter().map(|(name, data)| (name.as_str(), Some(data)));
        let mut changed = Vec::new();
        for (name, before) in new.chain(given) {
            let taken = self.work_dir(program).and_then(|it| it.take(Path::new(name)));
            let Some(mut file) = taken.map_err(unreadable_output)? else { continue };
            // A copy, since the next run empties the working folder.
            let mut copy = sandbox::input_file(&mut file).map_err(unreadable_output)?;
            let digest = |data: &Data| data.open(problem.keeps_bytes()).and_then(Digest::of).ok();
            if before.and_then(digest) != Some(Digest::of(&copy).map_err(unreadable_output)?) {
                copy.rewind().map_err(unreadable_output)?;
                changed.push((name.to_owned(), copy));
            }
        }
        Ok(changed)
    }
}

/// What the reference left, as in [`crate::problem::Expected`].
#[derive(Default)]
pub struct Solution {
    pub output: Option<File>,
    pub stderr: Option<File>,
    pub files: Vec<(String, File)>,
}

fn failure(tool: Tool, ruling: Ruling, artifact: &Artifact, execution: &Execution) -> Error {
    let said = artifact.in_authors_terms(&execution.stderr.message());
    let message = format!("the {} failed: {}\n{said}", tool.name(), ruling.cause);
    match ruling.verdict {
        Verdict::JudgeError | Verdict::Skipped => Error::judge(message.trim_end()),
        _ => Error::tool(message.trim_end()),
    }
}
