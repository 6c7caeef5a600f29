//! Tests the suspicion that a verdict's cause is ours: runs the case again under a [`Variation`],
//! and lets the outcome decide.
//!
//! [`suspicion`] says which variations may explain a result. The cost is bounded for each
//! submission by the [`ledger`]: a variation is given up once it has changed nothing on a few cases.
//! A submission's trials are made in the order of its cases, so the number of jobs changes no result.
//! Before all of them, a run that may have been disturbed is repeated [`alone`], and one that
//! failed unwatched is repeated while the sandbox is [`watching`].

pub(super) mod alone;
mod finding;
mod ledger;
mod suspicion;
mod watching;

use std::sync::{Arc, OnceLock};

pub use finding::Repeatable;
use finding::{Finding, Trial};
use ledger::Ledger;
use suspicion::Subject;
use watching::Watching;

use crate::model::{CaseResult, Variation};
use crate::program::build::Artifact;
use crate::program::submission::{Program, Source};
use crate::run::plan::entry::PlanEntry;
use crate::run::{Runner, Worker};
use crate::support::threads::OnceMap;

/// The trials of one submission.
pub struct Trials<'a> {
    entry: &'a PlanEntry<'a>,
    /// The program as it is usually built.
    program: Arc<Artifact>,
    /// The ways to make each variation of the program.
    varied_programs: OnceMap<Variation, Arc<[VariedProgram]>>,
    ledger: Ledger,
    watching: Watching,
}

/// One way to make a variation of the program.
struct VariedProgram {
    source: Source,
    /// Built when a trial first needs it. `None` if it does not build.
    built: OnceLock<Option<Arc<Artifact>>>,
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
        let problem = self.entry.problem;
        let watch = self.watching.for_first_run(&self.program, problem, run.case());
        let as_usual = |worker: &mut Worker| run.judge(worker, &self.program, None);
        let first =
            worker.with_watch(watch, |worker| self.watching.judge(worker, &self.program, as_usual));
        let watch = self.watching.for_trials(&self.program, problem, run.case());
        let trials = |worker: &mut Worker| self.try_variations(worker, run, first);
        worker.with_watch(watch, |worker| worker.with_cold_starts(trials))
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
        let suspicion = suspicion::of(variation, &self.program, run.case(), first)?;
        if self.ledger.is_given_up(variation, first, suspicion.patience) {
            return None;
        }
        let ways = match suspicion.subject {
            Subject::VariedRun => None,
            Subject::VariedProgram => Some(self.ways_to_make(variation)),
        };
        let differs = match &ways {
            Some(ways) => !ways.is_empty(),
            None => run.is_changed_by(variation),
        };
        if !differs {
            return None;
        }
        run.wait_for_earlier_cases();
        if self.ledger.is_given_up(variation, first, suspicion.patience) {
            return None;
        }

        let trial = Trial { run, usual: &self.program, variation, first };
        let finding = match ways {
            Some(ways) => self.try_each_way(worker, &trial, &ways),
            None => trial.make(worker, &self.program, None),
        };
        match finding {
            Finding::NoChange => self.ledger.note_no_change(variation, first),
            Finding::UselessChange => self.ledger.note_useless_change(variation),
            Finding::Decided(decided) => {
                self.ledger.note_decided(variation);
                return Some(CaseResult { hint: run.case().hint_for(decided.verdict), ..*decided });
            }
        }
        None
    }

    fn ways_to_make(&self, variation: Variation) -> Arc<[VariedProgram]> {
        self.varied_programs.get(variation, || {
            let Program::Source(source) = &self.entry.submission.program else { return [].into() };
            let unbuilt = |source| VariedProgram { source, built: OnceLock::new() };
            source.varied(variation).into_iter().map(unbuilt).collect()
        })
    }

    fn try_each_way(
        &self,
        worker: &mut Worker,
        trial: &Trial<impl Repeatable>,
        ways: &[VariedProgram],
    ) -> Finding {
        let mut finding = Finding::NoChange;
        for way in ways {
            let Some(program) = self.build(worker.runner, way) else { continue };
            match trial.make(worker, program, way.source.premise.as_ref()) {
                Finding::NoChange => {}
                Finding::UselessChange => finding = Finding::UselessChange,
                decided @ Finding::Decided(_) => return decided,
            }
        }
        finding
    }

    fn build<'w>(&self, runner: &Runner, way: &'w VariedProgram) -> Option<&'w Arc<Artifact>> {
        let role = self.entry.problem.submission_role();
        let program = || Program::Source(way.source.clone());
        way.built.get_or_init(|| runner.build(&program(), role).ok()).as_ref()
    }
}
