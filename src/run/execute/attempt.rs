//! Runs one program on one case, and finds what fails it whatever its output.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::setup::input_name;
use super::worker::sandbox_failed;
use crate::judge::diagnose::sanitizer;
use crate::judge::verdict::execution;
use crate::judge::verdict::exit::failed_case;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{BrokenLimit, Doubt, DoubtCause, JudgeFault, Limits, Verdict};
use crate::problem::{Case, Channel, Data, Problem};
use crate::program::build::Artifact;
use crate::program::language::template;
use crate::run::Worker;
use crate::sandbox::{self, Execution, Input, InputKey, Job};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::stamp::Stamp;
use crate::support::units::ByteSize;

const DEFAULT_OUTPUT_LIMIT: ByteSize = ByteSize::mib(64);
/// Where a case compares it.
const LARGEST_STDERR: ByteSize = ByteSize::mib(16);

/// A program's run, before its output is checked. `T` is what else it left.
pub struct Attempt<T> {
    pub execution: Execution,
    pub output_size: ByteSize,
    /// Why it fails, whatever the output.
    pub failure: Option<Ruling>,
    /// It must be run again, and alone, before it can be judged.
    pub is_inconclusive: bool,
    pub left: T,
}

pub struct Outputs {
    pub stdout: File,
    /// One for each of the case's answers; `None` for a file that was not written.
    pub files: Vec<Option<File>>,
    /// What may explain a missing output.
    pub doubt: Option<Doubt>,
}

impl<T> Attempt<T> {
    pub fn new(execution: Execution, output_size: ByteSize, left: T) -> Self {
        Self { execution, output_size, failure: None, is_inconclusive: false, left }
    }
}

impl Worker<'_> {
    /// Makes an attempt, and a second one alone if the first may have been disturbed. Then decides
    /// whether it failed, and whose fault that is. `run` is told whether it runs alone.
    pub fn attempt<T>(
        &mut self,
        program: &Arc<Artifact>,
        case: &Case,
        limits: Limits,
        mut run: impl FnMut(&mut Self, bool) -> Result<Attempt<T>>,
    ) -> Result<Attempt<T>> {
        let mut attempt = run(self, false)?;
        let ran_beside_others = self.runner.work_dirs.len() > 1;
        if execution::may_be_disturbed(&attempt.execution, &limits) {
            attempt = self.without_recording(|worker| run(worker, true))?;
        } else if attempt.is_inconclusive
            || self.may_be_hindered_by_recording(&attempt.execution)
            || ran_beside_others && execution::deserves_a_run_alone(&attempt.execution, &limits)
        {
            attempt = run(self, true)?;
        }
        let Attempt { execution, output_size, .. } = &mut attempt;
        let failure = failed_case(case, execution, &limits, *output_size, &program.language);
        let failure = sanitizer::ruling_on(program, execution).or(failure);
        let is_crash = failure.as_ref().is_some_and(|it| it.verdict == Verdict::RuntimeError);
        let fault = is_crash.then(|| self.fault_behind_crash(program)).flatten();
        attempt.failure = fault.map(Ruling::judge_error).or(failure).or(attempt.failure);
        Ok(attempt)
    }

    /// A case that is not interactive. `answer_size` decides the usual output limit.
    pub fn run_case(
        &mut self,
        problem: &Problem,
        program: &Arc<Artifact>,
        case: &Case,
        answer_size: ByteSize,
    ) -> Result<Attempt<Outputs>> {
        let limits = limits_for(problem, case, program, answer_size);
        self.attempt(program, case, limits, |worker, alone| {
            let setup = worker.set_up(problem, program, case, limits)?;
            let input_name = input_name(problem, program, case);
            let stdin = case.given.input.as_ref().filter(|_| input_name.is_none());
            let turn = worker.runner.turn(alone);
            let stdin = stdin.map(|data| worker.input(problem, data)).transpose()?;
            let stdout = sandbox::output_file().map_err(sandbox_failed)?;
            let mut job = Job {
                stdin: stdin.as_ref().map(|input| input.file.as_fd()),
                stdout: Some(stdout.as_fd()),
                ..setup.job
            };
            if case.expected.stderr.is_some() {
                job.kept_errors = LARGEST_STDERR.0 as usize;
            }
            let execution = worker.execute_now(program, &job, None).map_err(sandbox_failed)?;
            drop(turn);
            setup.input_folder.iter().for_each(|folder| worker.forget_reads_in(folder.path()));
            let collected = worker.collect_outputs(program, case, execution, stdout);
            let mut attempt = collected.map_err(unreadable_output)?;
            attempt.is_inconclusive = !stdin.as_ref().is_none_or(Input::is_intact);
            if attempt.output_size.0 == 0 && case.answers().map(|it| it.0).eq([Channel::Stdout]) {
                let found = worker.new_files(program, case, input_name.as_deref());
                attempt.left.doubt = output_file_doubt(found.map_err(unreadable_output)?);
            }
            Ok(attempt)
        })
    }

    fn input(&self, problem: &Problem, data: &Data) -> Result<Input> {
        let (is_exact, size) = (problem.keeps_bytes(), data.size()?);
        let key = match data.file() {
            Some(file) if self.shares_inputs => {
                Some(InputKey { stamp: Stamp::of([file]), is_exact })
            }
            _ => None,
        };
        let opened = data.open(is_exact);
        opened.and_then(|mut it| self.runner.inputs.open(&mut it, size, key)).at(data.place())
    }

    fn collect_outputs(
        &mut self,
        program: &Arc<Artifact>,
        case: &Case,
        execution: Execution,
        stdout: File,
    ) -> io::Result<Attempt<Outputs>> {
        let (work_dir, printed) = (self.work_dir(program)?, stdout.metadata()?.len());
        let (mut size, mut files, mut failure) = (printed, Vec::new(), None);
        for (channel, _) in case.answers() {
            let mut file = match channel {
                Channel::Stdout => Some(stdout.try_clone()?),
                Channel::Stderr => Some(sandbox::input_file(&mut &execution.stderr.head[..])?),
                Channel::File(name) => work_dir.take(Path::new(name))?,
            };
            if let Some(file) = &mut file {
                if channel != Channel::Stdout {
                    size = size.max(file.metadata()?.len());
                }
                file.rewind()?;
            }
            if channel == Channel::Stderr && execution.stderr.total_bytes > LARGEST_STDERR.0 {
                let cause = BrokenLimit::Stderr { limit: LARGEST_STDERR };
                failure = Some(Ruling::new(Verdict::OutputLimit, cause));
            }
            files.push(file);
        }
        let outputs = Outputs { stdout, files, doubt: None };
        Ok(Attempt { failure, ..Attempt::new(execution, ByteSize(size), outputs) })
    }

    /// The files that the last run left and was not given. `input` is the one that held its input.
    pub fn new_files(
        &mut self,
        program: &Arc<Artifact>,
        case: &Case,
        input: Option<&str>,
    ) -> io::Result<Vec<PathBuf>> {
        let given = || case.given.files.iter().map(|(name, _)| name.as_str()).chain(input);
        let mut files = self.work_dir(program)?.files()?;
        files.retain(|file| !program.has_data(file) && given().all(|name| file != name));
        Ok(files)
    }

    /// A crash is the program's own only if its files are there, and its runtime can run anything at all.
    fn fault_behind_crash(&mut self, artifact: &Arc<Artifact>) -> Option<JudgeFault> {
        if !artifact.is_intact() {
            return Some(JudgeFault::CacheDamaged);
        }
        let (runner, language) = (self.runner, &artifact.language);
        template::tool_of(&language.commands.run)?;
        let fault = runner.runtime_faults.get(language.key(), || {
            let (time, memory) = (Duration::from_secs(10), ByteSize::mib(512));
            let limits = Limits { time, memory, output: DEFAULT_OUTPUT_LIMIT };
            let cause = match runner.builder.build_empty(language)?.map(Arc::new) {
                Ok(empty) => match self.execute(&empty, &empty.job(&[], limits)) {
                    Ok(execution) => execution.failure(&limits, ByteSize(0), 0)?.cause.to_string(),
                    Err(error) => error.to_string(),
                },
                Err(failure) => failure.message,
            };
            (!runner.is_interrupted()).then_some(cause)
        });
        Some(JudgeFault::BrokenRuntime { language: language.name.clone(), said: fault? })
    }
}

fn output_file_doubt(written: Vec<PathBuf>) -> Option<Doubt> {
    let file = written.into_iter().find(|file| file.iter().count() == 1)?;
    Some(DoubtCause::OutputInFile { file }.into())
}

/// A copy of an input, as programs get it.
pub fn input_file(problem: &Problem, data: &Data) -> Result<File> {
    let opened = data.open(problem.keeps_bytes());
    opened.and_then(|mut content| sandbox::input_file(&mut content)).at(data.place())
}

pub fn limits_for(
    problem: &Problem,
    case: &Case,
    program: &Artifact,
    answer_size: ByteSize,
) -> Limits {
    let own = problem.limits_of(&case.name);
    let roomy = DEFAULT_OUTPUT_LIMIT.max(ByteSize(answer_size.0.saturating_mul(2)));
    Limits {
        time: own.time.mul_f64(program.language.running.time_factor.0),
        memory: program.language.memory_limit(own.memory),
        output: own.output.unwrap_or(roomy),
    }
}

pub fn unreadable_output(cause: io::Error) -> Error {
    Error::judge(format!("the program's output cannot be read: {cause}")).caused_by(cause)
}
