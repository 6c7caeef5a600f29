//! Which of a submission's runs the sandbox watches.
//!
//! Most programs pass, and are quicker unwatched. But only a watched run gets all that the sandbox
//! can give, and tells what it was refused. So a submission's first failure is repeated watched,
//! and its later runs are watched: that costs it one run for each job, at most.
//!
//! A program that starts warm is the exception. Each of its failures is repeated cold and watched,
//! since one case says nothing of another, and its later runs stay warm while that is quicker.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use crate::model::{CaseResult, DoubtKind, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::Artifact;
use crate::run::Worker;
use crate::sandbox::Watch;
use crate::support::units::{ByteSize, millis};

/// Judging an output of this size twice costs far more than watching its run.
const LARGE_ANSWER: ByteSize = ByteSize::mib(4);
/// Repeating a longer run costs more than several warm starts save.
const SHORT_RUN: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Watching {
    has_failed: AtomicBool,
    warm_passes: AtomicUsize,
    warm_failures: AtomicUsize,
}

impl Watching {
    /// How the first run of `program` on `case` is to be made.
    pub fn for_first_run(&self, program: &Artifact, problem: &Problem, case: &Case) -> Watch {
        if program.starts_warm() {
            return watch_regardless_of_failures(program, problem, case);
        }
        self.for_trials(program, problem, case)
    }

    pub fn for_trials(&self, program: &Artifact, problem: &Problem, case: &Case) -> Watch {
        if self.has_failed.load(Ordering::Relaxed) {
            return Watch::On;
        }
        watch_regardless_of_failures(program, problem, case)
    }

    /// Calls `judge` as the worker is set, and again, watched or cold, if that may explain a failure.
    pub fn judge(
        &self,
        worker: &mut Worker,
        program: &Artifact,
        judge: impl Fn(&mut Worker) -> CaseResult,
    ) -> CaseResult {
        worker.take_was_warm();
        let first = judge(worker);
        let was_warm = worker.take_was_warm();
        let has_failed_warm =
            was_warm && !matches!(first.verdict, Verdict::Accepted | Verdict::Skipped);
        if was_warm {
            let count = if has_failed_warm { &self.warm_failures } else { &self.warm_passes };
            count.fetch_add(1, Ordering::Relaxed);
        }
        let needs_watcher = worker.leaves_unwatched(program) && may_be_refused(&first);
        if !has_failed_warm && !needs_watcher {
            return first;
        }
        worker.take_was_assisted();
        let second = if needs_watcher {
            self.has_failed.store(true, Ordering::Relaxed);
            worker.with_cold_starts(|worker| worker.with_watch(Watch::On, &judge))
        } else {
            worker.with_cold_starts(&judge)
        };
        let second_counts = worker.take_was_assisted()
            || blames_the_machine(&second)
            || (has_failed_warm && !differs_by_chance(worker, &first, &second, judge));
        let cold_run_agrees = has_failed_warm && earns_alike(&first, &second);
        if !cold_run_agrees || !self.warm_start_pays(&first) {
            program.give_up_warm_start();
        }
        // A second run that does not count was only a second chance.
        if second_counts { second } else { first }
    }

    /// Whether warm starts still save time, though each failure like this one is repeated.
    fn warm_start_pays(&self, failure: &CaseResult) -> bool {
        let passes = self.warm_passes.load(Ordering::Relaxed);
        let failures = self.warm_failures.load(Ordering::Relaxed);
        let is_quick = failure.time_limit_ms.is_none() && failure.used.cpu_time < SHORT_RUN;
        is_quick && failures <= passes + 1
    }
}

fn watch_regardless_of_failures(program: &Artifact, problem: &Problem, case: &Case) -> Watch {
    // Under `partial`, a sanitizer's check for leaks needs a watcher to pass or to fail.
    let is_watched = program.language.is_sanitized
        || Watch::is_needed_for(problem.limits_of(&case.name).memory)
        || problem.shares_folder()
        || is_costly_to_repeat(case);
    if is_watched { Watch::On } else { Watch::Off }
}

/// Whether two outcomes differ, and more runs show that the way of starting is not the cause.
fn differs_by_chance(
    worker: &mut Worker,
    warm: &CaseResult,
    cold: &CaseResult,
    judge: impl Fn(&mut Worker) -> CaseResult,
) -> bool {
    const ROUNDS: usize = 5;
    !earns_alike(warm, cold)
        && (0..ROUNDS).any(|_| {
            let again = judge(worker);
            // Another job may have given up the warm start meanwhile.
            (worker.take_was_warm() && earns_alike(&again, cold))
                || earns_alike(&worker.with_cold_starts(&judge), warm)
        })
}

fn earns_alike(one: &CaseResult, other: &CaseResult) -> bool {
    one.verdict == other.verdict && one.credit == other.credit
}

fn is_costly_to_repeat(case: &Case) -> bool {
    case.test.is_some()
        || case.answers().any(|(_, answer)| answer.size().is_ok_and(|size| size >= LARGE_ANSWER))
}

/// Whether the sandbox may be the cause. A program that is refused something may wait for it in vain.
fn may_be_refused(result: &CaseResult) -> bool {
    let has_waited =
        result.time_limit_ms.is_some_and(|limit| millis(result.used.cpu_time) <= limit);
    matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) || has_waited
}

fn blames_the_machine(result: &CaseResult) -> bool {
    result.verdict == Verdict::JudgeError
        || result.doubt.as_ref().is_some_and(|doubt| doubt.kind == DoubtKind::Isolation)
}
