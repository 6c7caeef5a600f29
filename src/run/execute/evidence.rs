//! Makes a case's result from a ruling, with the evidence that a report shows for it.

use std::fs::File;
use std::io::{self, Seek};

use super::batch::input_copy;
use super::case_run::CaseRun;
use super::command;
use crate::judge::diagnose::isolation;
use crate::judge::evidence::excerpt::{excerpt, excerpt_ends};
use crate::judge::verdict::ruling::Ruling;
use crate::model::{CaseResult, Detail, Excerpt, Isolation, Verdict};
use crate::program::build::Artifact;
use crate::sandbox::{Captured, Execution};
use crate::support::error::{AtPath, Result};
use crate::support::units::millis;

pub fn needs_evidence(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Accepted | Verdict::Skipped)
}

/// `of_output` is the evidence about the output. This adds the command, the input and standard error.
pub fn case_result(
    run: &CaseRun,
    ruling: Ruling,
    execution: &Execution,
    of_output: Detail,
) -> Result<CaseResult> {
    let mut result = run.problem.unjudged(run.case);
    result.used = execution.used;
    match ruling.verdict {
        Verdict::TimeLimit => result.time_limit_ms = Some(millis(run.limits().time)),
        Verdict::MemoryLimit => result.memory_limit_kib = Some(run.limits().memory.0 / 1024),
        _ => {}
    }
    let detail = if needs_evidence(ruling.verdict) {
        detail_of_failure(run, execution, of_output)?
    } else {
        detail_of_pass(run, execution, of_output)
    };
    if detail != Detail::default() {
        result.detail = Some(Box::new(detail));
    }
    Ok(ruling.into_result(result))
}

fn detail_of_failure(run: &CaseRun, execution: &Execution, of_output: Detail) -> Result<Detail> {
    let command = command::as_typed(run);
    let mut input = None;
    if let Some(data) = &run.case.given.input {
        let sample = sample(&input_copy(run.problem, data)?).at(data.place())?;
        // Beside a command, an empty input says nothing.
        if sample.total_bytes > 0 || command.is_none() {
            input = Some(sample);
        }
    }
    let stderr = stderr_excerpt(run.program, &execution.stderr);
    Ok(Detail { command, input, stderr, ..of_output })
}

/// Keeps what the program wrote to standard error unasked, such as a sanitizer's report.
fn detail_of_pass(run: &CaseRun, execution: &Execution, of_output: Detail) -> Detail {
    let mut detail = Detail { output: of_output.output, ..Detail::default() };
    if run.case.expected.stderr.is_none() {
        detail.stderr = stderr_excerpt(run.program, &execution.stderr);
    }
    detail
}

/// If the sandbox or the machine may have caused the result, that doubt replaces any other.
pub fn add_isolation_doubt(result: &mut CaseResult, execution: &Execution, level: Isolation) {
    if let Some(doubt) = isolation::doubt(result, execution, level) {
        result.doubt = Some(Box::new(doubt));
    }
}

/// An excerpt of the whole file, wherever its position is.
pub fn sample(mut file: &File) -> io::Result<Excerpt> {
    file.rewind()?;
    excerpt(file, file.metadata()?.len())
}

/// Standard error, with the paths of the build replaced by the names that the author knows.
fn stderr_excerpt(program: &Artifact, stderr: &Captured) -> Option<Excerpt> {
    let head = in_authors_terms(program, &stderr.head);
    let tail = in_authors_terms(program, &stderr.tail);
    let left_out = stderr.total_bytes - (stderr.head.len() + stderr.tail.len()) as u64;
    let total = left_out + (head.len() + tail.len()) as u64;
    if total == 0 {
        return None;
    }
    Some(excerpt_ends(&head, &tail, total))
}

fn in_authors_terms(program: &Artifact, bytes: &[u8]) -> Vec<u8> {
    match str::from_utf8(bytes) {
        Ok(text) => program.in_authors_terms(text).into_bytes(),
        Err(_) => bytes.to_vec(),
    }
}
