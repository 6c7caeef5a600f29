//! `--against`: the baseline is made now, by judging the old side as it was. The programs that both
//! sides have are then timed in turns. A program that the change does not affect is neither.

mod absent;
mod crossed;
mod git;
mod old;
mod old_commands;
mod old_run;
mod revision;
mod rounds;
mod timing;
mod unchanged;

use std::collections::HashSet;
use std::path::Path;

use crossed::Judged;
pub use old::OldLoader;
use old_run::OldRun;
pub use revision::Revision;
pub use rounds::Goal;
use timing::{Side, time_in_turns};
use unchanged::Comparer;

use super::baseline::{Baseline, CrossedRuns, adopt_current_names, change, checks, totals};
use super::fetch::Fetcher;
use super::ids::ProgramId;
use super::selection::Selection;
use super::workspace::entry_of;
use crate::model::{Change, ChangeKind, Report, SubmissionResult, Verdict};
use crate::problem::workspace::checkout::Checkout;
use crate::problem::workspace::locate::ProblemSet;
use crate::run::plan::basis::{Basis, BasisKey};
use crate::run::plan::entry::PlanEntry;
use crate::run::plan::{Plan, Stop};
use crate::run::{Observer, Runner};
use crate::support::digest::Hasher;
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, visible_lines};
use crate::workflow::session::{Frontend, Session, WithoutWarnings};

pub struct Against<'a> {
    path: &'a Path,
    /// The old programs, as its `programs`, with their own problems.
    old: ProblemSet,
    /// `None` if the old side is one named program.
    checkout: Option<Checkout>,
    /// Set if the checkout was made from Git.
    revision: Option<Revision>,
}

impl<'a> Against<'a> {
    pub fn load(
        path: &'a Path,
        revision: Option<Revision>,
        loader: &OldLoader,
        runner: &Runner,
        fetcher: &mut Fetcher,
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        let checkout = match &revision {
            Some(revision) => Some(loader.checkout_of(revision)?),
            None => loader.checkout()?,
        };
        let Some(checkout) = checkout else {
            return Ok(Self { path, old: loader.named_program()?, checkout: None, revision });
        };
        let old = Self::load_checkout(&checkout, loader, runner, fetcher, frontend);
        let old = old.map_err(|error| in_users_words(error, revision.as_ref()))?;
        if !old.lists_programs() && revision.is_some() && !loader.entries.is_empty() {
            let name = display_path(path);
            frontend.warn(&format!("{name} has none of these programs, so all count as new"));
        }
        Ok(Self { path, old, checkout: Some(checkout), revision })
    }

    fn load_checkout(
        checkout: &Checkout,
        loader: &OldLoader,
        runner: &Runner,
        fetcher: &mut Fetcher,
        frontend: &dyn Frontend,
    ) -> Result<ProblemSet> {
        let mut old = fetcher.load(runner.cache(), || loader.programs_in(checkout))?;
        // The runner knows only today's languages, and would build a suite's tests by those.
        for problem in &mut old.problems {
            problem
                .submission
                .rules
                .languages
                .get_or_insert_with(|| old.settings.languages.clone());
        }
        let without_warnings = WithoutWarnings(frontend);
        let mut session =
            Session::load_with_cache(&without_warnings, runner.cache().clone(), |_| Ok(old))?;
        session.complete_problems(runner)?;
        Ok(session.set)
    }

    pub fn is_checkout(&self) -> bool {
        self.checkout.is_some()
    }

    pub fn is_revision(&self) -> bool {
        self.revision.is_some()
    }

    /// Keeps shards from being merged if they were compared with different things.
    pub fn add_to(&self, basis: &mut Basis, runner: &Runner) -> Result<()> {
        let languages = &self.old.settings.languages;
        for listed in &self.old.programs {
            let problem = &self.old.problems[listed.problem];
            let mut hasher = Hasher::new();
            hasher.digest(listed.submission.program.content_digest(languages)?);
            hasher.digest(problem.content_digest(languages, &runner.case_digests)?);
            let submission = &listed.submission.name;
            basis.add(BasisKey::OldProgram { problem: problem.id(), submission }, hasher.finish());
        }
        Ok(())
    }

    /// The report of `plan`, with its comparison. The totals are left to [`totals::gate`].
    pub fn run(
        &self,
        goal: Goal,
        selection: &Selection,
        runner: &Runner,
        plan: &Plan,
        observe: Observer,
    ) -> Result<Report> {
        let outcome = self.compare(goal, selection, runner, plan, observe);
        let Some(revision) = &self.revision else { return outcome };
        runner.builder.dependencies.forget_below(&revision.tops.old);
        let mut report = outcome.map_err(|error| in_users_words(error, Some(revision)))?;
        for change in report.baseline.iter_mut().flat_map(|changes| &mut changes.changes) {
            change.message = revision.reworded(&change.message);
        }
        Ok(report)
    }

    fn compare(
        &self,
        goal: Goal,
        selection: &Selection,
        runner: &Runner,
        plan: &Plan,
        observe: Observer,
    ) -> Result<Report> {
        let (old_programs, mut baseline) = self.old_side(goal, selection, plan);
        let wanted = baseline.case_ids();
        let mut old_plan = Plan::new(old_programs.clone());
        old_plan.keep_cases(|entry, case| {
            wanted.contains(&ProgramId::of_entry(entry).case(&case.name))
        });
        let mut old_run = OldRun::new(old_plan.entries, runner)?;
        let mut plan = Plan { entries: plan.entries.clone(), ..*plan };
        // The new side runs first, to show what it reads, unless the old results are needed for that run.
        if self.checkout.is_none() || plan.stop != Stop::Never {
            let old_results = old_run.finish(observe)?;
            if let ([only], None) = (&old_results[..], &self.checkout) {
                self.require_run(only)?;
            }
            baseline.set_results(old_results);
            baseline.tolerate_known_failures(&mut plan);
        }
        let mut report = runner.run(&plan, observe)?;
        checks::record(&mut report.results, &plan.entries, runner);

        let mut unchanged = HashSet::new();
        let mut old_results;
        if let Some(checkout) = &self.checkout {
            let comparer = Comparer::new(checkout, self.revision.as_ref(), runner);
            old_run.take_unchanged(&comparer, &plan, &report.results, observe)?;
            old_results = old_run.finish(observe)?;
            old_run.require_own_code(checkout, &self.old.settings.languages)?;
            unchanged = old_run.same_programs(&comparer, &plan);
            baseline.set_missed_files(old_run.missed_files(&comparer, &plan));
        } else {
            old_results = old_run.finish(observe)?;
        }

        let old = Judged { entries: &old_run.entries, results: &old_results };
        let new = Judged { entries: &plan.entries, results: &report.results };
        let meet_old_checks = crossed::cases_that_meet_old_checks(old, new, runner, observe)?;
        let new_inputs = crossed::plan_new_inputs(&old_programs, old, new);
        let mut on_new_inputs = crossed::results_of(&new_inputs, runner, observe)?;

        let mut times = Vec::new();
        for (entry, result) in plan.entries.iter().zip(&mut report.results) {
            let program = ProgramId::of_entry(entry);
            let own = old_run.entries.iter().zip(&mut old_results);
            let mut old: Vec<_> = own
                .chain(new_inputs.entries.iter().zip(&mut on_new_inputs))
                .filter(|(_, result)| program.has_result(result))
                .map(|(entry, result)| Side { entry, result })
                .collect();
            if old.is_empty() || unchanged.contains(&program) {
                continue;
            }
            let time = time_in_turns(runner, goal, &mut old, Side { entry, result }, observe)?;
            times.push((program, time.ok_or_else(|| why_not_timed(old[0].result))));
        }

        baseline.set_results(old_results);
        let baseline = baseline.with_crossed_runs(CrossedRuns { meet_old_checks, on_new_inputs });
        let mut changes = baseline.compare(&report, self.path);
        changes.unchanged = Some(unchanged.len()).filter(|&count| count > 0);
        for (program, time) in times {
            match time {
                Ok(time) => totals::total_of(&mut changes, &program).time = Some(time),
                Err(note) => changes.changes.push(note.at_program(&program)),
            }
        }
        change::sort(&mut changes.changes);
        Ok(Report { baseline: Some(changes), interrupted: runner.is_interrupted(), ..report })
    }

    /// Each old program with all of its cases, and the baseline of those that `plan` has to account for.
    fn old_side(
        &self,
        goal: Goal,
        selection: &Selection,
        plan: &Plan,
    ) -> (Vec<PlanEntry<'_>>, Baseline) {
        let mut entries = Vec::new();
        let mut planned = Vec::new();
        for listed in &self.old.programs {
            let entry = entry_of(listed, &self.old);
            planned.push(SubmissionResult {
                cases: entry.cases.iter().map(|case| entry.problem.unjudged(case)).collect(),
                solver_cases: listed.solver().map(|_| entry.cases.len()),
                ..entry.blank_result()
            });
            entries.push(entry);
        }
        adopt_current_names(&mut planned, &selection.programs());
        for (entry, result) in entries.iter_mut().zip(&planned) {
            entry.submission.name.clone_from(&result.submission);
            entry.runs = plan.entries.first().map_or(1, |new| new.runs);
        }

        let mut baseline = Baseline::of_planned_run(planned, goal.max_slowdown);
        selection.narrow(&mut baseline, plan);
        (entries, baseline)
    }

    /// A checkout may be broken, and this commit its mending. A program that is named must run.
    fn require_run(&self, old: &SubmissionResult) -> Result<()> {
        match old.unrun() {
            None | Some(Verdict::JudgeError) => Ok(()),
            Some(verdict) => {
                let said = visible_lines(old.message.as_bytes());
                Err(Error::file(
                    self.path,
                    format!("is {verdict}, so nothing can be compared\n{said}"),
                )
                .fix("give --against a program that runs, or another checkout of the workspace"))
            }
        }
    }
}

fn in_users_words(error: Error, revision: Option<&Revision>) -> Error {
    match revision {
        Some(revision) => error.reworded(|text| revision.reworded(text)),
        None => error,
    }
}

fn why_not_timed(old: &SubmissionResult) -> Change {
    let message = if old.count(Verdict::Accepted) == 0 {
        format!("the old program is {}, so nothing was timed", old.verdict)
    } else {
        "no case passes in both, so none was timed".to_owned()
    };
    Change::new(ChangeKind::Undecided, message)
}
