//! The gates on a program's cases together: its objective, and its CPU time when run in turns.
//!
//! A shard only records its part of each total. The gates apply once the parts are added up.

use super::{PassingCase, change};
use crate::model::{
    Change, ChangeKind, Changes, Direction, MeanRatio, ObjectiveChange, ObjectiveValue, TimeRatio,
    Total, TotalRule,
};
use crate::support::groups::grouped;
use crate::support::units::{decimal, display_ms, plural};
use crate::workflow::test::ids::ProgramId;

/// Lists the cases whose value changed, and records the total of all `cases`.
pub(super) fn compare_objective(
    program: &ProgramId,
    cases: &[PassingCase],
    direction: Direction,
    rule: TotalRule,
    changes: &mut Changes,
) {
    let mut values = Vec::new();
    for case in cases {
        let (Some(before), Some(after)) = (case.before.value(), case.now.value()) else {
            let message = "the baseline has no values of the objective: save a new one".to_owned();
            changes
                .changes
                .push(Change::new(ChangeKind::NotJudged, message).failing().at_program(program));
            return;
        };
        values.push(ObjectiveChange { direction, before, after });
    }
    for (case, &value) in cases.iter().zip(&values) {
        if value.before != value.after {
            let kind =
                if value.loss() > 0.0 { ChangeKind::WorseValue } else { ChangeKind::BetterValue };
            changes
                .changes
                .push(Change::of_passing(kind, describe(value)).at_case(program, &case.now.name));
        }
    }
    if let Some(sum) = add_objectives(&values) {
        let total = total_of(changes, program);
        total.objective = Some(sum);
        if rule == TotalRule::Relative {
            let ratios: Vec<_> = values.into_iter().map(MeanRatio::of_case).collect();
            total.relative = MeanRatio::join(&ratios);
        }
    }
}

/// The program's total among `changes`, which is added if need be.
pub fn total_of<'a>(changes: &'a mut Changes, program: &ProgramId) -> &'a mut Total {
    let totals = &mut changes.totals;
    match totals.iter().position(|total| {
        total.problem == program.problem && total.submission == program.submission
    }) {
        Some(index) => &mut totals[index],
        None => totals.push_mut(Total {
            problem: program.problem.clone(),
            submission: program.submission.clone(),
            ..Total::default()
        }),
    }
}

/// Adds up the shards' parts of each total, and lists what the totals say.
pub fn gate(changes: &mut Changes) {
    let parts = std::mem::take(&mut changes.totals);
    let by_program = grouped(
        parts.into_iter().map(|part| ((part.problem.clone(), part.submission.clone()), part)),
    );
    for ((problem, submission), parts) in by_program {
        let program = ProgramId { problem, submission };
        let total = add_up(&parts);
        if let Some(objective) = total.objective {
            let max_loss = changes.max_loss.unwrap_or(0.0);
            let change = match total.relative {
                Some(ratio) => gate_mean_ratio(ratio, objective.direction, max_loss),
                None => gate_objective(objective, describe(objective), max_loss),
            };
            changes.changes.push(change.at_program(&program));
        }
        if let Some(time) = total.time {
            // A shard that had nothing to time has said so, which no longer holds for the whole.
            changes.changes.retain(|change| {
                let is_own =
                    change.problem == program.problem && change.submission == program.submission;
                !(is_own && change.kind == ChangeKind::Undecided)
            });
            changes.changes.push(gate_time(time, changes.max_slowdown).at_program(&program));
        }
        changes.totals.push(total);
    }
    change::sort(&mut changes.changes);
    changes.changes.dedup();
}

fn add_up(parts: &[Total]) -> Total {
    let objectives: Vec<_> = parts.iter().filter_map(|part| part.objective).collect();
    let time = parts.iter().filter_map(|part| part.time).reduce(add_times);
    let ratios: Vec<_> = parts.iter().filter_map(|part| part.relative).collect();
    let relative = MeanRatio::join(&ratios);
    Total { objective: add_objectives(&objectives), relative, time, ..parts[0].clone() }
}

fn add_objectives(parts: &[ObjectiveChange]) -> Option<ObjectiveChange> {
    Some(ObjectiveChange {
        direction: parts.first()?.direction,
        before: ObjectiveValue::sum(parts.iter().map(|part| part.before)),
        after: ObjectiveValue::sum(parts.iter().map(|part| part.after)),
    })
}

/// Each ratio counts by its part's share of the old program's time.
fn add_times(one: TimeRatio, other: TimeRatio) -> TimeRatio {
    let before_ms = one.before_ms + other.before_ms;
    let share = if before_ms > 0.0 { one.before_ms / before_ms } else { 0.5 };
    let weighted_mean = |(one, other): (f64, f64)| one * share + other * (1.0 - share);
    TimeRatio {
        before_ms,
        after_ms: one.after_ms + other.after_ms,
        ratio: weighted_mean((one.ratio, other.ratio)),
        low: one.low.zip(other.low).map(weighted_mean),
        high: one.high.zip(other.high).map(weighted_mean),
        rounds: one.rounds.min(other.rounds),
        within_start_up: one.within_start_up && other.within_start_up,
    }
}

fn gate_objective(total: ObjectiveChange, description: String, max_loss: f64) -> Change {
    let loss = total.loss();
    if loss == 0.0 {
        return Change::of_passing(ChangeKind::SameTotal, description);
    }
    if loss < 0.0 {
        return Change::of_passing(ChangeKind::BetterTotal, description);
    }
    // A loss of just what is allowed passes, however the product is rounded.
    let is_too_much = loss > max_loss * total.before.abs() * (1.0 + 1e-9);
    let message = format!("{description}; --max-loss allows {}%", decimal(100.0 * max_loss, 9));
    Change::of_passing(ChangeKind::WorseTotal, message).failing_if(is_too_much)
}

fn gate_mean_ratio(ratio: MeanRatio, direction: Direction, max_loss: f64) -> Change {
    if ratio.worse_from_zero > 0 {
        let cases = plural(ratio.worse_from_zero, "case");
        let message = format!("{cases} got worse from 0, which no ratio can weigh");
        return Change::of_passing(ChangeKind::WorseTotal, message).failing();
    }
    // Ratios that cancel out leave an error of rounding.
    let after = if (ratio.mean - 1.0).abs() < 1e-12 { 1.0 } else { ratio.mean };
    let total = ObjectiveChange { direction, before: 1.0, after };
    let description = match percent_change(total) {
        Some(change) => format!("the mean case is {change}"),
        None => "the mean case is as good as it was".to_owned(),
    };
    gate_objective(total, description, max_loss)
}

fn describe(change: ObjectiveChange) -> String {
    let ObjectiveChange { before, after, .. } = change;
    match percent_change(change) {
        Some(percent) => format!("was {before}, now {after}: {percent}"),
        None if before == after => format!("was {before}, and still is"),
        None => format!("was {before}, now {after}"),
    }
}

/// Such as `0.6% worse`. `None` if nothing has changed, or if the old value is 0.
fn percent_change(change: ObjectiveChange) -> Option<String> {
    let percent = 100.0 * (change.loss() / change.before).abs();
    if percent == 0.0 || !percent.is_finite() {
        return None;
    }
    // However small the change is, two of its digits show.
    let places = (1.0 - percent.log10().floor()).clamp(2.0, 15.0) as usize;
    let way = if change.loss() > 0.0 { "worse" } else { "better" };
    Some(format!("{}% {way}", decimal(percent, places)))
}

fn gate_time(time: TimeRatio, max_slowdown: Option<f64>) -> Change {
    let mut message = describe_time(time);
    let is_too_slow = time.seems_past(max_slowdown);
    let kind = if time.is_past(max_slowdown) && time.within_start_up {
        message += "; no case grew by over 1 ms, which start-up alone can cause";
        ChangeKind::Undecided
    } else if !time.is_decided(max_slowdown) {
        message += "; a longer --budget may decide it";
        if is_too_slow { ChangeKind::Slower } else { ChangeKind::Undecided }
    } else if time.low.is_some_and(|low| low > 1.0) {
        ChangeKind::Slower
    } else if time.high.is_some_and(|high| high < 1.0) {
        ChangeKind::Faster
    } else {
        ChangeKind::SimilarSpeed
    };
    Change::of_passing(kind, message).failing_if(is_too_slow)
}

fn describe_time(time: TimeRatio) -> String {
    let rounds = plural(time.rounds, "round");
    let certainty = match time.low.zip(time.high) {
        Some((low, high)) => format!("{low:.2} to {high:.2}, in {rounds}"),
        None => format!("in {rounds}, too few for an interval"),
    };
    let before = display_ms(time.before_ms);
    let after = display_ms(time.after_ms);
    format!("took {before}, now {after}: {:.2} times as long ({certainty})", time.ratio)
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
            let total = ObjectiveChange { direction, before, after };
            let found = gate_objective(total, describe(total), max_loss);
            assert_eq!((found.kind, found.worse), expected, "{}", found.message);
        }
    }

    #[test]
    fn a_relative_total_weighs_each_case_alike() {
        for (direction, values, max_loss, expected) in [
            (Min, &[(10.0, 30.0), (1000.0, 970.0)][..], 0.5, (WorseTotal, true)),
            (Max, &[(10.0, 30.0), (1000.0, 900.0)], 0.0, (BetterTotal, false)),
            (Min, &[(10.0, 11.0), (30.0, 27.0), (0.0, 0.0)], 0.0, (SameTotal, false)),
            (Min, &[(100.0, 102.0), (7.0, 7.0)], 0.01, (WorseTotal, false)),
            (Min, &[(-10.0, -5.0)], 0.1, (WorseTotal, true)),
            (Max, &[(0.0, -1.0), (1.0, 100.0)], 0.5, (WorseTotal, true)),
            (Max, &[(0.0, 5.0)], 0.0, (BetterTotal, false)),
        ] {
            let ratios: Vec<_> = values
                .iter()
                .map(|&(before, after)| ObjectiveChange { direction, before, after })
                .map(MeanRatio::of_case)
                .collect();
            let found = gate_mean_ratio(MeanRatio::join(&ratios).unwrap(), direction, max_loss);
            assert_eq!((found.kind, found.worse), expected, "{}", found.message);
        }
    }

    #[test]
    fn a_tiny_change_is_not_shown_as_none() {
        let change = ObjectiveChange { direction: Max, before: 8e6, after: 8e6 - 2.0 };
        assert_eq!(describe(change), "was 8000000, now 7999998: 0.000025% worse");
    }

    fn time(before_ms: f64, low: f64, high: f64) -> TimeRatio {
        let ratio = (low + high) / 2.0;
        let after_ms = before_ms * ratio;
        TimeRatio {
            before_ms,
            after_ms,
            ratio,
            low: Some(low),
            high: Some(high),
            rounds: 9,
            within_start_up: false,
        }
    }

    #[test]
    fn time_fails_if_the_ratio_is_past_the_limit() {
        let usual = time(100.0, 1.3, 1.7);
        for (time, limit, expected) in [
            (usual, Some(1.25), (Slower, true)),
            (usual, Some(1.4), (Slower, true)),
            (usual, Some(1.6), (Undecided, false)),
            (usual, Some(2.0), (Slower, false)),
            (usual, None, (Slower, false)),
            (TimeRatio { within_start_up: true, ..usual }, Some(1.25), (Undecided, false)),
            (TimeRatio { low: None, high: None, ..usual }, Some(1.6), (Undecided, false)),
            (time(100.0, 0.9, 1.2), Some(1.25), (SimilarSpeed, false)),
            (time(100.0, 0.9, 1.2), None, (Undecided, false)),
            (time(100.0, 0.5, 0.9), None, (Faster, false)),
        ] {
            let found = gate_time(time, limit);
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
