//! Gathers the programs to be audited, and keeps those that pass the problem's own cases.

use std::collections::HashSet;
use std::time::Duration;

use super::mutants;
use crate::model::{SubmissionResult, Verdict};
use crate::problem::{Case, Expectation, Problem};
use crate::program::submission::Submission;
use crate::run::Runner;
use crate::run::plan::entry::PlanEntry;
use crate::run::plan::{Plan, Stop};
use crate::support::error::{Error, Result};
use crate::support::text::visible;
use crate::workflow::explore::reference_code::ReferenceCode;
use crate::workflow::explore::settings::require_reference;
use crate::workflow::explore::variety::Variety;
use crate::workflow::grade::programs::{self, StudentsProgram};
use crate::workflow::session::Frontend;

/// In a search, a program may take so many times as long as on the cases, and a little more.
const HURRIED_FACTOR: u32 = 5;
const HURRIED_MARGIN: Duration = Duration::from_millis(50);

pub struct Entrant {
    pub submission: Submission,
    pub origin: Origin,
}

#[derive(PartialEq)]
pub enum Origin {
    Student { id: String, name: String },
    Example,
    Mutant,
}

/// How the reference does on the problem's own cases.
pub struct ReferenceResult {
    passed: HashSet<String>,
    slowest_run: Duration,
}

pub struct Screened {
    /// How many programs there are. A mutant that does not compile is none.
    pub program_count: usize,
    pub passing: Vec<Entrant>,
    /// The longest that one of those takes on a case that is varied.
    pub slowest_run: Duration,
}

impl Entrant {
    pub fn entry<'a>(&self, problem: &'a Problem) -> PlanEntry<'a> {
        PlanEntry::new(problem, self.submission.clone())
    }

    /// What a proposal calls the program.
    pub fn id(&self) -> &str {
        match &self.origin {
            Origin::Student { id, .. } => id,
            Origin::Example | Origin::Mutant => &self.submission.name,
        }
    }
}

impl ReferenceResult {
    pub fn passes(&self, case: &Case) -> bool {
        self.passed.contains(&case.name)
    }
}

/// The problem with a time limit under which an endless loop costs little. Programs take `usual`.
pub fn hurried(problem: &Problem, usual: Duration) -> Problem {
    problem.with_time_limit(problem.limits.time.min(usual * HURRIED_FACTOR + HURRIED_MARGIN))
}

pub fn judge_reference(
    runner: &Runner,
    problem: &Problem,
    frontend: &dyn Frontend,
) -> Result<ReferenceResult> {
    let entry = PlanEntry::new(problem, require_reference(problem, runner.languages())?);
    let plan = Plan::new(vec![entry]);
    let result = frontend.with_progress(|observe| runner.run(&plan, observe))?.results.remove(0);
    if result.unrun().is_some() {
        return Err(Error::judge(result.message).context("the reference cannot be run"));
    }
    let (passed, failed): (Vec<_>, Vec<_>) =
        result.cases.iter().partition(|case| case.verdict == Verdict::Accepted);
    if let Some(first) = failed.iter().find(|case| case.verdict != Verdict::Skipped) {
        frontend.warn(&format!(
            "the reference gets {} on {}, so its answers to new inputs may be wrong too; see \
             `ojudge verify`",
            first.verdict,
            visible(first.name.as_bytes())
        ));
    }
    Ok(ReferenceResult {
        slowest_run: passed.iter().map(|case| case.used.cpu_time).max().unwrap_or_default(),
        passed: passed.iter().map(|case| case.name.clone()).collect(),
    })
}

/// The problem's example submissions, other than the reference.
pub fn examples(problem: &Problem, runner: &Runner) -> Vec<Entrant> {
    let mut entrants = Vec::new();
    for example in problem.authoring.examples.iter().flatten() {
        if !problem.authoring.solutions.contains(&example.path)
            && let Ok(submission) = example.submission(problem.assignment(), runner.languages())
        {
            entrants.push(Entrant { submission, origin: Origin::Example });
        }
    }
    entrants
}

pub fn class(
    runner: &Runner,
    download: programs::ClassDownload,
    problem: &Problem,
) -> Result<Vec<Entrant>> {
    let found = programs::find(runner, download, problem)?;
    let entrant = |StudentsProgram { id, name, submission }| Entrant {
        submission,
        origin: Origin::Student { id, name },
    };
    Ok(found.into_iter().map(entrant).collect())
}

pub fn mutants(code: &ReferenceCode, seed: u64) -> Result<Vec<Entrant>> {
    let found = mutants::of(code, seed);
    if found.is_empty() {
        return Err(Error::input("the reference has no source in which a slip could be made")
            .fix("name a class's submissions after the problem"));
    }
    Ok(found.into_iter().map(|submission| Entrant { submission, origin: Origin::Mutant }).collect())
}

/// Judges each entrant as `grade` would, up to its first failure.
pub fn screen(
    runner: &Runner,
    problem: &Problem,
    entrants: Vec<Entrant>,
    reference: &ReferenceResult,
    variety: &Variety,
    frontend: &dyn Frontend,
) -> Result<Screened> {
    let must_pass = [Expectation::verdict(&[Verdict::Accepted])];
    let for_mutants = hurried(problem, reference.slowest_run);
    let mut entries = Vec::new();
    for entrant in &entrants {
        let mut entry =
            entrant.entry(if entrant.origin == Origin::Mutant { &for_mutants } else { problem });
        entry.expected = &must_pass;
        if entrant.origin == Origin::Mutant {
            entry.cases.retain(|case| reference.passes(case));
        }
        entries.push(entry);
    }
    // A plan knows a problem by its id, so each of the two has a plan of its own.
    let first_mutant = entrants.partition_point(|entrant| entrant.origin != Origin::Mutant);
    let mutant_entries = entries.split_off(first_mutant);
    let mut results = Vec::new();
    for entries in [entries, mutant_entries] {
        let plan = Plan { stop: Stop::WhenDecided, ..Plan::new(entries) };
        results.extend(frontend.with_progress(|observe| runner.run(&plan, observe))?.results);
    }

    let mut screened =
        Screened { program_count: 0, passing: Vec::new(), slowest_run: Duration::ZERO };
    for (entrant, result) in entrants.into_iter().zip(results) {
        if result.verdict == Verdict::JudgeError && entrant.origin != Origin::Mutant {
            let (id, cause) = (visible(entrant.id().as_bytes()), result.summary_line());
            frontend.warn(&format!("{id} cannot be judged, and is left out: {cause}"));
        }
        if entrant.origin != Origin::Mutant || result.has_run() {
            screened.program_count += 1;
        }
        if result.verdict == Verdict::Accepted {
            screened.slowest_run = screened.slowest_run.max(slowest_on_origins(&result, variety));
            screened.passing.push(entrant);
        }
    }
    screened.slowest_run = screened.slowest_run.max(reference.slowest_run);
    Ok(screened)
}

fn slowest_on_origins(result: &SubmissionResult, variety: &Variety) -> Duration {
    let is_origin = |name: &str| variety.origins.iter().any(|origin| origin.name == name);
    let on_origins = result.cases.iter().filter(|case| is_origin(&case.name));
    on_origins.map(|case| case.used.cpu_time).max().unwrap_or_default()
}
