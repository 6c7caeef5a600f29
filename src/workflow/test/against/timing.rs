//! Times an old and a new program in turns, on the cases that pass in both.

use std::collections::HashMap;
use std::time::Instant;

use super::rounds::{Goal, RoundTimes, time_ratio};
use crate::judge::score;
use crate::judge::verdict::repeat;
use crate::model::{CaseResult, SubmissionResult, TimeRatio, Verdict};
use crate::run::plan::entry::PlanEntry;
use crate::run::schedule::turns::Turns;
use crate::run::{Observer, Runner};
use crate::support::error::Result;
use crate::workflow::test::baseline::checks::has_other_input;

/// The old or the new program, with its result so far.
pub struct Side<'a, 'problem> {
    pub entry: &'a PlanEntry<'problem>,
    pub result: &'a mut SubmissionResult,
}

/// A case that is timed in both programs.
struct TimedCase {
    old: Runs,
    new: Runs,
    /// One for each round. The first run of each program is not part of a round.
    times: Vec<RoundTimes>,
}

/// One program's runs on a case.
struct Runs {
    /// The case's index among its entry's cases.
    index: usize,
    results: Vec<CaseResult>,
}

impl TimedCase {
    fn always_passes(&self) -> bool {
        let mut runs = self.old.results.iter().chain(&self.new.results);
        runs.all(|run| run.verdict == Verdict::Accepted)
    }
}

impl Side<'_, '_> {
    fn first_run(&self, index: usize) -> Runs {
        Runs { index, results: vec![self.result.cases[index].clone()] }
    }

    fn replace_with(&mut self, runs: Runs) {
        let case = &mut self.result.cases[runs.index];
        // Under `--reuse`, the case has now been run after all.
        let reused = case.reused.map(|_| false);
        *case = CaseResult { reused, checks: case.checks.take(), ..repeat::fold(runs.results) };
    }
}

/// `None` if no case could be timed. Every run counts for the results, as under `--repeat`.
pub fn time_in_turns<'problem>(
    runner: &Runner,
    goal: Goal,
    mut old: Side<'_, 'problem>,
    mut new: Side<'_, 'problem>,
    observe: Observer,
) -> Result<Option<TimeRatio>> {
    let mut timed = shared_cases(&old, &new);
    timed.retain(TimedCase::always_passes);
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
        let cases: Vec<_> = timed
            .iter()
            .map(|case| [old.entry.cases[case.old.index], new.entry.cases[case.new.index]])
            .collect();
        let runs = turns.round(round, &cases, observe);
        if runner.is_interrupted() {
            break;
        }
        for (case, [old_run, new_run]) in timed.iter_mut().zip(runs) {
            case.times
                .push(RoundTimes { old_ms: old_run.used.cpu_ms(), new_ms: new_run.used.cpu_ms() });
            case.old.results.push(old_run);
            case.new.results.push(new_run);
        }
        failed.extend(timed.extract_if(.., |case| !case.always_passes()));
        let times: Vec<_> = timed.iter().map(|case| case.times.as_slice()).collect();
        time = time_ratio(&times);
        if !time.is_some_and(|time| goal.wants_more(&time, started.elapsed())) {
            break;
        }
    }

    for case in timed.into_iter().chain(failed) {
        old.replace_with(case.old);
        new.replace_with(case.new);
    }
    score::score_submission(old.result, &old.entry.problem.info, None);
    score::score_submission(new.result, &new.entry.problem.info, None);
    Ok(time)
}

/// The cases that have the same name and the same input on both sides.
fn shared_cases(old: &Side, new: &Side) -> Vec<TimedCase> {
    let old_indices: HashMap<_, _> =
        old.result.cases.iter().enumerate().map(|(index, case)| (&case.name, index)).collect();
    let mut shared = Vec::new();
    for (new_index, case) in new.result.cases.iter().enumerate() {
        if let Some(&old_index) = old_indices.get(&case.name)
            && !has_other_input(&old.result.cases[old_index], case)
        {
            shared.push(TimedCase {
                old: old.first_run(old_index),
                new: new.first_run(new_index),
                times: Vec::new(),
            });
        }
    }
    shared
}
