//! A suite's tests, built together with a submission. Starts their framework, and reads its reports.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::judge::suite::test_report::{self, ReportedTest, TestIds};
use crate::judge::suite::test_run::SuiteRun;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Cause, Limits, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::{Artifact, NotBuilt};
use crate::program::framework::{PROGRESS, REPORT, WANTED};
use crate::program::submission::{SourceFile, Suite};
use crate::run::exclusion::Company;
use crate::run::execute::attempt::{Attempt, attempt};
use crate::run::execute::case_run::{CaseRun, CaseRunOptions};
use crate::run::execute::worker::{sandbox_failed, unreadable_output};
use crate::run::{Runner, Worker};
use crate::sandbox::{self, Stages, WorkDir};
use crate::support::command::{Shell, Template, quote_unless_plain};
use crate::support::error::Result;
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

const LARGEST_REPORT: u64 = 32 << 20;
const MOST_REPORTS: usize = 1000;

pub struct BuiltSuite<'a> {
    problem: &'a Problem,
    suite: &'a Suite,
    artifact: Arc<Artifact>,
    options: CaseRunOptions,
}

/// What one start of the framework is asked for.
struct Request<'a> {
    /// The content of the file [`WANTED`].
    test_list: String,
    /// Stands for `{test}` in the command. Empty unless one test is selected.
    test_name: &'a str,
    limits: Limits,
    /// The time limits of the tests, and of loading them.
    stages: Stages,
}

/// What the framework left in its working folder.
struct Reports {
    tests: Vec<ReportedTest>,
    /// The id of the test or the file that it was at as it ended.
    current: Option<String>,
}

impl<'a> BuiltSuite<'a> {
    /// `files` are the submission's.
    pub fn build(
        runner: &Runner,
        problem: &'a Problem,
        suite: &'a Suite,
        files: &[SourceFile],
    ) -> Result<Self, NotBuilt> {
        let artifact = runner.builder.build_suite(suite, files, problem.assignment())?;
        Ok(Self {
            problem,
            suite,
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

    pub(super) fn limits_of(&self, case: &Case) -> Limits {
        self.case_run(case).limits()
    }

    fn case_run<'c>(&'c self, case: &'c Case) -> CaseRun<'c> {
        CaseRun { problem: self.problem, program: &self.artifact, case, options: self.options }
    }

    /// Runs whatever tests the suite has, to find out which they are.
    pub fn run_all_tests(&self, worker: &mut Worker) -> Result<SuiteRun> {
        self.start(worker, &self.request(&[], TIME_TO_FIND))
    }

    pub(super) fn run_tests(&self, worker: &mut Worker, tests: &[&Case]) -> Result<SuiteRun> {
        self.start(worker, &self.request(tests, self.time_to_load()))
    }

    pub(super) fn run_one_test(&self, worker: &mut Worker, test: &Case) -> Result<SuiteRun> {
        // The parts of an id are separated by tabs, and the last is the test's own name.
        let test_name = test.test_id().rsplit('\t').next().unwrap_or_default();
        self.start(worker, &Request { test_name, ..self.request(&[test], self.time_to_load()) })
    }

    fn time_to_load(&self) -> Duration {
        self.limits_of(&blank_case()).time + TIME_TO_LOAD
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
        Request { test_list, test_name: "", limits, stages }
    }

    fn start(&self, worker: &mut Worker, request: &Request) -> Result<SuiteRun> {
        let case = blank_case();
        let attempt = attempt(worker, &self.case_run(&case), request.limits, |worker, company| {
            self.run_once(worker, request, company)
        })?;
        let Attempt { execution, mut failure, outputs, .. } = attempt;
        let Reports { mut tests, mut current } = outputs;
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
        Ok(SuiteRun { tests, current, has_started, failure, execution })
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

        let stdout = sandbox::output_file().map_err(sandbox_failed)?;
        let mut job = self.artifact.job(&[], request.limits);
        job.command = self.with_test_name(job.command, request.test_name);
        job.is_randomized = self.options.is_randomized;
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
        let printed = ByteSize(stdout.metadata().map_err(unreadable_output)?.len());
        Ok(Attempt::new(execution, printed, reports))
    }

    /// Fills in `{test}`. Without a name, a word that holds nothing else is dropped.
    fn with_test_name(&self, mut command: Vec<OsString>, name: &str) -> Vec<OsString> {
        let mut name = name.to_owned();
        if name.is_empty() {
            command.retain(|word| word != "{test}");
        } else if self.suite.framework.run.shell() == Some(Shell::Sh) {
            name = quote_unless_plain(&name);
        }
        for word in &mut command {
            if let Some(text) = word.to_str() {
                *word = Template::new(text).fill_with(&[("test", &name)]).into();
            }
        }
        command
    }

    fn read_reports(&self, work_dir: &mut WorkDir) -> io::Result<Reports> {
        let (paths, ids) = if self.takes_test_list() {
            (vec![PathBuf::from(REPORT)], TestIds::Attribute)
        } else {
            (report_files(work_dir)?, TestIds::ClassAndName)
        };
        let mut tests = Vec::new();
        for path in paths {
            if let Some(xml) = take_text(work_dir, &path)? {
                tests.extend(test_report::read(&xml, ids));
            }
        }
        Ok(Reports { tests, current: take_text(work_dir, Path::new(PROGRESS))? })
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
