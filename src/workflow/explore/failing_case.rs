//! Shrinks the input of a case that has failed, for `ojudge test --shrink`.

use std::time::Duration;

use super::oracle::{JUDGING_TOOLS, Oracle, Status, Trial};
use super::outcome::{Conclusion, Exploration};
use super::reduce::Reduction;
use super::settings::ExploreSettings;
use super::variety::Part;
use crate::model::{SubmissionResult, Verdict};
use crate::problem::Case;
use crate::run::Runner;
use crate::run::plan::entry::PlanEntry;
use crate::support::error::{Error, Result};
use crate::support::files::user::UserFiles;
use crate::support::text::visible;

/// Shrinks the first failing case of `result`, and gives that case's name with the conclusion.
/// `None` if no case failed, or if the user interrupted before shrinking began.
pub fn shrink_first_failure<'a>(
    runner: &Runner,
    entry: &PlanEntry,
    result: &'a SubmissionResult,
    settings: &ExploreSettings,
    files: &UserFiles,
    status: Status,
) -> Result<Option<(&'a str, Conclusion<SubmissionResult>)>> {
    if runner.is_interrupted() {
        return Ok(None);
    }
    // A suite's test has no input.
    let mut cases = entry.cases.iter().zip(&result.cases).filter(|(case, _)| case.test.is_none());
    let Some((case, judged)) = cases.find(|(_, judged)| judged.verdict.is_failure()) else {
        return Ok(None);
    };
    let destination = settings.destination(entry.problem, Some(&judged.group))?;
    let outcome = match Oracle::build(runner, entry, JUDGING_TOOLS, status)?.oracle {
        Ok(oracle) => shrink_case(&oracle, case, settings.shrink_time)?,
        Err(_) if runner.is_interrupted() => return Ok(None),
        Err(not_built) => return Err(Error::judge(not_built.cause)),
    };
    let conclusion = settings.conclude(outcome, destination, files, SubmissionResult::default());
    Ok(Some((&judged.name, conclusion)))
}

fn shrink_case(oracle: &Oracle, case: &Case, time: Duration) -> Result<Exploration> {
    let data = case.input();
    let input = data.read(oracle.tools.problem.reads_inputs_as())?;
    let cannot = format!("{} cannot be shrunk", visible(case.name.as_bytes()));
    match oracle.single_trial(&Part::Input.replaced(case, input)) {
        Trial::Failed(failure) => Ok(Reduction::new(oracle, *failure, time).finish()),
        _ if oracle.runner.is_interrupted() => {
            Ok(Exploration::without_failure(Verdict::Skipped, "interrupted"))
        }
        Trial::Passed(_) => {
            let account = format!(
                "{cannot}: the program passes it against the reference's answer; either its \
                 verdict varies, or the stored answer is not the reference's: see `ojudge verify`"
            );
            Ok(Exploration::without_failure(Verdict::Accepted, account))
        }
        Trial::Invalid(complaint) => {
            let cause = format!("{cannot}: the validator refuses it: {complaint}");
            Err(Error::file(data.place(), cause).fix("correct the input or the validator"))
        }
        Trial::Fault(cause) => Err(Error::judge(format!("{cannot}: {cause}"))),
    }
}
