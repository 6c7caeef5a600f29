//! Runs tests with a command that tells no progress. If it stops half way, the tests that it did
//! not report are run apart, so that only the test that stops it is lost.
//!
//! They are selected by `{test}`, one at a time, or else by their framework's variable, half of
//! them at a time.

use super::built::{BuiltSuite, Selection};
use super::progress::{Progress, SuiteResults};
use crate::judge::suite::command_id::CommandId;
use crate::judge::suite::test_run::{Blame, SuiteRun};
use crate::model::DoubtCause;
use crate::problem::Case;
use crate::program::framework::select::{NO_TEST, TestName};
use crate::run::Worker;
use crate::support::error::Result;

pub struct CommandSuite<'r, 'a> {
    pub built: &'r BuiltSuite<'a>,
    /// All tests that the command is to run, whichever are wanted.
    pub tests: &'r [&'a Case],
}

impl<'a> CommandSuite<'_, 'a> {
    pub fn run_until_settled(
        &self,
        worker: &mut Worker,
        progress: &mut Progress<'a>,
    ) -> Result<()> {
        let whole = self.built.run_command(worker, self.tests, Selection::All)?;
        let unreported = progress.settle_reported(&whole, &progress.waiting());
        if unreported.is_empty() {
            if self.hides_a_failure(&whole) {
                progress.results.doubt_all(&DoubtCause::CommandFailedUnreported.into());
            }
            return Ok(());
        }
        if let Some(error) = self.built.compile_check(worker.runner).explain(&whole) {
            progress.settle_all(&error.ruling, Some(&error.open_cause));
            return Ok(());
        }
        if whole.may_blame_tests() {
            let mut named = unreported.clone();
            named.retain(|case| name_of(case).is_some());
            if self.built.takes_test_name() {
                self.run_each_by_name(worker, &named, progress)?;
            } else if self.heeds_variables(worker)? {
                self.run_in_halves(worker, &named, progress)?;
            }
        }
        // No run has shown which of the remaining tests stopped the command.
        let unreported_in_suite = self.tests.len() - whole.tests.len();
        let blame = if unreported_in_suite > 1 { Blame::Shared } else { Blame::Own };
        for case in progress.waiting() {
            progress.lose(case, &whole, blame);
        }
        Ok(())
    }

    /// Whether the command failed though all its tests passed, which it does not with the reference.
    /// Node's report lacks a failure in a hook, and no report has a crash after the last test.
    fn hides_a_failure(&self, whole: &SuiteRun) -> bool {
        let has_failed = whole.failure.as_ref().is_some_and(|failure| failure.verdict.is_failure());
        let passes = whole.tests.iter().filter(|test| test.has_passed()).count();
        has_failed
            && passes == self.tests.len()
            && self.built.reference_run().is_some_and(|run| run.has_succeeded)
    }

    /// Runs the tests without the suite's others: all by variables, or else the first by `{test}`.
    /// `None` if they cannot be selected.
    pub fn run_selected(&self, worker: &mut Worker) -> Result<Option<SuiteRun>> {
        let names: Vec<_> = self.tests.iter().filter_map(|case| name_of(case)).collect();
        let selection = match names.first() {
            Some(first) if self.built.takes_test_name() => Selection::Word(first.name),
            Some(_) if self.built.may_take_variables() => Selection::Variables(&names),
            _ => return Ok(None),
        };
        self.built.run_command(worker, self.tests, selection).map(Some)
    }

    /// Whether the command runs no test when variables select none.
    fn heeds_variables(&self, worker: &mut Worker) -> Result<bool> {
        if !self.built.may_take_variables() {
            return Ok(false);
        }
        let run = self.built.run_command(worker, self.tests, Selection::Variables(&[NO_TEST]))?;
        Ok(run.tests.is_empty() && run.ended_in_order)
    }

    fn run_in_halves(
        &self,
        worker: &mut Worker,
        tests: &[&'a Case],
        progress: &mut Progress<'a>,
    ) -> Result<()> {
        for half in tests.chunks(tests.len().div_ceil(2).max(1)) {
            let names: Vec<_> = half.iter().filter_map(|case| name_of(case)).collect();
            let run = self.built.run_command(worker, half, Selection::Variables(&names))?;
            let unreported = progress.settle_reported(&run, half);
            if run.ended_in_order {
                continue;
            }
            if half.len() > 1 && run.may_blame_tests() {
                self.run_in_halves(worker, &unreported, progress)?;
                continue;
            }
            for case in unreported {
                progress.lose(case, &run, Blame::Own);
            }
        }
        Ok(())
    }

    fn run_each_by_name(
        &self,
        worker: &mut Worker,
        tests: &[&'a Case],
        progress: &mut Progress<'a>,
    ) -> Result<()> {
        let mut unreported = Vec::new();
        for &case in tests {
            let Some(name) = name_of(case) else { continue };
            if let Some(run) = self.run_by_word(worker, case, name.name, progress)? {
                unreported.push((case, name, run));
            }
        }
        // A name may select no test, or also another that stops the command.
        for (case, name, run) in unreported {
            let rivals = self.failed_tests_selected_with(case, name, &progress.results);
            if rivals.is_empty() && !run.ended_in_order {
                progress.lose(case, &run, Blame::Own);
                continue;
            }
            for word in name.stricter_spellings(&rivals) {
                let Some(run) = self.run_by_word(worker, case, &word, progress)? else { break };
                if !run.ended_in_order {
                    progress.lose(case, &run, Blame::Own);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Settles the test if the run reports on it, and otherwise gives the run.
    fn run_by_word(
        &self,
        worker: &mut Worker,
        case: &'a Case,
        word: &str,
        progress: &mut Progress<'a>,
    ) -> Result<Option<SuiteRun>> {
        let run = self.built.run_command(worker, &[case], Selection::Word(word))?;
        if progress.settle_reported(&run, &[case]).is_empty() {
            return Ok(None);
        }
        Ok(Some(run))
    }

    fn failed_tests_selected_with(
        &self,
        case: &Case,
        name: TestName,
        results: &SuiteResults,
    ) -> Vec<TestName<'a>> {
        self.tests
            .iter()
            .filter(|other| other.name != case.name && !results.has_passed(other))
            .filter_map(|other| name_of(other))
            .filter(|other| other.name.contains(name.name))
            .collect()
    }
}

fn name_of(case: &Case) -> Option<TestName<'_>> {
    CommandId::parse(case.test_id()).name()
}
