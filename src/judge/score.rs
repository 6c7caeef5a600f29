//! From the cases' verdicts to a submission's verdict and points. Pure.

use std::collections::{HashMap, HashSet};

use crate::model::{
    CaseResult, Group, GroupScore, ProblemInfo, Scoring, SubmissionResult, Verdict,
};
use crate::support::units::tidy;

/// Fills in the verdict and every score. `unrun` is the verdict of a submission that could not be run.
pub fn score_submission(
    result: &mut SubmissionResult,
    problem: &ProblemInfo,
    unrun: Option<Verdict>,
) {
    result.verdict = unrun.unwrap_or_else(|| overall(&result.cases));
    result.max_score = problem.points();
    if problem.direction.is_some() {
        super::checker::objective::add_up(result);
    }
    let is_judged =
        |case: &CaseResult| !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError);
    let is_whole = result.cases.len() == problem.case_count && result.cases.iter().all(is_judged);
    let is_scored = unrun.map_or(is_whole, |verdict| verdict == Verdict::CompileError);

    let mut members: HashMap<&str, Vec<&mut CaseResult>> = HashMap::new();
    let names: HashSet<&str> = problem.groups.iter().map(|group| group.name.as_str()).collect();
    for case in &mut result.cases {
        if let Some(name) = names.get(case.group.as_str()) {
            members.entry(name).or_default().push(case);
        }
    }
    let locked = locked_groups(&problem.groups, &members);
    let mut scores = Vec::new();
    for group in &problem.groups {
        let mut cases = members.remove(group.name.as_str()).unwrap_or_default();
        let score = share_out(group, &mut cases, locked.contains(group.name.as_str()));
        for case in cases {
            case.score.take_if(|_| !is_scored);
        }
        scores.push(score);
    }
    result.score = is_scored.then(|| tidy(scores.iter().sum()));
    let score = |(group, score): (&Group, f64)| GroupScore {
        name: group.name.clone(),
        score: tidy(score),
        max_score: tidy(group.points),
    };
    result.groups =
        problem.groups.iter().zip(scores).filter(|_| is_scored).map(score).collect::<Vec<_>>();
}

/// Gives what the group earns, and each of its cases a part of that.
fn share_out(group: &Group, cases: &mut [&mut CaseResult], is_locked: bool) -> f64 {
    let credit = |case: &CaseResult| match case.verdict {
        Verdict::Accepted if !is_locked => case.credit.unwrap_or(1.0),
        Verdict::WrongAnswer if !is_locked => case.credit.unwrap_or(0.0),
        _ => 0.0,
    };
    let credits = cases.iter().map(|case| credit(case));
    let together = match group.scoring {
        Scoring::Each => None,
        Scoring::All => credits.reduce(f64::min),
        Scoring::Max => credits.reduce(f64::max),
    };
    let (share, mut total) = (group.shares(), 0.0);
    for case in cases {
        let share = share(&case.name);
        let earned = share * together.unwrap_or_else(|| credit(case));
        (case.max_score, case.score) = (tidy(share), Some(tidy(earned)));
        total += earned;
    }
    total
}

/// The groups that require, directly or not, one with a case that did not pass.
fn locked_groups<'a>(
    groups: &'a [Group],
    members: &HashMap<&str, Vec<&mut CaseResult>>,
) -> HashSet<&'a str> {
    let has_failed = |name: &str| {
        members.get(name).into_iter().flatten().any(|case| case.verdict != Verdict::Accepted)
    };
    let mut locked = HashSet::new();
    while let Some(next) = groups.iter().find(|group| {
        !locked.contains(group.name.as_str())
            && group.requires.iter().any(|name| locked.contains(name.as_str()) || has_failed(name))
    }) {
        locked.insert(next.name.as_str());
    }
    locked
}

/// `JE` if any case's is, else the first failure's.
fn overall(cases: &[CaseResult]) -> Verdict {
    let first = |wanted: fn(Verdict) -> bool| {
        cases.iter().map(|case| case.verdict).find(|&verdict| wanted(verdict))
    };
    first(|verdict| verdict == Verdict::JudgeError)
        .or_else(|| first(Verdict::is_failure))
        .or_else(|| first(|verdict| verdict == Verdict::Skipped))
        .unwrap_or(if cases.is_empty() { Verdict::Skipped } else { Verdict::Accepted })
}

#[cfg(test)]
mod tests {
    use Verdict::*;

    use super::*;

    /// Three cases that share 30 points, then two that earn 70 together.
    fn scored(verdicts: &[Verdict], unrun: Option<Verdict>) -> (Verdict, Option<f64>) {
        let group = |name: &str, points, scoring, case_count| Group {
            name: name.to_owned(),
            points,
            scoring,
            case_count,
            ..Group::default()
        };
        let groups =
            vec![group("each", 30.0, Scoring::Each, 3), group("all", 70.0, Scoring::All, 2)];
        let problem = ProblemInfo { case_count: 5, groups, ..ProblemInfo::default() };
        let case = |(index, &verdict): (usize, &Verdict)| CaseResult {
            group: if index < 3 { "each" } else { "all" }.to_owned(),
            verdict,
            ..CaseResult::default()
        };
        let mut result = SubmissionResult {
            cases: verdicts.iter().enumerate().map(case).collect(),
            ..Default::default()
        };
        score_submission(&mut result, &problem, unrun);
        assert_eq!(result.score, result.cases.iter().map(|case| case.score).sum::<Option<f64>>());
        (result.verdict, result.score)
    }

    #[test]
    fn points_are_shared_or_all_or_nothing() {
        assert_eq!(scored(&[Accepted; 5], None), (Accepted, Some(100.0)));
        let verdicts = [Accepted, TimeLimit, Accepted, Accepted, WrongAnswer];
        assert_eq!(scored(&verdicts, None), (TimeLimit, Some(20.0)));
    }

    #[test]
    fn a_judge_error_wins_and_leaves_no_score() {
        assert_eq!(
            scored(&[WrongAnswer, Accepted, Accepted, Accepted, JudgeError], None),
            (JudgeError, None)
        );
    }

    #[test]
    fn a_part_of_the_cases_gives_no_score() {
        assert_eq!(scored(&[Accepted; 4], None), (Accepted, None));
        assert_eq!(
            scored(&[Accepted, Accepted, Accepted, Accepted, Skipped], None),
            (Skipped, None)
        );
    }

    #[test]
    fn only_a_compile_error_scores_zero_without_a_run() {
        assert_eq!(scored(&[Skipped; 5], Some(CompileError)), (CompileError, Some(0.0)));
        assert_eq!(scored(&[Skipped; 5], Some(Unclear)), (Unclear, None));
    }
}
