//! Judges a program by a suite of tests. One start of the framework runs many tests. If one of them
//! ends the process, the framework is started again for the others: by `restart` for a framework
//! that tells its progress, and by `command` for any other.

mod built;
mod command;
mod company;
mod compile_error;
mod own_faults;
mod progress;
mod restart;

use std::collections::HashMap;

pub use built::BuiltSuite;
use command::CommandSuite;
use own_faults::OwnFaults;
use progress::Progress;
pub(in crate::run) use progress::SuiteResults;

use super::case_run::CaseRunOptions;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{CaseResult, Cause, JudgeFault, Variation, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::{Artifact, NotBuilt};
use crate::run::Worker;
use crate::support::error::Error;

/// A built program, ready to be judged by any suite of its problem.
pub(in crate::run) struct SuiteJudge<'a> {
    pub problem: &'a Problem,
    pub program: &'a Artifact,
    pub options: CaseRunOptions,
}

impl<'a> SuiteJudge<'a> {
    /// The results of the tests of `last`'s suite up to `last`. The earlier tests are run too, since
    /// `last` may depend on what they leave.
    pub fn judge_up_to(&self, worker: &mut Worker, last: &'a Case) -> SuiteResults {
        let mut wanted = self.tests_before(last);
        wanted.push(last);
        let mut progress = Progress::new(self.problem, wanted.clone());
        if let Err(mut ruling) = self.build_and_run(worker, last, &mut progress) {
            // A build or a run that is cancelled may fail in any way.
            if worker.runner.is_interrupted() {
                ruling.verdict = Verdict::Skipped;
            }
            progress.settle_all(&ruling, None);
        }
        let mut results = progress.results;
        results.doubt_tricks();
        if let Some(test) = &last.test {
            let files = &self.program.project_files;
            results
                .explain(&wanted, &OwnFaults::new(worker.runner, self.problem, &test.suite, files));
        }
        results
    }

    /// Runs a failed test again in a new process, in the company that the variation gives it. Gives
    /// the result if the test now passes.
    pub fn pass_in_trial(
        &self,
        worker: &mut Worker,
        case: &'a Case,
        variation: Variation,
        usual: &SuiteResults,
    ) -> Option<CaseResult> {
        if variation == Variation::TestAlone {
            let passes = usual.passes_apart.get_or_init(|| self.passes_apart(worker, case, usual));
            return passes.get(&case.name).cloned();
        }
        let mut tests = Vec::new();
        if variation == Variation::AfterEarlierTests {
            tests = self.tests_before(case);
            tests.retain(|test| usual.has_passed(test));
        }
        tests.push(case);
        let built = self.build(worker, case).ok()?;
        let results = company::run_only(worker, &built, &tests)?;
        results.has_passed(case).then(|| results.result_of(self.problem, case))
    }

    /// The results of a second run like the `usual` one of `member`'s suite.
    pub fn control<'u>(
        &self,
        worker: &mut Worker,
        member: &'a Case,
        usual: &'u SuiteResults,
    ) -> &'u SuiteResults {
        // A limit is broken by a margin that varies, so a control that keeps it disproves nothing.
        if usual.has_broken_limit(member) {
            return usual;
        }
        usual.control.get_or_init(|| {
            let last = self.tests_of_suite(member).into_iter().rfind(|test| usual.has_judged(test));
            Box::new(self.judge_up_to(worker, last.unwrap_or(member)))
        })
    }

    fn passes_apart(
        &self,
        worker: &mut Worker,
        member: &'a Case,
        usual: &SuiteResults,
    ) -> HashMap<String, CaseResult> {
        let Ok(built) = self.build(worker, member) else { return HashMap::new() };
        let mut failed = self.tests_of_suite(member);
        failed.retain(|test| usual.is_changed_by(Variation::TestAlone, test));
        let passes = company::passes_apart(worker, &built, failed);
        // Of many failed tests with random arguments, some will pass by chance.
        if passes.is_empty() || !self.control(worker, member, usual).has_verdicts_of(usual) {
            return HashMap::new();
        }
        passes
    }

    /// A public run has no hidden tests, whereas a hidden test may depend on the public ones.
    fn tests_of_suite(&self, member: &Case) -> Vec<&'a Case> {
        let tests = self.problem.cases.iter().filter(|case| case.shares_suite(member));
        tests.filter(|case| case.public || !member.public).collect()
    }

    fn tests_before(&self, member: &Case) -> Vec<&'a Case> {
        let tests = self.tests_of_suite(member).into_iter();
        tests.take_while(|case| case.name != member.name).collect()
    }

    /// The error is the ruling for all tests that still wait.
    fn build_and_run(
        &self,
        worker: &mut Worker,
        member: &'a Case,
        progress: &mut Progress<'a>,
    ) -> Result<(), Box<Ruling>> {
        let built = self.build(worker, member)?;
        let outcome = if built.takes_test_list() {
            restart::run_until_settled(worker, &built, progress)
        } else {
            let suite = CommandSuite { built: &built, tests: &self.tests_of_suite(member) };
            suite.run_until_settled(worker, progress)
        };
        outcome.map_err(ruling_on_error)
    }

    /// Builds the suite that `member` is a test of.
    fn build(&self, worker: &Worker, member: &'a Case) -> Result<BuiltSuite<'a>, Box<Ruling>> {
        let suite = &member.test.as_ref().expect("only a test is judged by a suite").suite;
        let files = &self.program.project_files;
        if files.is_empty() {
            return Err(Box::new(Ruling::judge_error(JudgeFault::SuiteWithoutFiles)));
        }
        match BuiltSuite::build(worker.runner, self.problem, suite, files) {
            Ok(built) => Ok(built.with_options(self.options)),
            Err(failure) => Err(Box::new(ruling_on_unbuilt(failure))),
        }
    }
}

fn ruling_on_error(error: Error) -> Box<Ruling> {
    Box::new(Ruling::judge_error(JudgeFault::Error(error.to_string())))
}

fn ruling_on_unbuilt(failure: NotBuilt) -> Ruling {
    let cause = match failure.verdict {
        Verdict::CompileError => Cause::TestsDoNotCompile(failure.cause),
        _ => Cause::TestsNotBuilt(failure.cause),
    };
    Ruling::new(failure.verdict, cause)
}
