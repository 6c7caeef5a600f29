//! Runs a checker or an interactor on a case, and reads its reply.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::invoke::{TOOL_MEMORY, TOOL_OUTPUT};
use crate::judge::checker::objective;
use crate::judge::checker::protocol::{ANSWER, CheckerCall, INPUT, OUTPUT, Reply, USER_CODE};
use crate::judge::diagnose::isolation;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{CheckerFault, CheckerRole, JudgeFault, Limits, Verdict};
use crate::problem::{Case, Checker, Data, Problem, Protocol};
use crate::program::build::Artifact;
use crate::run::execute::worker::sandbox_failed;
use crate::run::{Runner, Worker};
use crate::sandbox::{self, Execution, FailureKind, Job, WorkDir};
use crate::support::error::{AtPath, Result};
use crate::support::files::read_at_most;
use crate::support::signs::Sign;
use crate::support::text::short_message;
use crate::support::units::ByteSize;

/// So much of a message file is read.
const MESSAGE_BYTES: u64 = 16 << 10;

/// A checker may wait for this long, on top of its CPU time.
const EXTRA_WALL_TIME: Duration = Duration::from_secs(5);

/// A checker or an interactor, built.
pub struct BuiltChecker<'a> {
    pub checker: &'a Checker,
    pub artifact: Arc<Artifact>,
    pub role: CheckerRole,
}

impl BuiltChecker<'_> {
    pub fn call(&self, problem: &Problem, case: &Case) -> CheckerCall {
        let Checker { protocol, score: unit, .. } = *self.checker;
        CheckerCall { protocol, unit, worth: problem.worth(case), role: self.role }
    }

    pub fn limits(&self) -> Limits {
        Limits { time: self.checker.time_limit, memory: TOOL_MEMORY, output: TOOL_OUTPUT }
    }

    /// Lays out the case's files, and gives the job that names them. `program` is the one being judged.
    pub fn prepare<'j>(
        &self,
        work_dir: &mut WorkDir,
        problem: &Problem,
        case: &Case,
        program: Option<&Artifact>,
    ) -> Result<Job<'j>> {
        let call = self.call(problem, case);
        self.artifact.put_data(work_dir, &[]).map_err(sandbox_failed)?;
        for (name, data) in [(INPUT, case.input()), (ANSWER, case.answer())] {
            let mut content = data.open(false).at(data.place())?;
            work_dir.put(Path::new(name), &mut content).map_err(sandbox_failed)?;
        }
        if let Some(name) = call.reply_files().first() {
            work_dir.put(Path::new(name), &mut io::empty()).map_err(sandbox_failed)?;
        }
        let args = [&call.arguments(), problem.checker_args(self.checker, &case.name)].concat();
        let mut job = self.artifact.job(&args, self.limits());
        if call.protocol == Protocol::Hydro {
            let is_supplied =
                |path: &&PathBuf| problem.submission.supplied.all().any(|it| it.path == **path);
            let source = program.and_then(|it| it.sources.iter().find(|path| !is_supplied(path)));
            let source = source.cloned().map_or(Data::Bytes(Vec::new()), Data::File);
            let mut content = source.open(true).at(source.place())?;
            work_dir.put(Path::new(USER_CODE), &mut content).map_err(sandbox_failed)?;
            job.env.push(("HYDRO_TESTCASE".into(), case.number().to_string().into()));
        }
        Ok(job)
    }

    /// Whether it printed the trace of an uncaught exception, as its own language does.
    fn crashed(&self, runner: &Runner, stderr: &str) -> bool {
        let language = &self.artifact.language;
        match &language.running.crash {
            Some(crash) => crash.is_match(stderr),
            // A script or an executable may run any language.
            None => {
                !language.running.crashes_by_signal
                    && (runner.crash.is_match(stderr)
// A shell that cannot follow its script exits with codes that checkers use too.
|| Sign::ShellScriptError.is_in(stderr))
            }
        }
    }

    /// What it says, by the run that has just ended in `work_dir`. Only a checker has a `stdout`.
    pub fn ruling(
        &self,
        runner: &Runner,
        work_dir: &mut WorkDir,
        (problem, case): (&Problem, &Case),
        execution: &Execution,
        stdout: Option<&File>,
    ) -> Result<Ruling> {
        let call = self.call(problem, case);
        let files = take_files(work_dir, call.reply_files()).map_err(sandbox_failed)?;
        let printed = stdout.map(read_message).transpose().map_err(sandbox_failed)?;
        let written = files.iter().map(|(name, file)| Ok((*name, read_message(file)?)));
        let reply = Reply {
            termination: &execution.termination,
            stderr: self.artifact.in_authors_terms(&execution.stderr.message()),
            stdout: self.artifact.in_authors_terms(&printed.unwrap_or_default()),
            crashed: self.crashed(runner, &execution.stderr.text()),
            files: written.collect::<io::Result<_>>().map_err(sandbox_failed)?,
        };
        if let Some(failure) = execution.broken_limit(&self.limits(), ByteSize(0)) {
            return Ok(match failure.kind {
                FailureKind::Cancelled => failure.into(),
                _ => call.failure(JudgeFault::CheckerRun {
                    role: self.role,
                    failure: Box::new(failure.cause),
                    said: reply.printed(),
                }),
            });
        }
        let ruling = call.rule(&reply);
        if ruling.verdict != Verdict::WrongAnswer {
            let words = files.iter().map(|(_, file)| file).chain(stdout);
            let found = objective::find(problem, words, &execution.stderr);
            return Ok(Ruling { objective: found.map_err(sandbox_failed)?, ..ruling });
        }
        if !self.artifact.is_intact() {
            let fault = CheckerFault::DeletedFromCache;
            return Ok(call.failure(JudgeFault::Checker {
                role: self.role,
                fault,
                said: String::new(),
            }));
        }
        Ok(Ruling { doubt: isolation::checker_doubt(execution).or(ruling.doubt), ..ruling })
    }
}

impl Worker<'_> {
    pub fn ask_checker(
        &mut self,
        checker: &BuiltChecker,
        problem: &Problem,
        case: &Case,
        program: Option<&Artifact>,
        mut output: &File,
    ) -> Result<Ruling> {
        let (runner, call, limits) = (self.runner, checker.call(problem, case), checker.limits());
        let work_dir = self.work_dir(&checker.artifact).map_err(sandbox_failed)?;
        let job = checker.prepare(work_dir, problem, case, program)?;
        output.rewind().map_err(sandbox_failed)?;
        if !call.takes_output_on_stdin() {
            work_dir.put(Path::new(OUTPUT), &mut output).map_err(sandbox_failed)?;
        }
        let stdout = sandbox::output_file().map_err(sandbox_failed)?;
        let job = Job {
            stdin: call.takes_output_on_stdin().then(|| output.as_fd()),
            stdout: Some(stdout.as_fd()),
            wall_time: Some(limits.wall_time().min(limits.time + EXTRA_WALL_TIME)),
            ..job
        };
        let execution = self.execute(&checker.artifact, &job).map_err(sandbox_failed)?;
        let work_dir = self.work_dir(&checker.artifact).map_err(sandbox_failed)?;
        checker.ruling(runner, work_dir, (problem, case), &execution, Some(&stdout))
    }
}

fn take_files(
    work_dir: &mut WorkDir,
    names: &[&'static str],
) -> io::Result<Vec<(&'static str, File)>> {
    let mut files = Vec::new();
    for &name in names {
        files.extend(work_dir.take(Path::new(name))?.map(|file| (name, file)));
    }
    Ok(files)
}

fn read_message(mut file: &File) -> io::Result<String> {
    file.rewind()?;
    read_at_most(file, MESSAGE_BYTES).map(|bytes| short_message(&bytes))
}
