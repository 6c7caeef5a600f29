//! Runs some of a suite's tests again in a new process, without the other tests or with fewer of them.

use std::collections::HashMap;

use super::built::BuiltSuite;
use super::command::CommandSuite;
use super::progress::{Progress, SuiteResults};
use crate::model::CaseResult;
use crate::problem::Case;
use crate::run::Worker;

/// Each start but the last has found a test that fails only after others.
const MOST_STARTS: usize = 10;

/// The results of `tests` in one start of their framework. A command may run only the first.
pub fn run_only(worker: &mut Worker, built: &BuiltSuite, tests: &[&Case]) -> Option<SuiteResults> {
    let run = if built.takes_test_list() {
        built.run_listed(worker, tests).ok()?
    } else {
        CommandSuite { built, tests }.run_selected(worker).ok()??
    };
    let mut progress = Progress::new(built.problem, tests.to_vec());
    progress.settle_reported(&run, tests);
    progress.results.doubt_tricks();
    Some(progress.results)
}

/// By their names, those of the `failed` tests that pass without the tests that have passed.
///
/// They all share a start, since most fail in any company, and a start costs as much as the whole
/// suite's. A test that passes may in turn spoil the next, so the rest then get another start.
pub fn passes_apart(
    worker: &mut Worker,
    built: &BuiltSuite,
    mut failed: Vec<&Case>,
) -> HashMap<String, CaseResult> {
    let mut passes = HashMap::new();
    for _ in 0..MOST_STARTS {
        let Some(results) = run_only(worker, built, &failed) else { break };
        let passed: Vec<_> = failed.extract_if(.., |case| results.has_passed(case)).collect();
        for case in &passed {
            passes.insert(case.name.clone(), results.result_of(built.problem, case));
        }
        if passed.is_empty() || failed.is_empty() {
            break;
        }
    }
    passes
}
