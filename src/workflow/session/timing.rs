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

/// The limit under which they are measured.
const GENEROUS: Duration = Duration::from_secs(60);

/// A limit, and in words where it comes from.
#[derive(Serialize, Deserialize)]
pub struct Inference {
    pub limit: Duration,
    pub account: String,
    /// No run could be measured.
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
    let known = key(runner, problem).and_then(|key| runner.cache().recall(CACHE_KIND, key));
    let Inference { limit, account, .. } =
        known.map_or_else(|| measure(runner, problem, None, observe), Ok)?;
    let id = visible(problem.id().as_bytes());
    let warning =
        format!("{id} states no time limit, so it is {account}; --time-limit sets another");
    Ok((problem.with_time_limit(limit), Some(warning)))
}

/// A limit measured now. The runs that it leaves in `store` hold under that limit too.
pub fn measure(
    runner: &Runner,
    problem: &Problem,
    store: Option<&dyn Store>,
    observe: Observer,
) -> Result<Inference> {
    let roomy = problem.with_time_limit(GENEROUS);
    let plan = Plan { entries: timed_submissions(runner, &roomy), stop: Stop::WhenDecided, store };
    let results = runner.run(&plan, observe)?.results;
    let runs = plan.entries.iter().zip(&results).flat_map(|(entry, result)| {
        let shares_limit = |case: &&CaseResult| roomy.limits_of(&case.name).time == GENEROUS;
        let runs = runs_in_time(entry, result).filter(shares_limit);
        runs.map(|case| {
            (entry.expectations().time_share(case) * millis(GENEROUS), &result.submission)
        })
    });
    let inference = match runs.max_by(|one, other| one.0.total_cmp(&other.0)) {
        Some((ms, name)) => {
            let (margin, step) =
                (problem.timing.accepted_margin.max(1.0), problem.timing.resolution);
            let limit = step.mul_f64((ms * margin / millis(step)).ceil().max(1.0));
            let account = format!(
                "{}, inferred as {} times the {} of {}, rounded up",
                display_duration(limit),
                decimal(margin, 2),
                display_ms(ms),
                visible(name.as_bytes())
            );
            Inference { limit, account, is_guess: false }
        }
        None => {
            let limit = problem.limits.time;
            let cause = "no accepted submission could be timed";
            let account = format!("the default of {}, as {cause}", display_duration(limit));
            Inference { limit, account, is_guess: true }
        }
    };
    if let Some(key) =
        key(runner, problem).filter(|_| !inference.is_guess && !runner.is_interrupted())
    {
        runner.cache().remember(CACHE_KIND, key, &inference);
    }
    Ok(inference)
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

fn key(runner: &Runner, problem: &Problem) -> Option<Digest> {
    let identify = |program: &_| runner.builder.identify(program);
    let Timing { inferred: _, accepted_margin, too_slow_margin: _, resolution } = problem.timing;
    let mut hasher = Hasher::new();
    hasher.digest(problem.rules_digest(identify)?).json(&(accepted_margin, resolution));
    for case in &problem.cases {
        hasher.digest(case.digest().ok()?);
    }
    for entry in timed_submissions(runner, problem) {
        // One whose compiler is missing is left out, and counts once that is installed.
        let cases: Vec<_> = entry.cases.iter().map(|case| &case.name).collect();
        hasher.json(&(identify(&entry.submission.program), cases));
    }
    Some(hasher.finish())
}
