//! Runs one program on one case, and finds what fails it whatever its output.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Worker;
use super::worker::sandbox_failed;
use crate::judge::execution::{self, Ruling};
use crate::model::{Doubt, DoubtKind, Limits, Verdict};
use crate::problem::{Case, Data, Problem};
use crate::program::build::Artifact;
use crate::program::language::template;
use crate::sandbox::{self, Execution, Job};
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::{shell_words, visible};
use crate::support::units::ByteSize;

const DEFAULT_OUTPUT_LIMIT: ByteSize = ByteSize::mib(64);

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
    /// One for each of the case's answers. For a file that was not written, standard output.
    pub files: Vec<File>,
    /// What may explain a missing output.
    pub doubt: Option<Doubt>,
}

impl<T> Attempt<T> {
    pub(super) fn new(execution: Execution, output_size: ByteSize, left: T) -> Self {
        Self { execution, output_size, failure: None, is_inconclusive: false, left }
    }
}

impl Worker<'_> {
    /// Makes an attempt, and a second one alone if the first may have been disturbed. Then decides
    /// whether it failed, and whose fault that is. `run` is told whether it runs alone.
    pub(super) fn attempt<T>(
        &mut self,
        program: &Arc<Artifact>,
        case: &Case,
        limits: Limits,
        mut run: impl FnMut(&mut Self, bool) -> Result<Attempt<T>>,
    ) -> Result<Attempt<T>> {
        let mut attempt = run(self, false)?;
        let ran_beside_others = self.runner.work_dirs.len() > 1;
        if attempt.is_inconclusive
            || execution::may_be_disturbed(&attempt.execution, &limits)
            || ran_beside_others && execution::deserves_a_run_alone(&attempt.execution, &limits)
        {
            attempt = run(self, true)?;
        }
        let (size, code) = (attempt.output_size, case.expected.exit_code);
        let failure =
            execution::failed_run(&attempt.execution, &limits, size, code, &program.language);
        let is_crash = failure.as_ref().is_some_and(|it| it.verdict == Verdict::RuntimeError);
        let fault = is_crash.then(|| self.fault_behind_crash(program)).flatten();
        attempt.failure = fault.map(Ruling::judge_error).or(failure).or(attempt.failure);
        Ok(attempt)
    }

    /// A case that is not interactive. `answer_size` decides the usual output limit.
    pub(super) fn run_case(
        &mut self,
        problem: &Problem,
        program: &Arc<Artifact>,
        case: &Case,
        answer_size: ByteSize,
    ) -> Result<Attempt<Outputs>> {
        let limits = limits_for(problem, case, program, answer_size);
        self.attempt(program, case, limits, |worker, alone| {
            let job = worker.case_job(program, case, limits).map_err(sandbox_failed)?;
            for (name, data) in &case.given.files {
                let mut content = data.open(problem.keeps_bytes()).at(data.place())?;
                let work_dir = worker.work_dir(program).map_err(sandbox_failed)?;
                work_dir.put(Path::new(name), &mut content).map_err(sandbox_failed)?;
            }
            let stdin =
                case.given.stdin.as_ref().map(|data| input_file(problem, data)).transpose()?;
            let stdout = sandbox::output_file().map_err(sandbox_failed)?;
            let job =
                Job { stdin: stdin.as_ref().map(File::as_fd), stdout: Some(stdout.as_fd()), ..job };
            let turn = worker.runner.turn(alone);
            let execution = worker.execute_now(program, &job, None).map_err(sandbox_failed)?;
            drop(turn);
            worker.collect_outputs(program, case, execution, stdout).map_err(unreadable_output)
        })
    }

    /// Puts the program's data files into its working folder. The case's own files win.
    pub(super) fn case_job<'a>(
        &mut self,
        program: &Arc<Artifact>,
        case: &Case,
        limits: Limits,
    ) -> io::Result<Job<'a>> {
        let files = case.given.files.iter().chain(&case.expected.files);
        let names: Vec<_> = files.map(|(name, _)| name.as_str()).collect();
        program.put_data(self.work_dir(program)?, &names)?;
        Ok(program.case_job(&case.given.args, limits, &names, self.is_repeating))
    }

    fn collect_outputs(
        &mut self,
        program: &Arc<Artifact>,
        case: &Case,
        execution: Execution,
        stdout: File,
    ) -> io::Result<Attempt<Outputs>> {
        let (work_dir, printed) = (self.work_dir(program)?, stdout.metadata()?.len());
        let outputs = Outputs { files: Vec::new(), doubt: None };
        let mut attempt = Attempt::new(execution, ByteSize(printed), outputs);
        for (name, _) in case.answers() {
            let written = name.map(|name| work_dir.take(Path::new(name))).transpose()?.flatten();
            if let Some(file) = &written {
                attempt.output_size = attempt.output_size.max(ByteSize(file.metadata()?.len()));
            } else if let Some(name) = name {
                let instead =
                    if printed > 0 { "; it printed to standard output instead" } else { "" };
                let message =
                    format!("did not write the file {}{instead}", visible(name.as_bytes()));
                attempt.failure.get_or_insert(Ruling::new(Verdict::WrongAnswer, message));
            }
            attempt
                .left
                .files
                .push_mut(written.map_or_else(|| stdout.try_clone(), Ok)?)
                .rewind()?;
        }
        if attempt.left.files.is_empty() {
            attempt.left.files.push_mut(stdout).rewind()?;
        }
        if printed == 0 && case.expected.files.is_empty() {
            let is_given = |file: &Path| {
                program.has_data(file) || case.given.files.iter().any(|(name, _)| file == name)
            };
            let mut files = work_dir.files()?.into_iter();
            attempt.left.doubt =
                files.find(|file| !is_given(file) && file.iter().count() == 1).map(|file| {
                    let name = shell_words([file.to_string_lossy()]);
                    let cause = format!("it printed nothing but wrote the file {name}");
                    let remedy = format!("if that is its output, use --output-file {name}");
                    Doubt::new(DoubtKind::OutputFile, cause, remedy)
                });
        }
        Ok(attempt)
    }

    /// A crash is the program's own only if its files are there, and its runtime can run anything at all.
    fn fault_behind_crash(&mut self, artifact: &Arc<Artifact>) -> Option<String> {
        if !artifact.is_intact() {
            return Some(
                "the cache was deleted or damaged during the run: run the command again".to_owned(),
            );
        }
        let (runner, language) = (self.runner, &artifact.language);
        template::tool_of(&language.run)?;
        let fault = runner.runtime_faults.get(language.id.clone(), || {
            let (time, memory) = (Duration::from_secs(10), ByteSize::mib(512));
            let limits = Limits { time, memory, output: DEFAULT_OUTPUT_LIMIT };
            let cause = match runner.builder.build_empty(language)?.map(Arc::new) {
                Ok(empty) => match self.execute(&empty, &empty.job(&[], limits)) {
                    Ok(execution) => execution.failure(&limits, ByteSize(0), 0)?.message,
                    Err(error) => error.to_string(),
                },
                Err(failure) => failure.message,
            };
            (!runner.is_interrupted()).then_some(cause)
        });
        Some(format!(
            "{} cannot run even an empty program ({}); check its installation and its flags, or \
             let it read more with --allow-read",
            language.name, fault?
        ))
    }
}

/// A copy of an input, as programs get it.
pub(super) fn input_file(problem: &Problem, data: &Data) -> Result<File> {
    let opened = data.open(problem.keeps_bytes());
    opened.and_then(|mut content| sandbox::input_file(&mut content)).at(data.place())
}

pub(super) fn limits_for(
    problem: &Problem,
    case: &Case,
    program: &Artifact,
    answer_size: ByteSize,
) -> Limits {
    let own = problem.limits_of(&case.name);
    let roomy = DEFAULT_OUTPUT_LIMIT.max(ByteSize(answer_size.0.saturating_mul(2)));
    Limits {
        time: own.time.mul_f64(program.language.time_factor.0),
        memory: own.memory,
        output: own.output.unwrap_or(roomy),
    }
}

pub(super) fn unreadable_output(cause: io::Error) -> Error {
    Error::judge(format!("the program's output cannot be read: {cause}")).caused_by(cause)
}
