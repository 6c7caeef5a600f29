//! Tries one input: validates it, has the reference answer it, and judges the submission on it.

use std::sync::Arc;

use super::answers;
use crate::judge::verdict::no_grade;
use crate::model::{BuildFailure, BuildInfo, CaseResult, Measurements, Variation, Verdict};
use crate::problem::Case;
use crate::program::build::{Artifact, NotBuilt};
use crate::run::execute::case::CaseJudge;
use crate::run::plan::entry::PlanEntry;
use crate::run::tools::validator::validate;
use crate::run::trial::{Repeatable, Trials};
use crate::run::{Runner, Tool, Tools, Worker};
use crate::support::error::{Error, ErrorKind, Result};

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
    /// With the reference's answers. All of it is in memory.
    pub case: Case,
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

impl Trial {
    /// A result with this name that stands for all of the `trials` that passed.
    pub fn slowest_pass<'a>(
        name: &str,
        trials: impl Iterator<Item = &'a Self>,
    ) -> Option<CaseResult> {
        let measurements = trials.filter_map(|trial| match trial {
            Self::Passed(used) => Some(*used),
            _ => None,
        });
        Some(CaseResult {
            name: name.to_owned(),
            verdict: Verdict::Accepted,
            used: measurements.max_by_key(|used| used.cpu_time)?,
            ..CaseResult::default()
        })
    }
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

    /// Judges the submission on a case whose input is in memory, and whose answers are yet to be made.
    pub fn trial(&self, worker: &mut Worker, case: Case) -> Trial {
        self.try_case(worker, case).unwrap_or_else(Trial::Fault)
    }

    /// As [`Self::trial`], for a caller that is not on one of the runner's threads.
    pub fn single_trial(&self, case: &Case) -> Trial {
        self.runner.with_worker(|worker| self.trial(worker, case.clone()))
    }

    fn try_case(&self, worker: &mut Worker, mut case: Case) -> Result<Trial> {
        if let Some(complaint) = validate(worker, &self.tools, &case)? {
            return Ok(Trial::Invalid(complaint));
        }
        answers::fill_in(worker, &self.tools, &mut case)?;
        let result = judge_as_case(worker, &self.variations, &self.tools, &case);
        if result.verdict == Verdict::Accepted {
            return Ok(Trial::Passed(result.used));
        }
        if !result.verdict.is_failure() {
            return Err(Error::judge(result.message));
        }
        answers::require_checker_to_accept(worker, &self.tools, &case)?;
        Ok(Trial::Failed(Box::new(FailingInput { case, result })))
    }
}

/// Makes the trials that a plan would, so that an input fails here only if it would as a case.
pub fn judge_as_case(
    worker: &mut Worker,
    trials: &Trials,
    tools: &Tools,
    case: &Case,
) -> CaseResult {
    let mut result = trials.judge(worker, &InputRun { tools, case });
    no_grade::withhold_case(&mut result);
    result
}
