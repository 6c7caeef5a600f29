//! The one place where a doubt takes a grade away: a loss that is ours or the machine's is a `JE`,
//! and work that may not be the work that counts is `UNCLEAR`.
//!
//! Each doubt's [`Consequence`] says which it is, or that it is only a flag beside the points.

use crate::model::{CaseResult, Consequence, Doubt, SubmissionResult, Verdict};

/// Makes a `JE` of a case whose verdict is in doubt. Its message then starts with the doubt.
pub fn withhold_case(case: &mut CaseResult) {
    let Some(doubt) = case.doubt_on_verdict() else { return };
    if doubt.consequence.is_flag() {
        return;
    }
    case.message = starting_with(doubt, &case.message);
    case.verdict = Verdict::JudgeError;
    case.credit = None;
    case.crash = None;
    case.hint = None;
}

/// Takes the score from a result whose files or build are in doubt. Its cases keep their verdicts.
pub fn withhold(result: &mut SubmissionResult) {
    if result.verdict != Verdict::Accepted && !result.verdict.is_failure() {
        return;
    }
    let mut doubts = result.doubts.iter().filter(|doubt| result.hangs_on(doubt));
    let Some(doubt) = doubts.find(|doubt| !doubt.consequence.is_flag()) else { return };
    let is_unclear = doubt.consequence == Consequence::Unclear;
    result.verdict = if is_unclear { Verdict::Unclear } else { Verdict::JudgeError };
    result.message = starting_with(doubt, &result.message);
    result.remove_scores();
}

/// Whether this is the doubt that took the grade from the result with this message.
pub fn is_stated_in(doubt: &Doubt, message: &str) -> bool {
    !doubt.consequence.is_flag() && message.starts_with(&doubt.to_string())
}

/// The doubt and its remedy, and then `message`. A result may be scored more than once.
fn starting_with(doubt: &Doubt, message: &str) -> String {
    let first_line = doubt.to_string();
    let rest = message.strip_prefix(&first_line).unwrap_or(message).trim_start_matches('\n');
    format!("{first_line}\n{rest}").trim_end().to_owned()
}
