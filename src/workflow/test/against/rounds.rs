//! The CPU times of two programs that run in turns: their ratio, and when to stop measuring.

use std::time::Duration;

use crate::model::TimeRatio;
use crate::support::interval::{FEWEST, interval, median};
use crate::workflow::test::baseline::START_UP_NOISE_MS;

const USUAL_BUDGET: Duration = Duration::from_secs(30);
/// A gate gets so many rounds however long they take, or a slow solver could never fail it.
const ROUNDS_FOR_A_GATE: usize = 20;
const MOST_ROUNDS: usize = 200;
/// What is measured as less counts as this much, so that a coarse clock's 0 gives a ratio.
const LEAST_MS: f64 = 0.001;

/// The CPU times of the two programs in one round.
#[derive(Clone, Copy)]
pub struct RoundTimes {
    pub old_ms: f64,
    pub new_ms: f64,
}

#[derive(Clone, Copy)]
pub struct Goal {
    pub max_slowdown: Option<f64>,
    /// How long each pair of programs may be timed.
    pub budget: Option<Duration>,
    /// The cases are a shard's. A part that is past the limit does not say that the whole is.
    pub is_part: bool,
}

/// `cases` has each case's rounds, as many for each. `None` without any.
pub fn time_ratio(cases: &[&[RoundTimes]]) -> Option<TimeRatio> {
    let rounds = cases.first()?.len();
    let totals: Vec<_> = (0..rounds)
        .map(|round| RoundTimes {
            old_ms: cases.iter().map(|case| case[round].old_ms).sum(),
            new_ms: cases.iter().map(|case| case[round].new_ms).sum(),
        })
        .collect();
    let ratios = totals.iter().map(|total| total.new_ms.max(LEAST_MS) / total.old_ms.max(LEAST_MS));
    let (low, high) = interval(ratios.clone()).unzip();
    let mut growths_ms = cases
        .iter()
        .filter_map(|case| median(case.iter().map(|round| round.new_ms - round.old_ms)));
    Some(TimeRatio {
        before_ms: median(totals.iter().map(|total| total.old_ms))?,
        after_ms: median(totals.iter().map(|total| total.new_ms))?,
        ratio: median(ratios)?,
        low,
        high,
        rounds,
        within_start_up: growths_ms.all(|growth| growth <= START_UP_NOISE_MS),
    })
}

impl Goal {
    /// Whether to run another round, after those that gave `time` and took `elapsed`.
    pub fn wants_more(&self, time: &TimeRatio, elapsed: Duration) -> bool {
        if self.is_reached(time) || time.rounds >= MOST_ROUNDS {
            return false;
        }
        let is_gate_without_budget = self.budget.is_none() && self.max_slowdown.is_some();
        // The ratio decides where the interval does not, so it must not rest on a few rounds.
        let would_fail = time.seems_past(self.max_slowdown);
        if (is_gate_without_budget || would_fail) && time.rounds < ROUNDS_FOR_A_GATE {
            return true;
        }
        // Rounds that cannot reach an interval within the budget are of no use.
        let useful_rounds = (time.rounds + 1).max(FEWEST);
        let needed = elapsed.mul_f64(useful_rounds as f64 / time.rounds as f64);
        needed <= self.budget.unwrap_or(USUAL_BUDGET)
    }

    fn is_reached(&self, time: &TimeRatio) -> bool {
        // A slow shard is weighed against the others, which takes a precise ratio.
        let must_be_precise = self.is_part && time.is_past(self.max_slowdown);
        time.is_decided(self.max_slowdown) && (!must_be_precise || time.is_precise())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::RngExt;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;

    const GATE: Goal = Goal { max_slowdown: Some(1.25), budget: None, is_part: false };

    /// Measures one case as the workflow does, on a clock that only the runs advance.
    fn measure(goal: Goal, mut round: impl FnMut() -> [f64; 2]) -> TimeRatio {
        let mut rounds = Vec::new();
        let mut elapsed = Duration::ZERO;
        loop {
            let [old_ms, new_ms] = round();
            rounds.push(RoundTimes { old_ms, new_ms });
            elapsed += Duration::from_secs_f64((old_ms + new_ms) / 1e3);
            let time = time_ratio(&[&rounds]).unwrap();
            if !goal.wants_more(&time, elapsed) {
                return time;
            }
        }
    }

    /// How many of 400 trials fail the gate. The machine has slow spells, jitter and outliers,
    /// and its clock counts in `tick_ms`.
    fn alarms(old_ms: f64, factor: f64, tick_ms: f64) -> usize {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
        let mut is_slow = false;
        let mut run = |ms: f64| {
            is_slow ^= random.random_bool(0.15);
            let spell = if is_slow { 1.6 } else { 1.0 };
            let outlier = if random.random_bool(0.05) { 4.0 } else { 1.0 };
            let ms = ms * spell * outlier * random.random_range(1.0..1.2);
            (ms / tick_ms + random.random::<f64>()).floor() * tick_ms
        };
        let trials = (0..400).map(|_| measure(GATE, || [run(old_ms), run(old_ms * factor)]));
        trials.filter(|time| time.seems_past(GATE.max_slowdown)).count()
    }

    #[test]
    fn noise_raises_no_alarm_and_hides_no_slowdown() {
        assert_eq!(alarms(40.0, 1.0, 0.001), 0);
        assert_eq!(alarms(40.0, 1.5, 0.001), 400);
    }

    #[test]
    fn a_coarse_clock_raises_no_alarm() {
        assert_eq!(alarms(3.0, 1.0, 10.0), 0);
        assert_eq!(alarms(12.0, 1.0, 10.0), 0);
    }

    #[test]
    fn a_slow_program_near_the_limit_is_told_by_its_side_of_it() {
        assert!(alarms(4000.0, 1.15, 0.001) < 10);
        assert!(alarms(4000.0, 1.35, 0.001) > 390);
    }

    #[test]
    fn a_slower_start_is_told_from_one_slower_case_among_many_tiny_ones() {
        let tiny = [RoundTimes { old_ms: 0.5, new_ms: 1.2 }; FEWEST];
        let slower = [RoundTimes { old_ms: 100.0, new_ms: 150.0 }; FEWEST];
        let mut cases = vec![tiny.as_slice(); 100];
        assert!(time_ratio(&cases).unwrap().within_start_up);
        cases[0] = &slower;
        assert!(!time_ratio(&cases).unwrap().within_start_up);
    }

    #[test]
    fn rounds_end_with_a_decision_or_with_the_budget() {
        let rounds = |goal, ms: f64, factors: [f64; 2]| {
            let mut factors = factors.into_iter().cycle();
            measure(goal, || [ms, ms * factors.next().unwrap()]).rounds
        };
        let clear = [1.3, 2.0];
        let unclear = [0.5, 1.5];
        assert_eq!(rounds(GATE, 1.0, clear), FEWEST);
        assert_eq!(rounds(GATE, 1.0, unclear), MOST_ROUNDS);
        assert_eq!(rounds(GATE, 9000.0, unclear), ROUNDS_FOR_A_GATE);
        assert_eq!(rounds(Goal { max_slowdown: None, ..GATE }, 9000.0, unclear), 1);
        let budget = Some(Duration::from_secs(21));
        assert_eq!(rounds(Goal { budget, ..GATE }, 1000.0, unclear), 10);
        assert_eq!(rounds(Goal { budget, ..GATE }, 9000.0, [2.0, 1.0]), ROUNDS_FOR_A_GATE);
        assert_eq!(rounds(Goal { is_part: true, ..GATE }, 1.0, clear), MOST_ROUNDS);
        assert_eq!(rounds(Goal { is_part: true, ..GATE }, 1.0, [1.5, 1.55]), FEWEST);
    }
}
