//! `--against`: the baseline is an old program that is run now, and then in turns with the new one.

mod old;
mod rounds;

use std::path::Path;
use std::time::Instant;

use old::OldPrograms;
pub use rounds::Goal;
use rounds::{RoundTimes, time_ratio};

use super::baseline::{Baseline, change, has_really_run, totals};
use super::ids::ProgramId;
use crate::judge::score;
use crate::judge::verdict::repeat;
use crate::model::{
    CaseResult, Change, ChangeKind, Changes, Report, SubmissionResult, TimeRatio, Verdict,
};
use crate::problem::workspace::locate::ProblemSet;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::schedule::turns::Turns;
use crate::run::{Observer, Runner};
use crate::support::error::{Error, Result};
use crate::support::text::visible_lines;

pub struct Against<'a> {
    pub old: OldPrograms<'a>,
    goal: Goal,
}

/// The old or the new program, with its result so far.
struct Side<'a, 'problem> {
    entry: &'a PlanEntry<'problem>,
    result: &'a mut SubmissionResult,
}

/// A case that is timed in both programs.
struct TimedCase {
    /// The case's index among the entries' cases.
    index: usize,
    old_runs: Vec<CaseResult>,
    new_runs: Vec<CaseResult>,
    /// One for each round. The first run of each program is not part of a round.
    times: Vec<RoundTimes>,
}

impl TimedCase {
    fn always_passes(&self) -> bool {
        self.old_runs.iter().chain(&self.new_runs).all(|run| run.verdict == Verdict::Accepted)
    }
}

impl<'a> Against<'a> {
    pub fn new(path: &'a Path, goal: Goal, plan: &Plan, set: &ProblemSet) -> Result<Self> {
        Ok(Self { old: OldPrograms::find(path, &plan.entries, set)?, goal })
    }

    /// The report of `plan`, with its comparison. The totals are left to [`totals::gate`].
    pub fn run(&self, runner: &Runner, plan: &Plan, observe: Observer) -> Result<Report> {
        // For each old entry, the index of the new one in `plan`.
        let mut new_indices = Vec::new();
        let mut old_plan = Plan::new(Vec::new());
        for (index, entry) in plan.entries.iter().enumerate() {
            if !entry.cases.is_empty()
                && let Some(old) = self.old.of(entry)
            {
                new_indices.push(index);
                old_plan.entries.push(PlanEntry { submission: old.clone(), ..entry.clone() });
            }
        }
        let mut old_results = runner.run(&old_plan, observe)?.results;
        if let [only] = &old_results[..]
            && !self.old.is_checkout
        {
            self.require_run(only)?;
        }
        // Results are matched by name, so each old program takes that of the new one.
        for (old, &index) in old_results.iter_mut().zip(&new_indices) {
            old.submission.clone_from(&plan.entries[index].submission.name);
        }

        let mut plan = Plan { entries: plan.entries.clone(), ..*plan };
        Baseline::of_run(&old_results).tolerate_known_failures(&mut plan);
        let mut report = runner.run(&plan, observe)?;
        let mut times = Vec::new();
        for (old_index, &new_index) in new_indices.iter().enumerate() {
            let old =
                Side { entry: &old_plan.entries[old_index], result: &mut old_results[old_index] };
            let new =
                Side { entry: &plan.entries[new_index], result: &mut report.results[new_index] };
            times.push(self.time_in_turns(runner, old, new, observe)?);
        }

        let changes = self.compare(&old_results, &times, &report);
        Ok(Report { baseline: Some(changes), interrupted: runner.is_interrupted(), ..report })
    }

    /// `times` has one item for each of `old_results`.
    fn compare(
        &self,
        old_results: &[SubmissionResult],
        times: &[Option<TimeRatio>],
        report: &Report,
    ) -> Changes {
        let mut changes = Changes {
            against: true,
            max_slowdown: self.goal.max_slowdown,
            ..Baseline::of_run(old_results).compare(report, self.old.path)
        };
        for (old, &time) in old_results.iter().zip(times) {
            let program = ProgramId::of_result(old);
            if time.is_some() {
                totals::total_of(&mut changes, &program).time = time;
            }
            if time.is_none() || old.verdict == Verdict::JudgeError {
                changes.changes.push(why_not_compared(old).at_program(&program));
            }
        }
        change::sort(&mut changes.changes);
        changes
    }

    /// A checkout may be broken, and this commit its mending. A program that is named must run.
    fn require_run(&self, old: &SubmissionResult) -> Result<()> {
        match old.unrun() {
            None | Some(Verdict::JudgeError) => Ok(()),
            Some(verdict) => {
                let said = visible_lines(old.message.as_bytes());
                Err(Error::file(
                    self.old.path,
                    format!("is {verdict}, so nothing can be compared\n{said}"),
                )
                .fix("give --against a program that runs, or another checkout of the workspace"))
            }
        }
    }

    /// Times the cases that pass in both programs. Every run counts for the results, as under `--repeat`.
    fn time_in_turns(
        &self,
        runner: &Runner,
        old: Side,
        new: Side,
        observe: Observer,
    ) -> Result<Option<TimeRatio>> {
        let mut timed: Vec<_> = (0..new.entry.cases.len())
            .map(|index| TimedCase {
                index,
                old_runs: vec![old.result.cases[index].clone()],
                new_runs: vec![new.result.cases[index].clone()],
                times: Vec::new(),
            })
            .filter(TimedCase::always_passes)
            .collect();
        if timed.is_empty() {
            return Ok(None);
        }
        let turns = Turns::new(runner, [old.entry, new.entry]);
        // An interrupted build fails, which is then no error.
        if runner.is_interrupted() {
            return Ok(None);
        }
        let turns = turns?;

        let started = Instant::now();
        let mut failed = Vec::new();
        let mut time = None;
        for round in 0.. {
            let cases: Vec<_> = timed.iter().map(|case| new.entry.cases[case.index]).collect();
            let runs = turns.round(round, &cases, observe);
            if runner.is_interrupted() {
                break;
            }
            for (case, [old_run, new_run]) in timed.iter_mut().zip(runs) {
                case.times.push(RoundTimes {
                    old_ms: old_run.used.cpu_ms(),
                    new_ms: new_run.used.cpu_ms(),
                });
                case.old_runs.push(old_run);
                case.new_runs.push(new_run);
            }
            failed.extend(timed.extract_if(.., |case| !case.always_passes()));
            let times: Vec<_> = timed.iter().map(|case| case.times.as_slice()).collect();
            time = time_ratio(&times);
            if !time.is_some_and(|time| self.goal.wants_more(&time, started.elapsed())) {
                break;
            }
        }

        for case in timed.into_iter().chain(failed) {
            replace_with_runs(&mut old.result.cases[case.index], case.old_runs);
            replace_with_runs(&mut new.result.cases[case.index], case.new_runs);
        }
        score::score_submission(old.result, &new.entry.problem.info, None);
        score::score_submission(new.result, &new.entry.problem.info, None);
        Ok(time)
    }
}

fn replace_with_runs(case: &mut CaseResult, runs: Vec<CaseResult>) {
    // Under `--reuse`, the case has now been run after all.
    let reused = case.reused.map(|_| false);
    *case = CaseResult { reused, ..repeat::fold(runs) };
}

/// Says so where a gate has nothing to go by.
fn why_not_compared(old: &SubmissionResult) -> Change {
    let unjudged = old.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
    let cause = unjudged.and_then(|case| case.message.lines().next()).unwrap_or(old.summary_line());
    let message = format!("the old program is {}: {cause}", old.verdict);
    if old.verdict == Verdict::JudgeError {
        // A `JE` on the old side could hide any regression.
        Change::new(ChangeKind::NotJudged, message).failing()
    } else if !has_really_run(old) {
        Change::new(ChangeKind::Undecided, message)
    } else {
        Change::new(ChangeKind::Undecided, "no case passes in both, so none was timed".to_owned())
    }
}
