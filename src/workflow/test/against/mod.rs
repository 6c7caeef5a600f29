//! `--against`: the baseline is an old program that is run now, and then in turns with the new one.

mod old;
mod rounds;

use std::path::Path;
use std::time::Instant;

pub use rounds::Goal;

use self::old::OldPrograms;
use self::rounds::{CaseTimes, time_ratio};
use super::baseline::{self, Baseline, name, totals};
use crate::judge::score;
use crate::judge::verdict::repeat;
use crate::model::{
    CaseResult, Change, ChangeKind, Changes, Report, SubmissionResult, TimeRatio, Verdict,
};
use crate::problem::workspace::locate::ProblemSet;
use crate::run::plan::Plan;
use crate::run::plan::entry::Entry;
use crate::run::schedule::turns::Turns;
use crate::run::{Observer, Runner};
use crate::support::error::{Error, Result};
use crate::support::text::visible_lines;

pub struct Against<'a> {
    pub old: OldPrograms<'a>,
    goal: Goal,
}

/// A case that passed in both programs: the runs of each on it so far, and their times in the rounds.
struct TimedCase {
    place: usize,
    runs: [Vec<CaseResult>; 2],
    times: CaseTimes,
}

impl<'a> Against<'a> {
    pub fn new(path: &'a Path, goal: Goal, plan: &Plan, set: &ProblemSet) -> Result<Self> {
        Ok(Self { old: OldPrograms::find(path, &plan.entries, set)?, goal })
    }

    /// The report of `plan`, with its comparison. The totals are left to [`totals::gate`].
    pub fn run(&self, runner: &Runner, plan: &Plan, observe: Observer) -> Result<Report> {
        let with_old = |(place, entry): (usize, &Entry)| {
            Some((place, self.old.of(entry).filter(|_| !entry.cases.is_empty())?))
        };
        let (places, olds): (Vec<_>, Vec<_>) =
            plan.entries.iter().enumerate().filter_map(with_old).unzip();
        let olds = (places.iter().zip(olds))
            .map(|(&at, it)| Entry { submission: it.clone(), ..plan.entries[at].clone() });
        let old_plan = Plan::new(olds.collect::<Vec<_>>());
        let mut before = runner.run(&old_plan, observe)?.results;
        if let [only] = &before[..]
            && !self.old.is_checkout
        {
            self.require_run(only)?;
        }
        for (old, &at) in before.iter_mut().zip(&places) {
            old.submission.clone_from(&plan.entries[at].submission.name);
        }

        let mut plan = Plan { entries: plan.entries.clone(), ..*plan };
        Baseline::of_run(&before).tolerate_known_failures(&mut plan);
        let mut report = runner.run(&plan, observe)?;
        let mut times = Vec::new();
        for ((old, old_entry), &at) in before.iter_mut().zip(&old_plan.entries).zip(&places) {
            let (entries, results) =
                ([old_entry, &plan.entries[at]], [old, &mut report.results[at]]);
            times.push(self.run_in_turns(runner, entries, results, observe)?);
        }

        let mut changes = Changes {
            against: true,
            max_slowdown: self.goal.max_slowdown,
            ..Baseline::of_run(&before).compare(&report, self.old.path)
        };
        for (old, time) in before.iter().zip(times) {
            changes.changes.extend(what_is_not_compared(old, time.is_some()));
            if time.is_some() {
                totals::total_of(&mut changes, old).time = time;
            }
        }
        baseline::sort(&mut changes.changes);
        Ok(Report { baseline: Some(changes), interrupted: runner.is_interrupted(), ..report })
    }

    /// A checkout may be broken, and this commit its mending. A program that is named must run.
    fn require_run(&self, old: &SubmissionResult) -> Result<()> {
        let Some(verdict) = old.unrun().filter(|&verdict| verdict != Verdict::JudgeError) else {
            return Ok(());
        };
        let said = visible_lines(old.message.as_bytes());
        Err(Error::file(self.old.path, format!("is {verdict}, so nothing can be compared\n{said}"))
            .fix("give --against a program that runs, or another checkout of the workspace"))
    }

    /// Times the cases that pass in both. Every run counts for `results`, as under `--repeat`.
    fn run_in_turns(
        &self,
        runner: &Runner,
        entries: [&Entry; 2],
        mut results: [&mut SubmissionResult; 2],
        observe: Observer,
    ) -> Result<Option<TimeRatio>> {
        let passes = |runs: &Vec<CaseResult>| runs.iter().all(|it| it.verdict == Verdict::Accepted);
        let start = |place: usize| TimedCase {
            place,
            runs: results.each_ref().map(|result| vec![result.cases[place].clone()]),
            times: Vec::new(),
        };
        let all = (0..entries[1].cases.len()).map(start);
        let mut timed: Vec<_> = all.filter(|case| case.runs.iter().all(passes)).collect();
        let turns = match (!timed.is_empty()).then(|| Turns::new(runner, entries)) {
            Some(turns) if !runner.is_interrupted() => turns?,
            _ => return Ok(None),
        };
        let (started, mut failed, mut time) = (Instant::now(), Vec::new(), None);
        for number in 0.. {
            let cases: Vec<_> = timed.iter().map(|case| entries[1].cases[case.place]).collect();
            let round = turns.round(number, &cases, observe);
            if runner.is_interrupted() {
                break;
            }
            for (case, pair) in timed.iter_mut().zip(round) {
                case.times.push(pair.each_ref().map(|run| run.used.cpu_ms()));
                case.runs.iter_mut().zip(pair).for_each(|(runs, run)| runs.push(run));
            }
            failed.extend(timed.extract_if(.., |case| !case.runs.iter().all(passes)));
            time = time_ratio(&Vec::from_iter(timed.iter().map(|case| case.times.clone())));
            if !time.is_some_and(|time| self.goal.wants_more(&time, started.elapsed())) {
                break;
            }
        }
        for TimedCase { place, runs, .. } in timed.into_iter().chain(failed) {
            for (result, runs) in results.iter_mut().zip(runs) {
                let reused = result.cases[place].reused.map(|_| false);
                result.cases[place] = CaseResult { reused, ..repeat::fold(runs) };
            }
        }
        for result in results {
            score::score_submission(result, &entries[1].problem.info, None);
        }
        Ok(time)
    }
}

/// Says so where a gate has nothing to go by. A `JE` on the old side could hide any regression.
fn what_is_not_compared(old: &SubmissionResult, is_timed: bool) -> Option<Change> {
    let unjudged = old.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
    let cause = unjudged.and_then(|case| case.message.lines().next()).unwrap_or(old.cause());
    let (kind, message) = match old.verdict {
        Verdict::JudgeError => (ChangeKind::NotJudged, format!("the old program is JE: {cause}")),
        _ if is_timed => return None,
        verdict if old.unrun().is_some() || old.count(Verdict::RuntimeError) == old.cases.len() => {
            (ChangeKind::Undecided, format!("the old program is {verdict}: {cause}"))
        }
        _ => (ChangeKind::Undecided, "no case passes in both, so none was timed".to_owned()),
    };
    Some(Change::new(kind, kind == ChangeKind::NotJudged, None, None, message).at(name(old), None))
}
