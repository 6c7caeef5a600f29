//! Runs a plan as CI asks for it: as one shard, repeated, and compared with an older run.

use std::path::Path;
use std::time::Duration;

use super::against::{Against, Goal};
use super::baseline::{Baseline, CrossedRuns, allow_unchecked, checks, totals};
use super::selection::Selection;
use crate::model::{Report, Shard};
use crate::problem::workspace::locate::ProblemSet;
use crate::run::plan::Plan;
use crate::run::plan::basis::{Basis, BasisKey};
use crate::run::plan::shard::Part;
use crate::run::{Observer, Runner};
use crate::support::error::Result;
use crate::support::files::glob::PathGlob;
use crate::support::text::display_path;
use crate::workflow::session::Frontend;

/// The flags of the same names.
#[derive(Clone, Copy)]
pub struct GateSettings<'a> {
    pub baseline: Option<&'a Path>,
    pub against: Option<&'a Path>,
    pub budget: Option<Duration>,
    pub max_slowdown: Option<f64>,
    pub max_loss: Option<f64>,
    pub allow_unchecked: &'a [PathGlob],
    pub repeat: Option<u16>,
    pub shard: Option<Part>,
}

/// Settings that have been checked against their plan, and can no longer be refused.
pub struct Gate<'a> {
    older_run: OlderRun<'a>,
    settings: GateSettings<'a>,
    shard: Option<Shard>,
}

/// What the run is compared with.
enum OlderRun<'a> {
    None,
    Saved { baseline: Baseline, file: &'a Path },
    RunNow(Box<Against<'a>>),
}

impl<'a> Gate<'a> {
    /// Leaves in `plan` the cases of this shard, and says how often each is run.
    pub fn prepare(
        settings: GateSettings<'a>,
        against: Option<Against<'a>>,
        selection: &Selection,
        plan: &mut Plan,
        set: &ProblemSet,
        runner: &Runner,
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        if settings.max_loss.is_some()
            && set.problems.iter().all(|problem| problem.objective.is_none())
        {
            frontend.warn("--max-loss does nothing: no problem here has an [objective]");
        }
        let mut older_run =
            against.map_or(OlderRun::None, |against| OlderRun::RunNow(Box::new(against)));

        let mut shard = None;
        if let Some(part) = settings.shard {
            let basis = shard_basis(settings, &older_run, set, runner)?;
            shard = Some(part.narrow_plan(plan, basis, &set.settings.languages)?);
        }

        if let Some(file) = settings.baseline {
            let mut baseline = Baseline::read(file, &selection.programs(), settings.max_slowdown)?;
            if !selection.has_any_program_of(&baseline) {
                frontend.warn(&format!("{} has no case of what is judged now", display_path(file)));
            }
            if baseline.lacks_checks() {
                frontend.warn(&format!(
                    "{} is too old to show a lost answer or a raised limit: save a new baseline",
                    display_path(file)
                ));
            }
            selection.narrow(&mut baseline, plan);
            baseline.tolerate_known_failures(plan);
            older_run = OlderRun::Saved { baseline, file };
        }
        for entry in &mut plan.entries {
            entry.runs = settings.repeat.map_or(1, usize::from);
        }
        Ok(Self { older_run, settings, shard })
    }

    pub fn run(
        self,
        selection: &Selection,
        runner: &Runner,
        plan: &Plan,
        observe: Observer,
    ) -> Result<Report> {
        let mut report = match self.older_run {
            OlderRun::None => runner.run(plan, observe)?,
            OlderRun::Saved { baseline, file } => {
                let mut report = baseline.run_and_measure_again(runner, plan, observe)?;
                checks::record(&mut report.results, &plan.entries, runner);
                let meet_old_checks =
                    baseline.cases_that_meet_old_tests(&report, runner, plan, observe)?;
                let crossed = CrossedRuns { meet_old_checks, ..CrossedRuns::default() };
                let baseline = baseline.with_crossed_runs(crossed);
                Report { baseline: Some(baseline.compare(&report, file)), ..report }
            }
            OlderRun::RunNow(against) => {
                let goal = Goal {
                    max_slowdown: self.settings.max_slowdown,
                    budget: self.settings.budget,
                    is_part: self.shard.as_ref().is_some_and(Shard::splits_a_program),
                };
                against.run(goal, selection, runner, plan, observe)?
            }
        };
        if let Some(changes) = &mut report.baseline {
            changes.max_loss = self.settings.max_loss;
            allow_unchecked(changes, self.settings.allow_unchecked);
            // A shard's totals are gated when the shards are merged.
            if self.shard.as_ref().is_none_or(|shard| shard.count == 1) {
                totals::gate(changes);
            }
        }
        Ok(Report { shard: self.shard, ..report })
    }
}

/// What shards must agree on to be merged.
fn shard_basis(
    settings: GateSettings,
    older_run: &OlderRun,
    set: &ProblemSet,
    runner: &Runner,
) -> Result<Basis> {
    let mut basis = Basis::of(&set.problems, &set.settings.languages, &runner.case_digests)?;
    basis.add_value(BasisKey::MaxSlowdown, settings.max_slowdown);
    basis.add_value(BasisKey::MaxLoss, settings.max_loss);
    basis.add_value(BasisKey::Repeat, settings.repeat);
    if let OlderRun::RunNow(against) = older_run {
        against.add_to(&mut basis, runner)?;
    }
    Ok(basis)
}
