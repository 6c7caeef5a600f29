//! Judges one program on one case, and gathers the evidence for its verdict.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::Arc;

use super::attempt::{Attempt, input_file, unreadable_output};
use super::{Tools, Worker};
use crate::judge::compare::compare;
use crate::judge::excerpt::{excerpt, excerpt_ends};
use crate::judge::execution::Ruling;
use crate::judge::{isolation, objective};
use crate::model::{CaseResult, Detail, Diff, Excerpt, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::Artifact;
use crate::sandbox::{Captured, Execution};
use crate::support::digest::Hasher;
use crate::support::error::{AtPath, Result};
use crate::support::files::read_at_most;

/// So much of a wrong output tells it from another.
const DIGESTED_BYTES: u64 = 1 << 20;

impl Worker<'_> {
    pub fn judge(&mut self, tools: &Tools, program: &Arc<Artifact>, case: &Case) -> CaseResult {
        let judged = match &tools.interactor {
            Some(interactor) => self.interact(tools, interactor, program, case).and_then(
                |(mut ruling, execution, transcript)| {
                    let objective = objective::value(tools.problem, &mut ruling);
                    let evidence = Detail { transcript: Some(transcript), ..Detail::default() };
                    let result =
                        result_of(tools.problem, program, case, ruling, &execution, evidence)?;
                    Ok(self.with_isolation_doubt(
                        CaseResult { objective, ..result },
                        program,
                        &execution,
                    ))
                },
            ),
            None => self.run_and_check(tools, program, case),
        };
        judged.unwrap_or_else(|error| {
            // A helper that is cancelled may fail in any way.
            let verdict =
                if self.runner.is_interrupted() { Verdict::Skipped } else { Verdict::JudgeError };
            CaseResult { verdict, message: error.to_string(), ..tools.problem.unjudged(case) }
        })
    }

    fn run_and_check(
        &mut self,
        tools: &Tools,
        program: &Arc<Artifact>,
        case: &Case,
    ) -> Result<CaseResult> {
        let Attempt { execution, failure, left: outputs, .. } =
            self.run_case(tools.problem, program, case, case.answer().size()?)?;
        let (mut ruling, diffs) = match failure {
            Some(failure) => {
                let is_right = failure.is_for_exit_code(&execution)
                    && self.check(tools, case, Some(program), &outputs.files)?.0.verdict
                        == Verdict::Accepted;
                (if is_right { failure.despite_right_output() } else { failure }, Vec::new())
            }
            None => self.check(tools, case, Some(program), &outputs.files)?,
        };
        if tools.checker.is_none() && ruling.verdict == Verdict::Accepted {
            let found = objective::find(tools.problem, &outputs.files, &execution.stderr);
            ruling.objective = found.map_err(unreadable_output)?;
        }
        let (mut evidence, mut output_digest) = (Detail::of_diffs(diffs), None);
        let value = objective::value(tools.problem, &mut ruling);
        if let Some(output) = outputs.files.first().filter(|_| needs_evidence(ruling.verdict)) {
            if let Some(doubt) = outputs.doubt {
                ruling.message += &format!("\n{}", doubt.cause);
                ruling.doubt = Some(doubt);
            }
            let printed = sample(output).map_err(unreadable_output)?;
            evidence.output =
                (printed.total_bytes > 0 && evidence.diff.is_none()).then_some(printed);
            if ruling.verdict == Verdict::WrongAnswer {
                output_digest = Some(digest(output).map_err(unreadable_output)?);
            }
        }
        let result = result_of(tools.problem, program, case, ruling, &execution, evidence)?;
        let result = CaseResult { output_digest, objective: value, ..result };
        Ok(self.with_isolation_doubt(result, program, &execution))
    }

    fn with_isolation_doubt(
        &self,
        result: CaseResult,
        program: &Artifact,
        execution: &Execution,
    ) -> CaseResult {
        let confinement = program.view.as_ref().map(|view| (self.runner.isolation(), view));
        let doubt = isolation::doubt(&result, execution, confinement, || program.source_text());
        CaseResult { doubt: doubt.map(Box::new).or(result.doubt), ..result }
    }

    /// Whether `outputs`, one for each of the case's answers, are right, and how they differ
    /// where a comparison can tell.
    pub fn check(
        &mut self,
        tools: &Tools,
        case: &Case,
        program: Option<&Artifact>,
        outputs: &[File],
    ) -> Result<(Ruling, Vec<Diff>)> {
        if let Some((checker, output)) = tools.checker.as_ref().zip(outputs.first()) {
            return Ok((
                self.ask_checker(checker, tools.problem, case, program, output)?,
                Vec::new(),
            ));
        }
        let how = tools.problem.comparison_of(&case.name);
        let (mut messages, mut diffs, mut doubt) = (Vec::new(), Vec::new(), None);
        for ((name, answer), output) in case.answers().zip(outputs) {
            if let Some(found) = compare(&how, answer, output).at(answer.place())? {
                // A comparison is known to pass the case only where one thing differs.
                doubt = found.doubt.filter(|_| diffs.is_empty());
                messages.push(found.message);
                diffs.push(Diff { label: name.map(str::to_owned), ..found.diff });
            }
        }
        let verdict = if diffs.is_empty() { Verdict::Accepted } else { Verdict::WrongAnswer };
        Ok((Ruling { doubt, ..Ruling::new(verdict, messages.join("\n")) }, diffs))
    }
}

fn needs_evidence(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Accepted | Verdict::Skipped)
}

fn result_of(
    problem: &Problem,
    program: &Artifact,
    case: &Case,
    ruling: Ruling,
    execution: &Execution,
    evidence: Detail,
) -> Result<CaseResult> {
    let Ruling { verdict, message, student_message, credit, doubt, objective: _ } = ruling;
    let stderr = errors_of(program, &execution.stderr);
    let detail = if needs_evidence(verdict) {
        let input = sample(&input_file(problem, case.input())?).at(case.input().place())?;
        Some(Detail { input: Some(input), stderr, ..evidence })
    } else {
        // A sanitizer's report, say.
        stderr.is_some().then(|| Detail { stderr, ..Detail::default() })
    };
    let (doubt, detail, used) = (doubt.map(Box::new), detail.map(Box::new), execution.used);
    let blank = problem.unjudged(case);
    Ok(CaseResult { verdict, message, student_message, credit, doubt, used, detail, ..blank })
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
