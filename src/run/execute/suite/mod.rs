//! Judges a program by a suite of tests. One start of the framework runs many tests. If one of them
//! ends the process, the framework is started again for the others.

mod built;
mod restart;

use std::collections::HashMap;

pub use built::BuiltSuite;
use restart::FrameworkStart;

use super::case_run::CaseRunOptions;
use crate::judge::suite::test_run::{self, Blame, SuiteRun};
use crate::judge::verdict::ruling::Ruling;
use crate::model::{CaseResult, Cause, JudgeFault, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::{Artifact, NotBuilt};
use crate::program::submission::Suite;
use crate::run::Worker;
use crate::support::error::Result;

/// A built program, ready to be judged by any suite of its problem.
pub(in crate::run) struct SuiteJudge<'a> {
    pub problem: &'a Problem,
    pub program: &'a Artifact,
    pub options: CaseRunOptions,
}

/// How far the judging of a suite has come.
struct Progress<'a> {
    /// The tests that have no result yet, in order.
    waiting: Vec<&'a Case>,
    /// By the cases' names.
    results: HashMap<String, CaseResult>,
}

impl Progress<'_> {
    fn settle(&mut self, case: &Case, result: CaseResult) {
        self.waiting.retain(|waiting| waiting.name != case.name);
        self.results.insert(case.name.clone(), result);
    }
}

impl<'a> SuiteJudge<'a> {
    /// The results of the tests of `last`'s suite up to `last`, by their cases' names. The earlier
    /// tests are run too, since `last` may depend on what they leave.
    pub fn judge_up_to(&self, worker: &mut Worker, last: &Case) -> HashMap<String, CaseResult> {
        let Some(test) = &last.test else { return HashMap::new() };
        let mut tests = self.tests_of_suite(last);
        let Some(end) = tests.iter().position(|case| case.name == last.name) else {
            return HashMap::new();
        };
        tests.truncate(end + 1);
        let mut progress = Progress { waiting: tests, results: HashMap::new() };

        if let Some(mut ruling) = self.build_and_run(worker, &test.suite, &mut progress) {
            // A build or a run that is cancelled may fail in any way.
            if worker.runner.is_interrupted() {
                ruling.verdict = Verdict::Skipped;
            }
            for case in progress.waiting {
                let hint = case.hint_for(ruling.verdict);
                let blank = CaseResult { hint, ..self.problem.unjudged(case) };
                progress.results.insert(case.name.clone(), ruling.clone().into_result(blank));
            }
        }
        progress.results
    }

    fn tests_of_suite(&self, member: &Case) -> Vec<&'a Case> {
        self.problem.cases.iter().filter(|case| case.shares_suite(member)).collect()
    }

    /// If the suite cannot be built or run, gives the ruling for all tests that still wait.
    fn build_and_run(
        &self,
        worker: &mut Worker,
        suite: &Suite,
        progress: &mut Progress<'a>,
    ) -> Option<Ruling> {
        let files = &self.program.project_files;
        if files.is_empty() {
            return Some(Ruling::judge_error(JudgeFault::SuiteWithoutFiles));
        }
        let built = match BuiltSuite::build(worker.runner, self.problem, suite, files) {
            Ok(built) => built.with_options(self.options),
            Err(failure) => return Some(ruling_on_unbuilt(failure)),
        };
        match self.run_until_settled(worker, &built, progress) {
            Ok(()) => None,
            Err(error) => Some(Ruling::judge_error(JudgeFault::Error(error.to_string()))),
        }
    }

    fn run_until_settled(
        &self,
        worker: &mut Worker,
        built: &BuiltSuite,
        progress: &mut Progress<'a>,
    ) -> Result<()> {
        let mut start = if built.takes_test_list() {
            FrameworkStart::Waiting
        } else {
            FrameworkStart::WholeSuite
        };
        while let Some(&first) = progress.waiting.first() {
            let run = match start {
                FrameworkStart::Waiting => built.run_tests(worker, &progress.waiting)?,
                FrameworkStart::WholeSuite => {
                    built.run_tests(worker, &self.tests_of_suite(first))?
                }
                FrameworkStart::FirstAlone => built.run_one_test(worker, first)?,
            };
            let reported_count = self.settle_reported(&run, start, progress);
            let lost = match start {
                FrameworkStart::Waiting => {
                    restart::lost_tests(&run, first, &progress.waiting, reported_count)
                }
                // Each test that has no report gets a start of its own.
                FrameworkStart::WholeSuite if built.takes_test_name() => Vec::new(),
                FrameworkStart::WholeSuite => progress.waiting.clone(),
                FrameworkStart::FirstAlone if reported_count == 0 => vec![first],
                FrameworkStart::FirstAlone => Vec::new(),
            };
            // A whole suite's command does not tell which of its tests ended it.
            let blame = if start == FrameworkStart::WholeSuite && lost.len() > 1 {
                Blame::Shared
            } else {
                Blame::Own
            };
            for case in lost {
                let result = test_run::unreported_result(self.problem, case, &run, blame);
                progress.settle(case, result);
            }
            if start == FrameworkStart::WholeSuite {
                start = FrameworkStart::FirstAlone;
            }
        }
        Ok(())
    }

    /// Settles the waiting tests that the framework has reported on, and gives their number.
    fn settle_reported(
        &self,
        run: &SuiteRun,
        start: FrameworkStart,
        progress: &mut Progress,
    ) -> usize {
        let mut candidates = progress.waiting.clone();
        if start == FrameworkStart::FirstAlone {
            // A name may also select other tests, which will have their own starts.
            candidates.truncate(1);
        }
        let mut count = 0;
        for case in candidates {
            if let Some(reported) = run.report_on(case.test_id()) {
                progress.settle(case, test_run::reported_result(self.problem, case, reported, run));
                count += 1;
            }
        }
        count
    }
}

fn ruling_on_unbuilt(failure: NotBuilt) -> Ruling {
    let cause = match failure.verdict {
        Verdict::CompileError => Cause::TestsDoNotCompile(failure.cause),
        _ => Cause::TestsNotBuilt(failure.cause),
    };
    Ruling::new(failure.verdict, cause)
}
