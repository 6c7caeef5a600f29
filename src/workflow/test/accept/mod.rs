//! `--accept`: writes what programs print as their cases' answers.

mod ownership;
mod proposal;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use proposal::{Proposal, Run, propose};

use crate::model::Verdict;
use crate::problem::{Case, Check, Problem};
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::{Event, Observer, Runner, Tools};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::user::{Output, Role, UserFiles, resolved};
use crate::support::text::{display_path, visible};

#[derive(Default)]
pub struct Accepted {
    pub written: Vec<WrittenAnswer>,
    pub warnings: Vec<String>,
}

pub struct WrittenAnswer {
    pub path: PathBuf,
    pub is_new: bool,
}

/// Which cases the user asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    AllCases,
    /// By `--case`. The user means their answers to be replaced.
    Named,
}

/// A program that is built, and the cases whose answers it may write.
struct Candidate<'a> {
    name: &'a str,
    tools: Tools<'a>,
    cases: &'a [&'a Case],
}

/// An answer on which all programs agree.
struct Change<'a> {
    path: &'a Path,
    output: &'a Path,
}

pub fn refuse_in_ci() -> Result<()> {
    let ci = std::env::var("CI").unwrap_or_default();
    if ci.eq_ignore_ascii_case("true") || ci == "1" {
        return Err(Error::input("--accept is refused under CI=true: it would pass any output")
            .fix("accept on your own machine, read the changes, and commit them"));
    }
    Ok(())
}

/// Fails unless an answer of the problem is simply a right output.
fn require_plain_answers(problem: &Problem) -> Result<()> {
    let is_partial = |case: &Case| {
        let how = problem.comparison_of(&case.name);
        how.leaves_out_text() || how.trim
    };
    let cause = match &problem.check {
        Check::Compare(_) if !problem.cases.iter().any(is_partial) => return Ok(()),
        Check::Compare(_) => "its answers are patterns or parts of an output",
        Check::Checker(_) => "it has a checker, which may take an answer for the best",
        Check::Interactive { .. } => "it is interactive, so its interactor decides",
    };
    Err(Error::file(&problem.folders.root, format!("--accept is refused: {cause}"))
        .fix("write its answers by hand, or leave it out with --only"))
}

/// Runs the plan's cases for their outputs. A run that does not end cleanly changes nothing.
pub fn accept(
    runner: &Runner,
    plan: &Plan,
    scope: Scope,
    files: &UserFiles,
    observe: Observer,
) -> Result<Accepted> {
    let mut accepted = Accepted::default();
    let entries = accepted.entries_that_may_answer(plan)?;
    runner.run_build_commands(plan, observe);
    let mut candidates = Vec::new();
    for (entry, program) in entries.iter().zip(runner.build_all(&[], &[], &entries, observe)) {
        let Ok(program) = program else { continue };
        let mut tools = runner.build_tools(entry.problem, &[])?;
        tools.reference = Some(program);
        candidates.push(Candidate { name: &entry.submission.name, tools, cases: &entry.cases });
    }

    let mut runs = Vec::new();
    for Candidate { name, tools, cases } in &candidates {
        runs.extend(cases.iter().map(|case| Run { program: name, tools, case }));
    }
    observe(Event::Judging(runs.len()));
    let outcomes = runner.map(&runs, |worker, run| {
        let proposals = propose(worker, run);
        observe(Event::Judged(Verdict::Accepted));
        proposals
    });
    if runner.is_interrupted() {
        return Ok(Accepted::default());
    }
    let mut proposals = Vec::new();
    for outcome in outcomes {
        proposals.extend(outcome?);
    }

    let mut changes = Vec::new();
    let by_answer = accepted.by_answer(&proposals, runner.cache().root())?;
    let failures = failed_cases(&proposals);
    for (real_path, proposals) in &by_answer {
        match agreed_change(real_path, proposals, scope, &failures) {
            Ok(change) => changes.extend(change),
            Err(warning) => accepted.warnings.push(warning),
        }
    }
    accepted.write(&changes, files)?;
    Ok(accepted)
}

/// By a problem's id and a program's name: a case whose existing answer that program contradicts.
type Failures<'a> = HashMap<(&'a str, &'a str), &'a Case>;

fn failed_cases<'a>(proposals: &[Proposal<'a>]) -> Failures<'a> {
    let mut failures = Failures::new();
    for proposal in proposals {
        if proposal.output.is_some() && !proposal.case.expected.is_unanswered {
            failures.entry((proposal.problem.id(), proposal.program)).or_insert(proposal.case);
        }
    }
    failures
}

/// What the proposals for the file at `real_path` come to. The error is why the answer stays.
fn agreed_change<'a>(
    real_path: &Path,
    proposals: &[&'a Proposal],
    scope: Scope,
    failures: &Failures,
) -> Result<Option<Change<'a>>, String> {
    let Some(first) = proposals.iter().find(|proposal| proposal.output.is_some()) else {
        return Ok(None);
    };
    let (Some(path), Some(output)) = (&first.path, &first.output) else { return Ok(None) };
    let program = first.program;
    let refuse = |reason: String| Err(format!("{}: not accepted, as {reason}", display_path(path)));

    if let Some(other) = proposals.iter().find(|proposal| !proposal.agrees_with(output)) {
        let other = other.program;
        return refuse(format!("{program} and {other} disagree; name the right one with --only"));
    }
    let is_own = |proposal: &&Proposal| ownership::lies_in_problem(real_path, proposal.problem);
    if path.is_symlink() && !proposals.iter().any(is_own) {
        let target = display_path(real_path);
        return refuse(format!("it is a link to {target}; accept it there, or remove the link"));
    }
    if first.is_blank && path.exists() {
        return refuse(format!("{program} gives nothing for it; if that is right, empty the file"));
    }
    // Where a problem has a reference, no other program is run.
    let is_reference = !first.problem.authoring.solutions.is_empty();
    if !is_reference && scope == Scope::AllCases {
        let doubt = if path.exists() {
            Some(format!("it may be right, and {program} wrong"))
        } else if first.is_blank {
            Some(format!("{program} gives nothing for it"))
        } else {
            let failed = failures.get(&(first.problem.id(), program));
            failed.map(|case| format!("{program} fails the case {}", visible(case.name.as_bytes())))
        };
        if let Some(doubt) = doubt {
            return refuse(format!(
                "{doubt}; to accept it, name the program, and the case with --case"
            ));
        }
    }
    Ok(Some(Change { path, output }))
}

impl Accepted {
    /// The entries with cases, less those whose problem has another program as its reference.
    fn entries_that_may_answer<'a>(&mut self, plan: &'a Plan) -> Result<Vec<&'a PlanEntry<'a>>> {
        let mut entries = Vec::new();
        let mut refusals = Vec::new();
        for entry in plan.entries.iter().filter(|entry| !entry.cases.is_empty()) {
            require_plain_answers(entry.problem)?;
            match ownership::require_no_other_reference(entry) {
                Ok(()) => entries.push(entry),
                Err(refusal) => refusals.push(refusal),
            }
        }
        if entries.is_empty() && !refusals.is_empty() {
            return Err(refusals.remove(0));
        }
        self.warnings.extend(refusals.iter().map(Error::to_string));
        Ok(entries)
    }

    /// The proposals for each of the user's files, by its path without links.
    fn by_answer<'a, 'run>(
        &mut self,
        proposals: &'a [Proposal<'run>],
        cache: &Path,
    ) -> Result<BTreeMap<PathBuf, Vec<&'a Proposal<'run>>>> {
        let mut by_answer: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for proposal in proposals {
            let name = match &proposal.path {
                Some(path) if !path.starts_with(cache) => {
                    by_answer.entry(resolved(path).at(path)?).or_default().push(proposal);
                    continue;
                }
                Some(path) => display_path(path),
                None => {
                    visible(format!("{}/{}", proposal.problem.id(), proposal.case.name).as_bytes())
                }
            };
            let warning = format!("{name}: not accepted, as it has no file of yours");
            if proposal.output.is_some() && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        Ok(by_answer)
    }

    fn write(&mut self, changes: &[Change], files: &UserFiles) -> Result<()> {
        files.will_write(changes.iter().map(|change| Output {
            path: change.path.to_owned(),
            writer: "--accept".to_owned(),
            updates: &[Role::Answer],
            is_of_own_kind: true,
        }))?;
        for Change { path, output } in changes {
            let is_new = !path.exists();
            files.copy(output, path)?;
            self.written.push(WrittenAnswer { path: path.to_path_buf(), is_new });
        }
        Ok(())
    }
}
