//! Has the reference answer a new case.

use std::fs::File;

use crate::model::Verdict;
use crate::problem::{Case, Check, Data, ReadAs};
use crate::run::execute::case::CaseJudge;
use crate::run::execute::check::check_outputs;
use crate::run::tools::reference::solve;
use crate::run::{Tools, Worker};
use crate::sandbox;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_at_most;

/// Has the case expect what the reference does on it. The answers are kept in memory.
pub fn fill_in(worker: &mut Worker, tools: &Tools, case: &mut Case) -> Result<()> {
    // An interactive case has an empty answer, and the reference solves it by being accepted.
    if tools.problem.check.is_interactive()
        && let Some(reference) = &tools.reference
    {
        case.expected.output = Some(Data::NOTHING);
        let result = CaseJudge::new(tools, reference).judge(worker, case);
        if result.verdict != Verdict::Accepted {
            return Err(Error::tool(result.message).context("the reference failed"));
        }
        return Ok(());
    }
    let solution = solve(worker, tools, case)?;
    case.expected.files = solution
        .files
        .into_iter()
        .map(|(name, file)| Ok((name, read_answer(file)?)))
        .collect::<Result<_>>()?;
    case.expected.output = solution.output.map(read_answer).transpose()?;
    case.expected.stderr = solution.stderr.map(read_answer).transpose()?;
    Ok(())
}

/// A checker that refuses even the reference's answer says nothing about a submission.
pub fn require_checker_to_accept(worker: &mut Worker, tools: &Tools, case: &Case) -> Result<()> {
    let has_checker = matches!(tools.problem.check, Check::Checker(_));
    if !has_checker || case.expected.output.is_none() {
        return Ok(());
    }
    let answer = case.answer().read(ReadAs::Bytes)?;
    let output = sandbox::input_file(&mut &answer[..]).at("the answer")?;
    let ruling = check_outputs(worker, tools, case, None, &[Some(output)])?.ruling;
    if ruling.verdict != Verdict::Accepted {
        let context = "the checker does not accept the reference's own answer";
        return Err(Error::tool(ruling.cause).context(context));
    }
    Ok(())
}

fn read_answer(file: File) -> Result<Data> {
    read_at_most(file, u64::MAX).at("the answer").map(Data::Bytes)
}

/// The bytes of a new case's input or answer.
pub fn in_memory(data: &Data) -> &[u8] {
    match data {
        Data::Bytes(bytes) => bytes,
        Data::File(_) => unreachable!("a new case is kept in memory"),
    }
}
