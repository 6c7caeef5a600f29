//! Takes the teacher's word on proposals: `--add` makes cases of some, and `--reject` bars their like.

use std::path::{Path, PathBuf};

use super::folder::read_proposal;
use super::{AuditedProblem, Started};
use crate::model::{Unlike, Verdict};
use crate::problem::{Case, Data, Problem};
use crate::run::execute::case::CaseJudge;
use crate::run::tools::validator::validate;
use crate::run::{Runner, Tools, Worker};
use crate::support::error::{Error, Result};
use crate::support::files::check_writable;
use crate::support::files::user::Role;
use crate::support::text::display_path;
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
        let mut destination = None;
        if !self.add.is_empty() {
            destination = Some(NewCaseFolder::of(problem, self.group)?);
        }
        let usual = match &destination {
            Some(folder) => folder.case_name(CASE_PREFIX),
            None => CASE_PREFIX.to_owned(),
        };
        let read = |paths: &[PathBuf]| -> Result<Vec<Case>> {
            paths.iter().map(|path| read_proposal(problem, path, &usual)).collect()
        };
        let to_reject = read(self.reject)?;
        let to_add = self.answered(runner, problem, read(self.add)?)?;

        let mut variety = None;
        if !to_reject.is_empty() {
            check_writable(&rejected::path(problem))?;
            // What is added is allowed, and so cannot be what is wrong with a rejected input.
            let origins = [variety::origins(problem)?, to_add.clone()].concat();
            variety = Some(Variety::learn(problem, origins, Constants::default()));
        }
        let rejected = variety.as_ref().map(|known| Rejected::read(problem, known)).transpose()?;

        if let Some(destination) = destination {
            for (path, line) in self.add.iter().zip(destination.add(CASE_PREFIX, &to_add, files)?) {
                say(format!("{}: {line}", display_path(path)));
            }
        }
        if let Some(rejected) = rejected {
            for (path, case) in self.reject.iter().zip(&to_reject) {
                let faults = rejected.add(problem, case, files)?;
                say(format!("{}: {}", display_path(path), rejection_line(problem, &faults)));
            }
        }
        Ok(())
    }

    /// `cases` are those of `--add`.
    fn answered(&self, runner: &Runner, problem: &Problem, cases: Vec<Case>) -> Result<Vec<Case>> {
        if cases.is_empty() {
            return Ok(cases);
        }
        let tools = runner.build_tools(problem, JUDGING_TOOLS)?;
        let proposals: Vec<_> = self.add.iter().zip(cases).collect();
        let answered = runner.map(&proposals, |worker, (path, case)| {
            with_answers(worker, &tools, case.clone(), path)
        });
        answered.into_iter().collect()
    }
}

fn rejection_line(problem: &Problem, faults: &[Unlike]) -> String {
    let faults: Vec<_> = faults.iter().map(ToString::to_string).collect();
    let barred = match faults[..] {
        [] => "that stops only the same programs".to_owned(),
        _ => format!("with this: {}", faults.join("; ")),
    };
    format!(
        "noted in {}; no input will be offered {barred}",
        display_path(&rejected::path(problem))
    )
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
