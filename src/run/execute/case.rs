//! Judges one program on one case: runs it, has its outputs checked, and gives the case's result.

use std::fs::File;
use std::io;
use std::sync::Arc;

use super::attempt::Attempt;
use super::batch::{self, Outputs};
use super::call;
use super::case_run::{CaseRun, CaseRunOptions};
use super::case_texts;
use super::check::{Checked, check_outputs};
use super::evidence::{add_isolation_doubt, case_result, needs_evidence, sample};
use super::interactive::{self, Interaction};
use super::shared_folder::{SharedFolder, SharedFolderResults};
use super::suite::SuiteJudge;
use super::worker::unreadable_output;
use crate::judge::checker::objective;
use crate::judge::compare;
use crate::judge::verdict::exit::missing_tool;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{
    CaseResult, Cause, Crash, Detail, Doubt, DoubtKind, JudgeFault, Variation, Verdict,
};
use crate::problem::{Case, Data};
use crate::program::build::Artifact;
use crate::run::tools::checker::BuiltChecker;
use crate::run::{Tools, Worker};
use crate::support::command::watch::{Watched, drops_exit_code};
use crate::support::error::Result;
use crate::support::units::ByteSize;

/// A built program with its problem's checker and interactor, ready to be judged on any case.
pub struct CaseJudge<'a> {
    pub(in crate::run) tools: &'a Tools<'a>,
    pub(in crate::run) program: &'a Arc<Artifact>,
    pub(in crate::run) options: CaseRunOptions,
}

impl<'a> CaseJudge<'a> {
    pub fn new(tools: &'a Tools<'a>, program: &'a Arc<Artifact>) -> Self {
        Self { tools, program, options: CaseRunOptions::default() }
    }

    pub fn varied(self, variation: Option<Variation>) -> Self {
        Self { options: CaseRunOptions { variation, ..self.options }, ..self }
    }

    /// A failure on the judge's side gives a `JE`.
    pub fn judge(&self, worker: &mut Worker, case: &Case) -> CaseResult {
        let problem = self.tools.problem;
        if case.test.is_some() {
            let suite = SuiteJudge { problem, program: self.program, options: self.options };
            return suite.judge_up_to(worker, case).result_of(problem, case);
        }
        match self.run_and_judge(worker, case) {
            Ok(result) => CaseResult { hint: case.hint_for(result.verdict), ..result },
            Err(error) => {
                // A helper that is cancelled may fail in any way.
                let is_interrupted = worker.runner.is_interrupted();
                let verdict = if is_interrupted { Verdict::Skipped } else { Verdict::JudgeError };
                let ruling = Ruling::new(verdict, JudgeFault::Error(error.to_string()));
                ruling.into_result(problem.unjudged(case))
            }
        }
    }

    /// Judges the cases up to `last` in order, each among the files that the one before left. No
    /// secret case comes before a public one.
    pub fn judge_in_shared_folder(&self, worker: &mut Worker, last: &Case) -> SharedFolderResults {
        let cases = self.tools.problem.cases.iter();
        let cases = cases.filter(|case| case.test.is_none() && (case.public || !last.public));
        let mut results = SharedFolderResults::new();
        worker.shared_folder = Some(SharedFolder::default());
        for case in cases {
            results.insert(case.name.clone(), self.judge(worker, case));
            worker.shared_folder.get_or_insert_default().go_to_next_case();
            if case.name == last.name {
                break;
            }
        }
        worker.shared_folder = None;
        results
    }

    fn run_and_judge(&self, worker: &mut Worker, case: &Case) -> Result<CaseResult> {
        let problem = self.tools.problem;
        let run = CaseRun { problem, program: self.program, case, options: self.options };
        if let Some(interactor) = &self.tools.interactor {
            return self.judge_interactive(worker, &run, interactor);
        }
        if self.options.variation == Some(Variation::FurtherLineEnds) {
            return self.judge_with_further_line_ends(worker, &run);
        }
        // Under an objective, a checker also judges the output of a case that has no answer.
        let checker_gives_value = problem.objective.is_some() && self.tools.checker.is_some();
        if checker_gives_value && case.expected.output.is_none() {
            let mut with_answer = case.clone();
            with_answer.expected.output = Some(Data::NOTHING);
            return self.judge_batch(worker, &CaseRun { case: &with_answer, ..run });
        }
        self.judge_batch(worker, &run)
    }

    /// A pause may have a prompt of its own, so an output that is nearly right passes this trial.
    fn judge_with_further_line_ends(
        &self,
        worker: &mut Worker,
        run: &CaseRun,
    ) -> Result<CaseResult> {
        let mut input = run.case.input().read(run.problem.reads_inputs_as())?;
        input.extend(b"\n\n\n");
        let mut case = run.case.clone();
        case.given.input = Some(Data::Bytes(input));
        let mut result = self.judge_batch(worker, &CaseRun { case: &case, ..*run })?;
        if result.verdict == Verdict::WrongAnswer && is_near_miss(result.doubt.as_deref()) {
            result.verdict = Verdict::Accepted;
        }
        Ok(result)
    }

    fn judge_interactive(
        &self,
        worker: &mut Worker,
        run: &CaseRun,
        interactor: &BuiltChecker,
    ) -> Result<CaseResult> {
        let Interaction { mut ruling, execution, transcript } =
            interactive::interact(worker, run, interactor, self.tools.checker.as_ref())?;
        let value = objective::value(run.problem, &mut ruling);
        let evidence = Detail { transcript: Some(transcript), ..Detail::default() };
        let mut result = case_result(run, ruling, &execution, evidence)?;
        result.objective = value;
        add_isolation_doubt(&mut result, &execution, worker.runner.isolation());
        Ok(result)
    }

    fn judge_batch(&self, worker: &mut Worker, run: &CaseRun) -> Result<CaseResult> {
        let attempt = batch::run(worker, run, largest_answer(run.case)?)?;
        let Checked { mut ruling, diffs } = self.rule_on(worker, run, &attempt)?;
        let Attempt { execution, outputs, .. } = &attempt;

        // Without a checker to print it, an objective's value is in the program's own outputs.
        if self.tools.checker.is_none() && ruling.verdict == Verdict::Accepted {
            let files = outputs.files.iter().flatten().chain([&outputs.stdout]);
            ruling.objective = objective::find(run.problem, files, &execution.stderr)
                .map_err(unreadable_output)?;
        }
        let value = objective::value(run.problem, &mut ruling);

        let mut evidence = Detail::of_diffs(diffs);
        if run.case.expected.is_unanswered && ruling.verdict == Verdict::Accepted {
            ruling.cause = Cause::Unanswered;
            let shown = sample(main_output(run.case, outputs)).map_err(unreadable_output)?;
            evidence.output = Some(shown);
        } else if needs_evidence(ruling.verdict) {
            ruling = explain_failure(run.case, outputs, ruling, &mut evidence)
                .map_err(unreadable_output)?;
        }
        let mut output_digest = None;
        if ruling.verdict == Verdict::WrongAnswer {
            output_digest =
                Some(mistake_digest(run, outputs, &evidence).map_err(unreadable_output)?);
        }

        let mut result = case_result(run, ruling, execution, evidence)?;
        if result.verdict.is_failure() {
            case_texts::add(run, outputs, &mut result)?;
        }
        result.objective = value;
        result.output_digest = output_digest;
        if self.tools.checker.is_some() && result.verdict == Verdict::Accepted {
            let digest = compare::exact_digest(outputs.files.iter().flatten());
            result.accepted_digest = Some(digest.map_err(unreadable_output)?);
        }
        add_isolation_doubt(&mut result, execution, worker.runner.isolation());
        Ok(result)
    }

    /// Weighs how the run ended together with what it wrote.
    fn rule_on(
        &self,
        worker: &mut Worker,
        run: &CaseRun,
        attempt: &Attempt<Outputs>,
    ) -> Result<Checked> {
        let has_exited = attempt.failure.as_ref().is_none_or(|how| how.wrong_exit_code().is_some());
        if has_exited && run.problem.function().is_some() {
            return call::rule_on(worker, self.tools, run, attempt);
        }
        let case = run.case;
        let files = &attempt.outputs.files;
        let mut checked = match attempt.failure.clone() {
            None => check_outputs(worker, self.tools, case, Some(self.program), files)?,
            Some(failure) if failure.wrong_exit_code().is_some() => {
                let of_outputs =
                    check_outputs(worker, self.tools, case, Some(self.program), files)?;
                with_wrong_exit_code(case, failure, of_outputs)
            }
            Some(failure) => Checked { ruling: failure, diffs: Vec::new() },
        };
        if checked.ruling.verdict.is_failure()
            && let Some(command) = &case.given.command
            && let Some(ruling) = missing_tool(command, &attempt.execution)
        {
            checked.ruling = ruling;
        }
        Ok(checked)
    }
}

fn largest_answer(case: &Case) -> Result<ByteSize> {
    let mut largest = ByteSize(0);
    for (_, answer) in case.answers() {
        largest = largest.max(answer.size()?);
    }
    Ok(largest)
}

/// The run fails by its exit code. Adds what is worth saying of its outputs.
fn with_wrong_exit_code(case: &Case, failure: Ruling, of_outputs: Checked) -> Checked {
    let Checked { ruling: outputs_ruling, diffs } = of_outputs;
    if case.expected.exit_code.is_some() {
        // A checker's words are left out: they are for the teacher, and for an output that is whole.
        if diffs.is_empty() || outputs_ruling.student_cause.is_some() {
            return Checked { ruling: failure, diffs };
        }
        return Checked { ruling: failure.and(outputs_ruling.cause), diffs };
    }
    let is_right = outputs_ruling.verdict == Verdict::Accepted && case.expected.output.is_some();
    if is_right && is_programs_own_exit_code(case) {
        return Checked { ruling: failure.despite_right_output(), diffs };
    }
    if is_near_miss(outputs_ruling.doubt.as_ref()) && is_programs_own_exit_code(case) {
        return Checked { ruling: Ruling { doubt: outputs_ruling.doubt, ..failure }, diffs };
    }
    // Most likely a crash, which explains any difference.
    Checked { ruling: failure, diffs: Vec::new() }
}

fn is_near_miss(doubt: Option<&Doubt>) -> bool {
    doubt.is_some_and(|doubt| doubt.kind == DoubtKind::NearMiss)
}

/// The exit code of a case's command may be a tool's verdict, as with `valgrind`. That of a line
/// which only passes the output on is the program's.
fn is_programs_own_exit_code(case: &Case) -> bool {
    let Some(command) = &case.given.command else { return true };
    command.line().is_some_and(|line| drops_exit_code(line, Watched::CallsOf("{program}")))
}

/// The output that the case's answer is for, or else standard output.
fn main_output<'a>(case: &Case, outputs: &'a Outputs) -> &'a File {
    match outputs.files.first() {
        Some(Some(file)) if case.expected.output.is_some() => file,
        _ => &outputs.stdout,
    }
}

/// Adds to the ruling where the output may have gone instead, and to `evidence` the output itself.
fn explain_failure(
    case: &Case,
    outputs: &Outputs,
    mut ruling: Ruling,
    evidence: &mut Detail,
) -> io::Result<Ruling> {
    let is_finding = matches!(ruling.cause.crash(), Some(Crash::Sanitizer { .. }));
    if !is_finding && let Some(doubt) = &outputs.doubt {
        ruling = ruling.and(Cause::Suspected(Box::new(doubt.clone())));
        ruling.doubt = Some(doubt.clone());
    }
    let output = sample(main_output(case, outputs))?;
    // The message tells all of a function driver's reply.
    if output.total_bytes == 0 || matches!(ruling.cause.main(), Cause::Call { .. }) {
        return Ok(ruling);
    }
    let lacks_main_file = case.expected.output.is_some() && outputs.files[0].is_none();
    if lacks_main_file
        && let Cause::FileNotWritten { printed_instead, .. } = ruling.cause.main_mut()
    {
        *printed_instead = true;
    }
    let main_label = case.output_channel().label();
    let is_in_a_diff = evidence.diffs().any(|diff| diff.label.as_deref() == main_label);
    if !is_in_a_diff {
        evidence.output = Some(output);
    }
    Ok(ruling)
}

/// Equal for two programs that give the same wrong output. Where several outputs are expected, the
/// first that differs counts.
fn mistake_digest(run: &CaseRun, outputs: &Outputs, evidence: &Detail) -> io::Result<String> {
    let comparison = run.problem.comparison_of(&run.case.name);
    if let Some(diff) = &evidence.diff {
        let mut pairs = run.case.answers().zip(&outputs.files);
        let differing = pairs.find(|((channel, _), _)| channel.label() == diff.label.as_deref());
        if let Some(((_, answer), Some(output))) = differing {
            return compare::output_digest(&comparison, answer, output);
        }
    }
    compare::output_digest(&comparison, run.case.answer(), main_output(run.case, outputs))
}
