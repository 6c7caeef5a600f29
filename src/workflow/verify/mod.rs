//! Checks that a problem itself is sound. Each check gives a finding.

mod files;
mod submissions;

use super::session::timing;
use super::session::timing::Inference;
use crate::model::{Finding, Report, Status, SubmissionResult};
use crate::problem::Problem;
use crate::program::submission;
use crate::run::plan::entry::PlanEntry;
use crate::run::plan::{Plan, Stop};
use crate::run::store::TemporaryStore;
use crate::run::{Observer, Runner, Tool};
use crate::support::error::Result;

/// What one check found: its status and its message.
type Checked = (Status, String);

/// Time limits that the problems do not state are measured afresh.
pub fn verify(runner: &Runner, problems: &[Problem], observe: Observer) -> Result<Report> {
    let languages = runner.languages();
    for problem in problems {
        // What cannot be read is refused before anything runs.
        problem.reference(languages)?;
        problem.authoring.examples.as_ref().map_err(Clone::clone)?;
        for path in &problem.authoring.validators {
            submission::tool(path, languages)?;
        }
        problem.generator(languages)?;
    }
    let tools = [Tool::CHECKERS, &[Tool::Validator, Tool::Generator]].concat();
    let entries = known_entries(runner, problems);
    runner.build_all(&Vec::from_iter(problems), &tools, &Vec::from_iter(&entries), observe);

    let store = TemporaryStore::new()?;
    let (mut finished, mut inferences) = (Vec::new(), Vec::new());
    for problem in problems {
        let measure = || timing::measure(runner, problem, Some(&store), observe);
        let inference = inferences.push_mut(problem.timing.inferred.then(measure).transpose()?);
        finished.push(
            problem.with_time_limit(inference.as_ref().map_or(problem.limits.time, |it| it.limit)),
        );
    }
    let entries = known_entries(runner, &finished);
    let plan = Plan { entries, stop: Stop::WhenDecided, store: Some(&store) };
    let mut report = runner.run(&plan, observe)?;
    report.problems = problems.iter().map(|problem| problem.info.clone()).collect::<Vec<_>>();
    for (problem, inference) in finished.iter().zip(inferences) {
        let runs = plan.entries.iter().zip(&report.results);
        let runs: Vec<_> = runs.filter(|(_, result)| result.problem == problem.id()).collect();
        for (subject, (status, message)) in checks(runner, problem, inference, &runs) {
            let (status, message) = match runner.is_interrupted() && status > Status::Skipped {
                true => (Status::Skipped, "interrupted".to_owned()),
                false => (status, message),
            };
            let problem = problem.id().to_owned();
            report.findings.push(Finding { problem, subject, status, message });
        }
    }
    report.interrupted = runner.is_interrupted();
    Ok(report)
}

fn known_entries<'a>(runner: &Runner, problems: &'a [Problem]) -> Vec<PlanEntry<'a>> {
    let known = |problem| PlanEntry::known(problem, runner.languages());
    problems.iter().flat_map(known).flatten().collect::<Vec<_>>()
}

/// Each with its subject.
fn checks(
    runner: &Runner,
    problem: &Problem,
    inference: Option<Inference>,
    runs: &[(&PlanEntry, &SubmissionResult)],
) -> Vec<(String, Checked)> {
    let mut checks = vec![
        ("inputs", files::inputs_are_valid(runner, problem)),
        ("answers", files::answers_are_accepted(runner, problem)),
        ("generator", files::cases_are_generated(runner, problem)),
        ("time limit", submissions::limit_has_room(problem, inference, runs)),
    ];
    checks
        .extend(runner.try_checker(problem).map(|warning| ("checker", (Status::Warning, warning))));
    if problem.authoring.solutions.is_empty() {
        checks.push((Finding::REFERENCE, (Status::Skipped, "there is no solution.*".to_owned())));
    }
    checks.extend(runs.iter().map(|(entry, result)| {
        let is_example = entry.submission.name.contains('/');
        let subject = if is_example { &entry.submission.name } else { Finding::REFERENCE };
        (subject, submissions::does_as_expected(entry, result))
    }));
    let unreadable = PlanEntry::known(problem, runner.languages()).filter_map(Result::err);
    let unreadable = unreadable.map(|(name, error)| (name, format!("not run: {error}")));
    let unrun = problem
        .origin
        .unverified
        .iter()
        .map(|part| (part.name.clone(), part.reason.clone()))
        .chain(unreadable);
    let named = checks.into_iter().map(|(subject, checked)| (subject.to_owned(), checked));
    named.chain(unrun.map(|(name, cause)| (name, (Status::Warning, cause)))).collect::<Vec<_>>()
}
