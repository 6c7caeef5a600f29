//! Checks the reference's and the example submissions' results, and the time limit's margins.

use super::Checked;
use crate::judge::verdict::expectation::{Points, points};
use crate::judge::verdict::needed_cases::too_slow_margin;
use crate::model::{CaseResult, Status, SubmissionResult, Verdict};
use crate::problem::{Expectation, Problem};
use crate::report::wording::breach::verdict_on;
use crate::run::plan::entry::PlanEntry;
use crate::support::text::visible;
use crate::support::units::{decimal, display_duration, display_ms};
use crate::workflow::session::timing::{Inference, runs_in_time};

pub fn does_as_expected(entry: &PlanEntry, result: &SubmissionResult) -> Checked {
    let decisive = result.cases.iter().find(|case| case.verdict == result.verdict);
    let slowest = result.cases.iter().map(|case| case.used.cpu_ms()).fold(0.0, f64::max);
    let (mut got, cause) = match decisive {
        Some(_) if result.verdict == Verdict::Accepted => {
            (format!("AC, slowest {}", display_ms(slowest)), &result.message)
        }
        Some(case) => (verdict_on(case), &case.message),
        None => (result.verdict.to_string(), &result.message),
    };
    let allows = |rule: &Expectation| rule.verdict.contains(&result.verdict);
    match result.verdict {
        Verdict::Skipped => return (Status::Skipped, "interrupted".to_owned()),
        Verdict::JudgeError => return (Status::JudgeError, format!("{got}\n{cause}")),
        _ if decisive.is_some() => {}
        _ if entry.expected.iter().any(allows) => return (Status::Passed, got),
        _ => return (Status::Fault, format!("{got}, but should be run\n{cause}")),
    }
    let info = &entry.problem.info;
    if let Some(breach) = entry.expected.iter().find_map(|rule| rule.breach(result, info)) {
        let cause = breach.case.map_or_else(
            || format!("its slowest case takes {}", display_ms(slowest)),
            |case| case.message.clone(),
        );
        return (Status::Fault, format!("{breach}\n{cause}"));
    }
    let Points { earned, full } = points(result, info, |_| true);
    let is_short = result.verdict == Verdict::Accepted && result.score != Some(result.max_score);
    let counts_points = entry.expected.iter().any(Expectation::counts_points);
    if is_short || counts_points {
        got += &format!(", {} of {} points", decimal(earned, 2), decimal(full, 2));
    }
    (if is_short && !counts_points { Status::Warning } else { Status::Passed }, got)
}

/// Whether the time limit keeps its distance from both the accepted and the too slow.
pub fn limit_has_room(
    problem: &Problem,
    inference: Option<Inference>,
    runs: &[(&PlanEntry, &SubmissionResult)],
) -> Checked {
    let is_guess = inference.as_ref().is_some_and(|inference| inference.is_guess);
    let limit = inference.map_or(display_duration(problem.limits.time), |found| found.account);
    let mut too_close = Vec::new();
    for &(entry, result) in runs {
        let expected = entry.expectations();
        let slowest = |cases: &mut dyn Iterator<Item = &CaseResult>| {
            let case =
                cases.max_by(|a, b| expected.time_share(a).total_cmp(&expected.time_share(b)))?;
            let [name, on] = [&result.submission, &case.name].map(|name| visible(name.as_bytes()));
            Some((
                expected.time_share(case),
                format!("{name} takes {} on {on}", display_ms(case.used.cpu_ms())),
            ))
        };
        let margin = problem.timing.accepted_margin;
        if let Some((share, run)) = slowest(&mut runs_in_time(entry, result))
            && share * margin > 1.0 + 1e-9
        {
            too_close.push(format!("{run}; the limit should be {} times that", decimal(margin, 2)));
        }
        for rule in entry.expected.iter().filter(|rule| rule.must_be_too_slow()) {
            let covers = rule.scope();
            let mut late = (result.cases.iter())
                .filter(|case| case.verdict == Verdict::TimeLimit && covers(&case.name));
            if !late.clone().any(|case| expected.is_far_too_slow(case))
                && let Some((_, run)) = slowest(&mut late)
            {
                let margin = decimal(too_slow_margin(problem), 2);
                too_close.push(format!("{run}; it should take {margin} times the limit"));
            }
        }
    }
    too_close.dedup();
    match (too_close.is_empty(), is_guess) {
        (false, _) => {
            let too_close = too_close.join("\n");
            (Status::Warning, format!("too close to a submission's time: {limit}\n{too_close}"))
        }
        (true, true) => (Status::Warning, format!("none is stated, so it is {limit}")),
        (true, false) if runs.is_empty() => {
            (Status::Skipped, format!("{limit}; there is no submission to time"))
        }
        (true, false) => (Status::Passed, limit),
    }
}
