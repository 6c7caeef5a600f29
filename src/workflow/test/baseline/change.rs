//! Whether a case's verdict has changed, and whether for the worse.

use std::path::Path;

use crate::model::{CaseResult, Change, ChangeKind, Verdict};
use crate::support::text::{display_path, natural_order};
use crate::support::units::decimal;
use crate::workflow::test::ids::ProgramId;

/// Less credit than this is an error of rounding.
const LEAST_LOST_CREDIT: f64 = 1e-9;

#[derive(Clone, Copy)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The share of the points that a checker gave.
    pub credit: Option<f64>,
}

impl Judgement {
    pub fn of(case: &CaseResult) -> Self {
        Self { verdict: case.verdict, credit: case.credit }
    }

    /// Whether it earns something, and no less than `other`.
    pub fn is_as_good_as(self, other: Self) -> bool {
        self.earned() > 0.0 && self.earned() >= other.earned() - LEAST_LOST_CREDIT
    }

    pub fn is_whole_failure(self) -> bool {
        self.verdict.is_failure() && self.earned() <= 0.0
    }

    fn earned(self) -> f64 {
        let by_verdict = if self.verdict == Verdict::Accepted { 1.0 } else { 0.0 };
        self.credit.unwrap_or(by_verdict)
    }
}

/// `before` is `None` for a case that the baseline lacks.
pub fn change_between(before: Option<Judgement>, now: Judgement) -> Option<Change> {
    let change = match before {
        Some(before) => change_of_known_case(before, now)?,
        None if now.verdict == Verdict::Skipped => return None,
        None => Change::new(ChangeKind::New, now.verdict.meaning().to_owned())
            .failing_if(now.verdict != Verdict::Accepted),
    };
    Some(Change { before: before.map(|before| before.verdict), after: Some(now.verdict), ..change })
}

fn change_of_known_case(before: Judgement, now: Judgement) -> Option<Change> {
    let change = |kind| Change::new(kind, format!("was {}, now {}", before.verdict, now.verdict));
    let fails_now = now.verdict.is_failure();
    if !fails_now && now.verdict != Verdict::Accepted {
        // Skipping a case is harmless unless it used to pass.
        let is_harmless = now.verdict == Verdict::Skipped && before.verdict != Verdict::Accepted;
        return Some(change(ChangeKind::NotJudged).failing_if(!is_harmless));
    }
    // Only a failure that the baseline has seen is a known one.
    if fails_now && !before.verdict.is_failure() {
        return Some(change(ChangeKind::NewlyFails).failing());
    }
    if now.earned() < before.earned() - LEAST_LOST_CREDIT {
        let percent = |judgement: Judgement| decimal(100.0 * judgement.earned(), 4);
        let message = format!("earned {}%, now {}%", percent(before), percent(now));
        return Some(Change::new(ChangeKind::LessCredit, message).failing());
    }
    if before.verdict == now.verdict {
        None
    } else if fails_now {
        Some(change(ChangeKind::FailsDifferently))
    } else {
        Some(change(ChangeKind::NewlyPasses))
    }
}

/// For a case that fails otherwise than an old program did which never ran.
pub fn unexcused_failure(before: Verdict, now: Verdict) -> Change {
    let message = format!(
        "is {now}; the old program is {before} on every case, which excuses no other failure"
    );
    let change = Change::new(ChangeKind::NewlyFails, message).failing();
    Change { before: Some(before), after: Some(now), ..change }
}

/// For a case that an old program fails too, whose checkout lacks an ignored `file` that it wanted.
pub fn failure_beside_missed_file(before: Verdict, now: Verdict, file: &Path) -> Change {
    let message = format!(
        "is {now}; the old program lacked the ignored {}, so its {before} excuses no failure: \
         commit that file, or have `build` make it",
        display_path(file)
    );
    let change = Change::new(ChangeKind::NewlyFails, message).failing();
    Change { before: Some(before), after: Some(now), ..change }
}

/// The changes that fail the run come first; then by kind, program and case.
pub fn sort(changes: &mut [Change]) {
    fn key(change: &Change) -> (bool, ChangeKind, &str, &str) {
        (!change.worse, change.kind, &change.problem, &change.submission)
    }
    fn case(change: &Change) -> &str {
        change.case.as_deref().unwrap_or("")
    }
    changes.sort_by(|one, other| {
        key(one).cmp(&key(other)).then_with(|| natural_order(case(one), case(other)))
    });
}

impl Change {
    /// A change that fails nothing, and has no place yet.
    pub fn new(kind: ChangeKind, message: String) -> Self {
        Self {
            kind,
            worse: false,
            problem: String::new(),
            submission: String::new(),
            case: None,
            before: None,
            after: None,
            message,
        }
    }

    /// As [`Self::new`], about what passes in both runs.
    pub fn of_passing(kind: ChangeKind, message: String) -> Self {
        let accepted = Some(Verdict::Accepted);
        Self { before: accepted, after: accepted, ..Self::new(kind, message) }
    }

    /// Makes it fail the run.
    pub fn failing(self) -> Self {
        Self { worse: true, ..self }
    }

    pub fn failing_if(self, worse: bool) -> Self {
        Self { worse, ..self }
    }

    /// Places it at a program's cases together.
    pub fn at_program(self, program: &ProgramId) -> Self {
        Self { problem: program.problem.clone(), submission: program.submission.clone(), ..self }
    }

    pub fn at_case(self, program: &ProgramId, case: &str) -> Self {
        Self { case: Some(case.to_owned()), ..self.at_program(program) }
    }
}

#[cfg(test)]
mod tests {
    use ChangeKind::*;
    use Verdict::*;

    use super::*;

    #[test]
    fn only_a_failure_that_the_baseline_saw_is_no_worse() {
        let judgement = |verdict| Judgement { verdict, credit: None };
        for (before, after, expected) in [
            (Some(Accepted), Accepted, None),
            (Some(WrongAnswer), WrongAnswer, None),
            (Some(WrongAnswer), TimeLimit, Some((FailsDifferently, false))),
            (Some(CompileError), Accepted, Some((NewlyPasses, false))),
            (Some(Accepted), CompileError, Some((NewlyFails, true))),
            (Some(Skipped), WrongAnswer, Some((NewlyFails, true))),
            (Some(JudgeError), WrongAnswer, Some((NewlyFails, true))),
            (Some(Accepted), Skipped, Some((NotJudged, true))),
            (Some(WrongAnswer), Unclear, Some((NotJudged, true))),
            (None, Accepted, Some((New, false))),
            (None, WrongAnswer, Some((New, true))),
        ] {
            let change = change_between(before.map(judgement), judgement(after));
            assert_eq!(
                change.map(|change| (change.kind, change.worse)),
                expected,
                "{before:?} {after}"
            );
        }
    }

    #[test]
    fn less_partial_credit_is_worse_and_more_is_not() {
        let wrong = |credit| Judgement { verdict: WrongAnswer, credit };
        let less = change_between(Some(wrong(Some(0.5))), wrong(Some(0.25))).unwrap();
        assert!(less.worse);
        assert_eq!(less.message, "earned 50%, now 25%");
        assert_eq!(change_between(Some(wrong(None)), wrong(Some(0.25))), None);
    }
}
