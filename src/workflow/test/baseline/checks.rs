//! Whether a case demands less of a program than it did in the older run.

use crate::model::{
    CaseResult, Change, ChangeKind, Checks, CompareMode, ComparisonRules, DigestMatch, Report,
    StoredDigest,
};
use crate::run::Runner;
use crate::run::plan::Plan;
use crate::support::units::{ByteSize, display_ms};

/// The modes that look at a whole output, strictest first.
const WHOLE_OUTPUT_MODES: [CompareMode; 3] =
    [CompareMode::Exact, CompareMode::Lines, CompareMode::Tokens];

/// Adds to each case of `report`, which is the result of `plan`, what that case demanded.
pub fn record(report: &mut Report, plan: &Plan, runner: &Runner) {
    for (entry, result) in plan.entries.iter().zip(&mut report.results) {
        let all_checks = runner.map(&entry.cases, |_, case| {
            entry.problem.checks(case, &entry.submission.program, &runner.case_digests)
        });
        for (case, checks) in result.cases.iter_mut().zip(all_checks) {
            case.checks = checks.map(Box::new);
        }
    }
}

/// Whether the two runs of a case were given different things, so that their numbers do not compare.
pub fn has_other_input(before: &CaseResult, now: &CaseResult) -> bool {
    match (&before.checks, &now.checks) {
        (Some(before), Some(now)) => differ(&before.input, &now.input),
        _ => false,
    }
}

/// The change, if something that `before` checked is not checked `now`.
pub(super) fn lost_checks(before: &CaseResult, now: &CaseResult) -> Option<Change> {
    let losses = losses(before.checks.as_ref()?, now.checks.as_ref()?);
    if losses.is_empty() {
        return None;
    }
    let change = Change::new(ChangeKind::LessChecked, losses.join("; ")).failing();
    Some(Change { before: Some(before.verdict), after: Some(now.verdict), ..change })
}

fn losses(before: &Checks, now: &Checks) -> Vec<String> {
    let mut losses = Vec::new();
    if differ(&before.input, &now.input) {
        losses.push("its input has changed".to_owned());
    }
    for (name, answer) in &before.answers {
        let what = if name == "stdout" {
            "its answer".to_owned()
        } else {
            format!("its answer for {name}")
        };
        losses.extend(loss_of(&what, Some(answer), now.answers.get(name)));
    }
    losses.extend(loss_of("its checker", before.checker.as_ref(), now.checker.as_ref()));
    losses.extend(loss_of("its objective", before.objective.as_ref(), now.objective.as_ref()));

    if before.checker.is_none() && !before.answers.is_empty() {
        if now.checker.is_some() {
            losses.push("a checker has replaced its comparison".to_owned());
        } else if may_accept_more(&before.comparison, &now.comparison) {
            losses.push("its comparison accepts more".to_owned());
        }
    }
    if allows_other_exit_codes(before, now) {
        losses.push("it allows other exit codes".to_owned());
    }
    if before.sanitize && !now.sanitize {
        losses.push("`sanitize` is off".to_owned());
    }
    losses.extend(raised_limits(before, now));
    losses
}

fn loss_of(
    what: &str,
    before: Option<&StoredDigest>,
    now: Option<&StoredDigest>,
) -> Option<String> {
    let before = before?;
    match now {
        None => Some(format!("{what} is gone")),
        Some(now) if differ(before, now) => Some(format!("{what} has changed")),
        Some(_) => None,
    }
}

fn differ(one: &StoredDigest, other: &StoredDigest) -> bool {
    one.compare(other) == DigestMatch::Different
}

fn allows_other_exit_codes(before: &Checks, now: &Checks) -> bool {
    if before.exit_codes.is_empty() {
        return false;
    }
    now.exit_codes.is_empty() || now.exit_codes.iter().any(|code| !before.exit_codes.contains(code))
}

fn raised_limits(before: &Checks, now: &Checks) -> Vec<String> {
    let mut raised = Vec::new();
    // Sanitizers slow a program down, and come with more time for that.
    let is_newly_sanitized = now.sanitize && !before.sanitize;
    match (before.time_limit_ms, now.time_limit_ms) {
        (Some(old), Some(new)) if new > old && !is_newly_sanitized => {
            raised.push(format!("its time limit was {}, now {}", display_ms(old), display_ms(new)));
        }
        (Some(old), None) => {
            raised.push(format!("its time limit was {}, now inferred", display_ms(old)));
        }
        _ => {}
    }
    let memory_limit = |checks: &Checks| ByteSize(checks.memory_limit_kib.saturating_mul(1024));
    for (name, old, new) in [
        ("memory", memory_limit(before), memory_limit(now)),
        ("output", ByteSize(before.output_limit_bytes), ByteSize(now.output_limit_bytes)),
    ] {
        if new > old {
            raised.push(format!("its {name} limit was {old}, now {new}"));
        }
    }
    raised
}

/// Whether some output that `before` rejects may pass `now`.
fn may_accept_more(before: &ComparisonRules, now: &ComparisonRules) -> bool {
    let has_other_pattern = now.extract.is_some() && now.extract != before.extract;
    let has_freer_spaces =
        before.space_sensitive && !now.space_sensitive && now.mode != CompareMode::Exact;
    // No tolerance is stricter than any, and `None` is less than any `Some`.
    !is_as_strict(now.mode, before.mode)
        || (now.ignore_case && !before.ignore_case)
        || now.absolute_tolerance > before.absolute_tolerance
        || now.relative_tolerance > before.relative_tolerance
        || has_other_pattern
        || has_freer_spaces
}

fn is_as_strict(mode: CompareMode, other: CompareMode) -> bool {
    let rank = |mode| WHOLE_OUTPUT_MODES.iter().position(|listed| *listed == mode);
    match (rank(mode), rank(other)) {
        (Some(rank), Some(other_rank)) => rank <= other_rank,
        // A pattern and a text that are spelled alike match different outputs.
        (Some(_), None) => other != CompareMode::Regex,
        (None, _) => mode == other,
    }
}
