//! Searches for an input on which a submission fails, and shrinks it. Prints nothing.
//!
//! Inputs are tried on all threads, but their outcomes are read in order, and the first that counts
//! decides. So the number of jobs changes how long it takes, and not what is found.

mod keep;
mod reduce;
mod rounds;
mod search;
mod settings;

use std::time::{Duration, Instant};

pub use search::{Budget, Search};
pub use settings::{Conclusion, StressSettings};

use super::oracle::{Failure, Tester};
use crate::model::{CaseResult, Report, SubmissionResult, Verdict};
use crate::problem::Problem;
use crate::program::submission::Submission;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::{Runner, Tool};
use crate::support::error::{Error, ErrorKind, Result};

/// All but the last serve for shrinking.
const TOOLS: &[Tool] =
    &[Tool::Interactor, Tool::Checker, Tool::Reference, Tool::Validator, Tool::Generator];

/// What a generated input is called, and with a number the case that it becomes.
const CASE_NAME: &str = "stress";

/// Told now and then, from any thread, how far the work has come.
pub type Status<'a> = &'a (dyn Fn(String) + Sync);

/// How a search, or the shrinking of one case, ended.
struct SearchResult {
    verdict: Verdict,
    /// The smallest that was found.
    failure: Option<Failure>,
    /// It stands for a search in which every round passed.
    slowest_pass: Option<CaseResult>,
    /// What was done, a line for each stage; or why nothing could be.
    account: Vec<String>,
    /// What casts doubt on the result, or on the problem's own programs.
    warnings: Vec<String>,
}

impl SearchResult {
    fn without_failure(verdict: Verdict, account: impl ToString) -> Self {
        let (account, warnings) = (vec![account.to_string()], Vec::new());
        Self { verdict, failure: None, slowest_pass: None, account, warnings }
    }
}

/// `ojudge stress`. The search is the one case of the report's one result.
pub fn search(
    runner: &Runner,
    problem: &Problem,
    submission: Submission,
    settings: &StressSettings,
    search: &Search,
    status: Status,
) -> Result<Conclusion<Report>> {
    let plan =
        Plan::new(vec![PlanEntry { cases: Vec::new(), ..PlanEntry::new(problem, submission) }]);
    let destination = settings.destination(problem, None)?;
    let name =
        destination.as_ref().map_or(CASE_NAME.to_owned(), |destination| destination.case_name());
    let searched = match tester(runner, &plan.entries[0], TOOLS, status)? {
        Ok(tester) => search.run(&tester, &name, settings.shrink_time),
        Err(unbuilt) => unbuilt,
    };
    let Conclusion { mut shown, warnings, kept } = settings.conclude(searched, destination);
    if shown.cases.is_empty() {
        shown.cases.push(CaseResult { name, ..CaseResult::default() });
    }
    let mut report = runner.run(&plan, &|_| {})?;
    let SubmissionResult { problem, submission, file, build, .. } = report.results.remove(0);
    report.results.push(SubmissionResult { problem, submission, file, build, ..shown });
    report.problems[0].case_count = 1;
    Ok(Conclusion { shown: report, warnings, kept })
}

/// `ojudge test --shrink`: shrinks the first failing case of `result`, if it has one.
pub fn shrink_first_failure<'a>(
    runner: &Runner,
    entry: &PlanEntry,
    result: &'a SubmissionResult,
    settings: &StressSettings,
    status: Status,
) -> Result<Option<(&'a str, Conclusion<SubmissionResult>)>> {
    let failed = entry.cases.iter().zip(&result.cases).find(|(_, it)| it.verdict.is_failure());
    let Some((case, judged)) = failed.filter(|_| !runner.is_interrupted()) else { return Ok(None) };
    let destination = settings.destination(entry.problem, Some(&judged.group))?;
    let searched = match tester(runner, entry, &TOOLS[..TOOLS.len() - 1], status)? {
        Ok(tester) => tester.shrink_case(case, settings.shrink_time)?,
        Err(_) if runner.is_interrupted() => return Ok(None),
        Err(unbuilt) => return Err(Error::judge(unbuilt.account.concat())),
    };
    Ok(Some((&judged.name, settings.conclude(searched, destination))))
}

/// The inner error is the verdict of a search that cannot start.
fn tester<'a>(
    runner: &'a Runner,
    entry: &PlanEntry<'a>,
    tools: &[Tool],
    status: Status<'a>,
) -> Result<Result<Tester<'a>, SearchResult>> {
    status("building".to_owned());
    let built = runner.build_all(&[entry.problem], tools, &[entry], &|_| {}).remove(0);
    Ok(match (built, runner.build_tools(entry.problem, tools)) {
        (Ok(submission), Ok(tools)) => Ok(Tester { runner, status, submission, tools }),
        (_, Err(error)) if error.kind != ErrorKind::Judge => return Err(error),
        _ if runner.is_interrupted() => {
            Err(SearchResult::without_failure(Verdict::Skipped, "interrupted"))
        }
        (_, Err(error)) => Err(SearchResult::without_failure(Verdict::JudgeError, error)),
        (Err(unbuilt), _) => Err(SearchResult::without_failure(unbuilt.verdict, unbuilt.message)),
    })
}

/// The end of a budget of time.
#[derive(Clone, Copy)]
struct Deadline {
    start: Instant,
    allowed: Option<Duration>,
}

impl Deadline {
    fn after(allowed: Option<Duration>) -> Self {
        Self { start: Instant::now(), allowed }
    }

    fn has_passed(self) -> bool {
        self.allowed.is_some_and(|allowed| self.start.elapsed() >= allowed)
    }
}
