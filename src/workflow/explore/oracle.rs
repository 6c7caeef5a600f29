//! Tries one input: validates it, has the reference answer it, and judges the submission on it.

use std::sync::Arc;

use super::stress::Status;
use crate::model::{CaseResult, Measurements, Verdict};
use crate::problem::{Check, Data};
use crate::program::build::Artifact;
use crate::run::{Runner, Tools, Worker};
use crate::sandbox;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_at_most;

/// The programs of a stress test, built.
pub struct Tester<'a> {
    pub runner: &'a Runner,
    pub status: Status<'a>,
    pub submission: Arc<Artifact>,
    pub tools: Tools<'a>,
}

/// A valid input that the reference solves and the submission does not.
pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub result: CaseResult,
}

pub enum Trial {
    Passed(Measurements),
    Failed(Box<Failure>),
    /// With what the validator said.
    Invalid(String),
    /// The judge's side failed, or was interrupted: nothing is known about the submission.
    Fault(Error),
}

impl Tester<'_> {
    /// `name` is that of the case whose limits and arguments apply.
    pub fn trial(&self, worker: &mut Worker, name: &str, input: Vec<u8>) -> Trial {
        self.try_input(worker, name, input).unwrap_or_else(Trial::Fault)
    }

    fn try_input(&self, worker: &mut Worker, name: &str, input: Vec<u8>) -> Result<Trial> {
        let (tools, problem) = (&self.tools, self.tools.problem);
        let mut case = problem.new_case(name, Some(Data::Bytes(input.clone())))?;
        if let Some(said) = worker.validate(tools, &case)? {
            return Ok(Trial::Invalid(said));
        }
        match tools.reference.as_ref().filter(|_| problem.check.is_interactive()) {
            // An interactive case has an empty answer, and the reference solves it by being accepted.
            Some(reference) => {
                case.expected.output = Some(Data::NOTHING);
                let result = worker.judge(tools, reference, &case);
                if result.verdict != Verdict::Accepted {
                    return Err(Error::tool(result.message).context("the reference failed"));
                }
            }
            None => {
                let solution = worker.solve(tools, &case)?;
                let read = |file| read_at_most(file, u64::MAX).at("the answer").map(Data::Bytes);
                let files = solution.files.into_iter().map(|(name, file)| Ok((name, read(file)?)));
                case.expected.files = files.collect::<Result<_>>()?;
                case.expected.output = solution.output.map(read).transpose()?;
                case.expected.stderr = solution.stderr.map(read).transpose()?;
            }
        }
        let answer = case.answer().read(true)?;
        let result = worker.judge(tools, &self.submission, &case);
        if result.verdict == Verdict::Accepted {
            return Ok(Trial::Passed(result.used));
        } else if !result.verdict.is_failure() {
            return Err(Error::judge(result.message));
        }
        if matches!(problem.check, Check::Checker(_)) && case.expected.output.is_some() {
            let output = sandbox::input_file(&mut &answer[..]).at("the answer")?;
            let (ruling, _) = worker.check(tools, &case, None, &[Some(output)])?;
            if ruling.verdict != Verdict::Accepted {
                let cause = "the checker does not accept the reference's own answer";
                return Err(Error::tool(ruling.cause).context(cause));
            }
        }
        Ok(Trial::Failed(Box::new(Failure { input, answer, result })))
    }
}
