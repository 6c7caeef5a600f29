//! Finds a problem's tests, by running each suite with the reference.

use serde::{Deserialize, Serialize};

use super::hidden_tests::Parting;
use super::test_names::{Audience, KnownTest, full_name, known_tests, name_cases};
use crate::judge::suite::command_id;
use crate::judge::suite::test_report::TestIds;
use crate::judge::suite::test_run::SuiteRun;
use crate::model::{Crash, Verdict};
use crate::problem::load::native::with_tests;
use crate::problem::{Problem, ProblemSuite, ReferenceRun, TestList, Visibility};
use crate::program::build::{NotBuilt, missing_tool};
use crate::program::submission::{Program, SourceFile, Suite};
use crate::run::execute::suite::BuiltSuite;
use crate::run::{Runner, Worker};
use crate::sandbox::Termination;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::text::{first_few, visible};

const CACHE_KIND: &str = "tests";

const FIX_TEST_OR_REFERENCE: &str = "correct the test or the reference, whose files in solution/ \
    must have the names that the tests use";

/// The tests of one suite.
#[derive(Serialize, Deserialize)]
struct FoundTests {
    /// The tests that the reference passes.
    list: TestList,
    skipped: Vec<String>,
    reference_run: Option<ReferenceRun>,
}

/// The problem with a case for each test, found now or on an earlier run, and warnings of
/// the tests that are skipped or withheld.
pub fn with_tests_found(runner: &Runner, problem: &Problem) -> Result<(Problem, Vec<String>)> {
    let reference = problem.reference(runner.languages())?.map(|reference| reference.program);
    let outcomes = runner.map(&problem.suites, |worker, suite| {
        tests_of(runner, worker, problem, suite, reference.as_ref())
    });
    let mut tests = Vec::new();
    let mut skipped = Vec::new();
    let mut measured = problem.clone();
    for (suite, outcome) in measured.suites.iter_mut().zip(outcomes) {
        let found = outcome?;
        suite.reference_run = found.reference_run;
        tests.push(found.list);
        skipped.extend(found.skipped);
    }

    let listed = tests.iter().flat_map(|list| &list.tests);
    let withheld = listed.filter(|test| test.traits.visibility == Visibility::Withheld);
    let withheld: Vec<_> = withheld.map(|test| test.name.clone()).collect();
    let warnings = [
        warning("the reference's run skips these tests, so they are no cases", &skipped),
        warning(
            "these tests need a hidden test's file, so students see only their verdicts until the \
             hidden tests have files of their own",
            &withheld,
        ),
    ];
    Ok((with_tests(&measured, tests)?, warnings.into_iter().flatten().collect()))
}

fn warning(text: &str, tests: &[String]) -> Option<String> {
    if tests.is_empty() {
        return None;
    }
    Some(format!("{text}: {}", first_few(tests.iter().map(|name| visible(name.as_bytes())))))
}

/// The tests as `problem.toml` states them, as the cache has them, or else by a run.
fn tests_of(
    runner: &Runner,
    worker: &mut Worker,
    problem: &Problem,
    declared: &ProblemSuite,
    reference: Option<&Program>,
) -> Result<FoundTests> {
    let suite = &declared.suite;
    if !declared.stated.is_empty() {
        return Ok(FoundTests {
            list: TestList::stated_in(declared),
            skipped: Vec::new(),
            reference_run: None,
        });
    }
    let Some(reference) = reference else {
        let cause = "has a suite, but no reference whose run would find its tests";
        return Err(Error::file(&problem.folders.root, cause).fix(
            "put a right answer into the folder solution/, under the names that students use",
        ));
    };
    if let Some(key) = cache_key(runner, problem, suite, reference)
        && let Some(known) = runner.cache().recall(CACHE_KIND, key)
    {
        return Ok(known);
    }
    let found = find_by_running(runner, worker, problem, suite, reference)?;
    if let Some(key) = cache_key(runner, problem, suite, reference)
        && !runner.is_interrupted()
    {
        runner.cache().remember(CACHE_KIND, key, &found);
    }
    Ok(found)
}

fn find_by_running(
    runner: &Runner,
    worker: &mut Worker,
    problem: &Problem,
    suite: &Suite,
    reference: &Program,
) -> Result<FoundTests> {
    let program = runner
        .build(reference, problem.submission_role())
        .map_err(|failure| not_built(suite, "the reference cannot be built", failure))?;
    let built =
        BuiltSuite::build(runner, problem, suite, &program.project_files).map_err(|failure| {
            not_built(suite, "the tests do not compile with the reference", failure)
        })?;
    let run = run_reference(worker, suite, &built)?;
    // A second run shows which names vary, as those with random arguments do.
    let second_run = run_reference(worker, suite, &built)?;
    let Some(tests) = known_tests(&run.tests, &second_run.tests, run.ids) else {
        return Err(unusable(suite, "two runs of the reference gave different tests")
            .fix("have the same tests in every run; only their arguments may be random"));
    };

    let (skipped, passed): (Vec<_>, Vec<_>) = tests.iter().partition(|known| known.test.is_skipped);
    if passed.is_empty() {
        return Err(no_test_passed(suite, &run));
    }
    if pass_without_submission(runner, worker, problem, suite, &passed) {
        let cause = "these tests pass with no submission at all, so every student would pass them";
        return Err(unusable(suite, cause).fix(
            "remove any solution from among the tests and from supplied/, and have the tests call \
             the student's code",
        ));
    }
    let audience = if problem.is_public_suite(suite) { Audience::Public } else { Audience::Secret };
    let reference_run = ReferenceRun {
        cpu_time: run.execution.used.cpu_time,
        has_succeeded: run.failure.is_none(),
    };
    let mut list = TestList { tests: name_cases(&passed, audience), public_files: None };
    require_usable_weights(suite, &list)?;
    if audience == Audience::Public {
        let parting = Parting { runner, problem, suite, reference: &program.project_files };
        parting.apply(worker, &run.tests, &mut list)?;
    }
    Ok(FoundTests {
        list,
        reference_run: Some(reference_run),
        skipped: skipped.iter().map(|known| full_name(&known.test)).collect(),
    })
}

fn require_usable_weights(suite: &Suite, list: &TestList) -> Result<()> {
    match list.tests.iter().find(|test| test.traits.weight.is_some_and(|weight| weight < 0.0)) {
        Some(test) => Err(unusable(suite, &format!("{} has a negative weight", test.name))
            .fix("give it a weight of 0 or more")),
        None => Ok(()),
    }
}

fn run_reference(worker: &mut Worker, suite: &Suite, built: &BuiltSuite) -> Result<SuiteRun> {
    let run = built.run_all_tests(worker)?;
    require_no_failed_test(suite, &run)?;
    require_finished(suite, &run)?;
    Ok(run)
}

fn unusable(suite: &Suite, cause: &str) -> Error {
    Error::file(&suite.path, cause.trim_end())
}

fn not_built(suite: &Suite, summary: &str, failure: NotBuilt) -> Error {
    match failure.verdict {
        Verdict::CompileError | Verdict::Unclear => {
            unusable(suite, &format!("{summary}:\n{}", failure.cause))
        }
        _ => Error::judge(failure.cause),
    }
}

fn require_no_failed_test(suite: &Suite, run: &SuiteRun) -> Result<()> {
    for test in &run.tests {
        if test.ruling.verdict != Verdict::Accepted && !test.is_skipped {
            let name = visible(full_name(test).as_bytes());
            let cause = format!("the reference fails {name}:\n{}", test.ruling.cause);
            return Err(unusable(suite, &cause).fix(FIX_TEST_OR_REFERENCE));
        }
    }
    Ok(())
}

/// Fails if the reference's run was cut short, and so may not have come to every test.
fn require_finished(suite: &Suite, run: &SuiteRun) -> Result<()> {
    if let Some(failure) = &run.failure {
        if !failure.verdict.is_failure() {
            return Err(Error::judge(&failure.cause));
        }
        if let Some(cause) = missing_tool(&run.execution) {
            return Err(Error::judge(format!("the tests cannot be run, as {cause}")));
        }
    }

    let current_test = run.current.as_deref().filter(|id| !id.is_empty());
    let has_exited = matches!(run.execution.termination, Termination::Exited(0..128));
    // A `command` tells no progress, and its exit code does not count. A framework's does.
    let framework_failed = run.failure.is_some()
        && run.current.is_some()
        && run.tests.iter().any(|test| !test.is_skipped);
    let crash = run.failure.as_ref().and_then(|failure| failure.cause.crash());
    let has_finding = matches!(crash, Some(Crash::Sanitizer { .. }));
    if current_test.is_none() && has_exited && !framework_failed && !has_finding {
        return Ok(());
    }

    let at = current_test.map(|id| format!(" at {}", visible(id.as_bytes()))).unwrap_or_default();
    let how = run.failure.as_ref().map_or("exited".to_owned(), |failure| failure.cause.to_string());
    let stderr = run.execution.stderr.message();
    let cause = format!("the reference's run did not finish{at}: {how}\n{stderr}");
    Err(unusable(suite, &cause).fix(FIX_TEST_OR_REFERENCE))
}

fn no_test_passed(suite: &Suite, run: &SuiteRun) -> Error {
    let stderr = run.execution.stderr.message();
    if let Some(doubt) = &run.withheld {
        return unusable(
            suite,
            &format!(
                "with the reference, {}
{stderr}",
                doubt.cause
            ),
        )
        .fix(&doubt.remedy);
    }
    unusable(suite, &format!("the reference's run reported no test that passed\n{stderr}"))
        .fix("add tests that are found and not skipped; a command must write JUnit XML to {report}")
}

/// Whether all `tests` also pass with only the files that the problem supplies.
fn pass_without_submission(
    runner: &Runner,
    worker: &mut Worker,
    problem: &Problem,
    suite: &Suite,
    tests: &[&KnownTest],
) -> bool {
    let supplied = problem.submission.supplied.default.iter();
    let supplied: Vec<_> =
        supplied.map(|file| SourceFile { is_supplied: true, ..file.clone() }).collect();
    let Ok(built) = BuiltSuite::build(runner, problem, suite, &supplied) else { return false };
    let Ok(mut run) = built.run_all_tests(worker) else { return false };
    let ids: Vec<_> = tests.iter().map(|known| known.test.id.as_str()).collect();
    if run.ids == TestIds::Path {
        run.tests = command_id::identify(&run.tests, &ids);
    }
    let reports = run.reports();
    ids.iter().all(|id| reports.on(id).is_some_and(|report| report.has_passed()))
}

fn cache_key(
    runner: &Runner,
    problem: &Problem,
    suite: &Suite,
    reference: &Program,
) -> Option<Digest> {
    let mut hasher = Hasher::new();
    for program in [reference, &suite.program(runner.languages())] {
        hasher.digest(runner.builder.identify(program)?);
    }
    hasher.text(problem.id()).json(&(problem.limits.memory, problem.is_public_suite(suite)));
    hasher.json(&problem.submission.rules.sanitize);
    Some(hasher.finish())
}
