//! Decides which tests a start of the framework is for, and which are to blame if it ends early.
//!
//! A test is *lost* if it fails because the process ended without reporting on it. Any other test
//! without a report goes on waiting, for the next start.

use crate::judge::suite::test_report::covers;
use crate::judge::suite::test_run::SuiteRun;
use crate::model::Verdict;
use crate::problem::Case;

/// What one start of the framework is asked to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FrameworkStart {
    /// The tests that have no result yet. For a framework that takes a list of tests, and notes
    /// which one it is at.
    Waiting,
    /// All tests, whichever are wanted. The first start of any other framework.
    WholeSuite,
    /// The first test that has no result yet, selected by its name. Each later start of such a framework.
    FirstAlone,
}

/// The tests that a [`FrameworkStart::Waiting`] has lost. `first` is the test that it began with, and
/// `waiting` are those that it did not report on. Some are lost if it reported on none, so that
/// each start settles at least one test.
pub fn lost_tests<'a>(
    run: &SuiteRun,
    first: &'a Case,
    waiting: &[&'a Case],
    reported_count: usize,
) -> Vec<&'a Case> {
    // The test, or the file of tests, that the process was at as it ended.
    let current = run.current.as_deref().filter(|id| !id.is_empty());
    if let Some(id) = current
        && !deserves_to_run_first(run, id, first, waiting)
    {
        let blamed: Vec<_> =
            waiting.iter().copied().filter(|case| covers(id, case.test_id())).collect();
        if !blamed.is_empty() {
            return blamed;
        }
    }
    if reported_count > 0 {
        // The start has settled a test, and the others get another start.
        return Vec::new();
    }
    if current.is_none() {
        // The process never came to a test, so another start would end the same way.
        return waiting.to_vec();
    }
    // Nothing tells which test is to blame. Losing the first lets the next start get further.
    vec![first]
}

/// Whether the test `id` broke a limit that the tests before it may have used up. It is then not
/// blamed yet, and runs first in the next start.
fn deserves_to_run_first(run: &SuiteRun, id: &str, first: &Case, waiting: &[&Case]) -> bool {
    let broke_limit =
        run.failure.as_ref().is_some_and(|failure| failure.verdict != Verdict::RuntimeError);
    broke_limit && id != first.test_id() && waiting.iter().any(|case| case.test_id() == id)
}
