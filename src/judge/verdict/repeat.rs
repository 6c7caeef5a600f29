//! Makes one result of a case's repeated runs.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::model::{CaseResult, Cause, ObjectiveValue, Verdict};
use crate::support::interval::median;

/// The worst of a case's runs, with the median of their objective's values.
pub fn fold(mut runs: Vec<CaseResult>) -> CaseResult {
    if runs.len() == 1 {
        return runs.remove(0);
    }
    let judged: Vec<_> = runs.iter().filter(|run| run.verdict != Verdict::Skipped).collect();
    let mut folded = worst(&judged).or(runs.first()).cloned().unwrap_or_default();
    if folded.value().is_some() {
        folded.objective = Some(ObjectiveValue(median(runs.iter().filter_map(CaseResult::value))));
    }

    let mut counts = BTreeMap::new();
    for run in &judged {
        *counts.entry(run.verdict).or_default() += 1;
    }
    if counts.len() > 1 {
        let cause = Cause::VerdictVaries { counts: counts.clone(), worst: folded.message };
        folded.message = cause.to_string();
    }
    if judged.len() > 1 {
        folded.runs = counts;
    }
    folded
}

/// A `JE`, else the failure that earns least, else the fastest of the passes that earn least.
/// Among equal runs, the first counts.
fn worst<'a>(runs: &[&'a CaseResult]) -> Option<&'a CaseResult> {
    let runs = || runs.iter().copied();
    if let Some(error) = runs().find(|run| run.verdict == Verdict::JudgeError) {
        return Some(error);
    }
    let failures = runs().filter(|run| run.verdict != Verdict::Accepted);
    if let Some(failure) = failures.min_by(|one, other| by_credit(one, other)) {
        return Some(failure);
    }
    runs().min_by(|one, other| {
        by_credit(one, other).then(one.used.cpu_time.cmp(&other.used.cpu_time))
    })
}

fn by_credit(one: &CaseResult, other: &CaseResult) -> Ordering {
    let credit = |run: &CaseResult| {
        run.credit.unwrap_or(if run.verdict == Verdict::Accepted { 1.0 } else { 0.0 })
    };
    credit(one).total_cmp(&credit(other))
}

#[cfg(test)]
mod tests {
    use Verdict::*;

    use super::*;

    fn folded(runs: &[(Verdict, u64)]) -> CaseResult {
        let run = |&(verdict, ms)| {
            let mut run = CaseResult { verdict, ..CaseResult::default() };
            run.used.cpu_time = std::time::Duration::from_millis(ms);
            run
        };
        fold(runs.iter().map(run).collect())
    }

    #[test]
    fn runs_that_all_pass_give_the_fastest() {
        let case = folded(&[(Accepted, 9), (Accepted, 7), (Skipped, 0)]);
        assert_eq!((case.verdict, case.used.cpu_ms(), &*case.message), (Accepted, 7.0, ""));
        assert_eq!(case.runs, BTreeMap::from([(Accepted, 2)]));
    }

    #[test]
    fn the_value_is_the_median_of_the_runs() {
        let run = |value| CaseResult {
            verdict: Verdict::Accepted,
            objective: Some(ObjectiveValue(Some(value))),
            ..CaseResult::default()
        };
        assert_eq!(fold([9.0, 1.0, 4.0].map(run).into()).value(), Some(4.0));
    }

    #[test]
    fn one_failure_outweighs_any_passes_and_a_judge_error_any_failure() {
        let case = folded(&[(Accepted, 1), (TimeLimit, 9), (WrongAnswer, 1), (Accepted, 1)]);
        assert_eq!(case.verdict, TimeLimit);
        assert_eq!(case.message, "the verdict varies: 2 AC, 1 WA, 1 TLE in 4 runs\n");
        assert_eq!(folded(&[(WrongAnswer, 1), (JudgeError, 1)]).verdict, JudgeError);
    }
}
