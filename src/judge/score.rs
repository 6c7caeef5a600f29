//! From the cases' verdicts to a submission's verdict and points.

use std::collections::{HashMap, HashSet};

use super::checker::objective;
use super::verdict::no_grade;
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
    for case in &mut result.cases {
        no_grade::withhold_case(case);
        case.free = problem.free_cases.contains(&case.name);
    }
    result.verdict = unrun.unwrap_or_else(|| overall(&result.cases));
    result.max_score = problem.points();
    if problem.direction.is_some() {
        objective::add_up(result);
    }
    let is_scored = match unrun {
        Some(verdict) => verdict == Verdict::CompileError,
        None => result.cases.len() == problem.case_count && result.cases.iter().all(is_judged),
    };

    let locked = locked_groups(&problem.groups, &result.cases);
    let mut members: HashMap<String, Vec<&mut CaseResult>> = HashMap::new();
    for case in &mut result.cases {
        members.entry(case.group.clone()).or_default().push(case);
    }
    let mut total = 0.0;
    result.groups.clear();
    for group in &problem.groups {
        let mut cases = members.remove(&group.name).unwrap_or_default();
        let credits = if locked.contains(group.name.as_str()) {
            vec![0.0; cases.len()]
        } else {
            credits(group.scoring, &cases)
        };
        let earned = share_out(group, &mut cases, &credits);
        total += earned;
        result.groups.push(GroupScore {
            name: group.name.clone(),
            score: tidy(earned),
            max_score: tidy(group.points),
        });
    }
    let penalties: f64 =
        result.broken_rules.iter().map(|rule| rule.penalty.points_off(total)).sum();
    result.score = Some(tidy((total - penalties).max(0.0)));
    if !is_scored {
        result.remove_scores();
    }
    no_grade::withhold(result);
}

/// A free case counts as passed.
fn counted_verdict(case: &CaseResult) -> Verdict {
    if case.free { Verdict::Accepted } else { case.verdict }
}

fn is_judged(case: &CaseResult) -> bool {
    !matches!(counted_verdict(case), Verdict::Skipped | Verdict::JudgeError)
}

/// The part of its points, from 0 to 1, that each case of a group earns.
fn credits(scoring: Scoring, cases: &[&mut CaseResult]) -> Vec<f64> {
    let own = cases.iter().map(|case| own_credit(case));
    let shared = match scoring {
        Scoring::Each => return own.collect(),
        Scoring::All => own.reduce(f64::min),
        Scoring::Max => own.reduce(f64::max),
    };
    vec![shared.unwrap_or_default(); cases.len()]
}

fn own_credit(case: &CaseResult) -> f64 {
    match case.verdict {
        _ if case.free => 1.0,
        Verdict::Accepted => case.credit.unwrap_or(1.0),
        Verdict::WrongAnswer => case.credit.unwrap_or(0.0),
        _ => 0.0,
    }
}

/// Gives each case of a group its points, and returns what they earn together.
fn share_out(group: &Group, cases: &mut [&mut CaseResult], credits: &[f64]) -> f64 {
    let share_of = group.shares();
    let mut total = 0.0;
    for (case, credit) in cases.iter_mut().zip(credits) {
        let share = share_of(&case.name);
        case.max_score = tidy(share);
        case.score = Some(tidy(share * credit));
        total += share * credit;
    }
    total
}

/// The groups that lack, directly or not, a passed group that they require.
fn locked_groups<'a>(groups: &'a [Group], cases: &[CaseResult]) -> HashSet<&'a str> {
    let not_passed = cases.iter().filter(|case| counted_verdict(case) != Verdict::Accepted);
    let failed: HashSet<&str> = not_passed.map(|case| case.group.as_str()).collect();
    let mut locked = HashSet::new();
    // Each pass follows the requirements at least one step further.
    loop {
        let known = locked.len();
        for group in groups {
            let mut required = group.requires.iter().map(String::as_str);
            let choices = &group.requires_any;
            let has_no_choice =
                !choices.is_empty() && choices.iter().all(|name| failed.contains(name.as_str()));
            if has_no_choice || required.any(|name| failed.contains(name) || locked.contains(name))
            {
                locked.insert(group.name.as_str());
            }
        }
        if locked.len() == known {
            return locked;
        }
    }
}

/// A submission's verdict, from those of its cases.
fn overall(cases: &[CaseResult]) -> Verdict {
    let has = |verdict| cases.iter().any(|case| counted_verdict(case) == verdict);
    if has(Verdict::JudgeError) {
        return Verdict::JudgeError;
    }
    if let Some(first_failure) = cases.iter().find(|case| counted_verdict(case).is_failure()) {
        return first_failure.verdict;
    }
    if cases.is_empty() || has(Verdict::Skipped) { Verdict::Skipped } else { Verdict::Accepted }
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
