//! Narrows a plan to the cases that are to run, by `--case` and `--rerun-failed`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::baseline::Baseline;
use super::ids::{CaseId, ProgramId};
use super::target::Target;
use crate::model::{Report, Verdict};
use crate::problem::Case;
use crate::problem::workspace::locate::ProblemSet;
use crate::problem::workspace::solvers::is_chosen;
use crate::program::submission::Program;
use crate::run::plan::{CasePattern, Plan};
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::text::display_path;
use crate::support::units::plural;
use crate::workflow::session::Frontend;

#[derive(Clone, Copy)]
pub struct SelectionSettings<'a> {
    /// The values of `--case`.
    pub patterns: &'a [String],
    pub rerun_failed: Option<&'a Path>,
}

type CasesByProgram<'a> = HashMap<ProgramId, Vec<&'a Case>>;
type CaseNames<'a> = HashMap<&'a ProgramId, HashSet<&'a str>>;

/// What a run covers, in all of its shards together. A baseline is cut to fit it.
pub struct Selection<'a> {
    patterns: Vec<CasePattern<'a>>,
    /// The globs of `--only`, if a whole workspace is judged.
    workspace_globs: Option<&'a [PathGlob]>,
    has_solvers: bool,
    /// Every program with all of its cases, even if none of them is chosen.
    existing: CasesByProgram<'a>,
    /// The cases that each program is to run on.
    chosen: CasesByProgram<'a>,
    /// Under `--rerun-failed`: the cases that failed. Some may no longer exist.
    failed: Option<HashSet<CaseId>>,
    solvers: HashSet<ProgramId>,
}

impl<'a> Selection<'a> {
    /// `plan` comes with all cases, and keeps those that are to run.
    pub fn apply(
        settings: SelectionSettings<'a>,
        target: &Target<'a>,
        plan: &mut Plan<'a>,
        set: &ProblemSet,
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        let mut selection = Self {
            patterns: settings.patterns.iter().map(|text| CasePattern::new(text)).collect(),
            workspace_globs: target.workspace_globs(),
            has_solvers: !set.settings.solvers.is_empty(),
            existing: cases_of(plan),
            chosen: HashMap::new(),
            failed: None,
            solvers: HashSet::new(),
        };
        for entry in &plan.entries {
            if matches!(entry.submission.program, Program::Solver(_)) {
                selection.solvers.insert(ProgramId::of_entry(entry));
            }
        }

        plan.choose_cases(settings.patterns)?;
        if let Some(path) = settings.rerun_failed {
            selection.keep_failed(path, plan, frontend)?;
        }
        selection.chosen = cases_of(plan);
        Ok(selection)
    }

    pub fn programs(&self) -> HashSet<ProgramId> {
        self.existing.keys().cloned().collect()
    }

    /// Tells the report how many cases each solver has, whether they were chosen or not.
    pub fn count_solver_cases(&self, report: &mut Report) {
        for result in &mut report.results {
            let program = ProgramId::of_result(result);
            if self.solvers.contains(&program) {
                result.solver_cases = Some(self.existing[&program].len());
            }
        }
    }

    pub fn has_any_program_of(&self, baseline: &Baseline) -> bool {
        baseline.cases().any(|(id, _)| self.existing.contains_key(&id.program))
    }

    /// Leaves in `baseline` the cases that `plan` runs, and those that it would run if they still
    /// existed. The plan may be one shard's.
    pub fn narrow(&self, baseline: &mut Baseline, plan: &Plan) {
        // Another problem's baseline is kept whole. If it were left out, nothing would be compared,
        // and the run would pass.
        let has_only = self.workspace_globs.is_some_and(|globs| !globs.is_empty());
        if self.has_any_program_of(baseline) || has_only {
            baseline.leave_out(|id| {
                !self.existing.contains_key(&id.program) && !self.has_vanished(&id.program)
            });
        }
        let existing = names_of(&self.existing);
        let chosen = names_of(&self.chosen);
        baseline.leave_out(|id| {
            if has_case(&existing, id) { !has_case(&chosen, id) } else { !self.would_choose(id) }
        });

        let cases_in_this_shard = cases_of(plan);
        let in_this_shard = names_of(&cases_in_this_shard);
        baseline.forget(|id| has_case(&chosen, id) && !has_case(&in_this_shard, id));
    }

    /// Whether a case that no longer exists would be chosen if it did.
    fn would_choose(&self, id: &CaseId) -> bool {
        if self.failed.as_ref().is_some_and(|failed| !failed.contains(id)) {
            return false;
        }
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.fits(&id.name))
    }

    /// Whether a baseline's program, which is not judged now, would be if it were still there.
    fn has_vanished(&self, program: &ProgramId) -> bool {
        let Some(globs) = self.workspace_globs else { return false };
        // Without solvers, a problem's only program is its reference, whatever its name.
        let has_problem = || self.existing.keys().any(|other| other.problem == program.problem);
        is_chosen(globs, program.submission.as_ref()) && (self.has_solvers || !has_problem())
    }

    /// Keeps in `plan` the cases that did not pass in the report at `path`.
    fn keep_failed(&mut self, path: &Path, plan: &mut Plan, frontend: &dyn Frontend) -> Result<()> {
        let saved = Baseline::read(path, &self.programs(), None)?;
        let unjudged: Vec<_> =
            self.existing.keys().filter(|program| saved.has_no_cases(program)).collect();
        if !self.has_any_program_of(&saved) && unjudged.is_empty() && saved.cases().next().is_some()
        {
            return Err(Error::file(path, "it has no case of what is judged now")
                .fix("name a report of this problem"));
        }

        let mut failed = HashSet::new();
        for (id, case) in saved.cases() {
            if self.existing.contains_key(&id.program) && case.verdict != Verdict::Accepted {
                failed.insert(id);
            }
        }
        for program in unjudged {
            failed.extend(self.existing[program].iter().map(|case| program.case(&case.name)));
        }
        plan.keep_cases(|entry, case| {
            failed.contains(&ProgramId::of_entry(entry).case(&case.name))
        });

        let existing = names_of(&self.existing);
        let gone = failed.iter().filter(|id| !has_case(&existing, id)).count();
        let gone_cases = plural(gone, "failed case");
        let file = display_path(path);
        match (plan.entries.is_empty(), gone) {
            (true, 0) => frontend.warn(&format!("nothing is run: no chosen case failed in {file}")),
            (true, _) => {
                return Err(Error::file(path, format!("its {gone_cases} can no longer be found"))
                    .fix("run all cases, without --rerun-failed"));
            }
            (false, 0) => {}
            (false, _) => frontend.warn(&format!("{gone_cases} of {file} can no longer be found")),
        }
        self.failed = Some(failed);
        Ok(())
    }
}

fn cases_of<'a>(plan: &Plan<'a>) -> CasesByProgram<'a> {
    plan.entries.iter().map(|entry| (ProgramId::of_entry(entry), entry.cases.clone())).collect()
}

fn names_of<'a>(cases: &'a CasesByProgram) -> CaseNames<'a> {
    let mut names = CaseNames::new();
    for (program, own) in cases {
        names.insert(program, own.iter().map(|case| case.name.as_str()).collect());
    }
    names
}

fn has_case(names: &CaseNames, id: &CaseId) -> bool {
    names.get(&id.program).is_some_and(|own| own.contains(id.name.as_str()))
}
