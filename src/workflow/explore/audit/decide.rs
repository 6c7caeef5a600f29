//! Takes the teacher's word on proposals: `--add` makes cases of some, and `--reject` bars their like.

use std::path::{Path, PathBuf};

use super::folder::read_proposal;
use super::{AuditedProblem, Started};
use crate::model::Verdict;
use crate::problem::{Case, Data};
use crate::run::execute::case::CaseJudge;
use crate::run::tools::validator::validate;
use crate::run::{Tools, Worker};
use crate::support::error::{Error, Result};
use crate::support::files::user::Role;
use crate::support::text::{display_path, visible};
use crate::workflow::explore::answers;
use crate::workflow::explore::keep::{NewCaseFolder, require_editable};
use crate::workflow::explore::oracle::JUDGING_TOOLS;
use crate::workflow::explore::rejected::{self, Rejected};
use crate::workflow::explore::variety::{self, Variety};
use crate::workflow::explore::vary::Constants;
use crate::workflow::session::{Author, Frontend};

/// An added case is called this, with a number.
const CASE_PREFIX: &str = "audit";

pub struct Decisions<'a> {
    pub problem: AuditedProblem<'a>,
    pub add: &'a [PathBuf],
    pub group: Option<&'a str>,
    pub reject: &'a [PathBuf],
}

impl Decisions<'_> {
    /// Checks every proposal before it changes anything. Tells `say` of each change.
    pub fn carry_out(&self, frontend: &dyn Frontend, say: &mut dyn FnMut(String)) -> Result<()> {
        if let Some(path) = self.add.iter().find(|path| self.reject.contains(path)) {
            return Err(Error::file(path, "is both added and rejected").fix("choose one"));
        }
        let files = frontend.user_files();
        files.reads(Role::CaseInput, self.add.iter().chain(self.reject))?;
        let Started { problem, runner, .. } = &self.problem.start(Author::User, &[], frontend)?;
        require_editable(problem)?;
        let destination = NewCaseFolder::of(problem, self.group)?;
        let usual = destination.case_name(CASE_PREFIX);

        let tools = runner.build_tools(problem, JUDGING_TOOLS)?;
        let answered = runner.map(self.add, |worker, path| {
            with_answers(worker, &tools, read_proposal(problem, path, &usual)?, path)
        });
        let added: Vec<Case> = answered.into_iter().collect::<Result<_>>()?;
        let rejected_cases: Vec<Case> = self
            .reject
            .iter()
            .map(|path| read_proposal(problem, path, &usual))
            .collect::<Result<_>>()?;
        let mut origins = variety::origins(problem)?;
        origins.extend(added.iter().cloned());
        let variety = Variety::learn(problem, origins, Constants::default());
        let rejected = Rejected::read(problem, &variety)?;

        for (path, case) in self.add.iter().zip(&added) {
            say(format!("{}: {}", display_path(path), destination.add(CASE_PREFIX, case, files)?));
        }
        if !added.is_empty() && destination.would_be_worthless() {
            frontend.warn(&format!(
                "{} earn no points, and so stop nobody: give them `points` in problem.toml",
                visible(format!("{usual}-*").as_bytes())
            ));
        }
        for (path, case) in self.reject.iter().zip(&rejected_cases) {
            let faults: Vec<_> =
                rejected.add(problem, case, files)?.iter().map(ToString::to_string).collect();
            let barred = match faults[..] {
                [] => "that stops only the same programs".to_owned(),
                _ => format!("with this: {}", faults.join("; ")),
            };
            let file = display_path(&rejected::path(problem));
            say(format!(
                "{}: noted in {file}; no input will be offered {barred}",
                display_path(path)
            ));
        }
        Ok(())
    }
}

/// The reference answers again, since the proposal's files or the reference may have been edited.
fn with_answers(worker: &mut Worker, tools: &Tools, mut case: Case, path: &Path) -> Result<Case> {
    if let Some(complaint) = validate(worker, tools, &case)? {
        return Err(Error::file(path, format!("the validator refuses it: {complaint}"))
            .fix("correct the input, or leave it out"));
    }
    answers::fill_in(worker, tools, &mut case)
        .map_err(|error| error.context(display_path(path)))?;
    answers::require_checker_to_accept(worker, tools, &case)?;

    let answer_path = path.with_extension("out");
    if answer_path.exists() && case.expected.output.is_some() {
        let mut as_proposed = case.clone();
        as_proposed.expected.output = Some(Data::File(answer_path.clone()));
        let reference = tools.reference.as_ref().expect("the problem has a reference");
        let result = CaseJudge::new(tools, reference).judge(worker, &as_proposed);
        if result.verdict != Verdict::Accepted {
            let cause = format!("is not the reference's answer: {}", result.message);
            return Err(Error::file(answer_path, cause).fix(
                "correct the reference; or delete this file, to take the reference's answer",
            ));
        }
    }
    Ok(case)
}
