//! Checks that a problem itself is sound. Each check gives a finding.

mod files;
mod outcome;
mod submissions;
mod time_limit;

use std::path::PathBuf;

use outcome::CheckOutcome;

use super::session::timing::{self, Inference};
use super::session::{Frontend, RunSettings, Session};
use crate::model::{Finding, Report, Status, SubmissionResult};
use crate::problem::Problem;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate;
use crate::program::language::Languages;
use crate::program::submission;
use crate::run::plan::entry::PlanEntry;
use crate::run::plan::{Plan, Stop};
use crate::run::store::TemporaryStore;
use crate::run::{Observer, Runner, Tool};
use crate::support::error::{Error, Result};

/// A reference or an example submission, and how it did.
struct KnownRun<'a> {
    entry: &'a PlanEntry<'a>,
    result: &'a SubmissionResult,
}

pub struct VerifyRequest<'a> {
    /// With none, every problem of the workspace is checked.
    pub problems: &'a [PathBuf],
    pub overrides: Overrides,
    pub running: RunSettings,
}

impl VerifyRequest<'_> {
    /// A problem that cannot be read goes to `on_unreadable`, and the others are still checked.
    /// `None` if none is left.
    pub fn run(
        &self,
        frontend: &dyn Frontend,
        on_unreadable: &mut dyn FnMut(&Error),
    ) -> Result<Option<Report>> {
        let mut session = Session::load(frontend, |cache| {
            locate::load_all(self.problems, &self.overrides, cache)
        })?;
        session.set.unreadable.iter().for_each(&mut *on_unreadable);
        let runner = session.runner(&self.running)?;
        session.generate_cases_or_drop(&runner).iter().for_each(on_unreadable);
        if session.set.problems.is_empty() {
            return Ok(None);
        }
        session.check_encodings();
        frontend.warn_of_all(&session.find_tests(&runner)?);
        frontend.with_progress(|observe| verify(&runner, &session.set.problems, observe)).map(Some)
    }
}

/// Time limits that the problems do not state are measured afresh.
fn verify(runner: &Runner, problems: &[Problem], observe: Observer) -> Result<Report> {
    for problem in problems {
        require_readable_programs(problem, runner.languages())?;
    }
    build_all(runner, problems, observe);

    // With the store, a run that was made to infer a limit is not made again.
    let store = TemporaryStore::new()?;
    let mut timed_problems = Vec::new();
    let mut inferences = Vec::new();
    for problem in problems {
        if problem.timing.inferred {
            let inference = timing::measure(runner, problem, Some(&store), observe)?;
            timed_problems.push(problem.with_time_limit(inference.limit));
            inferences.push(Some(inference));
        } else {
            timed_problems.push(problem.with_time_limit(problem.limits.time));
            inferences.push(None);
        }
    }

    let entries = known_entries(runner, &timed_problems);
    let plan = Plan { entries, stop: Stop::WhenDecided, store: Some(&store) };
    let mut report = runner.run(&plan, observe)?;
    report.problems = problems.iter().map(|problem| problem.info.clone()).collect();
    for (problem, inference) in timed_problems.iter().zip(inferences) {
        let runs: Vec<_> = plan
            .entries
            .iter()
            .zip(&report.results)
            .filter(|(_, result)| result.problem == problem.id())
            .map(|(entry, result)| KnownRun { entry, result })
            .collect();
        let findings = check_problem(runner, problem, inference, &runs);
        report.findings.extend(findings);
    }
    report.interrupted = runner.is_interrupted();
    Ok(report)
}

/// Refuses a problem whose own programs cannot be read, before anything runs.
fn require_readable_programs(problem: &Problem, languages: &Languages) -> Result<()> {
    problem.reference(languages)?;
    if let Err(error) = &problem.authoring.examples {
        return Err(error.clone());
    }
    for path in &problem.authoring.validators {
        submission::tool(path, languages)?;
    }
    problem.generator(languages)?;
    Ok(())
}

/// Builds the tools and the known submissions of all problems side by side.
fn build_all(runner: &Runner, problems: &[Problem], observe: Observer) {
    let tools = [Tool::CHECKERS, &[Tool::Validator, Tool::Generator]].concat();
    let entries = known_entries(runner, problems);
    let entries: Vec<_> = entries.iter().collect();
    let problems: Vec<_> = problems.iter().collect();
    runner.build_all(&problems, &tools, &entries, observe);
}

/// The references and example submissions that can be read.
fn known_entries<'a>(runner: &Runner, problems: &'a [Problem]) -> Vec<PlanEntry<'a>> {
    let known = |problem| PlanEntry::known(problem, runner.languages());
    problems.iter().flat_map(known).flatten().collect()
}

fn check_problem(
    runner: &Runner,
    problem: &Problem,
    inference: Option<Inference>,
    runs: &[KnownRun],
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut add = |subject: &str, CheckOutcome { status, message }| {
        let problem = problem.id().to_owned();
        findings.push(Finding { problem, subject: subject.to_owned(), status, message });
    };
    add("inputs", files::inputs_are_valid(runner, problem));
    add("answers", files::answers_are_accepted(runner, problem));
    add("generator", files::cases_are_generated(runner, problem));
    add("time limit", time_limit::has_room(problem, inference, runs));
    if let Err(error) = runner.try_checker(problem) {
        add("checker", CheckOutcome::fault(error.to_string()));
    }
    if problem.authoring.solutions.is_empty() {
        add(Finding::REFERENCE, CheckOutcome::skipped("there is no solution.*"));
    }
    for KnownRun { entry, result } in runs {
        let is_example = entry.submission.name.contains('/');
        let subject = if is_example { &entry.submission.name } else { Finding::REFERENCE };
        add(subject, submissions::does_as_expected(entry, result));
    }
    for part in &problem.origin.unverified {
        add(&part.name, CheckOutcome::warning(&part.reason));
    }
    for (name, error) in PlanEntry::known(problem, runner.languages()).filter_map(Result::err) {
        add(&name, CheckOutcome::warning(format!("not run: {error}")));
    }

    // After an interruption, a failure may only be that of a program that was stopped.
    if runner.is_interrupted() {
        for finding in findings.iter_mut().filter(|finding| finding.status > Status::Skipped) {
            finding.status = Status::Skipped;
            finding.message = "interrupted".to_owned();
        }
    }
    findings
}
