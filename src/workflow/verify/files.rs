//! Checks a problem's inputs and answers with its validators, checker and generator.

use super::outcome::CheckOutcome;
use crate::model::{Status, Verdict};
use crate::problem::workspace::ledger::gen_command;
use crate::problem::{Case, Check, Data, Exception, GeneratedCase, Problem, ReadAs};
use crate::run::execute::check::check_outputs;
use crate::run::tools::generator;
use crate::run::tools::validator::validate;
use crate::run::{Runner, Tool, Tools, Worker};
use crate::sandbox;
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, ErrorKind, Result};
use crate::support::files::name_of;
use crate::support::text::{shell_words, visible};
use crate::support::units::plural;

/// So many faults of one kind are spelled out.
const LISTED_FAULTS: usize = 5;

pub fn inputs_are_valid(runner: &Runner, problem: &Problem) -> CheckOutcome {
    if problem.authoring.validators.is_empty() {
        return CheckOutcome::skipped("there is no validator.*");
    }
    let cases: Vec<_> = problem.cases.iter().filter(|case| case.test.is_none()).collect();
    let tools = match runner.build_tools(problem, &[Tool::Validator]) {
        Ok(tools) => tools,
        Err(error) => return CheckOutcome::judge_error(error.to_string()),
    };
    let results = runner.map(&cases, |worker, case| match validate(worker, &tools, case)? {
        Some(objection) => Err(Error::tool(objection)),
        None => Ok(()),
    });
    summarize(cases.iter().map(|case| case.name.as_str()), &results, "valid")
}

pub fn answers_are_accepted(runner: &Runner, problem: &Problem) -> CheckOutcome {
    let checker = match &problem.check {
        Check::Checker(checker) => checker,
        Check::Compare(_) => {
            return CheckOutcome::skipped("there is no checker: outputs are compared with them");
        }
        Check::Interactive { .. } => return CheckOutcome::skipped("the problem is interactive"),
    };
    let is_for_checker =
        |case: &&Case| case.expected.output.is_some() && !expects_exception(problem, case);
    let cases: Vec<_> = problem.cases.iter().filter(is_for_checker).collect();
    if cases.is_empty() {
        return CheckOutcome::skipped("no case has an answer");
    }
    let tools = match runner.build_tools(problem, &[Tool::Checker]) {
        Ok(tools) => tools,
        Err(error) => return CheckOutcome::judge_error(error.to_string()),
    };
    let results = runner.map(&cases, |worker, case| check_answer(worker, &tools, case));
    let quality = format!("accepted by {}", name_of(&checker.path));
    let mut outcome = summarize(cases.iter().map(|case| case.name.as_str()), &results, &quality);

    // Students take a public answer for an output, even where the checker takes it for a hint.
    let public_answers_pass =
        cases.iter().zip(&results).all(|(case, result)| !case.public || result.is_ok());
    if checker.answers_are_hints && public_answers_pass {
        outcome.status = outcome.status.min(Status::Warning);
    }
    outcome
}

/// Under `[function]`, no checker is asked about an exception.
fn expects_exception(problem: &Problem, case: &Case) -> bool {
    let is_exception =
        |answer: Vec<u8>| Exception::parse(&String::from_utf8_lossy(&answer)).is_some();
    problem.function().is_some() && case.answer().read(ReadAs::Text).is_ok_and(is_exception)
}

/// Gives the checker the case's own answer as a program's output.
fn check_answer(worker: &mut Worker, tools: &Tools, case: &Case) -> Result<()> {
    let answer = case.answer();
    let mut content = answer.open(ReadAs::Text).at(answer.place())?;
    let output = sandbox::input_file(&mut content).at(answer.place())?;
    let ruling = check_outputs(worker, tools, case, None, &[Some(output)])?.ruling;
    match ruling.verdict {
        Verdict::Accepted => Ok(()),
        Verdict::WrongAnswer => Err(Error::tool(ruling.cause)),
        _ => Err(Error::judge(ruling.cause)),
    }
}

pub fn cases_are_generated(runner: &Runner, problem: &Problem) -> CheckOutcome {
    if let Some(generation) = &problem.origin.generation {
        // Cases that differed from hash.json would not have come into the cache.
        let cases = plural(generation.cases.len(), "case");
        return CheckOutcome::passed(format!("{cases} generated as hash.json has them"));
    }
    let generated = &problem.authoring.generated;
    if generated.is_empty() {
        return CheckOutcome::skipped("no group has a `generate` list");
    }
    if problem.authoring.generators.is_empty() {
        return CheckOutcome::fault(
            "problem.toml has `generate` lists, but there is no generator.*",
        );
    }
    let tools = match runner.build_tools(problem, &[Tool::Generator]) {
        Ok(tools) => tools,
        Err(error) => return CheckOutcome::judge_error(error.to_string()),
    };
    let results = runner.map(generated, |worker, case| check_generated(worker, &tools, case));
    let names = generated.iter().map(|case| case.name.as_str());
    summarize(names, &results, "as the generator prints them")
}

/// Runs the generator again, and compares what it prints with the stored input.
fn check_generated(worker: &mut Worker, tools: &Tools, generated: &GeneratedCase) -> Result<()> {
    let problem = tools.problem;
    let stale = |fault: &str| {
        let args = shell_words(&generated.args);
        let command = gen_command(&problem.folders.root);
        Error::tool(format!("{fault} `{args}`; `{command}` writes it"))
    };
    let Some(case) = problem.cases.iter().find(|case| case.name == generated.name) else {
        return Err(stale("there is no such case, for the arguments"));
    };
    let printed = Digest::of(generator::generate(worker, tools, &generated.args)?)
        .at(case.input().place())?;
    if !is_same_input(printed, case.input())? {
        return Err(stale("differs from what the generator prints for"));
    }
    Ok(())
}

/// Whether the stored input is what was printed, or that with CRLF, as Git checks it out on Windows.
fn is_same_input(printed: Digest, stored: &Data) -> Result<bool> {
    let as_unix_text = stored.open(ReadAs::Text).and_then(Digest::of).at(stored.place())?;
    Ok(printed == as_unix_text || printed == stored.digest()?)
}

/// One outcome for the `results` of the cases with these `names`. A case that passed is `quality`.
fn summarize<'a>(
    names: impl Iterator<Item = &'a str>,
    results: &[Result<()>],
    quality: &str,
) -> CheckOutcome {
    let cases = plural(results.len(), "case");
    let faults: Vec<(&str, &Error)> = names
        .zip(results)
        .filter_map(|(name, result)| Some((name, result.as_ref().err()?)))
        .collect();
    if faults.is_empty() {
        return CheckOutcome::passed(format!("{cases} {quality}"));
    }
    let mut message = format!("{} of {cases} not {quality}", faults.len());
    for (name, error) in faults.iter().take(LISTED_FAULTS) {
        let indented = error.to_string().replace('\n', "\n  ");
        message += &format!("\n{}: {indented}", visible(name.as_bytes()));
    }
    if faults.len() > LISTED_FAULTS {
        message += &format!("\nand {} more", faults.len() - LISTED_FAULTS);
    }
    if faults.iter().all(|(_, error)| error.kind == ErrorKind::Tool) {
        CheckOutcome::fault(message)
    } else {
        CheckOutcome::judge_error(message)
    }
}
