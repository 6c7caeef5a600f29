//! Judges one program on one case, and gathers the evidence for its verdict.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::sync::Arc;

use super::Worker;
use super::attempt::{Attempt, open_input, unreadable_output};
use super::checker::Examiner;
use super::interactive::Meeting;
use crate::judge::compare::compare;
use crate::judge::excerpt::{excerpt, excerpt_ends};
use crate::judge::execution::Ruling;
use crate::model::{CaseResult, Comparison, Detail, Diff, Excerpt, Verdict};
use crate::problem::{Case, Check, Checker, Problem};
use crate::program::build::{Artifact, NotBuilt};
use crate::program::submission::Role;
use crate::sandbox::{self, Captured, Execution};
use crate::support::digest::Hasher;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{name_of, read_at_most};
use crate::support::units::{ByteSize, millis};

/// So much of a wrong output tells it from another.
const DIGESTED_BYTES: u64 = 1 << 20;

/// A problem whose way of checking is ready for use.
#[derive(Clone)]
pub struct Referee<'a> {
    pub problem: &'a Problem,
    method: Method<'a>,
}

#[derive(Clone)]
enum Method<'a> {
    Compare(&'a Comparison),
    Checker(Examiner<'a>),
    Interactive { interactor: Examiner<'a>, checker: Option<Examiner<'a>> },
}

/// What came of a run. The evidence is there only if it failed.
struct Outcome {
    execution: Execution,
    ruling: Ruling,
    evidence: Detail,
    output_digest: Option<String>,
}

impl Worker<'_> {
    pub fn referee<'p>(&mut self, problem: &'p Problem) -> Result<Referee<'p>, NotBuilt> {
        let mut build = |checker: &'p Checker, part| {
            let name = format!("the {part} {}", name_of(&checker.path));
            let built = self.build(&checker.program, Role::Tool);
            let artifact = built.map_err(|failure| failure.of_tool(&name))?;
            Ok::<_, NotBuilt>(Examiner { checker, artifact, part })
        };
        let method = match &problem.check {
            Check::Compare(comparison) => Method::Compare(comparison),
            Check::Checker(checker) => Method::Checker(build(checker, "checker")?),
            Check::Interactive { interactor, checker } => Method::Interactive {
                interactor: build(interactor, "interactor")?,
                checker: checker.as_ref().map(|checker| build(checker, "checker")).transpose()?,
            },
        };
        Ok(Referee { problem, method })
    }

    pub fn judge(
        &mut self,
        referee: &Referee,
        artifact: &Arc<Artifact>,
        case: &Case,
    ) -> CaseResult {
        let mut result = referee.problem.unjudged(case);
        if let Err(error) = self.judge_into(&mut result, referee, artifact, case) {
            // A helper that is cancelled may fail in any way.
            result.verdict =
                if self.runner.is_interrupted() { Verdict::Skipped } else { Verdict::JudgeError };
            result.message = error.to_string();
        }
        result
    }

    fn judge_into(
        &mut self,
        result: &mut CaseResult,
        referee: &Referee,
        program: &Arc<Artifact>,
        case: &Case,
    ) -> Result<()> {
        let problem = referee.problem;
        let Outcome { execution, ruling, evidence, output_digest } = match &referee.method {
            Method::Interactive { interactor, checker } => {
                let meeting =
                    Meeting { problem, case, program, interactor, checker: checker.as_ref() };
                let (ruling, dialogue) = self.interact(meeting)?;
                let evidence =
                    Detail { transcript: Some(dialogue.transcript), ..Detail::default() };
                Outcome {
                    execution: dialogue.exchange.program,
                    ruling,
                    evidence,
                    output_digest: None,
                }
            }
            _ => self.run_and_check(referee, program, case)?,
        };
        result.cpu_ms = millis(execution.cpu_time);
        result.wall_ms = millis(execution.wall_time);
        result.memory_kib = execution.peak_memory.as_kib();
        (result.verdict, result.credit) = (ruling.verdict, ruling.credit);
        (result.message, result.student_message) = (ruling.message, ruling.student_message);
        result.output_digest = output_digest;
        if matches!(result.verdict, Verdict::Accepted | Verdict::Skipped) {
            return Ok(());
        }
        let input = sandbox::input_file(&mut open_input(problem, &case.input)?).at(&case.input)?;
        result.detail = Some(Box::new(Detail {
            input: Some(sample(&input).at(&case.input)?),
            stderr: errors_of(program, &execution.stderr),
            ..evidence
        }));
        Ok(())
    }

    fn run_and_check(
        &mut self,
        referee: &Referee,
        program: &Arc<Artifact>,
        case: &Case,
    ) -> Result<Outcome> {
        let answer_size = ByteSize(fs::metadata(&case.answer).at(&case.answer)?.len());
        let Attempt { execution, output, failure, hint } =
            self.attempt(referee.problem, program, &case.name, &case.input, answer_size)?;
        let (mut ruling, diff) = match failure {
            Some(ruling) => (ruling, None),
            None => self.check(referee, case, &output)?,
        };
        let mut evidence = Detail { diff, ..Detail::default() };
        if !matches!(ruling.verdict, Verdict::Accepted | Verdict::Skipped) {
            ruling.message.extend(hint.map(|hint| format!("\n{hint}")));
            let printed = sample(&output).map_err(unreadable_output)?;
            evidence.output =
                Some(printed).filter(|printed| printed.total_bytes > 0 && evidence.diff.is_none());
        }
        let output_digest = (ruling.verdict == Verdict::WrongAnswer).then(|| digest(&output));
        let output_digest = output_digest.transpose().map_err(unreadable_output)?;
        Ok(Outcome { execution, ruling, evidence, output_digest })
    }

    /// Whether `output` is right for the case, and how it differs where a comparison can tell.
    pub fn check(
        &mut self,
        referee: &Referee,
        case: &Case,
        output: &File,
    ) -> Result<(Ruling, Option<Diff>)> {
        let problem = referee.problem;
        match &referee.method {
            Method::Compare(usual) => {
                let how = problem.own_comparison(&case.name).unwrap_or(**usual);
                Ok(match compare(&how, &case.answer, output).at(&case.answer)? {
                    None => (Ruling::new(Verdict::Accepted, ""), None),
                    Some(found) => {
                        (Ruling::new(Verdict::WrongAnswer, found.message), Some(found.diff))
                    }
                })
            }
            Method::Checker(checker) => {
                Ok((self.ask_checker(checker, problem, case, output)?, None))
            }
            Method::Interactive { .. } => {
                Err(Error::file(&problem.folder, "is interactive, so it has no output to check")
                    .fix("judge programs on its cases, with `ojudge test`"))
            }
        }
    }
}

fn sample(mut file: &File) -> io::Result<Excerpt> {
    file.rewind()?;
    excerpt(file, file.metadata()?.len())
}

fn errors_of(program: &Artifact, said: &Captured) -> Option<Excerpt> {
    let [head, tail] = [&said.head, &said.tail].map(|end| match str::from_utf8(end) {
        Ok(text) => program.in_authors_terms(text).into_bytes(),
        Err(_) => end.clone(),
    });
    let total = said.total_bytes - (said.head.len() + said.tail.len()) as u64
        + (head.len() + tail.len()) as u64;
    (total > 0).then(|| excerpt_ends(&head, &tail, total))
}

fn digest(mut output: &File) -> io::Result<String> {
    output.rewind()?;
    let mut start = read_at_most(output, DIGESTED_BYTES)?;
    // Two programs that differ only in layout have made the same mistake.
    start.retain(|byte| *byte != b'\r' && *byte != b' ');
    Ok(Hasher::new().bytes(start.trim_ascii_end()).finish().to_string())
}
