//! Tests the suspicion that a verdict's cause is ours: runs the case again under a [`Variation`],
//! and lets the outcome decide.
//!
//! [`suspicion`] says which variations may explain a result. The cost is bounded for each
//! submission by the [`ledger`]: a variation is given up once it has changed nothing on a few cases.
//! A submission's trials are made in the order of its cases, so the number of jobs changes no result.
//! Before all of them, a run that may have been disturbed is repeated [`alone`], and one that
//! failed unwatched is repeated while the sandbox is [`watching`].

pub(super) mod alone;
mod ledger;
mod suspicion;
mod watching;

use std::sync::Arc;

use ledger::Ledger;
use suspicion::Subject;
use watching::Watching;

use crate::model::{CaseResult, Cause, Doubt, DoubtCause, Meaning, Variation, Verdict};
use crate::problem::Case;
use crate::program::build::Artifact;
use crate::program::submission::Program;
use crate::run::plan::entry::PlanEntry;
use crate::run::{Runner, Worker};
use crate::support::threads::OnceMap;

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

/// The trials of one submission.
pub struct Trials<'a> {
    entry: &'a PlanEntry<'a>,
    /// The program as it is usually built.
    program: Arc<Artifact>,
    /// `None` where a variation makes no other program, or one that does not build.
    varied_programs: OnceMap<Variation, Option<TrialProgram>>,
    ledger: Ledger,
    watching: Watching,
}

#[derive(Clone)]
struct TrialProgram {
    program: Arc<Artifact>,
    /// The doubt that the trial tests, if the variation states one.
    premise: Option<DoubtCause>,
}

impl<'a> Trials<'a> {
    pub fn new(entry: &'a PlanEntry<'a>, program: Arc<Artifact>) -> Self {
        Self {
            entry,
            program,
            varied_programs: OnceMap::new(),
            ledger: Ledger::default(),
            watching: Watching::default(),
        }
    }

    /// Judges the case, makes the trials that its result calls for, and gives the result that counts.
    pub fn judge(&self, worker: &mut Worker, run: &impl Repeatable) -> CaseResult {
        let memory_limit = self.entry.problem.limits_of(&run.case().name).memory;
        let watch = || self.watching.watch_for(&self.program, run.case(), memory_limit);
        let as_usual = |worker: &mut Worker| run.judge(worker, &self.program, None);
        let first = worker
            .with_watch(watch(), |worker| self.watching.judge(worker, &self.program, as_usual));
        worker.with_watch(watch(), |worker| self.try_variations(worker, run, first))
    }

    fn varies_by_itself(
        &self,
        worker: &mut Worker,
        run: &impl Repeatable,
        first: &CaseResult,
    ) -> bool {
        run.judge(worker, &self.program, None).verdict != first.verdict
    }

    fn try_variations(
        &self,
        worker: &mut Worker,
        run: &impl Repeatable,
        first: CaseResult,
    ) -> CaseResult {
        for &variation in Variation::ALL {
            if let Some(decided) = self.try_variation(worker, run, variation, &first) {
                return decided;
            }
        }
        first
    }

    /// `None` unless the variation decides the result.
    fn try_variation(
        &self,
        worker: &mut Worker,
        run: &impl Repeatable,
        variation: Variation,
        first: &CaseResult,
    ) -> Option<CaseResult> {
        let suspicion = suspicion::of(variation, &self.program, first)?;
        if self.ledger.is_given_up(variation, first, suspicion.patience) {
            return None;
        }
        let TrialProgram { program, premise } = match suspicion.subject {
            Subject::VariedRun if !run.is_changed_by(variation) => return None,
            Subject::RunWithWithheldFiles if run.case().given.withheld_files.is_empty() => {
                return None;
            }
            Subject::VariedRun | Subject::RunWithWithheldFiles => {
                TrialProgram { program: self.program.clone(), premise: None }
            }
            Subject::VariedProgram => self.varied_program(worker.runner, variation)?,
        };
        run.wait_for_earlier_cases();
        if self.ledger.is_given_up(variation, first, suspicion.patience) {
            return None;
        }

        let tried = run.judge(worker, &program, Some(variation));
        if is_same_outcome(first, &tried) {
            self.ledger.note_no_change(variation, first);
            return None;
        }
        let Some(decided) = decide(variation, premise, first, tried) else {
            self.ledger.note_useless_change(variation);
            return None;
        };
        // A program whose outcome varies by itself proves nothing by varying in a trial, unless
        // luck is what the trial is to prove.
        let needs_control = !self.ledger.has_decided(variation)
            && !matches!(variation.meaning(), Meaning::VerdictHangsOnPremise);
        if needs_control && self.varies_by_itself(worker, run, first) {
            self.ledger.note_no_change(variation, first);
            return None;
        }
        self.ledger.note_decided(variation);
        Some(CaseResult { hint: run.case().hint_for(decided.verdict), ..decided })
    }

    fn varied_program(&self, runner: &Runner, variation: Variation) -> Option<TrialProgram> {
        self.varied_programs.get(variation, || {
            let Program::Source(source) = &self.entry.submission.program else { return None };
            let mut varied = source.varied(variation)?;
            let premise = varied.premise.take();
            let role = self.entry.problem.submission_role();
            let program = runner.build(&Program::Source(varied), role).ok()?;
            Some(TrialProgram { program, premise })
        })
    }
}

/// The result that counts, if the trial's outcome means anything.
fn decide(
    variation: Variation,
    premise: Option<DoubtCause>,
    first: &CaseResult,
    tried: CaseResult,
) -> Option<CaseResult> {
    match variation.meaning() {
        Meaning::Counts if does_better(&tried, first) => Some(tried),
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
            Some(with_doubt(first, premise?.into()))
        }
        Meaning::VerdictHangsOnPremise if only_one_passes(&tried, first) => {
            Some(with_doubt(first, premise?.into()))
        }
        Meaning::OutcomeHangsOnPremise if is_judged(&tried) => {
            Some(with_doubt(first, premise?.into()))
        }
        _ => None,
    }
}

fn does_better(tried: &CaseResult, first: &CaseResult) -> bool {
    tried.verdict == Verdict::Accepted || tried.credit.unwrap_or(0.0) > first.credit.unwrap_or(0.0)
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
