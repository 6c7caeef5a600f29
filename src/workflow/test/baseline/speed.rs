//! Finds the cases that pass in both runs, but now take more time or memory.
//!
//! Noise only ever adds time, so whatever seems slower is run again, and its fastest run counts.

use super::{Baseline, Pair, START_UP_NOISE_MS, name};
use crate::model::{Change, ChangeKind, Report, SubmissionResult};
use crate::run::plan::Plan;
use crate::run::store::Store;
use crate::run::{Observer, Runner};
use crate::support::error::Result;
use crate::support::units::{ByteSize, decimal, display_ms, plural};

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
        let store = Store::temporary()?;
        let mut plan = Plan {
            entries: plan.entries.clone(),
            stop: plan.stop,
            store: plan.store.or(Some(&store)),
        };
        let mut report = runner.run(&plan, observe)?;
        for _ in 0..MORE_MEASUREMENTS {
            let slower_cases: Vec<_> =
                report.results.iter().map(|it| self.slower_cases(it)).collect();
            if slower_cases.iter().all(Vec::is_empty) || runner.is_interrupted() {
                break;
            }
            for (entry, names) in plan.entries.iter_mut().zip(slower_cases) {
                names.into_iter().for_each(|name| *entry.more_runs.entry(name).or_default() += 1);
            }
            // On as many jobs as the baseline had, which may have slowed each other too.
            report = runner.run(&plan, observe)?;
        }
        Ok(report)
    }

    pub(super) fn slower_or_larger(&self, result: &SubmissionResult) -> Vec<Change> {
        let pairs = self.passing(result);
        let mut changes = Vec::new();
        for pair @ (_, now) in &pairs {
            let found = self.slowdown(std::slice::from_ref(pair)).into_iter().chain(growth(pair));
            changes.extend(found.map(|change| change.at(name(result), Some(&now.name))));
        }
        let together = self.slowdown(&pairs).filter(|_| pairs.len() > 1);
        changes.extend(together.map(|change| change.at(name(result), None)));
        changes
    }

    fn slower_cases(&self, result: &SubmissionResult) -> Vec<String> {
        let pairs = self.passing(result);
        let all = self.slowdown(&pairs).is_some();
        let slower_cases = pairs.iter().filter(|&&pair| all || self.slowdown(&[pair]).is_some());
        slower_cases.map(|(_, now)| now.name.clone()).collect::<Vec<_>>()
    }

    /// Of these cases together.
    fn slowdown(&self, pairs: &[Pair]) -> Option<Change> {
        if !self.is_saved {
            return None;
        }
        let before: f64 = pairs.iter().map(|(before, _)| before.used.cpu_ms()).sum();
        let now: f64 = pairs.iter().map(|(_, now)| now.used.cpu_ms()).sum();
        let noise = TIME_NOISE_MS.max(START_UP_NOISE_MS * pairs.len() as f64);
        let exceeds = |factor: f64| now > before * factor && now - before > noise;
        let is_too_slow = self.max_slowdown.is_some_and(exceeds);
        if !is_too_slow && !exceeds(LISTED_FACTOR) {
            return None;
        }
        let runs = pairs.iter().map(|(_, now)| now.runs.values().sum::<usize>()).min()?;
        let mut message = format!("took {}, now {}", display_ms(before), display_ms(now));
        if before > 0.0 {
            message += &format!(": {} times as long", decimal(now / before, 2));
        }
        if runs > 1 {
            message += &format!(", at best in {}", plural(runs, "run"));
        }
        Some(Change::of_passing(ChangeKind::Slower, is_too_slow && runs > 1, message))
    }
}

fn growth((before, now): &Pair) -> Option<Change> {
    let [before, now] = [before, now].map(|case| case.used.memory());
    let is_marked = now.0 as f64 > before.0 as f64 * LISTED_FACTOR
        && now.0.saturating_sub(before.0) > MEMORY_NOISE.0;
    is_marked
        .then(|| Change::of_passing(ChangeKind::Larger, false, format!("used {before}, now {now}")))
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
        let baseline =
            Baseline { results: vec![result(before)], left_out: 0, max_slowdown, is_saved: true };
        let mark = |change: Change| {
            change.case.unwrap_or("*".to_owned()) + if change.worse { "!" } else { "" }
        };
        baseline.slower_or_larger(&result(now)).into_iter().map(mark).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn slowness_fails_only_past_the_threshold_and_after_a_second_run() {
        let (before, now) = ([100.0, 900.0], [200.0, 900.0]);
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
