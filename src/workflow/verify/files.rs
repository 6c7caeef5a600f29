//! Checks a problem's inputs and answers with its validators, checker and generator.

use std::io::Read;
use std::path::Path;

use super::Outcome;
use crate::model::{Status, Verdict};
use crate::problem::{Case, Check, Problem};
use crate::program::build::NotBuilt;
use crate::program::submission::{Program, Role};
use crate::run::{Runner, ToolFailure};
use crate::support::error::{AtPath, Result};
use crate::support::files::name_of;
use crate::support::text::{open_clean, shell_words, visible};
use crate::support::units::plural;

/// So many faults of one kind are spelled out.
const LISTED_FAULTS: usize = 5;

pub fn inputs_are_valid(runner: &Runner, problem: &Problem, validators: &[Program]) -> Outcome {
    if validators.is_empty() {
        return (Status::Skipped, "there is no validator.*".to_owned());
    }
    let built = runner.map(validators, |worker, program| worker.build(program, Role::Tool));
    let validators = match built.into_iter().collect::<Result<Vec<_>, _>>() {
        Ok(validators) => validators,
        Err(failure) => return unbuilt(failure.of_tool("the validator")),
    };
    let outcomes = runner.map(&problem.cases, |worker, case| {
        problem.validators.iter().zip(&validators).try_for_each(|(path, validator)| {
            worker.validate(problem, (path, validator), &case.name, &case.input)
        })
    });
    summarise(names(&problem.cases).zip(outcomes), "valid")
}

pub fn answers_are_accepted(runner: &Runner, problem: &Problem) -> Outcome {
    let checker = match &problem.check {
        Check::Checker(checker) => checker,
        Check::Compare(_) => {
            return (Status::Skipped, "there is no checker: outputs are compared with them".into());
        }
        Check::Interactive { .. } => return (Status::Skipped, "the problem is interactive".into()),
    };
    let referee = match runner.map(&[problem], |worker, problem| worker.referee(problem)).remove(0)
    {
        Ok(referee) => referee,
        Err(failure) => return unbuilt(failure),
    };
    let outcomes = runner.map(&problem.cases, |worker, case| {
        let answer =
            open_clean(&case.answer).and_then(|mut answer| crate::sandbox::input_file(&mut answer));
        let (ruling, _) = worker.check(&referee, case, &answer.at(&case.answer)?)?;
        match ruling.verdict {
            Verdict::Accepted => Ok(()),
            Verdict::WrongAnswer => Err(ToolFailure::Failed(ruling.message)),
            _ => Err(crate::Error::judge(ruling.message).into()),
        }
    });
    // Students take a public answer for an output, whatever the checker takes it for.
    let is_excused = checker.answers_are_hints
        && problem.cases.iter().zip(&outcomes).all(|(case, found)| !case.public || found.is_ok());
    let quality = format!("accepted by {}", name_of(&checker.path));
    let (status, message) = summarise(names(&problem.cases).zip(outcomes), &quality);
    (if is_excused { status.min(Status::Warning) } else { status }, message)
}

pub fn cases_are_generated(
    runner: &Runner,
    problem: &Problem,
    generator: Option<&Program>,
) -> Outcome {
    if problem.generated.is_empty() {
        return (Status::Skipped, "no group has a `generate` list".to_owned());
    }
    let Some(generator) = generator else {
        return (
            Status::Fault,
            "problem.toml has `generate` lists, but there is no generator.*".to_owned(),
        );
    };
    let generator = match runner
        .map(&[generator], |worker, program| worker.build(program, Role::Tool))
        .remove(0)
    {
        Ok(generator) => generator,
        Err(failure) => return unbuilt(failure.of_tool("the generator")),
    };
    let outcomes = runner.map(&problem.generated, |worker, wanted| {
        let stale = |fault: &str| {
            ToolFailure::Failed(format!(
                "{fault} `{}`; `ojudge gen` writes it",
                shell_words(&wanted.args)
            ))
        };
        let case = problem.cases.iter().find(|case| case.name == wanted.name);
        let case = case.ok_or_else(|| stale("there is no such case, for the arguments"))?;
        let made = worker.generate(&generator, &wanted.args)?;
        is_same_input(made, &case.input)?
            .then_some(())
            .ok_or_else(|| stale("differs from what the generator prints for"))
    });
    summarise(
        problem.generated.iter().map(|case| case.name.as_str()).zip(outcomes),
        "as the generator prints them",
    )
}

/// Whether the stored input is what was printed, or its twin as Git checks it out on Windows.
fn is_same_input(mut made: impl Read, stored: &Path) -> Result<bool> {
    let digest = |content: &mut dyn Read| crate::support::digest::Digest::of(content).at(stored);
    let made = digest(&mut made)?;
    Ok(made == digest(&mut open_clean(stored).at(stored)?)?
        || made == crate::support::digest::Digest::of_file(stored).at(stored)?)
}

fn unbuilt(failure: NotBuilt) -> Outcome {
    (Status::JudgeError, failure.message)
}

fn names(cases: &[Case]) -> impl ExactSizeIterator<Item = &str> {
    cases.iter().map(|case| case.name.as_str())
}

fn summarise<'a>(
    outcomes: impl ExactSizeIterator<Item = (&'a str, Result<(), ToolFailure>)>,
    quality: &str,
) -> Outcome {
    let cases = plural(outcomes.len(), "case");
    let faults: Vec<_> =
        outcomes.filter_map(|(name, outcome)| Some((name, outcome.err()?))).collect();
    if faults.is_empty() {
        return (Status::Passed, format!("{cases} {quality}"));
    }
    let mut message = format!("{} of {cases} not {quality}", faults.len());
    for (name, failure) in faults.iter().take(LISTED_FAULTS) {
        message += &format!(
            "\n{}: {}",
            visible(name.as_bytes()),
            failure.to_string().replace('\n', "\n  ")
        );
    }
    if faults.len() > LISTED_FAULTS {
        message += &format!("\nand {} more", faults.len() - LISTED_FAULTS);
    }
    let judge_failed = faults.iter().any(|(_, failure)| matches!(failure, ToolFailure::Judge(_)));
    (if judge_failed { Status::JudgeError } else { Status::Fault }, message)
}
