//! Times an old and a new program in turns, on the cases that pass in both.

use std::collections::{BTreeMap, BTreeSet, HashMap};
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
    /// Which of the old sides has the case.
    side: usize,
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
/// `old` has the old program once for each problem on which it ran: its own, and today's.
pub fn time_in_turns<'problem>(
    runner: &Runner,
    goal: Goal,
    old: &mut [Side<'_, 'problem>],
    mut new: Side<'_, 'problem>,
    observe: Observer,
) -> Result<Option<TimeRatio>> {
    let mut timed: Vec<_> = (0..old.len()).flat_map(|side| shared_cases(old, side, &new)).collect();
    timed.retain(TimedCase::always_passes);
    if timed.is_empty() {
        return Ok(None);
    }
    let sides: BTreeSet<_> = timed.iter().map(|case| case.side).collect();
    let turns: Result<BTreeMap<_, _>> = sides
        .into_iter()
        .map(|side| Ok((side, Turns::new(runner, [old[side].entry, new.entry])?)))
        .collect();
    // An interrupted build fails, which is then no error.
    if runner.is_interrupted() {
        return Ok(None);
    }
    let turns = turns?;

    let started = Instant::now();
    let mut failed = Vec::new();
    let mut time = None;
    for round in 0.. {
        // `timed` is in the order of the sides, and so are the runs.
        let mut runs = Vec::new();
        for (&side, turns) in &turns {
            let cases: Vec<_> = timed
                .iter()
                .filter(|case| case.side == side)
                .map(|case| {
                    [old[side].entry.cases[case.old.index], new.entry.cases[case.new.index]]
                })
                .collect();
            runs.extend(turns.round(round, &cases, observe));
        }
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
        old[case.side].replace_with(case.old);
        new.replace_with(case.new);
    }
    for side in old {
        score::score_submission(side.result, &side.entry.problem.info, None);
    }
    score::score_submission(new.result, &new.entry.problem.info, None);
    Ok(time)
}

/// The cases that have the same name and the same input on both sides.
fn shared_cases(old_sides: &[Side], side: usize, new: &Side) -> Vec<TimedCase> {
    let old = &old_sides[side];
    let old_indices: HashMap<_, _> =
        old.result.cases.iter().enumerate().map(|(index, case)| (&case.name, index)).collect();
    let mut shared = Vec::new();
    for (new_index, case) in new.result.cases.iter().enumerate() {
        if let Some(&old_index) = old_indices.get(&case.name)
            && !has_other_input(&old.result.cases[old_index], case)
        {
            shared.push(TimedCase {
                side,
                old: old.first_run(old_index),
                new: new.first_run(new_index),
                times: Vec::new(),
            });
        }
    }
    shared
}
