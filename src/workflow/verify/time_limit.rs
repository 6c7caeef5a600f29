//! Checks that the time limit keeps its distance from both the accepted and the too slow submissions.

use super::KnownRun;
use super::outcome::CheckOutcome;
use crate::judge::verdict::needed_cases::too_slow_margin;
use crate::model::{CaseResult, Verdict};
use crate::problem::{Expectation, Problem};
use crate::support::text::visible;
use crate::support::units::{decimal, display_duration, display_ms};
use crate::workflow::session::timing::{Inference, runs_in_time};

/// An inferred limit leaves exactly the margin, but for this.
const ROUNDING_ERROR: f64 = 1e-9;

pub fn has_room(
    problem: &Problem,
    inference: Option<Inference>,
    runs: &[KnownRun],
) -> CheckOutcome {
    let mut too_close = Vec::new();
    for run in runs {
        if let Some(complaint) = barely_in_time(problem, run) {
            too_close.push(complaint);
        }
        let slow_rules = run.entry.expected.iter().filter(|rule| rule.must_be_too_slow());
        too_close.extend(slow_rules.filter_map(|rule| barely_too_slow(problem, run, rule)));
    }
    too_close.dedup();

    let is_guess = inference.as_ref().is_some_and(|inference| inference.is_guess);
    let limit = match inference {
        Some(inference) => inference.description,
        None => display_duration(problem.limits.time),
    };
    if !too_close.is_empty() {
        let too_close = too_close.join("\n");
        return CheckOutcome::warning(format!(
            "too close to a submission's time: {limit}\n{too_close}"
        ));
    }
    if is_guess {
        return CheckOutcome::warning(format!("none is stated, so it is {limit}"));
    }
    if runs.is_empty() {
        return CheckOutcome::skipped(format!("{limit}; there is no submission to time"));
    }
    CheckOutcome::passed(limit)
}

/// A complaint if a case that must be in time comes closer to the limit than the margin allows.
fn barely_in_time(problem: &Problem, run: &KnownRun) -> Option<String> {
    let case = slowest(run, runs_in_time(run.entry, run.result))?;
    let margin = problem.timing.accepted_margin;
    if run.entry.expectations().time_share(case) * margin <= 1.0 + ROUNDING_ERROR {
        return None;
    }
    Some(format!("{}; the limit should be {} times that", describe(run, case), decimal(margin, 2)))
}

/// A complaint if the cases that `rule` wants too slow pass the limit, but none by the margin.
fn barely_too_slow(problem: &Problem, run: &KnownRun, rule: &Expectation) -> Option<String> {
    let covers = rule.scope();
    let is_late = |case: &&CaseResult| case.verdict == Verdict::TimeLimit && covers(&case.name);
    let late: Vec<_> = run.result.cases.iter().filter(is_late).collect();
    if late.iter().any(|case| run.entry.expectations().is_far_too_slow(case)) {
        return None;
    }
    let case = slowest(run, late.into_iter())?;
    let margin = decimal(too_slow_margin(problem), 2);
    Some(format!("{}; it should take {margin} times the limit", describe(run, case)))
}

/// The case that takes the greatest share of its time limit.
fn slowest<'a>(
    run: &KnownRun,
    cases: impl Iterator<Item = &'a CaseResult>,
) -> Option<&'a CaseResult> {
    let expected = run.entry.expectations();
    cases.max_by(|one, other| expected.time_share(one).total_cmp(&expected.time_share(other)))
}

fn describe(run: &KnownRun, case: &CaseResult) -> String {
    format!(
        "{} takes {} on {}",
        visible(run.result.submission.as_bytes()),
        display_ms(case.used.cpu_ms()),
        visible(case.name.as_bytes())
    )
}
