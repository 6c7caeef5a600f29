//! Is a problem itself sound? Each check gives a finding.

mod files;
mod submissions;

use crate::model::{Finding, Report, Status, SubmissionResult};
use crate::problem::Problem;
use crate::program::submission::{self, Program, Role};
use crate::run::plan::{Entry, Plan, Stop};
use crate::run::{Observer, Runner};
use crate::support::error::Result;
use crate::workflow::timing::{self, Inference};

/// A check's status and message.
type Outcome = (Status, String);

/// A problem, with all that is found out about it before anything is run.
struct Subject<'a> {
    problem: &'a Problem,
    validators: Vec<Program>,
    generator: Option<Program>,
    /// The programs that cannot be run, each with the cause.
    unusable: Vec<(String, String)>,
    inference: Option<Inference>,
}

pub fn verify(runner: &Runner, problems: &[Problem], observe: Observer) -> Result<Report> {
    let mut entries = Vec::new();
    let subjects = problems.iter().map(|problem| Subject::read(runner, problem, &mut entries));
    let mut subjects = subjects.collect::<Result<Vec<_>>>()?;
    let submitted = entries.iter().map(|it| (&it.submission.program, it.problem.submission_role()));
    let tools = subjects.iter().flat_map(Subject::tools).map(|program| (program, Role::Tool));
    runner.build_ahead(&tools.chain(submitted).collect::<Vec<_>>(), observe);

    let mut measured = Vec::new();
    for subject in subjects.iter_mut().filter(|subject| subject.problem.timing.inferred) {
        let (inference, results) = timing::measure(runner, subject.problem, observe);
        subject.inference = Some(inference);
        measured.extend(results);
    }
    let mut report = run_the_rest(runner, &entries, measured, observe);
    report.problems = problems.iter().map(|problem| problem.info.clone()).collect();
    for subject in subjects {
        let id = subject.problem.id();
        let runs = entries.iter().zip(&report.results).filter(|(_, result)| result.problem == id);
        let outcomes = subject.outcomes(runner, &runs.collect::<Vec<_>>());
        report.findings.extend(outcomes.into_iter().map(|(subject, (status, message))| {
            let (status, message) = match runner.is_interrupted() && status > Status::Skipped {
                true => (Status::Skipped, "interrupted".to_owned()),
                false => (status, message),
            };
            Finding { problem: id.to_owned(), subject, status, message }
        }));
    }
    report.interrupted = runner.is_interrupted();
    Ok(report)
}

/// A result for each entry. Those that were measured on all cases are not run again.
fn run_the_rest(
    runner: &Runner,
    entries: &[Entry],
    mut measured: Vec<SubmissionResult>,
    observe: Observer,
) -> Report {
    let mut take = |entry: &Entry| {
        let at = measured.iter().position(|result| {
            (result.problem.as_str(), &result.submission, result.cases.len())
                == (entry.problem.id(), &entry.submission.name, entry.cases.len())
        });
        Some(measured.swap_remove(at?))
    };
    let known: Vec<_> = entries.iter().map(&mut take).collect();
    let rest = entries.iter().zip(&known).filter(|(_, known)| known.is_none());
    let plan =
        Plan { entries: rest.map(|(entry, _)| entry.clone()).collect(), stop: Stop::Settled };
    let mut report = runner.run(&plan, observe);
    let mut ran = report.results.into_iter();
    report.results = known.into_iter().filter_map(|known| known.or_else(|| ran.next())).collect();
    report
}

impl<'a> Subject<'a> {
    fn read(runner: &Runner, problem: &'a Problem, entries: &mut Vec<Entry<'a>>) -> Result<Self> {
        let languages = runner.languages();
        problem.reference(languages)?;
        problem.examples.as_ref().map_err(Clone::clone)?;
        let mut unusable = problem.unverified.clone();
        for found in Entry::known(problem, languages) {
            match found {
                Ok(entry) => entries.push(entry),
                Err((name, error)) => unusable.push((name, format!("not run: {error}"))),
            }
        }
        let validators = problem.validators.iter().map(|path| submission::tool(path, languages));
        let validators = validators.collect::<Result<_>>()?;
        let generator = problem.generator(languages)?;
        Ok(Self { problem, validators, generator, unusable, inference: None })
    }

    fn tools(&self) -> impl Iterator<Item = &Program> {
        let checkers = self.problem.check.programs().into_iter().map(|checker| &checker.program);
        checkers.chain(&self.validators).chain(&self.generator)
    }

    fn outcomes(
        self,
        runner: &Runner,
        runs: &[(&Entry, &SubmissionResult)],
    ) -> Vec<(String, Outcome)> {
        let problem = self.problem;
        let mut outcomes = vec![
            ("inputs", files::inputs_are_valid(runner, problem, &self.validators)),
            ("answers", files::answers_are_accepted(runner, problem)),
            ("generator", files::cases_are_generated(runner, problem, self.generator.as_ref())),
            ("time limit", submissions::limit_has_room(problem, self.inference, runs)),
        ];
        if problem.solutions.is_empty() {
            outcomes.push(("reference", (Status::Skipped, "there is no solution.*".to_owned())));
        }
        outcomes.extend(runs.iter().map(|(entry, result)| {
            let is_example = entry.submission.name.contains('/');
            let subject = if is_example { &entry.submission.name } else { "reference" };
            (subject, submissions::does_as_expected(entry, result))
        }));
        let named = outcomes.into_iter().map(|(subject, outcome)| (subject.to_owned(), outcome));
        let unrun = self.unusable.into_iter().map(|(name, cause)| (name, (Status::Warning, cause)));
        named.chain(unrun).collect()
    }
}
