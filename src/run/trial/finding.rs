//! Makes one trial, and says what its outcome proves.

use std::sync::Arc;

use crate::model::{CaseResult, Cause, Doubt, DoubtCause, DoubtKind, Meaning, Variation, Verdict};
use crate::problem::Case;
use crate::program::build::Artifact;
use crate::run::Worker;

/// How much slower a program may get without optimisation.
const MOST_SLOWDOWN: f64 = 30.0;

/// One program on one case, which can be run as often as its trials need.
pub trait Repeatable {
    fn case(&self) -> &Case;

    /// Judges `program` on the case. `None` is the usual way.
    fn judge(
        &self,
        worker: &mut Worker,
        program: &Arc<Artifact>,
        variation: Option<Variation>,
    ) -> CaseResult;

    /// False where a varied run would be the same as the one that was made.
    fn is_changed_by(&self, variation: Variation) -> bool;

    /// Returns once the submission's earlier cases have had their trials.
    fn wait_for_earlier_cases(&self);
}

/// One variation, on one case.
pub struct Trial<'a, R> {
    pub run: &'a R,
    /// The program as it is usually built.
    pub usual: &'a Arc<Artifact>,
    pub variation: Variation,
    /// The result that the variation may explain.
    pub first: &'a CaseResult,
}

pub enum Finding {
    NoChange,
    /// Another outcome, which proves nothing.
    UselessChange,
    /// The result that counts.
    Decided(Box<CaseResult>),
}

impl<R: Repeatable> Trial<'_, R> {
    /// Runs `program`. `premise` is the doubt that it tests, if it states one.
    pub fn make(
        &self,
        worker: &mut Worker,
        program: &Arc<Artifact>,
        premise: Option<&DoubtCause>,
    ) -> Finding {
        let tried = self.run.judge(worker, program, Some(self.variation));
        if is_same_outcome(self.first, &tried) {
            return Finding::NoChange;
        }
        let Some(decided) = decide(self.variation, premise, self.first, tried) else {
            return Finding::UselessChange;
        };
        // A change by chance proves nothing, unless luck is what the trial is to prove.
        let tests_luck = matches!(self.variation.meaning(), Meaning::VerdictHangsOnPremise);
        if !tests_luck && self.changes_by_chance(worker, premise) {
            return Finding::NoChange;
        }
        Finding::Decided(Box::new(decided))
    }

    /// The control: whether the usual run, made again, gets other points or does as the trial did.
    fn changes_by_chance(&self, worker: &mut Worker, premise: Option<&DoubtCause>) -> bool {
        let again = self.run.judge(worker, self.usual, None);
        if is_same_outcome(self.first, &again) {
            return false;
        }
        again.credit != self.first.credit
            || decide(self.variation, premise, self.first, again).is_some()
    }
}

/// The result that counts, if the trial's outcome means anything.
fn decide(
    variation: Variation,
    premise: Option<&DoubtCause>,
    first: &CaseResult,
    tried: CaseResult,
) -> Option<CaseResult> {
    match variation.meaning() {
        Meaning::Counts if does_better(&tried, first) || gets_past_refusal(&tried, first) => {
            Some(tried)
        }
        Meaning::CountsUnseen if tried.verdict == Verdict::Accepted => Some(CaseResult {
            verdict: Verdict::Accepted,
            name: first.name.clone(),
            group: first.group.clone(),
            public: first.public,
            used: first.used,
            ..CaseResult::default()
        }),
        Meaning::Proves(cause) if does_better(&tried, first) => {
            Some(with_doubt(first, cause.into()))
        }
        Meaning::ProvesByFailing(cause) if tried.verdict.is_failure() => {
            Some(with_doubt(first, cause.into()))
        }
        Meaning::ProvesPremise if does_better(&tried, first) => {
            Some(with_doubt(first, premise?.clone().into()))
        }
        Meaning::VerdictHangsOnPremise if only_one_passes(&tried, first) => {
            Some(with_doubt(first, premise?.clone().into()))
        }
        Meaning::OutcomeHangsOnPremise if is_judged(&tried) => {
            Some(with_doubt(first, premise?.clone().into()))
        }
        _ => None,
    }
}

fn does_better(tried: &CaseResult, first: &CaseResult) -> bool {
    tried.verdict == Verdict::Accepted || tried.credit.unwrap_or(0.0) > first.credit.unwrap_or(0.0)
}

/// Whether the first run crashed on what the sandbox refused it, and the trial got to a wrong answer.
fn gets_past_refusal(tried: &CaseResult, first: &CaseResult) -> bool {
    let was_refused = |result: &CaseResult| {
        result.doubt.as_ref().is_some_and(|doubt| doubt.kind == DoubtKind::Isolation)
    };
    let has_got_further =
        first.verdict == Verdict::RuntimeError && tried.verdict == Verdict::WrongAnswer;
    has_got_further && was_refused(first) && !was_refused(tried)
}

fn only_one_passes(tried: &CaseResult, first: &CaseResult) -> bool {
    // A build with less optimisation may merely be slower.
    if first.verdict == Verdict::Accepted
        && let Some(broken_limit) = tried.time_limit_ms
    {
        return first.used.cpu_ms() * MOST_SLOWDOWN < broken_limit;
    }
    is_judged(tried) && (tried.verdict == Verdict::Accepted) != (first.verdict == Verdict::Accepted)
}

fn is_judged(result: &CaseResult) -> bool {
    result.verdict == Verdict::Accepted || result.verdict.is_failure()
}

fn is_same_outcome(first: &CaseResult, tried: &CaseResult) -> bool {
    first.verdict == tried.verdict
        && first.credit == tried.credit
        && first.output_digest == tried.output_digest
        && first.how_it_crashed() == tried.how_it_crashed()
        && first.doubt == tried.doubt
}

/// The result, with the doubt's cause added to its message, which a public case shows to the student.
fn with_doubt(result: &CaseResult, doubt: Doubt) -> CaseResult {
    let cause = Cause::Suspected(Box::new(doubt.clone()));
    let extend = |message: &String| format!("{message}\n{cause}").trim_start().to_owned();
    CaseResult {
        message: extend(&result.message),
        student_message: result.student_message.as_ref().map(extend),
        doubt: Some(Box::new(doubt)),
        ..result.clone()
    }
}
