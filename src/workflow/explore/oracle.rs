//! Tries one input: validates it, has the reference answer it, and judges the submission on it.

use std::fs::File;
use std::sync::Arc;

use crate::judge::verdict::no_grade;
use crate::model::{BuildFailure, BuildInfo, CaseResult, Measurements, Variation, Verdict};
use crate::problem::{Case, Check, Data, ReadAs};
use crate::program::build::{Artifact, NotBuilt};
use crate::run::execute::case::CaseJudge;
use crate::run::execute::check::check_outputs;
use crate::run::plan::entry::PlanEntry;
use crate::run::tools::reference::solve;
use crate::run::tools::validator::validate;
use crate::run::trial::{Repeatable, Trials};
use crate::run::{Runner, Tool, Tools, Worker};
use crate::sandbox;
use crate::support::error::{AtPath, Error, ErrorKind, Result};
use crate::support::files::read_at_most;

/// The problem's programs that it takes to judge an input.
pub const JUDGING_TOOLS: &[Tool] =
    &[Tool::Interactor, Tool::Checker, Tool::Reference, Tool::Validator];

/// Told now and then, from any thread, how far the work has come.
pub type Status<'a> = &'a (dyn Fn(String) + Sync);

/// A submission and its problem's programs, built.
pub struct Oracle<'a> {
    pub runner: &'a Runner,
    pub status: Status<'a>,
    pub submission: Arc<Artifact>,
    pub tools: Tools<'a>,
    /// So that an input fails here only if it would as a case.
    variations: Trials<'a>,
}

/// The submission on one input.
struct InputRun<'a> {
    tools: &'a Tools<'a>,
    case: &'a Case,
}

impl Repeatable for InputRun<'_> {
    fn case(&self) -> &Case {
        self.case
    }

    fn judge(
        &self,
        worker: &mut Worker,
        program: &Arc<Artifact>,
        variation: Option<Variation>,
    ) -> CaseResult {
        CaseJudge::new(self.tools, program).varied(variation).judge(worker, self.case)
    }

    fn is_changed_by(&self, variation: Variation) -> bool {
        !variation.is_for_tests()
    }

    /// Inputs have no order.
    fn wait_for_earlier_cases(&self) {}
}

/// What came of building an oracle's programs.
pub struct OracleBuild<'a> {
    /// The error's verdict is `CE` for the submission, and `JE` for one of the problem's programs.
    pub oracle: Result<Oracle<'a>, NotBuilt>,
    /// How the submission was built, whether or not it compiled.
    pub info: Option<BuildInfo>,
}

/// A valid input that the reference solves and the submission does not.
pub struct FailingInput {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub result: CaseResult,
}

pub enum Trial {
    Passed(Measurements),
    Failed(Box<FailingInput>),
    /// With what the validator said.
    Invalid(String),
    /// The judge's side failed, or was interrupted: nothing is known about the submission.
    Fault(Error),
}

impl<'a> Oracle<'a> {
    /// Fails only for a mistake of the user's, such as a tool that cannot be read.
    pub fn build(
        runner: &'a Runner,
        entry: &'a PlanEntry<'a>,
        tools: &[Tool],
        status: Status<'a>,
    ) -> Result<OracleBuild<'a>> {
        status("building".to_owned());
        let submission = runner.build_all(&[entry.problem], tools, &[entry], &|_| {}).remove(0);
        let info = match &submission {
            Ok(artifact) => Some(artifact.info.clone()),
            Err(failure) => failure.info.as_deref().cloned(),
        };
        let oracle = match (submission, runner.build_tools(entry.problem, tools)) {
            (Ok(submission), Ok(tools)) => {
                let variations = Trials::new(entry, submission.clone());
                Ok(Self { runner, status, submission, tools, variations })
            }
            (_, Err(error)) if error.kind != ErrorKind::Judge => return Err(error),
            _ if runner.is_interrupted() => {
                Err(NotBuilt::new(Verdict::Skipped, BuildFailure::Interrupted))
            }
            (_, Err(error)) => Err(NotBuilt::new(Verdict::JudgeError, error)),
            (Err(failure), _) => Err(failure),
        };
        Ok(OracleBuild { oracle, info })
    }

    /// The input is judged as the case `name`, which decides the limits and arguments that apply.
    pub fn trial(&self, worker: &mut Worker, name: &str, input: Vec<u8>) -> Trial {
        self.try_input(worker, name, input).unwrap_or_else(Trial::Fault)
    }

    /// As [`Self::trial`], for a caller that is not on one of the runner's threads.
    pub fn single_trial(&self, name: &str, input: &[u8]) -> Trial {
        self.runner
            .map(&[input], |worker, input| self.trial(worker, name, input.to_vec()))
            .remove(0)
    }

    fn try_input(&self, worker: &mut Worker, name: &str, input: Vec<u8>) -> Result<Trial> {
        let mut case = self.tools.problem.new_case(name, Some(Data::Bytes(input.clone())))?;
        if let Some(complaint) = validate(worker, &self.tools, &case)? {
            return Ok(Trial::Invalid(complaint));
        }
        self.fill_in_answers(worker, &mut case)?;
        let answer = case.answer().read(ReadAs::Bytes)?;
        let mut result =
            self.variations.judge(worker, &InputRun { tools: &self.tools, case: &case });
        no_grade::withhold_case(&mut result);
        if result.verdict == Verdict::Accepted {
            return Ok(Trial::Passed(result.used));
        }
        if !result.verdict.is_failure() {
            return Err(Error::judge(result.message));
        }
        self.require_checker_to_accept(worker, &case, &answer)?;
        Ok(Trial::Failed(Box::new(FailingInput { input, answer, result })))
    }

    /// Has the case expect what the reference does on it.
    fn fill_in_answers(&self, worker: &mut Worker, case: &mut Case) -> Result<()> {
        // An interactive case has an empty answer, and the reference solves it by being accepted.
        if self.tools.problem.check.is_interactive()
            && let Some(reference) = &self.tools.reference
        {
            case.expected.output = Some(Data::NOTHING);
            let result = CaseJudge::new(&self.tools, reference).judge(worker, case);
            if result.verdict != Verdict::Accepted {
                return Err(Error::tool(result.message).context("the reference failed"));
            }
            return Ok(());
        }
        let solution = solve(worker, &self.tools, case)?;
        case.expected.files = solution
            .files
            .into_iter()
            .map(|(name, file)| Ok((name, read_answer(file)?)))
            .collect::<Result<_>>()?;
        case.expected.output = solution.output.map(read_answer).transpose()?;
        case.expected.stderr = solution.stderr.map(read_answer).transpose()?;
        Ok(())
    }

    /// A checker that refuses even the reference's answer says nothing about the submission.
    fn require_checker_to_accept(
        &self,
        worker: &mut Worker,
        case: &Case,
        answer: &[u8],
    ) -> Result<()> {
        let has_checker = matches!(self.tools.problem.check, Check::Checker(_));
        if !has_checker || case.expected.output.is_none() {
            return Ok(());
        }
        let output = sandbox::input_file(&mut &answer[..]).at("the answer")?;
        let ruling = check_outputs(worker, &self.tools, case, None, &[Some(output)])?.ruling;
        if ruling.verdict != Verdict::Accepted {
            let context = "the checker does not accept the reference's own answer";
            return Err(Error::tool(ruling.cause).context(context));
        }
        Ok(())
    }
}

fn read_answer(file: File) -> Result<Data> {
    read_at_most(file, u64::MAX).at("the answer").map(Data::Bytes)
}
