//! `--list`: the programs and cases of a plan, as a report in which nothing has run.

use crate::model::{Isolation, Report, SubmissionResult, Verdict};
use crate::problem::workspace::locate::ProblemSet;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;

pub fn report(plan: &Plan, set: &ProblemSet) -> Report {
    let results = plan.entries.iter().map(|entry| result_of(entry, set)).collect();
    Report {
        problems: plan.problems().iter().map(|problem| problem.info.clone()).collect(),
        ..Report::new(Isolation::None, results)
    }
}

fn result_of(entry: &PlanEntry, set: &ProblemSet) -> SubmissionResult {
    let mut result = SubmissionResult {
        verdict: Verdict::Skipped,
        max_score: entry.problem.info.points(),
        cases: entry.cases.iter().map(|case| entry.problem.unjudged(case)).collect(),
        ..entry.blank_result()
    };
    if !entry.problem.suites.is_empty() {
        result.message = "it also has a suite, whose tests only a run can find".to_owned();
    }
    let listed = set.programs.iter().find(|listed| {
        listed.submission.name == entry.submission.name
            && set.problems[listed.problem].id() == entry.problem.id()
    });
    if let Some(listed) = listed
        && let Some(fault) = listed.fault()
    {
        result.message = fault.to_string();
        if listed.unfetched.is_none() {
            result.verdict = Verdict::JudgeError;
        }
    }
    result
}
