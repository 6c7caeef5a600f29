//! Compares a run with an older one, case by case.

pub mod change;
pub mod checks;
mod old_tests;
mod speed;
pub mod totals;

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use change::{Judgement, change_between};
use checks::Evidence;

use super::ids::{CaseId, ProgramId};
use crate::judge::diagnose::likeness::{StatedCause, stated_cause};
use crate::model::{CaseResult, Change, ChangeKind, Changes, Report, SubmissionResult, Verdict};
use crate::report::saved::SavedReport;
use crate::run::plan::Plan;
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::groups::{counted, grouped};
use crate::support::text::display_path;

/// What starting a program in another way can add to a case.
pub const START_UP_NOISE_MS: f64 = 1.0;

#[derive(Default)]
pub struct Baseline {
    /// With only the cases that the run has to account for.
    results: Vec<SubmissionResult>,
    /// How many cases the user chose not to run.
    left_out: usize,
    /// A case may take this many times its former CPU time.
    max_slowdown: Option<f64>,
    /// The results come from a file. Otherwise the old programs are timed in turns with the new ones.
    is_saved: bool,
    crossed: CrossedRuns,
    /// An ignored file that an old program missed in its checkout, and that may be why it failed.
    missed_files: HashMap<ProgramId, PathBuf>,
}

/// What was found by running each program on the other's cases.
#[derive(Default)]
pub struct CrossedRuns {
    /// The cases with edited checks, on which the new program meets the old ones.
    pub meet_old_checks: HashSet<CaseId>,
    /// The old programs' results on inputs that only the new side has. Only their numbers count.
    pub on_new_inputs: Vec<SubmissionResult>,
}

/// A case that passes in both runs.
#[derive(Clone, Copy)]
struct PassingCase<'a> {
    before: &'a CaseResult,
    now: &'a CaseResult,
}

impl Baseline {
    /// Reads a report that is to be compared with a run of these `programs`.
    pub fn read(
        path: &Path,
        programs: &HashSet<ProgramId>,
        max_slowdown: Option<f64>,
    ) -> Result<Self> {
        let saved = SavedReport::read(path)?;
        if !is_from_test(&saved.report) {
            return Err(saved
                .error("it is from `grade` or `verify`")
                .fix("name a report written by ojudge test --report json=FILE"));
        }
        let mut results = saved.report.results;
        adopt_current_names(&mut results, programs);
        let mut baseline = Self { max_slowdown, is_saved: true, ..Self::default() };
        baseline.set_results(results);
        Ok(baseline)
    }

    /// The baseline of old programs that have yet to run. `planned` lists their cases.
    pub fn of_planned_run(planned: Vec<SubmissionResult>, max_slowdown: Option<f64>) -> Self {
        Self { results: planned, max_slowdown, ..Self::default() }
    }

    pub fn with_crossed_runs(self, crossed: CrossedRuns) -> Self {
        Self { crossed, ..self }
    }

    pub fn set_missed_files(&mut self, files: HashMap<ProgramId, PathBuf>) {
        self.missed_files = files;
    }

    pub fn set_results(&mut self, results: Vec<SubmissionResult>) {
        self.results = results;
        for result in &mut self.results {
            // A program that did not compile has failed each of its cases.
            if let Some(verdict) = result.unrun() {
                for case in &mut result.cases {
                    case.verdict = verdict;
                }
            }
        }
    }

    /// Whether the baseline is from before reports said what each case checks.
    pub fn lacks_checks(&self) -> bool {
        self.cases().next().is_some() && self.cases().all(|(_, case)| case.checks.is_none())
    }

    pub fn case_ids(&self) -> HashSet<CaseId> {
        self.cases().map(|(id, _)| id).collect()
    }

    pub fn cases(&self) -> impl Iterator<Item = (CaseId, &CaseResult)> {
        self.results.iter().flat_map(|result| {
            let program = ProgramId::of_result(result);
            result.cases.iter().map(move |case| (program.case(&case.name), case))
        })
    }

    /// Lets `--fail-fast` go on past the failures that the baseline has too.
    pub fn tolerate_known_failures(&self, plan: &mut Plan) {
        for entry in &mut plan.entries {
            entry.known_failures = self
                .cases_of(&ProgramId::of_entry(entry))
                .into_values()
                .filter(|case| case.verdict.is_failure())
                .map(|case| case.name.clone())
                .collect();
        }
    }

    /// Whether the program is there without any case, as a solver that could not be judged is.
    pub fn has_no_cases(&self, program: &ProgramId) -> bool {
        self.results.iter().any(|result| program.has_result(result) && result.cases.is_empty())
    }

    /// Drops the cases that the user chose not to run, and counts them.
    pub fn leave_out(&mut self, is_left_out: impl Fn(&CaseId) -> bool) {
        self.left_out += self.forget(is_left_out);
    }

    /// Drops cases, such as those of other shards. Gives their number.
    pub fn forget(&mut self, is_dropped: impl Fn(&CaseId) -> bool) -> usize {
        let mut dropped = 0;
        for result in &mut self.results {
            let program = ProgramId::of_result(result);
            dropped +=
                result.cases.extract_if(.., |case| is_dropped(&program.case(&case.name))).count();
        }
        dropped
    }

    /// `file` is where the baseline was read from. The totals are left to [`totals::gate`].
    pub fn compare(&self, report: &Report, file: &Path) -> Changes {
        let mut changes = Changes {
            file: display_path(file),
            against: !self.is_saved,
            max_slowdown: self.max_slowdown,
            left_out: self.left_out,
            ..Changes::default()
        };
        let mut seen = HashSet::new();
        for result in &report.results {
            let program = ProgramId::of_result(result);
            seen.extend(result.cases.iter().map(|case| program.case(&case.name)));
            self.compare_verdicts(result, &mut changes);
            changes.changes.extend(self.slower_or_larger(result));
            let problem = report.problem(&result.problem);
            let objective = problem.and_then(|problem| Some((problem.direction?, problem.total)));
            if objective.is_some() || self.max_slowdown.is_some() {
                changes.changes.extend(self.missing_numbers(&program));
            }
            if let Some((direction, rule)) = objective {
                let cases = self.passing_cases(result);
                totals::compare_objective(&program, &cases, direction, rule, &mut changes);
            }
        }
        for (id, case) in self.cases() {
            if !seen.contains(&id) {
                let message = format!("was {}, and is no longer there", case.verdict);
                let gone = Change::new(ChangeKind::Gone, message).failing();
                changes.changes.push(
                    Change { before: Some(case.verdict), ..gone }.at_case(&id.program, &id.name),
                );
            }
        }
        change::sort(&mut changes.changes);
        changes
    }

    /// The older run's `JE` gave no time and no value, so it could hide any loss of those.
    fn missing_numbers(&self, program: &ProgramId) -> Option<Change> {
        let old = self.results.iter().find(|result| program.has_result(result))?;
        if old.verdict != Verdict::JudgeError {
            return None;
        }
        let unjudged = old.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
        let cause = unjudged.and_then(|case| case.message.lines().next());
        let message = format!("the old program is JE: {}", cause.unwrap_or(old.summary_line()));
        Some(Change::new(ChangeKind::NotJudged, message).failing().at_program(program))
    }

    fn compare_verdicts(&self, result: &SubmissionResult, changes: &mut Changes) {
        let program = ProgramId::of_result(result);
        let former = self.cases_of(&program);
        let unrun = result.unrun();
        let never_ran = self.never_ran(&program);
        let missed_file = self.missed_files.get(&program);
        let is_old_trusted = never_ran.is_none() && missed_file.is_none();
        for case in &result.cases {
            let former = former.get(case.name.as_str()).copied();
            let before = former.map(Judgement::of);
            let evidence = if self.crossed.meet_old_checks.contains(&program.case(&case.name)) {
                Evidence::MeetsOldChecks
            } else if is_old_trusted && before.is_some_and(Judgement::is_whole_failure) {
                Evidence::FailedBefore
            } else {
                Evidence::None
            };
            if let Some(change) =
                former.and_then(|former| checks::lost_checks(former, case, evidence))
            {
                changes.changes.push(change.at_case(&program, &case.name));
            }
            let now = Judgement { verdict: unrun.unwrap_or(case.verdict), credit: case.credit };
            let mut change = change_between(before, now);
            if let (Some(old), Some(former)) = (never_ran, former)
                && now.verdict.is_failure()
                && (former.verdict != now.verdict
                    || crash_digest(former) != crash_digest(case)
                    || compile_error(old) != compile_error(result))
            {
                change = Some(change::unexcused_failure(former.verdict, now.verdict));
            }
            if let (Some(file), Some(former)) = (missed_file, former)
                && former.verdict.is_failure()
                && now.verdict.is_failure()
            {
                change =
                    Some(change::failure_beside_missed_file(former.verdict, now.verdict, file));
            }
            let is_worse = change.as_ref().is_some_and(|change| change.worse);
            if now.verdict.is_failure() && !is_worse {
                changes.known_failures += 1;
            }
            if let Some(change) = change {
                changes.changes.push(change.at_case(&program, &case.name));
            }
        }
    }

    /// The old program, if it did not build or always crashed when it was run just now. Its checkout
    /// may only lack a submodule or a generated file, so that says nothing of how good it was.
    fn never_ran(&self, program: &ProgramId) -> Option<&SubmissionResult> {
        if self.is_saved {
            return None;
        }
        let is_broken = |case: &CaseResult| {
            matches!(case.verdict, Verdict::CompileError | Verdict::RuntimeError)
        };
        self.results.iter().find(|old| program.has_result(old) && old.cases.iter().all(is_broken))
    }

    fn passing_cases<'a>(&'a self, result: &'a SubmissionResult) -> Vec<PassingCase<'a>> {
        let program = ProgramId::of_result(result);
        let mut former = self.cases_of(&program);
        for old in self.crossed.on_new_inputs.iter().filter(|old| program.has_result(old)) {
            former.extend(old.cases.iter().map(|case| (case.name.as_str(), case)));
        }
        let mut passing = Vec::new();
        for now in &result.cases {
            if let Some(&before) = former.get(now.name.as_str())
                && before.verdict == Verdict::Accepted
                && now.verdict == Verdict::Accepted
                && !checks::has_other_input(before, now)
            {
                passing.push(PassingCase { before, now });
            }
        }
        passing
    }

    /// The baseline's cases of a program, by name.
    fn cases_of(&self, program: &ProgramId) -> HashMap<&str, &CaseResult> {
        self.results
            .iter()
            .filter(|result| program.has_result(result))
            .flat_map(|result| &result.cases)
            .map(|case| (case.name.as_str(), case))
            .collect()
    }
}

fn crash_digest(case: &CaseResult) -> Option<&str> {
    case.crash.as_ref().map(|crash| crash.digest.as_str())
}

/// The compiler's first error, without names, paths and numbers.
fn compile_error(result: &SubmissionResult) -> Option<StatedCause> {
    if result.verdict != Verdict::CompileError {
        return None;
    }
    stated_cause(result).map(|cause| cause.normalized())
}

/// Lets the solvers and problems that these globs cover be checked less than they were.
pub fn allow_unchecked(changes: &mut Changes, globs: &[PathGlob]) {
    for change in &mut changes.changes {
        let case = Path::new(&change.problem).join(change.case.as_deref().unwrap_or_default());
        let is_named =
            |glob: &PathGlob| glob.covers(change.submission.as_ref()) || glob.covers(&case);
        if change.is_about_unchecked() && globs.iter().any(is_named) {
            change.worse = false;
        }
    }
    change::sort(&mut changes.changes);
}

fn is_from_test(report: &Report) -> bool {
    report.class.is_none() && report.findings.is_empty()
}

/// Renames the saved results whose programs are spelled otherwise now. A problem's one program may
/// have any new name, unless it is a solver, which goes by its path.
pub fn adopt_current_names(saved: &mut [SubmissionResult], programs: &HashSet<ProgramId>) {
    let current_names =
        grouped(programs.iter().map(|program| (&program.problem, &program.submission)));
    let saved_counts = counted(saved.iter().map(|result| result.problem.clone()));
    for result in saved {
        let Some(names) = current_names.get(&result.problem) else { continue };
        let is_one_to_one = names.len() == 1 && saved_counts[&result.problem] == 1;
        let is_solver = result.solver_cases.is_some();
        let former_path = plain_path(&result.submission);
        let name = if is_one_to_one && !is_solver {
            names.first()
        } else {
            names.iter().find(|name| plain_path(name) == former_path)
        };
        if let Some(name) = name {
            result.submission.clone_from(name);
        }
    }
}

/// Compares a saved run with the baseline in `file`. Nothing is measured again.
pub fn compare_saved(report: &Report, file: &Path, max_loss: Option<f64>) -> Result<Changes> {
    if !is_from_test(report) {
        return Err(Error::input("--baseline is for reports from `test`").fix("leave it out"));
    }
    let programs = report.results.iter().map(ProgramId::of_result).collect();
    let mut baseline = Baseline::read(file, &programs, None)?;
    for result in &report.results {
        // Of a run that chose some cases, it is not known which others still exist.
        if result.cases.len() < report.case_count(result) {
            let run: HashSet<_> = result.cases.iter().map(|case| &case.name).collect();
            baseline.leave_out(|id| id.program.has_result(result) && !run.contains(&id.name));
        }
    }
    let mut changes = Changes { max_loss, ..baseline.compare(report, file) };
    totals::gate(&mut changes);
    Ok(changes)
}

/// The changes of two parts of a run together.
pub fn join(mut one: Changes, other: Changes) -> Changes {
    if !one.file.contains(&other.file) {
        one.file = format!("{}, {}", one.file, other.file);
    }
    one.known_failures += other.known_failures;
    one.left_out += other.left_out;
    one.unchanged = one.unchanged.into_iter().chain(other.unchanged).reduce(|a, b| a + b);
    one.totals.extend(other.totals);
    one.changes.extend(other.changes);
    change::sort(&mut one.changes);
    // Every shard finds the same cases gone.
    one.changes.dedup();
    one
}

/// A submission's name in a form that is equal for `a.py` and `./a.py`, and for `a` and `a/`.
pub fn plain_path(name: &str) -> PathBuf {
    Path::new(name).components().filter(|part| *part != Component::CurDir).collect()
}
