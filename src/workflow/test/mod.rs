//! A test run that may be narrowed to some cases, repeated, sharded and compared with a baseline.

pub mod accept;
mod against;
pub mod baseline;
pub mod watch;
pub mod workspace;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use crate::model::{ProblemInfo, Report, Shard, Verdict};
use crate::problem::Problem;
use crate::problem::workspace::locate::ProblemSet;
use crate::problem::workspace::solvers::is_chosen;
use crate::program::submission::Program;
use crate::run::plan::entry::Entry;
use crate::run::plan::shard::{Basis, Part};
use crate::run::plan::{CasePattern, Plan, problems_of};
use crate::run::{Observer, Runner};
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::text::display_path;
use crate::support::units::plural;
use crate::workflow::test::against::{Against, Goal};
use crate::workflow::test::baseline::{Baseline, ProgramName};

/// What the user has asked to be run.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Those of `--case`.
    pub patterns: &'a [String],
    /// If no problem is named: the globs of `--only`. A program that has vanished within them is missed.
    pub workspace: Option<&'a [PathGlob]>,
    /// The report is saved as JSON, so it may be merged with others.
    pub is_saved: bool,
    pub baseline: Option<&'a Path>,
    pub against: Option<&'a Path>,
    pub budget: Option<Duration>,
    pub max_slowdown: Option<f64>,
    pub max_loss: Option<f64>,
    pub rerun_failed: Option<&'a Path>,
    pub repeat: Option<u16>,
    pub shard: Option<Part>,
}

/// A request that has been checked against its plan, and can no longer be refused.
pub struct PreparedTest<'a> {
    baseline: Option<(Baseline, &'a Path)>,
    against: Option<Against<'a>>,
    max_loss: Option<f64>,
    shard: Option<Shard>,
    problems: Vec<ProblemInfo>,
    /// By a solver's problem and name: how many cases it has.
    solver_cases: HashMap<(String, String), usize>,
}

/// Cases, by their problem's id, their program's name and their own.
type CaseSet = HashSet<[String; 3]>;

/// What a run covers, in all of its shards.
struct Scope<'a> {
    programs: Vec<ProgramName<'a>>,
    request: Request<'a>,
    has_solvers: bool,
    existing: CaseSet,
    /// Under `--rerun-failed`. Some may no longer exist.
    failed: Option<CaseSet>,
    chosen: CaseSet,
}

impl<'a> Request<'a> {
    /// Narrows `plan`, which comes with all cases, to those that are to be run.
    pub fn prepare(
        self,
        plan: &mut Plan,
        set: &ProblemSet,
        warn: &dyn Fn(String),
    ) -> Result<PreparedTest<'a>> {
        let programs: Vec<_> = plan.entries.iter().map(program_of).map(owned).collect();
        let programs: Vec<ProgramName> =
            programs.iter().map(|(id, name)| (&**id, &**name)).collect();
        // There may be 100,000 cases, and only a saved report is matched against their names.
        let reads_report = self.baseline.is_some() || self.rerun_failed.is_some();
        let names_in = |plan: &Plan| if reads_report { cases_of(plan) } else { CaseSet::new() };
        let existing = names_in(plan);
        let solvers =
            plan.entries.iter().filter(|it| matches!(it.submission.program, Program::Solver(_)));
        let solver_cases = solvers.map(|it| (owned(program_of(it)), it.cases.len())).collect();
        plan.choose_cases(self.patterns)?;
        let rerun = |path| keep_failed(path, plan, &programs, &existing, warn);
        let failed = self.rerun_failed.map(rerun).transpose()?;
        let (has_solvers, chosen) = (!set.settings.solvers.is_empty(), names_in(plan));
        let scope = Scope { programs, request: self, has_solvers, existing, failed, chosen };
        let languages = &set.settings.languages;
        let info = |problem: &Problem| match self.is_saved {
            true => problem.info_with_digest(languages),
            false => problem.info.clone(),
        };
        let problems: Vec<_> = problems_of(&plan.entries).into_iter().map(info).collect();

        if self.max_loss.is_some() && set.problems.iter().all(|it| it.objective.is_none()) {
            warn("--max-loss does nothing: no problem here has an [objective]".to_owned());
        }
        let is_part = self.shard.is_some_and(|part| part.count > 1);
        let goal = Goal { max_slowdown: self.max_slowdown, budget: self.budget, is_part };
        let against = self.against.map(|old| Against::new(old, goal, plan, set)).transpose()?;
        let mut shard = None;
        if let Some(part) = self.shard {
            let mut basis = Basis::of(&set.problems, languages)?;
            basis.add_value("--max-slowdown", self.max_slowdown);
            basis.add_value("--max-loss", self.max_loss);
            basis.add_value("--repeat", self.repeat);
            against.iter().try_for_each(|against| against.old.add_to(&mut basis, set))?;
            shard = Some(part.take(plan, basis, languages)?);
        }
        let mut baseline = None;
        if let Some(path) = self.baseline {
            let mut old = Baseline::read(path, &scope.programs, self.max_slowdown)?;
            if !scope.is_in(&old) {
                warn(format!("{} has no case of what is judged now", display_path(path)));
            }
            scope.narrow(&mut old, &cases_of(plan));
            old.tolerate_known_failures(plan);
            baseline = Some((old, path));
        }
        plan.entries.iter_mut().for_each(|entry| entry.runs = self.repeat.map_or(1, usize::from));
        Ok(PreparedTest {
            baseline,
            against,
            max_loss: self.max_loss,
            shard,
            problems,
            solver_cases,
        })
    }
}

impl Scope<'_> {
    fn is_in(&self, baseline: &Baseline) -> bool {
        baseline.cases().any(|(program, _)| self.programs.contains(&program))
    }

    /// Leaves in `baseline` the cases that are run `here`, and those that would be if they existed.
    fn narrow(&self, baseline: &mut Baseline, here: &CaseSet) {
        // With another problem's baseline, nothing at all would be compared, and the run would pass.
        let only = self.request.workspace;
        if self.is_in(baseline) || only.is_some_and(|globs| !globs.is_empty()) {
            baseline.leave_out(|program, _| {
                let has_problem = self.programs.iter().any(|(id, _)| *id == program.0);
                let is_missed = only.is_some_and(|globs| is_chosen(globs, program.1.as_ref()))
                    && (self.has_solvers || !has_problem);
                !self.programs.contains(&program) && !is_missed
            });
        }
        let patterns: Vec<_> =
            self.request.patterns.iter().map(|text| CasePattern::new(text)).collect();
        baseline.leave_out(|program, name| match key(program, name) {
            case if self.existing.contains(&case) => !self.chosen.contains(&case),
            case if self.failed.as_ref().is_some_and(|failed| !failed.contains(&case)) => true,
            _ => !patterns.is_empty() && !patterns.iter().any(|pattern| pattern.fits(name)),
        });
        baseline.forget(|program, name| {
            let case = key(program, name);
            self.programs.contains(&program) && self.chosen.contains(&case) && !here.contains(&case)
        });
    }
}

impl PreparedTest<'_> {
    pub fn run(self, runner: &Runner, plan: &Plan, observe: Observer) -> Result<Report> {
        let Self { baseline, against, max_loss, shard, problems, solver_cases } = self;
        let mut report = match (baseline, against) {
            (Some((baseline, file)), _) => {
                let report = baseline.run_and_measure_again(runner, plan, observe)?;
                Report { baseline: Some(baseline.compare(&report, file)), ..report }
            }
            (None, Some(against)) => against.run(runner, plan, observe)?,
            (None, None) => runner.run(plan, observe)?,
        };
        for result in &mut report.results {
            result.solver_cases = solver_cases.get(&owned(baseline::name(result))).copied();
        }
        if let Some(changes) = &mut report.baseline {
            changes.max_loss = max_loss;
            if shard.as_ref().is_none_or(|shard| shard.count == 1) {
                baseline::totals::gate(changes);
            }
        }
        Ok(Report { shard, problems, ..report })
    }
}

/// Keeps the cases that did not pass in the report at `path`, and gives all of those.
fn keep_failed(
    path: &Path,
    plan: &mut Plan,
    programs: &[ProgramName],
    existing: &CaseSet,
    warn: &dyn Fn(String),
) -> Result<CaseSet> {
    let saved = Baseline::read(path, programs, None)?;
    let own = || saved.cases().filter(|(program, _)| programs.contains(program));
    let is_known = own().next().is_some() || programs.iter().any(|it| saved.has_no_cases(*it));
    if !is_known && saved.cases().next().is_some() {
        return Err(Error::file(path, "it has no case of what is judged now")
            .fix("name a report of this problem"));
    }
    let failed = own().filter(|(_, case)| case.verdict != Verdict::Accepted);
    let mut failed: CaseSet = failed.map(|(program, case)| key(program, &case.name)).collect();
    let unjudged = existing.iter().filter(|[id, name, _]| saved.has_no_cases((id, name)));
    failed.extend(unjudged.cloned());
    plan.keep_cases(|entry, case| failed.contains(&key(program_of(entry), &case.name)));
    let gone = failed.difference(existing).count();
    let (file, cases) = (display_path(path), plural(gone, "failed case"));
    match (plan.entries.is_empty(), gone) {
        (true, 0) => warn(format!("nothing is run: no chosen case failed in {file}")),
        (true, _) => {
            return Err(Error::file(path, format!("its {cases} can no longer be found"))
                .fix("run all cases, without --rerun-failed"));
        }
        (false, 0) => {}
        (false, _) => warn(format!("{cases} of {file} can no longer be found")),
    }
    Ok(failed)
}

fn program_of<'a>(entry: &'a Entry) -> ProgramName<'a> {
    (entry.problem.id(), &entry.submission.name)
}

fn owned((problem, submission): ProgramName) -> (String, String) {
    (problem.to_owned(), submission.to_owned())
}

fn key((problem, submission): ProgramName, case: &str) -> [String; 3] {
    [problem, submission, case].map(str::to_owned)
}

fn cases_of(plan: &Plan) -> CaseSet {
    let cases = plan
        .entries
        .iter()
        .flat_map(|entry| entry.cases.iter().map(|case| key(program_of(entry), &case.name)));
    cases.collect()
}
