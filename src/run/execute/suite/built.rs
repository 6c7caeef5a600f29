//! A suite's tests, built together with a submission. Starts their framework, and reads its reports.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::compile_error::CompileCheck;
use crate::judge::diagnose::isolation;
use crate::judge::suite::command_id;
use crate::judge::suite::test_report::{self, ReportedTest, TestIds, TestReport};
use crate::judge::suite::test_run::SuiteRun;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Cause, Limits, Variation, Verdict};
use crate::problem::{Case, Problem, ReferenceRun};
use crate::program::build::{Artifact, NotBuilt, require_sanitizer};
use crate::program::framework::select::{self, NO_TEST, TestName};
use crate::program::framework::{PROGRESS, REPORT, WANTED};
use crate::program::language::sanitizer;
use crate::program::submission::{SourceFile, Suite};
use crate::run::exclusion::Company;
use crate::run::execute::attempt::{Attempt, attempt};
use crate::run::execute::case_run::{CaseRun, CaseRunOptions};
use crate::run::execute::worker::{sandbox_failed, unreadable_output};
use crate::run::{Runner, Worker};
use crate::sandbox::{self, Stages, WorkDir};
use crate::support::command::{Template, fill_quoted};
use crate::support::error::{Error, Result};
use crate::support::files::read_at_most;
use crate::support::units::ByteSize;

/// For a framework to start, or a command to compile, beyond its tests' own limits.
const TIME_TO_START: Duration = Duration::from_secs(10);
/// For a file of tests to load, beyond the problem's limit.
const TIME_TO_LOAD: Duration = Duration::from_secs(3);
/// For all the tests, when the reference's run finds them.
const TIME_TO_FIND: Duration = Duration::from_secs(120);

/// What [`WANTED`] gives as each time limit: so long that a runner's own timers never end a test.
const SECONDS_IN_LIST: u32 = 86_400;

/// The variable that asks a runner for [`Variation::TestsUnreadable`].
const HIDE_TESTS: &str = "OJUDGE_HIDE_TESTS";

const LARGEST_REPORT: u64 = 32 << 20;
const MOST_REPORTS: usize = 1000;

pub struct BuiltSuite<'a> {
    pub(super) problem: &'a Problem,
    suite: &'a Suite,
    /// The submission's.
    files: &'a [SourceFile],
    artifact: Arc<Artifact>,
    options: CaseRunOptions,
}

/// Which tests a command is told to run.
#[derive(Clone, Copy)]
pub(super) enum Selection<'a> {
    All,
    /// This word stands for `{test}`.
    Word(&'a str),
    /// Their framework's variable names these tests.
    Variables(&'a [TestName<'a>]),
}

/// What one start of the framework is asked for.
struct Request<'a> {
    /// The content of the file [`WANTED`].
    test_list: String,
    selection: Selection<'a>,
    limits: Limits,
    /// The time limits of the tests, and of loading them.
    stages: Stages,
}

/// What the framework left in its working folder.
struct Reports {
    report: TestReport,
    /// The id of the test or the file that it was at as it ended.
    current: Option<String>,
}

impl<'a> BuiltSuite<'a> {
    /// `files` are the submission's.
    pub fn build(
        runner: &Runner,
        problem: &'a Problem,
        suite: &'a Suite,
        files: &'a [SourceFile],
    ) -> Result<Self, NotBuilt> {
        let artifact = runner.builder.build_suite(suite, files, problem.assignment())?;
        Ok(Self {
            problem,
            suite,
            files,
            artifact: Arc::new(artifact),
            options: CaseRunOptions::default(),
        })
    }

    pub(super) fn with_options(self, options: CaseRunOptions) -> Self {
        Self { options, ..self }
    }

    /// Whether the framework reads which tests to run from a file, and reports on them by their ids.
    pub(super) fn takes_test_list(&self) -> bool {
        self.suite.framework.takes("wanted")
    }

    /// Whether the framework's command can select one test by its name.
    pub(super) fn takes_test_name(&self) -> bool {
        self.suite.framework.takes("test")
    }

    /// Whether a framework that the command may start can select tests by a variable.
    pub(super) fn may_take_variables(&self) -> bool {
        !select::variables(&self.artifact.language, &[NO_TEST]).is_empty()
    }

    pub(super) fn compile_check<'c>(&'c self, runner: &'c Runner) -> CompileCheck<'c> {
        let toolset = self.artifact.language.project.as_ref();
        let languages = toolset.map_or(&[][..], |toolset| &toolset.languages);
        CompileCheck { runner, problem: self.problem, files: self.files, languages }
    }

    fn limits_of(&self, case: &Case) -> Limits {
        self.case_run(case).limits()
    }

    fn case_run<'c>(&'c self, case: &'c Case) -> CaseRun<'c> {
        CaseRun { problem: self.problem, program: &self.artifact, case, options: self.options }
    }

    /// Runs whatever tests the suite has, to find out which they are. A command's tests have their
    /// paths as ids.
    pub fn run_all_tests(&self, worker: &mut Worker) -> Result<SuiteRun> {
        self.start(worker, &self.request(&[], TIME_TO_FIND))
    }

    /// For a framework that [takes a list](Self::takes_test_list).
    pub(super) fn run_listed(&self, worker: &mut Worker, tests: &[&Case]) -> Result<SuiteRun> {
        self.start(worker, &self.request(tests, self.time_to_load()))
    }

    /// For any other framework. The run has reports only on `tests`, whichever others it came to.
    pub(super) fn run_command(
        &self,
        worker: &mut Worker,
        tests: &[&Case],
        selection: Selection,
    ) -> Result<SuiteRun> {
        let request = Request { selection, ..self.request(tests, self.time_to_load()) };
        let mut run = self.start(worker, &request)?;
        let ids: Vec<_> = tests.iter().map(|test| test.test_id()).collect();
        run.tests = command_id::identify(&run.tests, &ids);
        if !matches!(selection, Selection::All) {
            // Some frameworks report the tests that were not selected as skipped.
            run.tests.retain(|test| !test.is_skipped);
        }
        run.discard_passes_before_finding(tests.len());
        Ok(run)
    }

    pub(super) fn reference_run(&self) -> Option<ReferenceRun> {
        let own = self.problem.suites.iter().find(|own| own.suite.group == self.suite.group)?;
        own.reference_run
    }

    /// Tests that are slow to compile or to import are so with the reference too.
    fn time_to_load(&self) -> Duration {
        let of_reference = self.reference_run().map(|run| run.cpu_time).unwrap_or_default();
        self.limits_of(&blank_case()).time + TIME_TO_LOAD.max(of_reference * 2)
    }

    /// The process gets the sum of all times, and the largest memory limit.
    fn request(&self, tests: &[&Case], time_to_load: Duration) -> Request<'static> {
        let mut limits = self.limits_of(&blank_case());
        limits.time = TIME_TO_START + time_to_load;
        let mut test_list = format!("{SECONDS_IN_LIST}\n");
        let mut time_limits = BTreeMap::new();
        for test in tests {
            let time = self.limits_of(test).time;
            test_list += &format!("{SECONDS_IN_LIST}\t{}\n", test.test_id());
            time_limits.insert(test.test_id().to_owned(), time);
            limits.time += time;
        }
        if let Some(memory) = tests.iter().map(|test| self.limits_of(test).memory).max() {
            limits.memory = memory;
        }
        let stages = Stages { file: PROGRESS.into(), time_limits, other_time_limit: time_to_load };
        Request { test_list, selection: Selection::All, limits, stages }
    }

    fn start(&self, worker: &mut Worker, request: &Request) -> Result<SuiteRun> {
        let case = blank_case();
        let attempt = attempt(worker, &self.case_run(&case), request.limits, |worker, company| {
            self.run_once(worker, request, company)
        })?;
        let Attempt { execution, mut failure, outputs, .. } = attempt;
        let Reports { report: TestReport { mut tests, is_whole }, mut current } = outputs;
        if let Some(overrun) = &execution.overrun {
            // A test that finished late has a report, and the run may have got further.
            tests.retain(|test| test.id != overrun.stage);
            current = Some(overrun.stage.clone());
        }
        if worker.runner.is_interrupted() {
            failure = Some(Ruling::new(Verdict::Skipped, Cause::Interrupted));
        }
        // Only a framework that takes a list notes its progress.
        let has_started = current.is_some() || !self.takes_test_list();
        let has_exited = failure.as_ref().is_none_or(|failure| failure.wrong_exit_code().is_some());
        let has_failed = |test: &ReportedTest| !test.has_passed() && !test.is_skipped;
        let ended_in_order = is_whole && has_exited && !tests.iter().any(has_failed);
        Ok(SuiteRun {
            tests,
            ids: self.test_ids(),
            ended_in_order,
            current,
            has_started,
            failure,
            withheld: isolation::withheld(&execution, worker.runner.isolation()),
            execution,
        })
    }

    fn run_once(
        &self,
        worker: &mut Worker,
        request: &Request,
        company: Company,
    ) -> Result<Attempt<Reports>> {
        let work_dir = worker.work_dir(&self.artifact).map_err(sandbox_failed)?;
        self.artifact.put_data(work_dir, &[]).map_err(sandbox_failed)?;
        work_dir
            .put(Path::new(WANTED), &mut request.test_list.as_bytes())
            .map_err(sandbox_failed)?;

        let language = &self.artifact.language;
        if language.is_sanitized {
            work_dir
                .put(sanitizer::HEADER_NAME.as_ref(), &mut sanitizer::HEADER_TEXT.as_bytes())
                .map_err(sandbox_failed)?;
        }

        let stdout = sandbox::output_file().map_err(sandbox_failed)?;
        let words = self.artifact.job(&[], request.limits).command;
        let mut job = self.artifact.case_job(words, request.limits, self.options.is_randomized);
        if self.options.variation == Some(Variation::TestsUnreadable) {
            job.env.push((HIDE_TESTS.into(), "1".into()));
        }
        let mut test_name = "";
        match request.selection {
            Selection::All => {}
            Selection::Word(word) => test_name = word,
            Selection::Variables(tests) => {
                job.env.extend(select::variables(language, tests));
            }
        }
        job.command = self.with_test_name(&job.command, test_name);
        // Any other command may print its errors on either stream, so both go to standard error.
        if self.takes_test_list() {
            job.stdout = Some(stdout.as_fd());
            job.stages = Some(request.stages.clone());
        }
        let turn = worker.runner.exclusion.wait_for_turn(company);
        let execution =
            worker.execute_in_turn(&self.artifact, job, None).map_err(sandbox_failed)?;
        drop(turn);

        let work_dir = worker.work_dir(&self.artifact).map_err(unreadable_output)?;
        let reports = self.read_reports(work_dir).map_err(unreadable_output)?;
        // A command that names its compiler by a path or a version gets past the sanitizers.
        if language.is_sanitized && !reports.report.tests.is_empty() {
            let names = work_dir.files().map_err(unreadable_output)?;
            require_sanitizer(&names, work_dir).map_err(|failure| Error::judge(failure.cause))?;
        }
        let printed = ByteSize(stdout.metadata().map_err(unreadable_output)?.len());
        let is_inconclusive = reports.report.tests.iter().any(ReportedTest::reports_shortage);
        Ok(Attempt { is_inconclusive, ..Attempt::new(execution, printed, reports) })
    }

    /// Fills in `{test}`. Without a name, a word that holds nothing else is dropped.
    fn with_test_name(&self, command: &[OsString], name: &str) -> Vec<OsString> {
        let mut words: Vec<_> =
            command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        if name.is_empty() {
            words.retain(|word| word != "{test}");
            let fill = |word: &String| Template::new(word).fill_with(&[("test", "")]).into();
            return words.iter().map(fill).collect();
        }
        let language = &self.artifact.language;
        let is_wrapped = language.is_sanitized && language.commands.build.is_empty();
        let own = words.split_off(if is_wrapped { sanitizer::WRAPPER_LENGTH } else { 0 });
        words.extend(fill_quoted(&own, |placeholder| {
            (placeholder == "test").then(|| name.to_owned())
        }));
        words.into_iter().map(OsString::from).collect()
    }

    fn test_ids(&self) -> TestIds {
        if self.takes_test_list() { TestIds::Attribute } else { TestIds::Path }
    }

    fn read_reports(&self, work_dir: &mut WorkDir) -> io::Result<Reports> {
        let paths = if self.takes_test_list() {
            vec![PathBuf::from(REPORT)]
        } else {
            report_files(work_dir)?
        };
        let mut report = TestReport { tests: Vec::new(), is_whole: !paths.is_empty() };
        for path in paths {
            let xml = take_text(work_dir, &path)?.unwrap_or_default();
            let part = test_report::read(&xml, self.test_ids());
            report.tests.extend(part.tests);
            report.is_whole &= part.is_whole;
        }
        Ok(Reports { report, current: take_text(work_dir, Path::new(PROGRESS))? })
    }
}

/// Stands for the framework's process: it has the problem's usual limits, and expects exit code 0.
fn blank_case() -> Case {
    Case::new(String::new(), None, None)
}

/// A command may write one report or a folder of them, at any depth.
fn report_files(work_dir: &mut WorkDir) -> io::Result<Vec<PathBuf>> {
    let mut paths = work_dir.files()?;
    paths.retain(|path| path.iter().any(|part| part == REPORT));
    paths.truncate(MOST_REPORTS);
    Ok(paths)
}

fn take_text(work_dir: &mut WorkDir, path: &Path) -> io::Result<Option<String>> {
    let Some(file) = work_dir.take(path)? else { return Ok(None) };
    let bytes = read_at_most(file, LARGEST_REPORT)?;
    Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
}
