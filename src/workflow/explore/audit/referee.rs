//! Has the reference answer new inputs, and doubts it: an input on which it fails, varies or is
//! undefined can accuse nobody.

use std::sync::Arc;

use crate::model::{ReferenceFailure, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::Artifact;
use crate::program::submission::Program;
use crate::run::execute::case::CaseJudge;
use crate::run::tools::validator::validate;
use crate::run::{Runner, Tool, Tools, Worker};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::text::visible;
use crate::workflow::explore::answers::{self, in_memory};
use crate::workflow::explore::oracle::JUDGING_TOOLS;
use crate::workflow::explore::settings::require_reference;
use crate::workflow::explore::variety::{LARGEST_INPUT, Variety};
use crate::workflow::session::Frontend;

/// The build with sanitizers is tried on so many of the problem's own cases before it is trusted.
const TRIED_ORIGINS: usize = 5;

pub struct Referee<'a> {
    runner: &'a Runner,
    /// Under the problem's own limits.
    pub tools: Tools<'a>,
    /// Under a short time limit.
    pub hurried: Tools<'a>,
    /// The reference with sanitizers, or else as it is.
    second_opinion: Arc<Artifact>,
}

pub enum Answer {
    /// The case, which now expects what the reference does.
    Given(Box<Case>),
    Invalid,
    /// The reference fails, or the checker refuses its answer.
    Failed(Error),
}

impl<'a> Referee<'a> {
    pub fn new(
        runner: &'a Runner,
        problem: &'a Problem,
        hurried: &'a Problem,
        variety: &Variety,
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        let tools = runner.build_tools(problem, JUDGING_TOOLS)?;
        let hurried = runner.build_tools(hurried, &[JUDGING_TOOLS, &[Tool::Generator]].concat())?;
        let mut second_opinion = tools.reference.clone().expect("the problem has a reference");
        match sanitized_reference(runner, &tools, variety) {
            Ok(None) => {}
            Ok(Some(sanitized)) => second_opinion = sanitized,
            Err(_) if runner.is_interrupted() => {}
            Err(error) => frontend.warn(&format!(
                "the reference is not checked for undefined behaviour on new inputs: {error}"
            )),
        }
        Ok(Self { runner, tools, hurried, second_opinion })
    }

    /// Fails only if the judge's own side does.
    pub fn answer(&self, worker: &mut Worker, tools: &Tools, mut case: Case) -> Result<Answer> {
        if validate(worker, tools, &case)?.is_some() {
            return Ok(Answer::Invalid);
        }
        Ok(match answers::fill_in(worker, tools, &mut case) {
            Ok(()) if case.answer().size()? > LARGEST_INPUT => Answer::Invalid,
            Ok(()) => Answer::Given(Box::new(case)),
            Err(error) if error.kind == ErrorKind::Tool => Answer::Failed(error),
            Err(error) => return Err(error),
        })
    }

    /// Fails unless the reference gives an answered case's answer again, with sanitizers if it can.
    pub fn confirm(&self, worker: &mut Worker, case: &Case) -> Result<()> {
        let result = CaseJudge::new(&self.tools, &self.second_opinion).judge(worker, case);
        if result.verdict == Verdict::Accepted {
            return Ok(());
        }
        let how = if self.second_opinion.language.is_sanitized {
            "with sanitizers"
        } else {
            "when run again"
        };
        Err(Error::tool(result.message)
            .context(format!("the reference gets {} {how}", result.verdict)))
    }

    /// The first of the cases on which the reference fails under the problem's own limits too.
    pub fn first_true_failure(&self, cases: &[Case]) -> Option<ReferenceFailure> {
        cases.iter().find_map(|case| {
            let error = self.runner.with_worker(|worker| {
                match self.answer(worker, &self.tools, case.clone()).ok()? {
                    Answer::Given(answered) => self.confirm(worker, &answered).err(),
                    Answer::Invalid => None,
                    Answer::Failed(error) => Some(error),
                }
            })?;
            Some(ReferenceFailure {
                input: String::from_utf8_lossy(in_memory(case.input())).into_owned(),
                args: case.given.args.clone(),
                message: error.to_string(),
            })
        })
    }
}

/// `None` for a language without sanitizers.
fn sanitized_reference(
    runner: &Runner,
    tools: &Tools,
    variety: &Variety,
) -> Result<Option<Arc<Artifact>>> {
    let Program::Source(mut source) = require_reference(tools.problem, runner.languages())?.program
    else {
        return Ok(None);
    };
    let language = Arc::make_mut(&mut source.language);
    language.sanitize();
    if !language.is_sanitized {
        return Ok(None);
    }
    let built = runner.build(&Program::Source(source), tools.problem.submission_role());
    let program = built.map_err(|failure| Error::tool(failure.cause))?;
    let origins = &variety.origins[..variety.origins.len().min(TRIED_ORIGINS)];
    let judge = CaseJudge::new(tools, &program);
    for result in runner.map(origins, |worker, case| judge.judge(worker, case)) {
        if result.verdict != Verdict::Accepted {
            let name = visible(result.name.as_bytes());
            let cause = result.message.lines().next().unwrap_or_default();
            return Err(Error::tool(format!("with sanitizers, it fails even {name}: {cause}")));
        }
    }
    Ok(Some(program))
}
