//! Finds a problem's tests, by running each suite with the reference.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::judge::suite::test_report::ReportedTest;
use crate::model::Verdict;
use crate::problem::load::native::with_tests;
use crate::problem::{Problem, ProblemSuite};
use crate::program::build::{NotBuilt, missing_tool};
use crate::program::submission::{Program, SourceFile, Suite};
use crate::run::{Runner, Worker};
use crate::sandbox::Termination;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::signs::Sign;
use crate::support::text::{clip, first_few, visible};

const CACHE_KIND: &str = "tests";
const LONGEST_NAME: usize = 150;

#[derive(Serialize, Deserialize)]
struct Found {
    /// Each one's class and name, and its id.
    tests: Vec<(String, String)>,
    skipped: Vec<String>,
}

/// The problem with a case for each test, found now or on an earlier run, and warnings.
pub fn with_tests_found(runner: &Runner, problem: &Problem) -> Result<(Problem, Vec<String>)> {
    let reference = problem.reference(runner.languages())?.map(|it| it.program);
    let found = runner.map(&problem.suites, |worker, ProblemSuite { suite, stated, .. }| {
        if !stated.is_empty() {
            return Ok(Found { tests: stated.clone(), skipped: Vec::new() });
        }
        let reference = reference.as_ref().ok_or_else(|| {
            Error::file(
                &problem.folders.root,
                "has a suite, but no reference whose run would find its tests",
            )
            .fix("put a right answer into the folder solution/, under the names that students use")
        })?;
        let key = || key(runner, problem, suite, reference);
        if let Some(known) = key().and_then(|key| runner.cache().recall(CACHE_KIND, key)) {
            return Ok(known);
        }
        let found = find(runner, worker, problem, suite, reference)?;
        if let Some(key) = key().filter(|_| !runner.is_interrupted()) {
            runner.cache().remember(CACHE_KIND, key, &found);
        }
        Ok(found)
    });
    let found: Vec<Found> = found.into_iter().collect::<Result<_>>()?;
    let skipped =
        first_few(found.iter().flat_map(|it| &it.skipped).map(|it| visible(it.as_bytes())));
    let warning = (!skipped.is_empty())
        .then(|| format!("the reference's run skips these tests, so they are no cases: {skipped}"));
    let finished = with_tests(problem, found.into_iter().map(|it| it.tests).collect::<Vec<_>>())?;
    Ok((finished, warning.into_iter().collect::<Vec<_>>()))
}

fn find(
    runner: &Runner,
    worker: &mut Worker,
    problem: &Problem,
    suite: &Suite,
    reference: &Program,
) -> Result<Found> {
    let unusable = |cause: String| Error::file(&suite.path, cause.trim_end());
    let not_built = |what: &str, failure: NotBuilt| match failure.verdict {
        Verdict::CompileError | Verdict::Unclear => {
            unusable(format!("{what}:\n{}", failure.message))
        }
        _ => Error::judge(failure.message),
    };
    let program = runner.build(reference, problem.submission_role());
    let program = program.map_err(|it| not_built("the reference cannot be built", it))?;
    let built = worker.build_suite(problem, suite, &program.project_files);
    let built = built.map_err(|it| not_built("the tests do not compile with the reference", it))?;
    let run = worker.run_all_tests(problem, suite, &built)?;

    let fix = "correct the test or the reference, whose files in solution/ must have the names that the tests use";
    let fails = |it: &&ReportedTest| it.ruling.verdict != Verdict::Accepted && !it.is_skipped;
    if let Some(test) = run.tests.iter().find(fails) {
        let name = visible(full_name(test).as_bytes());
        let cause = &test.ruling.cause;
        return Err(unusable(format!("the reference fails {name}:\n{cause}")).fix(fix));
    }
    let said = run.execution.stderr.message();
    let current = run.current.as_deref().filter(|id| !id.is_empty());
    let at = current.map(|id| format!(" at {}", visible(id.as_bytes()))).unwrap_or_default();
    let (skipped, passed): (Vec<_>, Vec<_>) = run.tests.iter().partition(|it| it.is_skipped);
    // A command's exit code does not count.
    let has_ended =
        current.is_none() && matches!(run.execution.termination, Termination::Exited(0..128));
    match (&run.failure, missing_tool(&run.execution)) {
        (Some(it), _) if !it.verdict.is_failure() => return Err(Error::judge(&it.cause)),
        (Some(_), Some(cause)) => {
            return Err(Error::judge(format!("the tests cannot be run, as {cause}")));
        }
        (failure, _)
            if !has_ended || failure.is_some() && run.current.is_some() && !passed.is_empty() =>
        {
            let how =
                failure.as_ref().map_or("exited".to_owned(), |failure| failure.cause.to_string());
            return Err(
                unusable(format!("the reference's run did not finish{at}: {how}\n{said}")).fix(fix)
            );
        }
        _ if passed.is_empty() && Sign::SuiteRefused.is_in(&said) => {
            return Err(unusable(format!("the reference's run was refused something\n{said}"))
                .fix("a command that compiles and runs its tests needs full isolation: see `ojudge doctor`"));
        }
        _ if passed.is_empty() => {
            return Err(unusable(format!("the reference's run reported no test that passed\n{said}"))
                .fix("add tests that are found and not skipped; a command must write JUnit XML to {report}"));
        }
        _ => {}
    }

    let supplied = problem.submission.supplied.default.iter();
    let supplied: Vec<_> =
        supplied.map(|it| SourceFile { is_supplied: true, ..it.clone() }).collect();
    if let Ok(alone) = worker.build_suite(problem, suite, &supplied)
        && let Ok(run) = worker.run_all_tests(problem, suite, &alone)
        && passed.iter().all(|it| {
            run.report_on(&it.id).is_some_and(|it| it.ruling.verdict == Verdict::Accepted)
        })
    {
        return Err(unusable("these tests pass with no submission at all, so every student would pass them".to_owned())
            .fix("remove any solution from among the tests and from supplied/, and have the tests call the student's code"));
    }
    let is_public = problem.is_public_suite(suite);
    let mut counts = HashMap::<String, usize>::new();
    let named = |test: &&ReportedTest| {
        let mut name = clip(full_name(test).as_bytes(), LONGEST_NAME);
        // Students see a secret case's name, and a test's arguments are a part of that.
        let hidden = name.find(['[', '(']).filter(|_| !is_public);
        name.truncate(hidden.unwrap_or(name.len()));
        let count = *counts.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1);
        (
            if hidden.is_some() || count > 1 { format!("{name}[{count}]") } else { name },
            test.id.clone(),
        )
    };
    Ok(Found {
        tests: passed.iter().map(named).collect(),
        skipped: skipped.into_iter().map(full_name).collect(),
    })
}

fn full_name(ReportedTest { class, name, .. }: &ReportedTest) -> String {
    match class.is_empty() || class == name {
        true => name.clone(),
        false => format!("{class}.{name}").trim_end_matches('.').to_owned(),
    }
}

fn key(runner: &Runner, problem: &Problem, suite: &Suite, reference: &Program) -> Option<Digest> {
    let mut hasher = Hasher::new();
    for program in [reference, &suite.program(runner.languages())] {
        hasher.digest(runner.builder.identify(program)?);
    }
    hasher.text(problem.id()).json(&(problem.limits.memory, problem.is_public_suite(suite)));
    Some(hasher.finish())
}
