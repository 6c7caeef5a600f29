//! The gates on a program's cases together: its objective, and its CPU time when run in turns.
//!
//! A shard only records its part of each total. The gates apply once the parts are added up.

use super::{Baseline, name, sort};
use crate::model::{
    Change, ChangeKind, Changes, Direction, ObjectiveChange, ObjectiveValue, SubmissionResult,
    TimeRatio, Total,
};
use crate::support::units::{decimal, display_ms, plural};

impl Baseline {
    /// Lists the cases whose value changed, and records the total of those that have one in both runs.
    pub(super) fn compare_objective(
        &self,
        result: &SubmissionResult,
        direction: Direction,
        changes: &mut Changes,
    ) {
        let passing = self.passing(result);
        let values = passing.iter().map(|(old, now)| Some((&now.name, old.value()?, now.value()?)));
        let Some(values) = values.collect::<Option<Vec<_>>>() else {
            let message = "the baseline has no values of the objective: save a new one".to_owned();
            let unknown = Change::new(ChangeKind::NotJudged, true, None, None, message);
            return changes.changes.push(unknown.at(name(result), None));
        };
        for &(case, before, after) in values.iter().filter(|(_, before, after)| before != after) {
            let change = ObjectiveChange { direction, before, after };
            let kind =
                if change.loss() > 0.0 { ChangeKind::WorseValue } else { ChangeKind::BetterValue };
            let change = Change::of_passing(kind, false, describe(change));
            changes.changes.push(change.at(name(result), Some(case)));
        }
        if !values.is_empty() {
            let before = ObjectiveValue::sum(values.iter().map(|(_, before, _)| *before));
            let after = ObjectiveValue::sum(values.iter().map(|(.., after)| *after));
            total_of(changes, result).objective =
                Some(ObjectiveChange { direction, before, after });
        }
    }
}

pub fn total_of<'a>(changes: &'a mut Changes, result: &SubmissionResult) -> &'a mut Total {
    let totals = &mut changes.totals;
    match totals.iter().position(|it| (&*it.problem, &*it.submission) == name(result)) {
        Some(at) => &mut totals[at],
        None => totals.push_mut(Total {
            problem: result.problem.clone(),
            submission: result.submission.clone(),
            ..Total::default()
        }),
    }
}

/// Adds up the shards' parts of each total, and lists what the totals say.
pub fn gate(changes: &mut Changes) {
    let key = |total: &Total| (total.problem.clone(), total.submission.clone());
    changes.totals.sort_by_key(key);
    let parts = changes.totals.chunk_by(|one, other| key(one) == key(other));
    changes.totals = parts.map(add_up).collect::<Vec<_>>();
    for Total { problem, submission, objective, time } in &changes.totals {
        // One shard may have had nothing to time.
        changes.changes.retain(|it| {
            let is_own = (&it.problem, &it.submission) == (problem, submission);
            !(is_own && time.is_some() && it.kind == ChangeKind::Undecided)
        });
        let objective = objective.map(|it| of_objective(it, changes.max_loss.unwrap_or(0.0)));
        let time = time.map(|it| of_time(it, changes.max_slowdown));
        let found = objective.into_iter().chain(time);
        changes.changes.extend(found.map(|change| change.at((problem, submission), None)));
    }
    sort(&mut changes.changes);
    changes.changes.dedup();
}

fn add_up(parts: &[Total]) -> Total {
    let objectives = || parts.iter().filter_map(|part| part.objective);
    let objective = objectives().next().map(|first| ObjectiveChange {
        before: ObjectiveValue::sum(objectives().map(|part| part.before)),
        after: ObjectiveValue::sum(objectives().map(|part| part.after)),
        ..first
    });
    let time = parts.iter().filter_map(|part| part.time).reduce(|one, other| {
        let before_ms = one.before_ms + other.before_ms;
        let share = if before_ms > 0.0 { one.before_ms / before_ms } else { 0.5 };
        let mean = |(one, other): (f64, f64)| one * share + other * (1.0 - share);
        TimeRatio {
            before_ms,
            after_ms: one.after_ms + other.after_ms,
            ratio: mean((one.ratio, other.ratio)),
            low: one.low.zip(other.low).map(mean),
            high: one.high.zip(other.high).map(mean),
            rounds: one.rounds.min(other.rounds),
            within_start_up: one.within_start_up && other.within_start_up,
        }
    });
    Total { objective, time, ..parts[0].clone() }
}

fn of_objective(total: ObjectiveChange, max_loss: f64) -> Change {
    let (loss, mut message) = (total.loss(), describe(total));
    // A loss of just what is allowed passes, however the product is rounded.
    let is_too_much = loss > max_loss * total.before.abs() * (1.0 + 1e-9);
    let kind = match loss {
        0.0 => ChangeKind::SameTotal,
        ..0.0 => ChangeKind::BetterTotal,
        _ => {
            message += &format!("; --max-loss allows {}%", decimal(100.0 * max_loss, 9));
            ChangeKind::WorseTotal
        }
    };
    Change::of_passing(kind, is_too_much, message)
}

fn describe(change: ObjectiveChange) -> String {
    let ObjectiveChange { before, after, .. } = change;
    let percent = 100.0 * (change.loss() / before).abs();
    if before == after {
        return format!("was {before}, and still is");
    } else if !percent.is_finite() {
        return format!("was {before}, now {after}");
    }
    // However small the change is, two of its digits show.
    let percent = decimal(percent, (1.0 - percent.log10().floor()).clamp(2.0, 15.0) as usize);
    let way = if change.loss() > 0.0 { "worse" } else { "better" };
    format!("was {before}, now {after}: {percent}% {way}")
}

fn of_time(time: TimeRatio, max_slowdown: Option<f64>) -> Change {
    let TimeRatio { before_ms, after_ms, ratio, rounds, .. } = time;
    let (before, after) = (display_ms(before_ms), display_ms(after_ms));
    let rounds = plural(rounds, "round");
    let mut message = format!("took {before}, now {after}: {ratio:.2} times as long ");
    message += &match time.low.zip(time.high) {
        Some((low, high)) => format!("({low:.2} to {high:.2}, in {rounds})"),
        None => format!("(in {rounds}, too few for an interval)"),
    };
    let is_past_limit = time.is_past(max_slowdown);
    let kind = if !time.is_decided(max_slowdown) {
        message += "; a longer --budget may decide it";
        ChangeKind::Undecided
    } else if is_past_limit && time.within_start_up {
        message += "; no case grew by over 1 ms, which start-up alone can cause";
        ChangeKind::Undecided
    } else if time.low.is_some_and(|low| low > 1.0) {
        ChangeKind::Slower
    } else if time.high.is_some_and(|high| high < 1.0) {
        ChangeKind::Faster
    } else {
        ChangeKind::SimilarSpeed
    };
    Change::of_passing(kind, is_past_limit && kind == ChangeKind::Slower, message)
}

#[cfg(test)]
mod tests {
    use ChangeKind::*;
    use Direction::*;

    use super::*;

    #[test]
    fn a_total_fails_only_if_it_got_worse_by_more_than_is_allowed() {
        for (direction, before, after, max_loss, expected) in [
            (Max, 1000.0, 995.0, 0.005, (WorseTotal, false)),
            (Max, 1000.0, 994.0, 0.005, (WorseTotal, true)),
            (Min, 1000.0, 994.0, 0.0, (BetterTotal, false)),
            (Min, 0.3, 0.3, 0.0, (SameTotal, false)),
            (Min, 1e15, 1e15 + 1.0, 0.0, (WorseTotal, true)),
            (Max, -1000.0, -1004.0, 0.005, (WorseTotal, false)),
            (Min, -1000.0, -994.0, 0.005, (WorseTotal, true)),
            (Min, 0.0, 1.0, 0.5, (WorseTotal, true)),
        ] {
            let found = of_objective(ObjectiveChange { direction, before, after }, max_loss);
            assert_eq!((found.kind, found.worse), expected, "{}", found.message);
        }
    }

    #[test]
    fn a_tiny_change_is_not_shown_as_none() {
        let change = ObjectiveChange { direction: Max, before: 8e6, after: 8e6 - 2.0 };
        assert_eq!(describe(change), "was 8000000, now 7999998: 0.000025% worse");
    }

    fn time(before_ms: f64, low: f64, high: f64) -> TimeRatio {
        let (ratio, low, high) = ((low + high) / 2.0, Some(low), Some(high));
        let after_ms = before_ms * ratio;
        TimeRatio { before_ms, after_ms, ratio, low, high, rounds: 9, within_start_up: false }
    }

    #[test]
    fn time_fails_only_if_the_whole_interval_is_past_the_limit() {
        let usual = time(100.0, 1.3, 1.7);
        for (time, limit, expected) in [
            (usual, Some(1.25), (Slower, true)),
            (usual, Some(1.4), (Undecided, false)),
            (usual, Some(2.0), (Slower, false)),
            (usual, None, (Slower, false)),
            (TimeRatio { within_start_up: true, ..usual }, Some(1.25), (Undecided, false)),
            (TimeRatio { low: None, high: None, ..usual }, Some(1.25), (Undecided, false)),
            (time(100.0, 0.9, 1.2), Some(1.25), (SimilarSpeed, false)),
            (time(100.0, 0.9, 1.2), None, (Undecided, false)),
            (time(100.0, 0.5, 0.9), None, (Faster, false)),
        ] {
            let found = of_time(time, limit);
            assert_eq!((found.kind, found.worse), expected, "{limit:?}: {}", found.message);
        }
    }

    #[test]
    fn a_shards_ratio_counts_by_its_share_of_the_time() {
        let part = |time| Total { time: Some(time), ..Total::default() };
        let whole = add_up(&[part(time(300.0, 1.0, 1.0)), part(time(100.0, 2.0, 4.0))]);
        assert_eq!(whole.time, Some(time(400.0, 1.25, 1.75)));
    }
}
