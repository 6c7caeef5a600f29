//! Runs a checker or an interactor on a case, and reads its reply.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::invoke::TOOL_LIMITS;
use crate::judge::checker::objective;
use crate::judge::checker::protocol::{ANSWER, CheckerCall, INPUT, OUTPUT, Reply, USER_CODE};
use crate::judge::diagnose::isolation;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{CheckerFault, CheckerRole, JudgeFault, Limits, Verdict};
use crate::problem::{Case, Checker, Data, Problem, Protocol, ReadAs};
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
    pub(super) problem: &'a Problem,
    pub(super) checker: &'a Checker,
    pub(super) artifact: Arc<Artifact>,
    pub(super) role: CheckerRole,
}

/// A file in which a checker has left its reply.
struct ReplyFile {
    name: &'static str,
    file: File,
}

impl BuiltChecker<'_> {
    pub fn limits(&self) -> Limits {
        Limits { time: self.checker.time_limit, ..TOOL_LIMITS }
    }

    fn call(&self, case: &Case) -> CheckerCall {
        let Checker { protocol, score: unit, .. } = *self.checker;
        CheckerCall { protocol, unit, worth: self.problem.worth(case), role: self.role }
    }

    /// Runs the checker on `output`. `program` is the one that wrote it.
    pub fn check(
        &self,
        worker: &mut Worker,
        case: &Case,
        program: Option<&Artifact>,
        mut output: &File,
    ) -> Result<Ruling> {
        let stdout = sandbox::output_file().map_err(sandbox_failed)?;
        let work_dir = worker.work_dir(&self.artifact).map_err(sandbox_failed)?;
        let mut job = self.prepare(work_dir, case, program)?;
        output.rewind().map_err(sandbox_failed)?;
        if self.call(case).takes_output_on_stdin() || self.role == CheckerRole::Interactor {
            job.stdin = Some(output.as_fd());
        } else {
            work_dir.put(Path::new(OUTPUT), &mut output).map_err(sandbox_failed)?;
        }
        job.stdout = Some(stdout.as_fd());
        let limits = self.limits();
        job.wall_time = Some(limits.wall_time().min(limits.time + EXTRA_WALL_TIME));
        let execution = worker.execute(&self.artifact, job).map_err(sandbox_failed)?;

        let runner = worker.runner;
        let work_dir = worker.work_dir(&self.artifact).map_err(sandbox_failed)?;
        self.ruling(runner, work_dir, case, &execution, Some(&stdout))
    }

    /// Lays out the case's files, and gives the job that names them. `program` is the one being judged.
    pub fn prepare<'j>(
        &self,
        work_dir: &mut WorkDir,
        case: &Case,
        program: Option<&Artifact>,
    ) -> Result<Job<'j>> {
        let call = self.call(case);
        self.artifact.put_data(work_dir, &[]).map_err(sandbox_failed)?;
        for (name, data) in [(INPUT, case.input()), (ANSWER, case.answer())] {
            let mut content = data.open(ReadAs::Text).at(data.place())?;
            work_dir.put(Path::new(name), &mut content).map_err(sandbox_failed)?;
        }
        if let Some(name) = call.reply_files().first() {
            work_dir.put(Path::new(name), &mut io::empty()).map_err(sandbox_failed)?;
        }
        let own_args = self.problem.checker_args(self.checker, &case.name);
        let mut job = self.artifact.job(&[&call.arguments(), own_args].concat(), self.limits());
        if self.problem.objective.is_some() {
            job.kept_errors = objective::SEARCHED_STDERR.0 as usize;
        }
        if call.protocol == Protocol::Hydro {
            let source = program.map_or(Data::NOTHING, |program| self.own_source_of(program));
            let mut content = source.open(ReadAs::Bytes).at(source.place())?;
            work_dir.put(Path::new(USER_CODE), &mut content).map_err(sandbox_failed)?;
            job.env.push(("HYDRO_TESTCASE".into(), case.number().to_string().into()));
        } else {
            // One waiting interpreter serves only jobs with the same variables.
            self.artifact.allow_warm_start(&mut job);
        }
        Ok(job)
    }

    /// The program's first source file that the teacher did not supply.
    fn own_source_of(&self, program: &Artifact) -> Data {
        let supplied = &self.problem.submission.supplied;
        let own =
            program.sources.iter().find(|&path| supplied.all().all(|file| file.path != *path));
        own.cloned().map_or(Data::NOTHING, Data::File)
    }

    /// Reads the reply of the run that has just ended in `work_dir`. An interactor has no `stdout`
    /// to read, since that went to the program.
    pub fn ruling(
        &self,
        runner: &Runner,
        work_dir: &mut WorkDir,
        case: &Case,
        execution: &Execution,
        stdout: Option<&File>,
    ) -> Result<Ruling> {
        let call = self.call(case);
        let files = take_reply_files(work_dir, call.reply_files()).map_err(sandbox_failed)?;
        let reply = self.reply(runner, execution, stdout, &files).map_err(sandbox_failed)?;
        if let Some(failure) = execution.broken_limit(&self.limits(), ByteSize(0)) {
            if matches!(failure.kind, FailureKind::Cancelled) {
                return Ok(failure.into());
            }
            return Ok(call.failure(JudgeFault::CheckerRun {
                role: self.role,
                failure: Box::new(failure.cause),
                said: reply.printed(),
            }));
        }

        let mut ruling = call.rule(&reply);
        if ruling.verdict != Verdict::WrongAnswer {
            let texts = files.iter().map(|reply| &reply.file).chain(stdout);
            ruling.objective =
                objective::find(self.problem, texts, &execution.stderr).map_err(sandbox_failed)?;
            return Ok(ruling);
        }
        // A checker that could not run may exit with the code for a wrong answer.
        if !self.artifact.is_intact() {
            return Ok(call.failure(JudgeFault::Checker {
                role: self.role,
                fault: CheckerFault::DeletedFromCache,
                said: String::new(),
            }));
        }
        if let Some(doubt) = isolation::checker_doubt(execution) {
            ruling.doubt = Some(doubt);
        }
        Ok(ruling)
    }

    fn reply<'e>(
        &self,
        runner: &Runner,
        execution: &'e Execution,
        stdout: Option<&File>,
        files: &[ReplyFile],
    ) -> io::Result<Reply<'e>> {
        let printed = stdout.map(read_message).transpose()?.unwrap_or_default();
        let messages = files.iter().map(|reply| Ok((reply.name, read_message(&reply.file)?)));
        Ok(Reply {
            termination: &execution.termination,
            stderr: self.artifact.in_authors_terms(&execution.stderr.message()),
            stdout: self.artifact.in_authors_terms(&printed),
            crashed: self.has_crashed(runner, &execution.stderr.text()),
            files: messages.collect::<io::Result<_>>()?,
        })
    }

    /// Whether the checker printed the trace of an uncaught exception. Its exit code may not tell.
    fn has_crashed(&self, runner: &Runner, stderr: &str) -> bool {
        let running = &self.artifact.language.running;
        if let Some(crash) = &running.crash {
            return crash.is_match(stderr);
        }
        if running.crashes_by_signal {
            return false;
        }
        // A script or an executable may run any language, and a shell that cannot follow its
        // script exits with codes that checkers use too.
        runner.any_crash.is_match(stderr) || Sign::ShellScriptError.is_in(stderr)
    }
}

/// The files of these names that the checker has written.
fn take_reply_files(work_dir: &mut WorkDir, names: &[&'static str]) -> io::Result<Vec<ReplyFile>> {
    let mut files = Vec::new();
    for &name in names {
        if let Some(file) = work_dir.take(Path::new(name))? {
            files.push(ReplyFile { name, file });
        }
    }
    Ok(files)
}

fn read_message(mut file: &File) -> io::Result<String> {
    file.rewind()?;
    Ok(short_message(&read_at_most(file, MESSAGE_BYTES)?))
}
