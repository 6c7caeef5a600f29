//! Judges one program on one case, and gathers the evidence for its verdict.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::Arc;

use super::attempt::{Attempt, input_file, limits_for, unreadable_output};
use super::setup::typed_command;
use crate::judge::checker::objective;
use crate::judge::compare::{self, compare};
use crate::judge::diagnose::isolation;
use crate::judge::evidence::excerpt::{excerpt, excerpt_ends};
use crate::judge::verdict::exit::missing_tool;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{CaseResult, Cause, Detail, Diff, Excerpt, JudgeFault, Verdict};
use crate::problem::{Case, Data, Expected, Problem};
use crate::program::build::Artifact;
use crate::run::{Tools, Worker};
use crate::sandbox::{Captured, Execution};
use crate::support::error::{AtPath, Result};
use crate::support::text::visible;
use crate::support::units::{ByteSize, millis};

impl Worker<'_> {
    pub fn judge(&mut self, tools: &Tools, program: &Arc<Artifact>, case: &Case) -> CaseResult {
        if case.test.is_some() {
            let result = self.judge_suite(tools.problem, program, case).remove(&case.name);
            return result.unwrap_or_else(|| tools.problem.unjudged(case));
        }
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
            // Under an objective, a checker judges the output of a case that has no answer too.
            None if tools.problem.objective.is_some()
                && tools.checker.is_some()
                && case.expected.output.is_none() =>
            {
                let expected = Expected { output: Some(Data::NOTHING), ..case.expected.clone() };
                self.run_and_check(tools, program, &Case { expected, ..case.clone() })
            }
            None => self.run_and_check(tools, program, case),
        };
        let judged = judged.map(|it| CaseResult { hint: case.hint_for(it.verdict), ..it });
        judged.unwrap_or_else(|error| {
            // A helper that is cancelled may fail in any way.
            let verdict =
                if self.runner.is_interrupted() { Verdict::Skipped } else { Verdict::JudgeError };
            let ruling = Ruling::new(verdict, JudgeFault::Error(error.to_string()));
            ruling.into_result(tools.problem.unjudged(case))
        })
    }

    fn run_and_check(
        &mut self,
        tools: &Tools,
        program: &Arc<Artifact>,
        case: &Case,
    ) -> Result<CaseResult> {
        let mut largest = ByteSize(0);
        for (_, answer) in case.answers() {
            largest = largest.max(answer.size()?);
        }
        let Attempt { execution, failure, left: outputs, .. } =
            self.run_case(tools.problem, program, case, largest)?;
        let (mut ruling, diffs) = match failure {
            Some(failure) if failure.wrong_exit_code().is_some() => {
                let checked = self.check(tools, case, Some(program), &outputs.files)?;
                wrong_exit_code(case, failure, checked)
            }
            Some(failure) => (failure, Vec::new()),
            None => self.check(tools, case, Some(program), &outputs.files)?,
        };
        if let Some(command) = case.given.command.as_ref().filter(|_| ruling.verdict.is_failure()) {
            ruling = missing_tool(command, &execution).unwrap_or(ruling);
        }
        let main = outputs.files.first().filter(|_| case.expected.output.is_some());
        let output = main.and_then(Option::as_ref).unwrap_or(&outputs.stdout);
        if tools.checker.is_none() && ruling.verdict == Verdict::Accepted {
            let found = objective::find(
                tools.problem,
                outputs.files.iter().flatten().chain([&outputs.stdout]),
                &execution.stderr,
            );
            ruling.objective = found.map_err(unreadable_output)?;
        }
        let value = objective::value(tools.problem, &mut ruling);
        let (mut evidence, mut output_digest) = (Detail::of_diffs(diffs), None);
        if case.expected.is_unanswered && ruling.verdict == Verdict::Accepted {
            ruling.cause = Cause::Unanswered;
            evidence.output = Some(sample(output).map_err(unreadable_output)?);
        } else if needs_evidence(ruling.verdict) {
            if let Some(doubt) = outputs.doubt {
                ruling = ruling.and(Cause::Suspected(Box::new(doubt.clone())));
                ruling.doubt = Some(doubt);
            }
            let printed = sample(output).map_err(unreadable_output)?;
            let is_shown =
                evidence.diffs().any(|it| it.label.as_deref() == case.output_channel().label());
            if printed.total_bytes > 0
                && matches!(main, Some(None))
                && let Cause::FileNotWritten { printed_instead, .. } = ruling.cause.main_mut()
            {
                *printed_instead = true;
            }
            evidence.output = (printed.total_bytes > 0 && !is_shown).then_some(printed);
            if ruling.verdict == Verdict::WrongAnswer {
                // Where several things are expected, the first that differs tells the mistake.
                let label = evidence.diff.as_ref().map(|diff| diff.label.as_deref());
                let mut all = case.answers().zip(&outputs.files);
                let wrong = all.find(|((channel, _), _)| Some(channel.label()) == label);
                let (answer, output) = wrong
                    .and_then(|((_, answer), file)| Some((answer, file.as_ref()?)))
                    .unwrap_or((case.answer(), output));
                let digest = compare::output_digest(
                    &tools.problem.comparison_of(&case.name),
                    answer,
                    output,
                );
                output_digest = Some(digest.map_err(unreadable_output)?);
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
        outputs: &[Option<File>],
    ) -> Result<(Ruling, Vec<Diff>)> {
        let how = tools.problem.comparison_of(&case.name);
        let mut ruling = Ruling::accepted();
        let mut faults = Vec::new();
        let mut diffs = Vec::new();
        let mut doubt = None;
        for (place, ((channel, answer), output)) in case.answers().zip(outputs).enumerate() {
            let is_main = place == 0 && case.expected.output.is_some();
            let label = visible(channel.label().unwrap_or_default().as_bytes());
            match (output, tools.checker.as_ref().filter(|_| is_main)) {
                (None, _) => {
                    faults.push(Cause::FileNotWritten { name: label, printed_instead: false })
                }
                (Some(output), Some(checker)) => {
                    ruling = self.ask_checker(checker, tools.problem, case, program, output)?;
                }
                (Some(output), None) => {
                    let Some(found) = compare(&how, answer, output).at(answer.place())? else {
                        continue;
                    };
                    faults.push(found.cause(if is_main { None } else { Some(label) }));
                    doubt = found.doubt;
                    diffs.push(Diff { label: channel.label().map(str::to_owned), ..found.diff });
                }
            }
        }
        if faults.is_empty() || !matches!(ruling.verdict, Verdict::Accepted | Verdict::WrongAnswer)
        {
            return Ok((ruling, diffs));
        }
        let checker_rejects = ruling.verdict == Verdict::WrongAnswer;
        let with_faults = |first: Cause| faults.iter().cloned().fold(first, Cause::and);
        let cause = with_faults(if checker_rejects { ruling.cause } else { Cause::None });
        let mut wrong = Ruling::new(Verdict::WrongAnswer, cause);
        wrong.student_cause = ruling.student_cause.map(with_faults);
        // A kinder comparison is known to pass the case only where one thing differs.
        if faults.len() == 1 && !checker_rejects {
            wrong.doubt = doubt;
        }
        Ok((wrong, diffs))
    }
}

/// `checked` is what the outputs alone would get.
fn wrong_exit_code(
    case: &Case,
    mut failure: Ruling,
    (checked, diffs): (Ruling, Vec<Diff>),
) -> (Ruling, Vec<Diff>) {
    let is_right = checked.verdict == Verdict::Accepted && case.expected.output.is_some();
    match case.expected.exit_code {
        None if is_right && case.given.command.is_none() => (failure.despite_right_output(), diffs),
        // Most likely a crash, which explains the output.
        None => (failure, Vec::new()),
        Some(_) => {
            // A checker's words are for the teacher, and for an output that is whole.
            if !diffs.is_empty() && checked.student_cause.is_none() {
                failure = failure.and(checked.cause);
            }
            (failure, diffs)
        }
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
    let verdict = ruling.verdict;
    let stderr = errors_of(program, &execution.stderr);
    let detail = if needs_evidence(verdict) {
        let input =
            case.given.input.as_ref().map(|input| input_file(problem, input)).transpose()?;
        let input = input.map(|input| sample(&input)).transpose().at(case.input().place())?;
        let command = typed_command(problem, program, case);
        let input = input.filter(|input| input.total_bytes > 0 || command.is_none());
        Some(Detail { command, input, stderr, ..evidence })
    } else {
        // A sanitizer's report, say.
        let stderr = stderr.filter(|_| case.expected.stderr.is_none());
        Some(Detail { stderr, output: evidence.output, ..Detail::default() })
    };
    let detail = detail.filter(|detail| *detail != Detail::default());
    let limits = limits_for(problem, case, program, ByteSize(0));
    let measured = CaseResult {
        used: execution.used,
        detail: detail.map(Box::new),
        time_limit_ms: (verdict == Verdict::TimeLimit).then(|| millis(limits.time)),
        memory_limit_kib: (verdict == Verdict::MemoryLimit).then_some(limits.memory.0 / 1024),
        ..problem.unjudged(case)
    };
    Ok(ruling.into_result(measured))
}

fn sample(mut file: &File) -> io::Result<Excerpt> {
    file.rewind()?;
    excerpt(file, file.metadata()?.len())
}

fn errors_of(program: &Artifact, said: &Captured) -> Option<Excerpt> {
    if said.total_bytes == 0 {
        return None;
    }
    let [head, tail] = [&said.head, &said.tail].map(|end| match str::from_utf8(end) {
        Ok(text) => program.in_authors_terms(text).into_bytes(),
        Err(_) => end.clone(),
    });
    let total = said.total_bytes - (said.head.len() + said.tail.len()) as u64
        + (head.len() + tail.len()) as u64;
    (total > 0).then(|| excerpt_ends(&head, &tail, total))
}
