//! Checks a problem's inputs and answers with its validators, checker and generator.

use super::Checked;
use crate::model::{Status, Verdict};
use crate::problem::workspace::ledger::gen_command;
use crate::problem::{Check, Data, Problem};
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

pub fn inputs_are_valid(runner: &Runner, problem: &Problem) -> Checked {
    if problem.authoring.validators.is_empty() {
        return (Status::Skipped, "there is no validator.*".to_owned());
    }
    let cases: Vec<_> = problem.cases.iter().filter(|it| it.test.is_none()).collect();
    let found = each(runner, problem, Tool::Validator, &cases, |worker, tools, case| {
        validate(worker, tools, case)?.map_or(Ok(()), |said| Err(Error::tool(said)))
    });
    summarise(cases.iter().map(|case| &*case.name), found, "valid")
}

pub fn answers_are_accepted(runner: &Runner, problem: &Problem) -> Checked {
    let checker = match &problem.check {
        Check::Checker(checker) => checker,
        Check::Compare(_) => {
            return (Status::Skipped, "there is no checker: outputs are compared with them".into());
        }
        Check::Interactive { .. } => return (Status::Skipped, "the problem is interactive".into()),
    };
    let cases: Vec<_> = problem.cases.iter().filter(|it| it.expected.output.is_some()).collect();
    if cases.is_empty() {
        return (Status::Skipped, "no case has an answer".to_owned());
    }
    let found = each(runner, problem, Tool::Checker, &cases, |worker, tools, case| {
        let answer = case.answer().open(false).and_then(|mut it| sandbox::input_file(&mut it));
        let ruling =
            check_outputs(worker, tools, case, None, &[Some(answer.at(case.answer().place())?)])?
                .ruling;
        match ruling.verdict {
            Verdict::Accepted => Ok(()),
            Verdict::WrongAnswer => Err(Error::tool(ruling.cause)),
            _ => Err(Error::judge(ruling.cause)),
        }
    });
    // Students take a public answer for an output, whatever the checker takes it for.
    let public_pass = |found: &Vec<Result<()>>| {
        cases.iter().zip(found).all(|(case, found)| !case.public || found.is_ok())
    };
    let is_excused = checker.answers_are_hints && found.as_ref().is_ok_and(public_pass);
    let quality = format!("accepted by {}", name_of(&checker.path));
    let (status, message) = summarise(cases.iter().map(|case| &*case.name), found, &quality);
    (if is_excused { status.min(Status::Warning) } else { status }, message)
}

pub fn cases_are_generated(runner: &Runner, problem: &Problem) -> Checked {
    if let Some(generation) = &problem.origin.generation {
        // They would not be in the cache otherwise.
        let cases = plural(generation.cases.len(), "case");
        return (Status::Passed, format!("{cases} generated as hash.json has them"));
    } else if problem.authoring.generated.is_empty() {
        return (Status::Skipped, "no group has a `generate` list".to_owned());
    } else if problem.authoring.generators.is_empty() {
        let fault = "problem.toml has `generate` lists, but there is no generator.*";
        return (Status::Fault, fault.to_owned());
    }
    let found = each(
        runner,
        problem,
        Tool::Generator,
        &problem.authoring.generated,
        |worker, tools, wanted| {
            let (args, command) = (shell_words(&wanted.args), gen_command(&problem.folders.root));
            let stale =
                |fault: &str| Error::tool(format!("{fault} `{args}`; `{command}` writes it"));
            let case = problem.cases.iter().find(|case| case.name == wanted.name);
            let input =
                case.ok_or_else(|| stale("there is no such case, for the arguments"))?.input();
            let made =
                Digest::of(generator::generate(worker, tools, &wanted.args)?).at(input.place())?;
            is_same_input(made, input)?
                .then_some(())
                .ok_or_else(|| stale("differs from what the generator prints for"))
        },
    );
    let names = problem.authoring.generated.iter().map(|case| case.name.as_str());
    summarise(names, found, "as the generator prints them")
}

/// Whether the stored input is what was printed, or that with CRLF, as Git checks it out on Windows.
fn is_same_input(made: Digest, stored: &Data) -> Result<bool> {
    Ok(made == stored.open(false).and_then(Digest::of).at(stored.place())?
        || made == stored.digest()?)
}

/// Builds a tool, and checks each item with it.
fn each<I: Sync>(
    runner: &Runner,
    problem: &Problem,
    tool: Tool,
    items: &[I],
    check: impl Fn(&mut Worker, &Tools, &I) -> Result<()> + Sync,
) -> Result<Vec<Result<()>>> {
    let tools = runner.build_tools(problem, &[tool])?;
    Ok(runner.map(items, |worker, item| check(worker, &tools, item)))
}

fn summarise<'a>(
    names: impl Iterator<Item = &'a str>,
    found: Result<Vec<Result<()>>>,
    quality: &str,
) -> Checked {
    let found = match found {
        Ok(found) => found,
        Err(unbuilt) => return (Status::JudgeError, unbuilt.to_string()),
    };
    let cases = plural(found.len(), "case");
    let faults: Vec<_> =
        names.zip(found).filter_map(|(name, it)| Some((name, it.err()?))).collect();
    if faults.is_empty() {
        return (Status::Passed, format!("{cases} {quality}"));
    }
    let mut message = format!("{} of {cases} not {quality}", faults.len());
    for (name, failure) in faults.iter().take(LISTED_FAULTS) {
        let failure = failure.to_string().replace('\n', "\n  ");
        message += &format!("\n{}: {failure}", visible(name.as_bytes()));
    }
    if faults.len() > LISTED_FAULTS {
        message += &format!("\nand {} more", faults.len() - LISTED_FAULTS);
    }
    let judge_failed = faults.iter().any(|(_, failure)| failure.kind != ErrorKind::Tool);
    (if judge_failed { Status::JudgeError } else { Status::Fault }, message)
}
