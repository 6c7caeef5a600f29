//! Infers a time limit from the submissions that must be in time, where a problem states none.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::judge::expectation::load;
use crate::model::{CaseResult, SubmissionResult, Verdict};
use crate::problem::Problem;
use crate::run::plan::{Entry, Plan, Stop};
use crate::run::{Observer, Runner};
use crate::support::digest::{Digest, Hasher};
use crate::support::text::visible;
use crate::support::units::{decimal, display_duration, display_ms, millis};

const CACHE_KIND: &str = "time-limits";

/// The limit under which they are measured.
const GENEROUS: Duration = Duration::from_secs(60);

/// A limit, and in words where it comes from.
#[derive(Serialize, Deserialize)]
pub struct Inference {
    limit: Duration,
    pub account: String,
    /// No run could be measured.
    pub is_guess: bool,
}

/// Gives the problem its limit, measured now or on an earlier run. The warning says which it is.
pub fn settle(runner: &Runner, problem: &Problem, observe: Observer) -> Option<String> {
    if !problem.timing.inferred {
        return None;
    }
    if problem.cases.is_empty() {
        // Its answers are about to be written, and no verdict is given.
        problem.timing.found.get_or_init(|| GENEROUS);
        return None;
    }
    let known = key(runner, problem).and_then(|key| runner.cache().recall(CACHE_KIND, key));
    let inference: Inference = known.unwrap_or_else(|| measure(runner, problem, observe).0);
    problem.timing.found.get_or_init(|| inference.limit);
    Some(format!(
        "{} states no time limit, so it is {}; --time-limit sets another",
        visible(problem.id().as_bytes()),
        inference.account
    ))
}

/// Gives the problem a limit measured now. The results hold under that limit too.
pub fn measure(
    runner: &Runner,
    problem: &Problem,
    observe: Observer,
) -> (Inference, Vec<SubmissionResult>) {
    let (key, mut roomy) = (key(runner, problem), problem.clone());
    roomy.limits.time = GENEROUS;
    let plan = Plan { entries: pacesetters(runner, &roomy), stop: Stop::Settled };
    let results = runner.run(&plan, observe).results;
    let runs = plan.entries.iter().zip(&results).flat_map(|(entry, result)| {
        let shares_limit = |case: &&CaseResult| roomy.limits_of(&case.name).time == GENEROUS;
        let runs = runs_in_time(entry, result).filter(shares_limit);
        runs.map(|case| (load(entry, case) * millis(GENEROUS), &result.submission))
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
    problem.timing.found.get_or_init(|| inference.limit);
    if let Some(key) = key.filter(|_| !inference.is_guess && !runner.is_interrupted()) {
        runner.cache().remember(CACHE_KIND, key, &inference);
    }
    (inference, results)
}

/// The runs that the limit must leave room for, as far as they ended by themselves.
pub fn runs_in_time<'a>(
    entry: &'a Entry,
    result: &'a SubmissionResult,
) -> impl Iterator<Item = &'a CaseResult> {
    let is_timed = timed_cases(entry);
    let unmeasured = [Verdict::TimeLimit, Verdict::JudgeError, Verdict::Skipped];
    result
        .cases
        .iter()
        .filter(move |case| is_timed(&case.name) && !unmeasured.contains(&case.verdict))
}

fn timed_cases<'a>(entry: &Entry<'a>) -> impl Fn(&str) -> bool + use<'a> {
    let rules = entry.expected.iter().filter(|rule| rule.must_be_in_time());
    // A program runs on after an interactor has rejected it, and that time says nothing.
    let is_interactive = entry.problem.check.is_interactive();
    let rules = rules.filter(|rule| !is_interactive || rule.must_pass());
    let scopes: Vec<_> = rules.map(|rule| rule.scope()).collect();
    move |case| scopes.iter().any(|covers| covers(case))
}

/// The known submissions, each on the cases where it must be in time. `verify` reports the unusable.
fn pacesetters<'a>(runner: &Runner, problem: &'a Problem) -> Vec<Entry<'a>> {
    let mut entries: Vec<_> = Entry::known(problem, runner.languages()).flatten().collect();
    for entry in &mut entries {
        let is_timed = timed_cases(entry);
        entry.cases.retain(|case| is_timed(&case.name));
    }
    entries.retain(|entry| !entry.cases.is_empty());
    entries
}

fn key(runner: &Runner, problem: &Problem) -> Option<Digest> {
    let identify = |program: &_| Some(runner.identify(program)?.0);
    let mut hasher = Hasher::new();
    hasher.digest(problem.rules_digest(identify)?).text(&format!("{:?}", problem.timing));
    for case in &problem.cases {
        hasher.digest(case.digest().ok()?);
    }
    for entry in pacesetters(runner, problem) {
        // One whose compiler is missing is left out, and counts once that is installed.
        hasher.text(&format!("{:?} {:?}", identify(&entry.submission.program), entry.expected));
    }
    Some(hasher.finish())
}
