//! Checks that the reference and each example submission get the results that are expected of them.

use super::outcome::CheckOutcome;
use crate::judge::verdict::expectation::{Points, points};
use crate::model::{SubmissionResult, Verdict};
use crate::problem::Expectation;
use crate::report::wording::breach::verdict_on;
use crate::run::plan::entry::PlanEntry;
use crate::support::units::{decimal, display_ms};

pub fn does_as_expected(entry: &PlanEntry, result: &SubmissionResult) -> CheckOutcome {
    if result.verdict == Verdict::Skipped {
        return CheckOutcome::skipped("interrupted");
    }
    let Some(decisive) = result.cases.iter().find(|case| case.verdict == result.verdict) else {
        return without_a_run(entry, result);
    };
    if result.verdict == Verdict::JudgeError {
        return CheckOutcome::judge_error(format!(
            "{}\n{}",
            verdict_on(decisive),
            decisive.message
        ));
    }

    let slowest_ms = result.cases.iter().map(|case| case.used.cpu_ms()).fold(0.0, f64::max);
    let slowest = display_ms(slowest_ms);
    let info = &entry.problem.info;
    if let Some(breach) = entry.expected.iter().find_map(|rule| rule.breach(result, info)) {
        return CheckOutcome::fault(match breach.case {
            Some(case) => format!("{breach}\n{}", case.message),
            None => format!("{breach}\nits slowest case takes {slowest}"),
        });
    }

    if let Some(rule) = result.broken_rules.first()
        && entry.expected.iter().any(|expected| expected.must_pass() && expected.cases.is_none())
    {
        return CheckOutcome::fault(rule.to_string());
    }

    let is_accepted = result.verdict == Verdict::Accepted;
    let summary = if is_accepted { format!("AC, slowest {slowest}") } else { verdict_on(decisive) };
    let Points { earned, full } = points(result, info, |_| true);
    let with_points = format!("{summary}, {} of {} points", decimal(earned, 2), decimal(full, 2));
    if entry.expected.iter().any(Expectation::counts_points) {
        return CheckOutcome::passed(with_points);
    }
    if is_accepted && result.score != Some(result.max_score) {
        return CheckOutcome::warning(with_points);
    }
    CheckOutcome::passed(summary)
}

/// For a verdict that no case has, such as a compile error.
fn without_a_run(entry: &PlanEntry, result: &SubmissionResult) -> CheckOutcome {
    let SubmissionResult { verdict, message, .. } = result;
    if *verdict == Verdict::JudgeError {
        return CheckOutcome::judge_error(format!("{verdict}\n{message}"));
    }
    if entry.expected.iter().any(|rule| rule.verdict.contains(verdict)) {
        return CheckOutcome::passed(verdict.to_string());
    }
    CheckOutcome::fault(format!("{verdict}, but should be run\n{message}"))
}
