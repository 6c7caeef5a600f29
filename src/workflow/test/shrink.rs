//! `--shrink`: makes the input of the first failing case as small as it can be.

use super::target::Target;
use super::{OnEvent, TestEvent};
use crate::model::Report;
use crate::problem::Problem;
use crate::problem::workspace::locate::ProblemSet;
use crate::run::Runner;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::support::error::{Error, Result};
use crate::workflow::explore::ExploreSettings;
use crate::workflow::explore::failing_case::shrink_first_failure;
use crate::workflow::session::Frontend;

/// Refuses before the run what could not be shrunk after it.
pub fn require_shrinkable(
    settings: &ExploreSettings,
    target: &Target,
    set: &ProblemSet,
) -> Result<()> {
    if set.problems.len() != 1 || !target.is_one_program(set) {
        return Err(Error::input("--shrink needs a program to compare with the reference")
            .fix("name it: ojudge test PROBLEM SUBMISSION --shrink"));
    }
    match missing_tool(&settings.applied_to(&set.problems[0])?) {
        None => Ok(()),
        Some(tool) => {
            Err(Error::input(format!("--shrink needs a {tool}, and this problem has none"))
                .fix(format!("name one with --{tool} FILE")))
        }
    }
}

/// Marks the results under which `--shrink` is worth offering.
pub fn mark_shrinkable(report: &mut Report, plan: &Plan) {
    for (result, entry) in report.results.iter_mut().zip(&plan.entries) {
        let mut cases = entry.cases.iter().zip(&result.cases);
        let fails_a_test =
            cases.clone().any(|(case, judged)| case.test.is_some() && judged.verdict.is_failure());
        let fails_an_input =
            cases.any(|(case, judged)| case.test.is_none() && judged.verdict.is_failure());
        result.shrinkable =
            missing_tool(entry.problem).is_none() && (fails_an_input || !fails_a_test);
    }
}

/// Shrinks the report's first failing case, if it has one.
pub fn first_failure(
    settings: &ExploreSettings,
    runner: &Runner,
    plan: &Plan,
    report: &Report,
    frontend: &dyn Frontend,
    on_event: OnEvent,
) -> Result<()> {
    let ([entry], [result]) = (&plan.entries[..], &report.results[..]) else { return Ok(()) };
    let problem = settings.applied_to(entry.problem)?;
    let entry = PlanEntry { problem: &problem, ..entry.clone() };
    let files = frontend.user_files();
    let progress = frontend.progress();
    let shrunk =
        shrink_first_failure(runner, &entry, result, settings, files, &|line| progress.say(line));
    drop(progress);

    let Some((case, conclusion)) = shrunk? else { return Ok(()) };
    frontend.warn_of_all(&conclusion.warnings);
    on_event(TestEvent::Shrunk { case, result: &conclusion.shown })?;
    conclusion.kept
}

/// The name of a program that shrinking needs and the problem lacks, as its flag spells it.
fn missing_tool(problem: &Problem) -> Option<&'static str> {
    if problem.authoring.solutions.is_empty() {
        Some("reference")
    } else if problem.authoring.validators.is_empty() {
        Some("validator")
    } else {
        None
    }
}
