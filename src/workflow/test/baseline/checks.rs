//! Whether a case demands less of a program than it did in the older run.
//!
//! A check that is gone or looser is always a loss. One that was edited is a loss unless something
//! shows that the edit hides no failure.

use crate::model::{
    CaseResult, Change, ChangeKind, Checks, CompareMode, ComparisonRules, DigestMatch,
    StoredDigest, SubmissionResult, Verdict,
};
use crate::program::submission::Program;
use crate::run::Runner;
use crate::run::plan::entry::PlanEntry;
use crate::support::digest::Hasher;
use crate::support::units::{ByteSize, display_ms};

/// The modes that look at a whole output, strictest first.
const WHOLE_OUTPUT_MODES: [CompareMode; 3] =
    [CompareMode::Exact, CompareMode::Lines, CompareMode::Tokens];

/// Adds to each case of `results`, which are those of `entries`, what that case demanded.
pub fn record(results: &mut [SubmissionResult], entries: &[PlanEntry], runner: &Runner) {
    for (entry, result) in entries.iter().zip(results) {
        let all_checks = runner.map(&entry.cases, |_, case| {
            entry.problem.checks(case, &entry.submission.program, &runner.case_digests)
        });
        result.checking_files =
            entry.problem.checking_texts(&entry.submission.program, &runner.case_digests);
        let program = own_files_digest(&entry.submission.program, runner);
        for (case, checks) in result.cases.iter_mut().zip(all_checks) {
            case.checks =
                checks.map(|checks| Box::new(Checks { program: program.clone(), ..checks }));
        }
    }
}

fn own_files_digest(program: &Program, runner: &Runner) -> Option<StoredDigest> {
    let source = program.whole_source()?;
    let mut hasher = Hasher::new();
    hasher.json(&source.language.commands.flags.0);
    for file in source.all_contents().filter(|file| !file.is_supplied) {
        hasher.path(&file.name).digest(runner.case_digests.of_content(&file.path).ok()?);
    }
    Some(hasher.finish().into())
}

/// Whether the two runs of a case were given different things, so that their numbers do not compare.
pub fn has_other_input(before: &CaseResult, now: &CaseResult) -> bool {
    match (&before.checks, &now.checks) {
        (Some(before), Some(now)) => differ(&before.input, &now.input),
        _ => false,
    }
}

/// Whether a check was edited, and only a run can show that the program still meets the old one.
pub fn needs_old_checks(before: &CaseResult, now: &CaseResult) -> bool {
    let (Some(old), Some(new)) = (&before.checks, &now.checks) else { return false };
    if edits(old, new).is_empty() {
        return false;
    }
    let is_same_program = old.program.is_some() && old.program == new.program;
    let is_same_output = before.accepted_digest.is_some()
        && before.accepted_digest == now.accepted_digest
        && old.input == new.input
        && old.files == new.files;
    before.verdict != Verdict::Accepted || !(is_same_program || is_same_output)
}

/// What is known of a case, beyond its two results.
#[derive(Clone, Copy)]
pub(super) enum Evidence {
    None,
    /// The old program failed the old checks, so there is no pass to lose.
    FailedBefore,
    /// The new program was run under the old checks, and did no worse.
    MeetsOldChecks,
}

/// Whether a case's tests and supplied files are all that was edited of its checks.
pub(super) fn are_only_files_edited(before: &Checks, now: &Checks) -> bool {
    edits(&Checks { files: now.files.clone(), ..before.clone() }, now).is_empty()
}

/// The change, if something that `before` checked is not checked `now`.
pub(super) fn lost_checks(
    before: &CaseResult,
    now: &CaseResult,
    evidence: Evidence,
) -> Option<Change> {
    let (old, new) = (before.checks.as_ref()?, now.checks.as_ref()?);
    let losses = losses(old, new);
    let mut said = [edits(old, new), losses.clone()].concat().join("; ");
    if said.is_empty() {
        return None;
    }
    let excuse = match evidence {
        _ if !losses.is_empty() => None,
        Evidence::FailedBefore => Some("it failed before"),
        Evidence::MeetsOldChecks => Some("the program meets the old checks too"),
        Evidence::None if needs_old_checks(before, now) => None,
        Evidence::None => Some("the program or its output has not"),
    };
    if let Some(excuse) = excuse {
        said = format!("{said}, but {excuse}");
    }
    let change = Change::new(ChangeKind::LessChecked, said).failing_if(excuse.is_none());
    Some(Change { before: Some(before.verdict), after: Some(now.verdict), ..change })
}

/// The checks that are different, and may be no weaker for that.
fn edits(before: &Checks, now: &Checks) -> Vec<String> {
    let mut edited = Vec::new();
    let is_edited = |before: Option<&StoredDigest>, now: Option<&StoredDigest>| {
        before.zip(now).is_some_and(|(before, now)| differ(before, now))
    };
    for (name, answer) in &before.answers {
        if is_edited(Some(answer), now.answers.get(name)) {
            edited.push(answer_label(name));
        }
    }
    if edited.is_empty()
        && before.answers.keys().eq(now.answers.keys())
        && is_edited(before.answer_bytes.as_ref(), now.answer_bytes.as_ref())
    {
        edited.push("the space in its answer".to_owned());
    }
    if differ(&before.input, &now.input) {
        edited.push("its input".to_owned());
    }
    if is_edited(before.checker.as_ref(), now.checker.as_ref()) {
        edited.push("its checker".to_owned());
    }
    for (name, file) in &before.files {
        if now.files.get(name).is_none_or(|new| differ(file, new)) {
            edited.push(name.clone());
        }
    }
    // A new file, such as a `conftest.py`, can change what the old tests do.
    if now.files.keys().any(|name| !before.files.contains_key(name)) {
        edited.push("the list of its files".to_owned());
    }
    edited.into_iter().map(|what| format!("{what} has changed")).collect()
}

fn answer_label(name: &str) -> String {
    if name == "stdout" { "its answer".to_owned() } else { format!("its answer for {name}") }
}

/// The checks that are gone or looser.
fn losses(before: &Checks, now: &Checks) -> Vec<String> {
    let mut losses = Vec::new();
    for name in before.answers.keys().filter(|name| !now.answers.contains_key(*name)) {
        losses.push(format!("{} is gone", answer_label(name)));
    }
    if before.checker.is_some() && now.checker.is_none() {
        losses.push("its checker is gone".to_owned());
    }
    match (&before.objective, &now.objective) {
        (Some(_), None) => losses.push("its objective is gone".to_owned()),
        (Some(old), Some(new)) if differ(old, new) => {
            losses.push("its objective has changed".to_owned());
        }
        (Some(_), Some(_)) if !before.total.is_sum() && now.total.is_sum() => {
            losses.push("its objective's total is no longer relative".to_owned());
        }
        _ => {}
    }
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
