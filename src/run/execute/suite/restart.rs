//! Runs tests with a framework that takes a list of them, and notes which one it is at. If its
//! process ends early, it is started again for the remaining tests.
//!
//! A test is *lost* if it fails because the process ended without reporting on it. Any other test
//! without a report goes on waiting, for the next start.

use super::built::BuiltSuite;
use super::progress::Progress;
use crate::judge::suite::test_report::ids_around;
use crate::judge::suite::test_run::{Blame, SuiteRun};
use crate::problem::Case;
use crate::run::Worker;
use crate::support::error::Result;

pub fn run_until_settled(
    worker: &mut Worker,
    built: &BuiltSuite,
    progress: &mut Progress,
) -> Result<()> {
    let mut wanted = progress.waiting();
    while !wanted.is_empty() {
        let run = built.run_listed(worker, &wanted)?;
        let unreported = progress.settle_reported(&run, &wanted);
        for case in lost_tests(&run, &unreported, wanted.len()) {
            progress.lose(case, &run, Blame::Own);
        }
        progress.note_restart();
        wanted = progress.waiting();
    }
    Ok(())
}

/// Some tests are lost if the run reported on none, so that each start settles at least one.
fn lost_tests<'a>(run: &SuiteRun, unreported: &[&'a Case], wanted_count: usize) -> Vec<&'a Case> {
    // The test, or the file of tests, that the process was at as it ended.
    let current = run.current.as_deref().filter(|id| !id.is_empty());
    if let Some(id) = current {
        let mut blamed = unreported.to_vec();
        blamed.retain(|case| {
            case.test_id() == id || ids_around(case.test_id()).any(|outer| outer == id)
        });
        if !blamed.is_empty() {
            return blamed;
        }
    }
    if unreported.len() < wanted_count {
        // The start has settled a test, and the others get another start.
        return Vec::new();
    }
    if current.is_none() {
        // The process never came to a test, so another start would end the same way.
        return unreported.to_vec();
    }
    // Nothing tells which test is to blame. Losing the first lets the next start get further.
    unreported[..1].to_vec()
}
