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

/// One case's CPU times in milliseconds: the old and the new, for each round.
pub type CaseTimes = Vec<[f64; 2]>;

#[derive(Clone, Copy)]
pub struct Goal {
    pub max_slowdown: Option<f64>,
    /// For each program.
    pub budget: Option<Duration>,
    /// The cases are a shard's. A part that is past the limit does not say that the whole is.
    pub is_part: bool,
}

/// All `cases` have the same number of rounds. `None` without any.
pub fn time_ratio(cases: &[CaseTimes]) -> Option<TimeRatio> {
    let rounds = cases.first()?.len();
    let total = |round: usize, side: usize| cases.iter().map(|it| it[round][side]).sum::<f64>();
    let totals: Vec<_> = (0..rounds).map(|round| [0, 1].map(|side| total(round, side))).collect();
    let ratios = || totals.iter().map(|[old, new]| new.max(LEAST_MS) / old.max(LEAST_MS));
    let (low, high) = interval(ratios()).unzip();
    let growth = |case: &CaseTimes| median(case.iter().map(|[old, new]| new - old));
    Some(TimeRatio {
        before_ms: median(totals.iter().map(|[old, _]| *old))?,
        after_ms: median(totals.iter().map(|[_, new]| *new))?,
        ratio: median(ratios())?,
        low,
        high,
        rounds,
        within_start_up: cases.iter().filter_map(growth).all(|ms| ms <= START_UP_NOISE_MS),
    })
}

impl Goal {
    /// Whether to run another round, after those that gave `time` and took `elapsed`.
    pub fn wants_more(&self, time: &TimeRatio, elapsed: Duration) -> bool {
        let is_past_limit = time.is_past(self.max_slowdown);
        let is_decided = time.is_decided(self.max_slowdown)
            && (!self.is_part || !is_past_limit || time.is_precise());
        // Rounds that cannot reach an interval are of no use.
        let needed = elapsed.mul_f64((time.rounds + 1).max(FEWEST) as f64 / time.rounds as f64);
        let is_owed =
            self.budget.is_none() && self.max_slowdown.is_some() && time.rounds < ROUNDS_FOR_A_GATE;
        let has_room = is_owed || needed <= self.budget.unwrap_or(USUAL_BUDGET);
        !is_decided && has_room && time.rounds < MOST_ROUNDS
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
        let (mut cases, mut elapsed) = ([Vec::new()], Duration::ZERO);
        loop {
            elapsed +=
                Duration::from_secs_f64(cases[0].push_mut(round()).iter().sum::<f64>() / 1e3);
            let time = time_ratio(&cases).unwrap();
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
        trials.filter(|time| time.is_past(GATE.max_slowdown) && !time.within_start_up).count()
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
    fn a_program_just_at_the_limit_fails_in_less_than_one_trial_of_forty() {
        assert!(alarms(400.0, 1.25, 0.001) < 10);
    }

    #[test]
    fn a_slower_start_is_told_from_one_slower_case_among_many_tiny_ones() {
        let mut cases = vec![vec![[0.5, 1.2]; FEWEST]; 100];
        assert!(time_ratio(&cases).unwrap().within_start_up);
        cases[0] = vec![[100.0, 150.0]; FEWEST];
        assert!(!time_ratio(&cases).unwrap().within_start_up);
    }

    #[test]
    fn rounds_end_with_a_decision_or_with_the_budget() {
        let rounds = |goal, ms: f64, factors: [f64; 2]| {
            let mut factors = factors.into_iter().cycle();
            measure(goal, || [ms, ms * factors.next().unwrap()]).rounds
        };
        let (clear, unclear) = ([1.3, 2.0], [0.5, 1.5]);
        assert_eq!(rounds(GATE, 1.0, clear), FEWEST);
        assert_eq!(rounds(GATE, 1.0, unclear), MOST_ROUNDS);
        assert_eq!(rounds(GATE, 9000.0, unclear), ROUNDS_FOR_A_GATE);
        assert_eq!(rounds(Goal { max_slowdown: None, ..GATE }, 9000.0, unclear), 1);
        let budget = Some(Duration::from_secs(21));
        assert_eq!(rounds(Goal { budget, ..GATE }, 1000.0, unclear), 10);
        assert_eq!(rounds(Goal { is_part: true, ..GATE }, 1.0, clear), MOST_ROUNDS);
        assert_eq!(rounds(Goal { is_part: true, ..GATE }, 1.0, [1.5, 1.55]), FEWEST);
    }
}
