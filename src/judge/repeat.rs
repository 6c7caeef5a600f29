//! Runs cases more than once, and makes one result of a case's runs.

use std::collections::BTreeMap;

use crate::judge::score;
use crate::model::{CaseResult, Report, Verdict};
use crate::run::plan::{Entry, Plan};
use crate::run::{Observer, Runner};
use crate::support::units::plural;

/// Carries out `plan`, with each case run so many `times`.
pub fn run(runner: &Runner, plan: &Plan, times: usize, observe: Observer) -> Report {
    if times == 1 {
        return runner.run(plan, observe);
    }
    let repeated = plan.entries.iter().map(|entry| Entry {
        cases: entry.cases.iter().flat_map(|&case| std::iter::repeat_n(case, times)).collect(),
        ..entry.clone()
    });
    let mut report = runner.run(&Plan { entries: repeated.collect(), stop: plan.stop }, observe);
    for (entry, result) in plan.entries.iter().zip(&mut report.results) {
        let unrun = result.unrun();
        result.cases = result.cases.chunks(times).map(fold).collect();
        score::settle(result, &entry.problem.info, unrun);
    }
    report
}

/// The worst of a case's runs: a `JE`, else the failure that earns least, else the fastest.
pub fn fold(runs: &[CaseResult]) -> CaseResult {
    let judged = || runs.iter().filter(|run| run.verdict != Verdict::Skipped);
    let rank = |run: &CaseResult| match run.verdict {
        Verdict::JudgeError => (0, 0.0, 0.0),
        Verdict::Accepted => (2, run.credit.unwrap_or(1.0), run.cpu_ms),
        _ => (1, run.credit.unwrap_or(0.0), 0.0),
    };
    let worst = judged().reduce(|worst, run| if rank(run) < rank(worst) { run } else { worst });
    let mut folded = worst.or(runs.first()).cloned().unwrap_or_default();
    let mut counts = BTreeMap::new();
    for run in judged() {
        let once = BTreeMap::from([(run.verdict, 1)]);
        for (&verdict, count) in if run.runs.is_empty() { &once } else { &run.runs } {
            *counts.entry(verdict).or_default() += count;
        }
    }
    let total: usize = counts.values().sum();
    if counts.len() > 1 {
        let each: Vec<_> = counts.iter().map(|(verdict, n)| format!("{n} {verdict}")).collect();
        let (each, total) = (each.join(", "), plural(total, "run"));
        folded.message = format!("the verdict varies: {each} in {total}\n{}", folded.message);
    }
    if total > 1 {
        folded.runs = counts;
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    fn folded(runs: &[(Verdict, f64)]) -> CaseResult {
        let run = |&(verdict, cpu_ms)| CaseResult { verdict, cpu_ms, ..CaseResult::default() };
        fold(&runs.iter().map(run).collect::<Vec<_>>())
    }

    #[test]
    fn runs_that_all_pass_give_the_fastest() {
        let case = folded(&[(Accepted, 9.0), (Accepted, 7.0), (Skipped, 0.0)]);
        assert_eq!((case.verdict, case.cpu_ms, &*case.message), (Accepted, 7.0, ""));
        assert_eq!(case.runs, [(Accepted, 2)].into());
    }

    #[test]
    fn one_failure_outweighs_any_passes_and_a_judge_error_any_failure() {
        let case =
            folded(&[(Accepted, 1.0), (TimeLimit, 9.0), (WrongAnswer, 1.0), (Accepted, 1.0)]);
        assert_eq!(case.verdict, TimeLimit);
        assert_eq!(case.message, "the verdict varies: 2 AC, 1 WA, 1 TLE in 4 runs\n");
        assert_eq!(folded(&[(WrongAnswer, 1.0), (JudgeError, 1.0)]).verdict, JudgeError);
    }
}
