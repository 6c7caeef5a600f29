//! Runs a suite's tests in one start of their framework, and again from where a test has stopped it.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::attempt::{Attempt, limits_for, unreadable_output};
use super::worker::sandbox_failed;
use crate::judge::suite::test_report::{ReportedTest, TestIds, covers};
use crate::judge::suite::test_run::SuiteRun;
use crate::judge::suite::{test_report, test_run};
use crate::judge::verdict::ruling::Ruling;
use crate::model::{CaseResult, Cause, JudgeFault, Limits, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::{Artifact, NotBuilt};
use crate::program::framework::{PROGRESS, REPORT, WANTED};
use crate::program::submission::{SourceFile, Suite};
use crate::run::Worker;
use crate::sandbox::{self, Job};
use crate::support::command::{Shell, Template};
use crate::support::error::Result;
use crate::support::files::read_at_most;
use crate::support::text::shell_words;
use crate::support::units::ByteSize;

/// For a framework to start, or a command to compile, beyond its tests' own limits.
const TO_START: Duration = Duration::from_secs(10);
/// For a file of tests to load, beyond the problem's limit.
const TO_LOAD: Duration = Duration::from_secs(3);
/// For all the tests, when the reference's run finds them.
const TO_FIND: Duration = Duration::from_secs(120);
const LARGEST_REPORT: u64 = 32 << 20;

impl Worker<'_> {
    pub fn build_suite(
        &self,
        problem: &Problem,
        suite: &Suite,
        files: &[SourceFile],
    ) -> Result<Arc<Artifact>, NotBuilt> {
        self.runner.builder.build_suite(suite, files, problem.assignment()).map(Arc::new)
    }

    /// Runs whatever tests a suite has.
    pub fn run_all_tests(
        &mut self,
        problem: &Problem,
        suite: &Suite,
        built: &Arc<Artifact>,
    ) -> Result<SuiteRun> {
        self.run_tests(problem, suite, built, &[], "")
    }

    /// The results of the tests of `last`'s suite, by their cases' names. All tests before `last`
    /// are run too, since it may depend on what they leave.
    pub fn judge_suite(
        &mut self,
        problem: &Problem,
        program: &Artifact,
        last: &Case,
    ) -> HashMap<String, CaseResult> {
        let end = problem.cases.iter().position(|it| it.name == last.name).map_or(0, |at| at + 1);
        let cases: Vec<_> =
            problem.cases[..end].iter().filter(|it| it.shares_suite(last)).collect();
        let mut results = HashMap::new();
        if let Err(mut ruling) = self.judge_tests(problem, program, &cases, &mut results) {
            if self.runner.is_interrupted() {
                ruling.verdict = Verdict::Skipped;
            }
            for case in cases {
                let hint = case.hint_for(ruling.verdict);
                let result =
                    ruling.clone().into_result(CaseResult { hint, ..problem.unjudged(case) });
                results.entry(case.name.clone()).or_insert(result);
            }
        }
        results
    }

    fn judge_tests(
        &mut self,
        problem: &Problem,
        program: &Artifact,
        cases: &[&Case],
        results: &mut HashMap<String, CaseResult>,
    ) -> Result<(), Box<Ruling>> {
        let Some(suite) = cases.first().and_then(|it| it.test.as_ref()).map(|it| &it.suite) else {
            return Ok(());
        };
        if program.project_files.is_empty() {
            return Err(Box::new(Ruling::judge_error(JudgeFault::SuiteWithoutFiles)));
        }
        let built =
            self.build_suite(problem, suite, &program.project_files).map_err(unbuilt_tests)?;
        let (resumes, selects) = (suite.framework.takes("wanted"), suite.framework.takes("test"));
        let (mut waiting, mut is_first_run) = (cases.to_vec(), true);
        while let Some(&first) = waiting.first() {
            let is_alone = !resumes && !is_first_run;
            let wanted: Vec<_> = match (resumes, is_alone) {
                (true, _) => waiting.clone(),
                (_, true) => vec![first],
                // A command runs all its tests, whichever are wanted.
                _ => problem.cases.iter().filter(|it| it.shares_suite(first)).collect::<Vec<_>>(),
            };
            let name = first.test_id().rsplit('\t').next().filter(|_| is_alone);
            let run = self
                .run_tests(problem, suite, &built, &wanted, name.unwrap_or_default())
                .map_err(|error| Ruling::judge_error(JudgeFault::Error(error.to_string())))?;
            let before = waiting.len();
            let mut settle =
                |waiting: &mut Vec<&Case>, judge: &dyn Fn(&Case) -> Option<CaseResult>| {
                    waiting.retain(|case| {
                        judge(case).map(|it| results.insert(case.name.clone(), it)).is_none()
                    });
                };
            settle(&mut waiting, &|case| {
                let test = run
                    .report_on(case.test_id())
                    .filter(|_| !is_alone || case.name == first.name)?;
                Some(test_run::reported_result(problem, case, test, &run))
            });

            let current = run.current.as_deref().filter(|id| !id.is_empty());
            // Time and memory may have gone to the tests before it, so it is then run first.
            let is_sure = |id: &str| {
                id == first.test_id()
                    || waiting.iter().all(|it| it.test_id() != id)
                    || run.failure.as_ref().is_none_or(|it| it.verdict == Verdict::RuntimeError)
            };
            let blamed = current.filter(|id| is_sure(id));
            let is_stuck = before == waiting.len()
                && blamed.is_none_or(|id| waiting.iter().all(|it| !covers(id, it.test_id())));
            let is_lost = |case: &Case| match (resumes, is_alone) {
                (true, _) if is_stuck && current.is_some() => case.name == first.name,
                (true, _) => is_stuck || blamed.is_some_and(|id| covers(id, case.test_id())),
                (_, true) => case.name == first.name,
                _ => !selects,
            };
            let lost = waiting.iter().filter(|case| is_lost(case)).count();
            settle(&mut waiting, &|case| {
                let limit = limits_for(problem, case, &built, ByteSize(0)).time;
                let shares_blame = !resumes && lost > 1;
                is_lost(case)
                    .then(|| test_run::unreported_result(problem, case, &run, limit, shares_blame))
            });
            is_first_run = false;
        }
        Ok(())
    }

    /// One start of the framework. With no `cases` it runs all tests. `name` is for `{test}`.
    fn run_tests(
        &mut self,
        problem: &Problem,
        suite: &Suite,
        built: &Arc<Artifact>,
        cases: &[&Case],
        name: &str,
    ) -> Result<SuiteRun> {
        let blank = Case::new(String::new(), None, None);
        let limits_of = |case: &Case| limits_for(problem, case, built, ByteSize(0));
        let usual = limits_of(&blank);
        let to_load = if cases.is_empty() { TO_FIND } else { usual.time + TO_LOAD };
        let mut wanted = format!("{}\n", to_load.as_secs_f64());
        let mut limits = Limits { time: TO_START + to_load, ..usual };
        for (at, case) in cases.iter().enumerate() {
            let own = limits_of(case);
            wanted += &format!("{}\t{}\n", own.time.as_secs_f64(), case.test_id());
            limits.time += own.time;
            limits.memory = if at == 0 { own.memory } else { limits.memory.max(own.memory) };
        }
        let resumes = suite.framework.takes("wanted");
        let is_shell = suite.framework.run.shell() == Some(Shell::Sh);
        let name = if is_shell && !name.is_empty() { shell_words([name]) } else { name.to_owned() };
        let attempt = self.attempt(built, &blank, limits, |worker, alone| {
            let work_dir = worker.work_dir(built).map_err(sandbox_failed)?;
            built.put_data(work_dir, &[]).map_err(sandbox_failed)?;
            work_dir.put(WANTED.as_ref(), &mut wanted.as_bytes()).map_err(sandbox_failed)?;
            let stdout = sandbox::output_file().map_err(sandbox_failed)?;
            let mut job = Job {
                // A command's errors may come on either stream.
                stdout: resumes.then(|| stdout.as_fd()),
                is_randomized: worker.is_repeating,
                ..built.job(&[], limits)
            };
            job.command.retain(|word| word != "{test}" || !name.is_empty());
            for word in &mut job.command {
                let filled = |text| Template::new(text).fill_with(&[("test", &name)]);
                *word = word.to_str().map_or_else(|| word.clone(), |text| filled(text).into());
            }
            let turn = worker.runner.turn(alone);
            let execution = worker.execute_now(built, &job, None).map_err(sandbox_failed)?;
            drop(turn);
            let left = worker.read_reports(built, resumes).map_err(unreadable_output)?;
            let is_inconclusive = test_run::was_starved(&execution);
            let printed = ByteSize(stdout.metadata().map_err(unreadable_output)?.len());
            Ok(Attempt { is_inconclusive, ..Attempt::new(execution, printed, left) })
        })?;
        let Attempt { execution, mut failure, left: (tests, current), .. } = attempt;
        if self.runner.is_interrupted() {
            failure = Some(Ruling::new(Verdict::Skipped, Cause::Interrupted));
        }
        let has_started = current.is_some() || !resumes;
        Ok(SuiteRun { tests, current, has_started, failure, execution })
    }

    /// The tests that the last run reported, and what it was doing as it ended.
    fn read_reports(
        &mut self,
        built: &Arc<Artifact>,
        has_ids: bool,
    ) -> io::Result<(Vec<ReportedTest>, Option<String>)> {
        let text = |file: File| {
            read_at_most(file, LARGEST_REPORT).map(|it| String::from_utf8_lossy(&it).into_owned())
        };
        let (work_dir, mut tests) = (self.work_dir(built)?, Vec::new());
        let is_report = |name: &Path| name.iter().any(|part| part == REPORT);
        let ids = if has_ids { TestIds::Attribute } else { TestIds::ClassAndName };
        let names = if has_ids { vec![REPORT.into()] } else { work_dir.files()? };
        for name in names.iter().filter(|name| is_report(name)).take(1000) {
            let xml = work_dir.take(name)?.map(text).transpose()?;
            tests.extend(test_report::read(&xml.unwrap_or_default(), ids));
        }
        Ok((tests, work_dir.take(PROGRESS.as_ref())?.map(text).transpose()?))
    }
}

/// The ruling on each test of a suite that cannot be built.
fn unbuilt_tests(failure: NotBuilt) -> Ruling {
    let cause = match failure.verdict {
        Verdict::CompileError => Cause::TestsDoNotCompile { said: failure.message },
        _ => JudgeFault::Error(failure.message).into(),
    };
    Ruling::new(failure.verdict, cause)
}
