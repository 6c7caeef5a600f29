//! Reads the reply of a `[function]` problem's driver, which `program/language/drivers/call.py`
//! describes. A value goes on to be checked as any output is; all else is decided here.

use std::io::Seek;
use std::sync::Arc;

use super::attempt::Attempt;
use super::batch::{self, Outputs};
use super::case_run::CaseRun;
use super::check::{Checked, check_other_outputs, check_outputs};
use super::worker::unreadable_output;
use crate::judge::compare::QUOTED_COLUMNS;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{CallFault, Cause, Difference, JudgeFault, Verdict, Wanted};
use crate::problem::{Case, Data, Exception, ReadAs};
use crate::run::{Tools, Worker};
use crate::support::error::{AtPath, Result};
use crate::support::files::read_at_most;
use crate::support::signs::Sign;
use crate::support::text::{clip, visible};
use crate::support::units::ByteSize;

/// So much of a reply, an input or an answer says all that a message needs.
const READ_BYTES: u64 = 4096;
const BROKEN: &str = "broken";

/// For a run that ended by itself, within its limits.
pub fn rule_on(
    worker: &mut Worker,
    tools: &Tools,
    run: &CaseRun,
    attempt: &Attempt<Outputs>,
) -> Result<Checked> {
    let reply = reply_of(attempt)?;
    let stderr = run.program.in_authors_terms(&attempt.execution.stderr.text());
    let answer = start_of(run.case.answer())?;
    let expected_exception = Exception::parse(&answer);
    let expected = match &expected_exception {
        Some(exception) => Wanted::Exception(visible(exception.name.as_bytes())),
        None if answer.is_empty() || tools.checker.is_some() => Wanted::Unknown,
        None => Wanted::Value(quoted(&answer)),
    };

    let ruling = if reply.is_empty() || reply == BROKEN {
        match attempt.failure.clone() {
            _ if reply == BROKEN && is_problem_at_fault(worker, run)? => {
                let said = visible(stderr.lines().last().unwrap_or_default().as_bytes());
                Ruling::judge_error(JudgeFault::BrokenCall { said })
            }
            Some(failure) => failure,
            None => failed(run.case, Verdict::RuntimeError, CallFault::NeverReturned)?,
        }
    } else if let Some(name) = reply.strip_prefix("lacks ") {
        failed(run.case, Verdict::RuntimeError, CallFault::NeedsName { name: quoted(name) })?
    } else if let Some(raised) = Exception::parse(&reply) {
        if expected_exception.is_some_and(|expected| raised.is_a(&expected)) {
            return check_other_outputs(worker, tools, run.case, &attempt.outputs.files);
        }
        let exception = quoted(&raised.name);
        let fault = CallFault::Raised { exception, place: last_place(&stderr), expected };
        failed(run.case, Verdict::RuntimeError, fault)?
    } else if attempt.failure.is_some() || expected_exception.is_some() {
        let fault = CallFault::Returned { got: quoted(&reply), expected, printed_instead: false };
        failed(run.case, Verdict::WrongAnswer, fault)?
    } else {
        let files = &attempt.outputs.files;
        let checked = check_outputs(worker, tools, run.case, Some(run.program), files)?;
        return in_terms_of_call(checked, run.case, &stderr);
    };
    Ok(Checked { ruling, diffs: Vec::new() })
}

/// Any program can forge the reply `broken`, so the driver must give it for an empty program too.
fn is_problem_at_fault(worker: &mut Worker, run: &CaseRun) -> Result<bool> {
    let Some(Ok(empty)) = worker.runner.builder.build_empty(&run.program.language) else {
        return Ok(true);
    };
    let attempt = batch::run(worker, &CaseRun { program: &Arc::new(empty), ..*run }, ByteSize(0))?;
    Ok(reply_of(&attempt)? == BROKEN)
}

fn in_terms_of_call(mut checked: Checked, case: &Case, printed: &str) -> Result<Checked> {
    let cause = checked.ruling.cause.main_mut();
    if let Cause::WrongOutput { difference: Difference::WrongValue { expected, got }, .. } = cause {
        let unquoted = expected.trim_matches(['\'', '"']);
        let printed_instead = got == "None" && printed.lines().any(|line| line.ends_with(unquoted));
        let expected = Wanted::Value(expected.clone());
        let fault = CallFault::Returned { got: got.clone(), expected, printed_instead };
        *cause = Cause::Call { call: call_of(case)?, fault };
    }
    Ok(checked)
}

fn failed(case: &Case, verdict: Verdict, fault: CallFault) -> Result<Ruling> {
    Ok(Ruling::new(verdict, Cause::Call { call: call_of(case)?, fault }))
}

/// The input on one line.
fn call_of(case: &Case) -> Result<String> {
    let input = start_of(case.input())?;
    let lines: Vec<_> = input.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    Ok(quoted(&lines.join("; ")))
}

/// The last line that a traceback names.
fn last_place(stderr: &str) -> Option<String> {
    let frame = stderr.lines().rev().find_map(|line| Sign::TracebackFrame.captures(line))?;
    Some(quoted(&format!("{}:{}", &frame["file"], &frame["line"])))
}

fn reply_of(attempt: &Attempt<Outputs>) -> Result<String> {
    let mut stdout = &attempt.outputs.stdout;
    let start = stdout.rewind().and_then(|()| read_at_most(stdout, READ_BYTES));
    stdout.rewind().map_err(unreadable_output)?;
    Ok(trimmed(&start.map_err(unreadable_output)?))
}

fn start_of(data: &Data) -> Result<String> {
    let start = data.open(ReadAs::Text).and_then(|text| read_at_most(text, READ_BYTES));
    Ok(trimmed(&start.at(data.place())?))
}

fn trimmed(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.trim_ascii()).into_owned()
}

fn quoted(text: &str) -> String {
    clip(text.as_bytes(), QUOTED_COLUMNS)
}
