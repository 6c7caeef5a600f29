//! Infers a time limit from the submissions that must be in time, where a problem states none.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{CaseResult, SubmissionResult, Verdict};
use crate::problem::{Problem, Timing};
use crate::run::plan::entry::PlanEntry;
use crate::run::plan::{Plan, Stop};
use crate::run::store::Store;
use crate::run::{Observer, Runner};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;
use crate::support::text::visible;
use crate::support::units::{decimal, display_duration, display_ms, millis};

const CACHE_KIND: &str = "time-limits";

/// The time limit under which the submissions are measured.
pub(super) const GENEROUS: Duration = Duration::from_secs(60);

/// An inferred time limit.
#[derive(Serialize, Deserialize)]
pub struct Inference {
    pub limit: Duration,
    /// The limit in words, and where it comes from.
    pub description: String,
    /// No run could be measured, so the limit is the default.
    pub is_guess: bool,
}

/// The problem with a limit measured now or on an earlier run, and a warning that says which it is.
pub fn with_inferred_limit(
    runner: &Runner,
    problem: &Problem,
    observe: Observer,
) -> Result<(Problem, Option<String>)> {
    if problem.cases.is_empty() {
        // Its answers are about to be written, and no verdict is given.
        return Ok((problem.with_time_limit(GENEROUS), None));
    }
    let known = cache_key(runner, problem).and_then(|key| runner.cache().recall(CACHE_KIND, key));
    let Inference { limit, description, .. } = match known {
        Some(known) => known,
        None => measure(runner, problem, None, observe)?,
    };
    let id = visible(problem.id().as_bytes());
    let warning =
        format!("{id} states no time limit, so it is {description}; --time-limit sets another");
    Ok((problem.with_time_limit(limit), Some(warning)))
}

/// A limit measured now. The runs that it leaves in `store` hold under that limit too.
pub fn measure(
    runner: &Runner,
    problem: &Problem,
    store: Option<&dyn Store>,
    observe: Observer,
) -> Result<Inference> {
    let problem_with_room = problem.with_time_limit(GENEROUS);
    let entries = timed_submissions(runner, &problem_with_room);
    let plan = Plan { entries, stop: Stop::WhenDecided, store };
    let results = runner.run(&plan, observe)?.results;

    let Some(slowest) = slowest_run(&plan.entries, &results) else {
        let limit = problem.limits.time;
        let description = format!(
            "the default of {}, as no accepted submission could be timed",
            display_duration(limit)
        );
        return Ok(Inference { limit, description, is_guess: true });
    };
    let inference = infer_from(&slowest, &problem.timing);
    if !runner.is_interrupted()
        && let Some(key) = cache_key(runner, problem)
    {
        runner.cache().remember(CACHE_KIND, key, &inference);
    }
    Ok(inference)
}

struct TimedRun<'a> {
    submission: &'a str,
    /// The run's time, divided by its language's time factor.
    ms: f64,
}

fn slowest_run<'a>(entries: &[PlanEntry], results: &'a [SubmissionResult]) -> Option<TimedRun<'a>> {
    let mut runs = Vec::new();
    for (entry, result) in entries.iter().zip(results) {
        for case in runs_in_time(entry, result) {
            // A case with a time limit of its own says nothing about the problem's.
            if entry.problem.limits_of(&case.name).time == GENEROUS {
                let ms = entry.expectations().time_share(case) * millis(GENEROUS);
                runs.push(TimedRun { submission: &result.submission, ms });
            }
        }
    }
    runs.into_iter().max_by(|one, other| one.ms.total_cmp(&other.ms))
}

fn infer_from(slowest: &TimedRun, timing: &Timing) -> Inference {
    let margin = timing.accepted_margin.max(1.0);
    let steps = (slowest.ms * margin / millis(timing.resolution)).ceil().max(1.0);
    let limit = timing.resolution.mul_f64(steps);
    let description = format!(
        "{}, inferred as {} times the {} of {}, rounded up",
        display_duration(limit),
        decimal(margin, 2),
        display_ms(slowest.ms),
        visible(slowest.submission.as_bytes())
    );
    Inference { limit, description, is_guess: false }
}

/// The runs that the limit must leave room for, as far as they ended by themselves.
pub fn runs_in_time<'a>(
    entry: &'a PlanEntry,
    result: &'a SubmissionResult,
) -> impl Iterator<Item = &'a CaseResult> {
    let is_timed = timed_cases(entry);
    let unmeasured = [Verdict::TimeLimit, Verdict::JudgeError, Verdict::Skipped];
    result
        .cases
        .iter()
        .filter(move |case| is_timed(&case.name) && !unmeasured.contains(&case.verdict))
}

/// A test of whether the entry's submission must be in time on the case of some name.
fn timed_cases<'a>(entry: &PlanEntry<'a>) -> impl Fn(&str) -> bool + use<'a> {
    let rules = entry.expected.iter().filter(|rule| rule.must_be_in_time());
    // A program runs on after an interactor has rejected it, and that time says nothing.
    let is_interactive = entry.problem.check.is_interactive();
    let rules = rules.filter(|rule| !is_interactive || rule.must_pass());
    let scopes: Vec<_> = rules.map(|rule| rule.scope()).collect();
    move |case| scopes.iter().any(|covers| covers(case))
}

/// The known submissions, each on the cases where it must be in time. `verify` reports the unusable.
fn timed_submissions<'a>(runner: &Runner, problem: &'a Problem) -> Vec<PlanEntry<'a>> {
    let mut entries: Vec<_> = PlanEntry::known(problem, runner.languages()).flatten().collect();
    for entry in &mut entries {
        let is_timed = timed_cases(entry);
        entry.cases.retain(|case| is_timed(&case.name));
    }
    entries.retain(|entry| !entry.cases.is_empty());
    entries
}

fn cache_key(runner: &Runner, problem: &Problem) -> Option<Digest> {
    let identify = |program: &_| runner.builder.identify(program);
    let Timing { inferred: _, accepted_margin, too_slow_margin: _, resolution } = problem.timing;
    let mut hasher = Hasher::new();
    hasher.digest(problem.rules_digest(identify)?).json(&(accepted_margin, resolution));
    for case in &problem.cases {
        hasher.digest(case.digest(&runner.case_digests).ok()?);
    }
    for entry in timed_submissions(runner, problem) {
        // A submission whose compiler is missing is left out, and counts once that is installed.
        let cases: Vec<_> = entry.cases.iter().map(|case| &case.name).collect();
        hasher.json(&(identify(&entry.submission.program), cases));
    }
    Some(hasher.finish())
}
