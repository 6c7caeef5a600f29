//! Compares a run with a saved one, case by case.

mod speed;
pub mod totals;

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use crate::model::{CaseResult, Change, ChangeKind, Changes, Report, SubmissionResult, Verdict};
use crate::report::saved::SavedReport;
use crate::run::plan::Plan;
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, natural_order};
use crate::support::units::decimal;

/// A program's name in a report: its problem's id, and its submission's name.
pub type ProgramName<'a> = (&'a str, &'a str);

/// What starting a program in another way can add to a case.
pub const START_UP_NOISE_MS: f64 = 1.0;

pub struct Baseline {
    /// With only the cases that the run has to account for.
    results: Vec<SubmissionResult>,
    left_out: usize,
    /// A case may take this many times its former CPU time.
    max_slowdown: Option<f64>,
    /// Otherwise its programs are at hand, and are timed in turns with the new ones.
    is_saved: bool,
}

/// A case in the baseline, and now.
type Pair<'a> = (&'a CaseResult, &'a CaseResult);

impl Baseline {
    /// To be compared with a run of these `programs`. A problem's one program may have a new name,
    /// unless it is a solver, which goes by its path.
    pub fn read(path: &Path, programs: &[ProgramName], max_slowdown: Option<f64>) -> Result<Self> {
        let saved = SavedReport::read(path)?;
        if saved.report.class.is_some() || !saved.report.findings.is_empty() {
            return Err(saved
                .error("it is from `grade` or `verify`")
                .fix("name a report written by ojudge test --report json=FILE"));
        }
        let mut results = saved.report.results;
        for &(problem, submission) in programs {
            let is_alone = programs.iter().filter(|(other, _)| *other == problem).count() == 1;
            let mut former = results.iter_mut().filter(|result| result.problem == problem);
            if let (true, Some(only), None) = (is_alone, former.next(), former.next())
                && only.solver_cases.is_none()
            {
                only.submission = submission.to_owned();
            }
            let is_same = |former: &&mut SubmissionResult| {
                former.problem == problem
                    && plain_path(&former.submission) == plain_path(submission)
            };
            results.iter_mut().filter(is_same).for_each(|it| it.submission = submission.to_owned());
        }
        for result in &mut results {
            let unrun = result.unrun();
            result.cases.iter_mut().for_each(|case| case.verdict = unrun.unwrap_or(case.verdict));
        }
        Ok(Self { results, left_out: 0, max_slowdown, is_saved: true })
    }

    /// Of old programs that have just run. One that could not be run excuses no failure, nor does
    /// one that always crashes: its checkout may lack a file.
    pub fn of_run(results: &[SubmissionResult]) -> Self {
        let has_run = |it: &&SubmissionResult| {
            it.unrun().is_none() && it.count(Verdict::RuntimeError) < it.cases.len()
        };
        let results: Vec<_> = results.iter().filter(has_run).cloned().collect();
        Self { results, left_out: 0, max_slowdown: None, is_saved: false }
    }

    pub fn cases(&self) -> impl Iterator<Item = (ProgramName<'_>, &CaseResult)> {
        let results = self.results.iter();
        results.flat_map(|result| result.cases.iter().map(move |case| (name(result), case)))
    }

    /// So that `--fail-fast` goes on past them.
    pub fn tolerate_known_failures(&self, plan: &mut Plan) {
        for entry in &mut plan.entries {
            let program = (entry.problem.id(), entry.submission.name.as_str());
            let known =
                self.cases().filter(|(of, case)| *of == program && case.verdict.is_failure());
            entry.known_failures = known.map(|(_, case)| case.name.clone()).collect();
        }
    }

    /// As for a solver that could not be judged.
    pub fn has_no_cases(&self, program: ProgramName) -> bool {
        self.results.iter().any(|result| name(result) == program && result.cases.is_empty())
    }

    /// Drops the cases that the user chose not to run, and counts them.
    pub fn leave_out(&mut self, is_left_out: impl Fn(ProgramName, &str) -> bool) {
        let before = self.cases().count();
        self.forget(is_left_out);
        self.left_out += before - self.cases().count();
    }

    /// Drops cases, such as those of other shards.
    pub fn forget(&mut self, is_dropped: impl Fn(ProgramName, &str) -> bool) {
        for SubmissionResult { problem, submission, cases, .. } in &mut self.results {
            cases.retain(|case| !is_dropped((problem, submission), &case.name));
        }
    }

    /// `file` is where the baseline was read from. The totals are left to [`totals::gate`].
    pub fn compare(&self, report: &Report, file: &Path) -> Changes {
        let mut changes = Changes {
            file: display_path(file),
            max_slowdown: self.max_slowdown,
            left_out: self.left_out,
            ..Changes::default()
        };
        let mut seen = HashSet::new();
        for result in &report.results {
            let (former, unrun) = (self.former(result), result.unrun());
            for case in &result.cases {
                seen.insert((name(result), case.name.as_str()));
                let before = former.get(case.name.as_str()).copied();
                let now = (unrun.unwrap_or(case.verdict), case.credit);
                let found = difference(before.map(|case| (case.verdict, case.credit)), now);
                let is_worse = found.as_ref().is_some_and(|change| change.worse);
                changes.known_failures += usize::from(now.0.is_failure() && !is_worse);
                changes.changes.extend(found.map(|found| found.at(name(result), Some(&case.name))));
            }
            changes.changes.extend(self.slower_or_larger(result));
            if let Some(direction) = report.problem(&result.problem).and_then(|it| it.direction) {
                self.compare_objective(result, direction, &mut changes);
            }
        }
        for (program, case) in self.cases() {
            if !seen.contains(&(program, case.name.as_str())) {
                let message = format!("was {}, and is no longer there", case.verdict);
                let gone = Change::new(ChangeKind::Gone, true, Some(case.verdict), None, message);
                changes.changes.push(gone.at(program, Some(&case.name)));
            }
        }
        sort(&mut changes.changes);
        changes
    }

    /// The cases that pass in both runs.
    fn passing<'a>(&'a self, result: &'a SubmissionResult) -> Vec<Pair<'a>> {
        let former = self.former(result);
        let pairs = result.cases.iter().filter_map(|now| Some((*former.get(&*now.name)?, now)));
        pairs
            .filter(|(old, now)| [old.verdict, now.verdict] == [Verdict::Accepted; 2])
            .collect::<Vec<_>>()
    }

    /// The baseline's cases of that program, by name.
    fn former(&self, result: &SubmissionResult) -> HashMap<&str, &CaseResult> {
        let same = self.results.iter().filter(|former| name(former) == name(result));
        same.flat_map(|former| &former.cases).map(|case| (case.name.as_str(), case)).collect()
    }
}

/// Compares a saved run with the baseline in `file`. Nothing is measured again.
pub fn compare_saved(report: &Report, file: &Path, max_loss: Option<f64>) -> Result<Changes> {
    if report.class.is_some() || !report.findings.is_empty() {
        return Err(Error::input("--baseline is for reports from `test`").fix("leave it out"));
    }
    let programs: Vec<_> = report.results.iter().map(name).collect();
    let mut old = Baseline::read(file, &programs, None)?;
    // Of a run that chose some cases, it is not known which others still exist.
    let is_partial = |result: &&SubmissionResult| result.cases.len() < report.case_count(result);
    for result in report.results.iter().filter(is_partial) {
        let run: HashSet<_> = result.cases.iter().map(|case| case.name.as_str()).collect();
        old.leave_out(|program, case| program == name(result) && !run.contains(case));
    }
    let mut changes = Changes { max_loss, ..old.compare(report, file) };
    totals::gate(&mut changes);
    Ok(changes)
}

/// The changes of two parts of a run together. Every shard finds the same cases gone.
pub fn join(mut one: Changes, other: Changes) -> Changes {
    if !one.file.contains(&other.file) {
        one.file = format!("{}, {}", one.file, other.file);
    }
    one.known_failures += other.known_failures;
    one.left_out += other.left_out;
    one.totals.extend(other.totals);
    one.changes.extend(other.changes);
    sort(&mut one.changes);
    one.changes.dedup();
    one
}

pub fn name(result: &SubmissionResult) -> ProgramName<'_> {
    (&result.problem, &result.submission)
}

/// A submission's name in a form that is equal for `a.py` and `./a.py`, and for `a` and `a/`.
pub fn plain_path(name: &str) -> PathBuf {
    Path::new(name).components().filter(|part| *part != Component::CurDir).collect()
}

/// A case's verdict, and the credit that a checker gave it.
type Judgement = (Verdict, Option<f64>);

fn difference(before: Option<Judgement>, now: Judgement) -> Option<Change> {
    let credit =
        |(verdict, credit): Judgement| credit.unwrap_or(f64::from(verdict == Verdict::Accepted));
    let (after, fails) = (now.0, now.0.is_failure());
    let Some(before) = before else {
        return Some(Change::new(
            ChangeKind::New,
            after != Verdict::Accepted,
            None,
            Some(after),
            after.meaning().to_owned(),
        ))
        .filter(|_| after != Verdict::Skipped);
    };
    let mut message = format!("was {}, now {after}", before.0);
    let (kind, worse) = match before.0 {
        _ if !fails && after != Verdict::Accepted => {
            (ChangeKind::NotJudged, after != Verdict::Skipped || before.0 == Verdict::Accepted)
        }
        // Only a failure that the baseline has seen is a known one.
        was if fails && !was.is_failure() => (ChangeKind::NewlyFails, true),
        _ if credit(now) < credit(before) - 1e-9 => {
            let [from, to] = [before, now].map(|judgement| decimal(100.0 * credit(judgement), 4));
            message = format!("earned {from}%, now {to}%");
            (ChangeKind::LessCredit, true)
        }
        was if was == after => return None,
        _ if fails => (ChangeKind::FailsDifferently, false),
        _ => (ChangeKind::NewlyPasses, false),
    };
    Some(Change::new(kind, worse, Some(before.0), Some(after), message))
}

pub(super) fn sort(changes: &mut [Change]) {
    fn key(change: &Change) -> (bool, ChangeKind, &str, &str) {
        (!change.worse, change.kind, &change.problem, &change.submission)
    }
    changes.sort_by(|one, other| {
        let [ones, others] = [one, other].map(|change| change.case.as_deref().unwrap_or(""));
        key(one).cmp(&key(other)).then_with(|| natural_order(ones, others))
    });
}

impl Change {
    /// Without its place, which [`Self::at`] adds.
    pub(super) fn new(
        kind: ChangeKind,
        worse: bool,
        before: Option<Verdict>,
        after: Option<Verdict>,
        message: String,
    ) -> Self {
        let (problem, submission) = Default::default();
        Self { kind, worse, problem, submission, case: None, before, after, message }
    }

    fn of_passing(kind: ChangeKind, worse: bool, message: String) -> Self {
        Self::new(kind, worse, Some(Verdict::Accepted), Some(Verdict::Accepted), message)
    }

    pub(super) fn at(self, (problem, submission): ProgramName, case: Option<&str>) -> Self {
        let (problem, submission) = (problem.to_owned(), submission.to_owned());
        Self { problem, submission, case: case.map(str::to_owned), ..self }
    }
}

#[cfg(test)]
mod tests {
    use ChangeKind::*;
    use Verdict::*;

    use super::*;

    #[test]
    fn only_a_failure_that_the_baseline_saw_is_no_worse() {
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
            let found = difference(before.map(|verdict| (verdict, None)), (after, None));
            assert_eq!(
                found.map(|found| (found.kind, found.worse)),
                expected,
                "{before:?} {after}"
            );
        }
    }

    #[test]
    fn less_partial_credit_is_worse_and_more_is_not() {
        let found = |before, now| difference(Some((WrongAnswer, before)), (WrongAnswer, now));
        let less = found(Some(0.5), Some(0.25)).unwrap();
        assert_eq!((less.worse, &*less.message), (true, "earned 50%, now 25%"));
        assert_eq!(found(None, Some(0.25)), None);
    }
}
