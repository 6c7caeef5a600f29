//! Asks a problem's validators whether an input is valid.

use std::os::fd::AsFd;

use super::build::Validator;
use super::invoke::{self, TOOL_LIMITS};
use crate::problem::{Case, Problem};
use crate::run::execute::batch::input_copy;
use crate::run::{Tools, Worker};
use crate::sandbox::Termination;
use crate::support::error::{Error, Result};
use crate::support::units::ByteSize;

/// Why the case's input is not valid, in the words of the first validator that refuses it.
pub fn validate(worker: &mut Worker, tools: &Tools, case: &Case) -> Result<Option<String>> {
    if case.given.input.is_none() {
        return Ok(None);
    }
    for validator in &tools.validators {
        if let Some(refusal) = ask(worker, validator, tools.problem, case)? {
            return Ok(Some(refusal));
        }
    }
    Ok(None)
}

/// The validator's refusal, if it refuses.
fn ask(
    worker: &mut Worker,
    validator: &Validator,
    problem: &Problem,
    case: &Case,
) -> Result<Option<String>> {
    let Validator { path, artifact } = validator;
    let stdin = input_copy(problem, case.input())?;
    let mut job = artifact.job(problem.validator_args(path, &case.name), TOOL_LIMITS);
    job.stdin = Some(stdin.as_fd());
    let execution = invoke::execute(worker, artifact, job)?;
    if let Some(failure) = execution.broken_limit(&TOOL_LIMITS, ByteSize(0)) {
        return Err(Error::judge(format!("the validator failed: {}", failure.cause)));
    }

    let valid_code = problem.authoring.validator_protocol.valid_exit_code();
    let termination = &execution.termination;
    if *termination == Termination::Exited(valid_code) {
        return Ok(None);
    }
    // Each of these codes means "valid" in one of the protocols.
    if matches!(termination, Termination::Exited(0 | 42)) {
        return Ok(Some(format!(
            "the validator {termination}, not {valid_code}; see `protocol` under [validate]"
        )));
    }
    let said = artifact.in_authors_terms(&execution.stderr.message());
    if said.is_empty() {
        return Ok(Some(format!("the validator {termination}")));
    }
    Ok(Some(said))
}
