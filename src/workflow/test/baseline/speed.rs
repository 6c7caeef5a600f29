//! Finds the cases that pass in both runs, but now take more time or memory.
//!
//! Noise only ever adds time, so whatever seems slower is run again, and its fastest run counts.

use super::{Baseline, PassingCase, START_UP_NOISE_MS};
use crate::model::{Change, ChangeKind, Report, SubmissionResult};
use crate::run::plan::Plan;
use crate::run::store::TemporaryStore;
use crate::run::{Observer, Runner};
use crate::support::error::Result;
use crate::support::units::{ByteSize, decimal, display_ms, plural};
use crate::workflow::test::ids::ProgramId;

/// Growth by more than this factor is listed.
const LISTED_FACTOR: f64 = 1.5;
/// Less growth than this is never a change, whatever the factor.
const TIME_NOISE_MS: f64 = 20.0;
const MEMORY_NOISE: ByteSize = ByteSize::mib(8);
/// How often a case that seems slower is run again, at most.
const MORE_MEASUREMENTS: usize = 3;

impl Baseline {
    /// Carries out `plan`, then gives more runs to the cases that seem slower.
    pub fn run_and_measure_again(
        &self,
        runner: &Runner,
        plan: &Plan,
        observe: Observer,
    ) -> Result<Report> {
        // With a store, each further plan makes only the runs that it adds.
        let store = TemporaryStore::new()?;
        let mut plan = Plan {
            entries: plan.entries.clone(),
            stop: plan.stop,
            store: plan.store.or(Some(&store)),
        };
        let mut report = runner.run(&plan, observe)?;
        for _ in 0..MORE_MEASUREMENTS {
            let mut has_more_runs = false;
            for (entry, result) in plan.entries.iter_mut().zip(&report.results) {
                for name in self.slower_cases(result) {
                    *entry.more_runs.entry(name).or_default() += 1;
                    has_more_runs = true;
                }
            }
            if !has_more_runs || runner.is_interrupted() {
                break;
            }
            // Not alone: the baseline's runs may have slowed each other too.
            report = runner.run(&plan, observe)?;
        }
        Ok(report)
    }

    pub(super) fn slower_or_larger(&self, result: &SubmissionResult) -> Vec<Change> {
        let program = ProgramId::of_result(result);
        let cases = self.passing_cases(result);
        let mut changes = Vec::new();
        for &case in &cases {
            for change in [self.slowdown(&[case]), memory_growth(case)].into_iter().flatten() {
                changes.push(change.at_case(&program, &case.now.name));
            }
        }
        if cases.len() > 1
            && let Some(together) = self.slowdown(&cases)
        {
            changes.push(together.at_program(&program));
        }
        changes
    }

    /// The names of the cases that seem slower: all of them, if they are slower together.
    fn slower_cases(&self, result: &SubmissionResult) -> Vec<String> {
        let mut cases = self.passing_cases(result);
        if self.slowdown(&cases).is_none() {
            cases.retain(|&case| self.slowdown(&[case]).is_some());
        }
        cases.iter().map(|case| case.now.name.clone()).collect()
    }

    /// The slowdown of these cases together, if it is worth listing.
    fn slowdown(&self, cases: &[PassingCase]) -> Option<Change> {
        if !self.is_saved {
            return None;
        }
        let before: f64 = cases.iter().map(|case| case.before.used.cpu_ms()).sum();
        let now: f64 = cases.iter().map(|case| case.now.used.cpu_ms()).sum();
        let noise = TIME_NOISE_MS.max(START_UP_NOISE_MS * cases.len() as f64);
        let exceeds = |factor: f64| now > before * factor && now - before > noise;
        let is_too_slow = self.max_slowdown.is_some_and(exceeds);
        if !is_too_slow && !exceeds(LISTED_FACTOR) {
            return None;
        }
        let runs = cases.iter().map(|case| case.now.runs.values().sum::<usize>()).min()?;
        let mut message = format!("took {}, now {}", display_ms(before), display_ms(now));
        if before > 0.0 {
            message += &format!(": {} times as long", decimal(now / before, 2));
        }
        if runs > 1 {
            message += &format!(", at best in {}", plural(runs, "run"));
        }
        Some(Change::of_passing(ChangeKind::Slower, message).failing_if(is_too_slow && runs > 1))
    }
}

fn memory_growth(case: PassingCase) -> Option<Change> {
    let before = case.before.used.memory();
    let now = case.now.used.memory();
    let is_past_factor = now.0 as f64 > before.0 as f64 * LISTED_FACTOR;
    let is_past_noise = now.0.saturating_sub(before.0) > MEMORY_NOISE.0;
    if !is_past_factor || !is_past_noise {
        return None;
    }
    Some(Change::of_passing(ChangeKind::Larger, format!("used {before}, now {now}")))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::model::{CaseResult, Measurements, Verdict};

    /// The slower cases, `*` for all together, with `!` if that fails the run.
    fn slower(before: &[f64], now: &[f64], runs: usize, max_slowdown: Option<f64>) -> String {
        let result = |times: &[f64]| {
            let case = |(at, &cpu_ms): (usize, &f64)| CaseResult {
                name: at.to_string(),
                verdict: Verdict::Accepted,
                used: Measurements {
                    cpu_time: Duration::from_secs_f64(cpu_ms / 1e3),
                    ..Default::default()
                },
                runs: [(Verdict::Accepted, runs)].into_iter().collect(),
                ..CaseResult::default()
            };
            let cases = times.iter().enumerate().map(case).collect();
            SubmissionResult { cases, ..SubmissionResult::default() }
        };
        let baseline = Baseline {
            results: vec![result(before)],
            left_out: 0,
            max_slowdown,
            is_saved: true,
            ..Baseline::default()
        };
        let mark = |change: Change| {
            change.case.unwrap_or("*".to_owned()) + if change.worse { "!" } else { "" }
        };
        baseline.slower_or_larger(&result(now)).into_iter().map(mark).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn slowness_fails_only_past_the_threshold_and_after_a_second_run() {
        let before = [100.0, 900.0];
        let now = [200.0, 900.0];
        assert_eq!(slower(&before, &now, 2, Some(1.8)), "0!");
        assert_eq!(slower(&before, &now, 1, Some(1.8)), "0");
        assert_eq!(slower(&before, &now, 2, Some(2.5)), "0");
        assert_eq!(slower(&before, &now, 2, None), "0");
        assert_eq!(slower(&[100.0], &[130.0], 2, Some(1.2)), "0!");
    }

    #[test]
    fn quick_cases_count_together_but_a_slower_start_does_not() {
        assert_eq!(slower(&[5.0; 10], &[10.0; 10], 2, Some(1.5)), "*!");
        assert_eq!(slower(&[0.5; 1000], &[1.2; 1000], 2, Some(1.5)), "");
    }
}
