//! `--accept`: writes what programs print as their cases' answers.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::judge::compare::compare;
use crate::model::{Comparison, Verdict};
use crate::problem::{Case, Check, Data, Problem};
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::tools::reference::solve;
use crate::run::{Event, Observer, Runner, Tools, Worker};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::write_atomically_with;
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

/// One program on one case. The program stands in the place of the reference among the `tools`.
struct Run<'a> {
    program: &'a str,
    tools: &'a Tools<'a>,
    case: &'a Case,
}

/// What one run says that an answer should be.
struct Proposal<'a> {
    program: &'a str,
    place: AnswerPlace,
    comparison: Comparison,
    /// `None` if the answer fits already.
    output: Option<TempPath>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum AnswerPlace {
    File(PathBuf),
    /// The answer of this case stands in the settings.
    Inline(String),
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
    let is_partial = |case: &Case| problem.comparison_of(&case.name).is_in_memory();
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
pub fn accept(runner: &Runner, plan: &Plan, observe: Observer) -> Result<Accepted> {
    let entries: Vec<&PlanEntry> =
        plan.entries.iter().filter(|entry| !entry.cases.is_empty()).collect();
    for entry in &entries {
        require_plain_answers(entry.problem)?;
    }
    runner.run_build_commands(plan, observe);
    let mut built = Vec::new();
    for (entry, program) in entries.iter().zip(runner.build_all(&[], &[], &entries, observe)) {
        let Ok(program) = program else { continue };
        let mut tools = runner.build_tools(entry.problem, &[])?;
        tools.reference = Some(program);
        built.push((*entry, tools));
    }

    let mut runs = Vec::new();
    for (entry, tools) in &built {
        runs.extend(entry.cases.iter().map(|case| Run {
            program: &entry.submission.name,
            tools,
            case,
        }));
    }
    observe(Event::Judging(runs.len()));
    let outcomes = runner.map(&runs, |worker, run| {
        let proposals = propose(worker, run);
        observe(Event::Judged(Verdict::Accepted));
        proposals
    });
    let mut accepted = Accepted::default();
    if runner.is_interrupted() {
        return Ok(accepted);
    }

    let mut by_place: BTreeMap<AnswerPlace, Vec<Proposal>> = BTreeMap::new();
    for proposals in outcomes {
        for proposal in proposals? {
            by_place.entry(proposal.place.clone()).or_default().push(proposal);
        }
    }
    for (place, proposals) in by_place {
        accepted.write_if_agreed(place, &proposals, runner.cache().root())?;
    }
    Ok(accepted)
}

/// One proposal for each of the case's answers.
fn propose<'a>(worker: &mut Worker, run: &Run<'a>) -> Result<Vec<Proposal<'a>>> {
    let problem = run.tools.problem;
    let mut case = run.case.clone();
    let mut missing_answer = None;
    if case.expected.is_unanswered {
        missing_answer = Some(new_answer_path(problem, &case));
        case.expected.output.get_or_insert(Data::NOTHING);
    }
    // The run that follows reports why this one failed.
    let Ok(solution) = solve(worker, run.tools, &case) else { return Ok(Vec::new()) };
    let files = solution.files.into_iter().map(|(_, file)| file);
    let outputs = solution.output.into_iter().chain(solution.stderr).chain(files);

    let mut proposals = Vec::new();
    for ((_, answer), output) in case.answers().zip(outputs) {
        let comparison = problem.comparison_of(&case.name);
        // Only the first answer, which is the output's, can be missing.
        let new_path = missing_answer.take();
        let fits = new_path.is_none()
            && compare(&comparison, answer, &output).at(answer.place())?.is_none();
        let place = match new_path.as_deref().or(answer.file()) {
            Some(path) => AnswerPlace::File(path.to_owned()),
            None => AnswerPlace::Inline(format!("{}/{}", problem.id(), case.name)),
        };
        let output = if fits { None } else { Some(copy_to_disk(output).at(std::env::temp_dir())?) };
        proposals.push(Proposal { program: run.program, place, comparison, output });
    }
    Ok(proposals)
}

fn copy_to_disk(mut output: File) -> io::Result<TempPath> {
    let mut copy = NamedTempFile::new()?;
    output.rewind()?;
    io::copy(&mut output, &mut copy)?;
    Ok(copy.into_temp_path())
}

/// A new answer ends in `.ans` where the problem's other answers do.
fn new_answer_path(problem: &Problem, case: &Case) -> PathBuf {
    let mut others = problem.cases.iter().filter_map(|other| other.answer().file()).peekable();
    let others_are_ans =
        others.peek().is_some() && others.all(|path| path.extension() == Some("ans".as_ref()));
    let path = problem.answer_path(case);
    if others_are_ans && path == case.input().place().with_extension("out") {
        path.with_extension("ans")
    } else {
        path
    }
}

impl Proposal<'_> {
    /// Whether this run would pass with the file `answer` as its answer.
    fn agrees_with(&self, answer: &Path) -> bool {
        let Some(Ok(output)) = self.output.as_ref().map(File::open) else { return false };
        matches!(compare(&self.comparison, &Data::File(answer.to_owned()), &output), Ok(None))
    }
}

impl Accepted {
    /// Writes one answer, if all the programs that have its case agree on it.
    fn write_if_agreed(
        &mut self,
        place: AnswerPlace,
        proposals: &[Proposal],
        cache: &Path,
    ) -> Result<()> {
        let first_change = proposals
            .iter()
            .find_map(|proposal| Some((proposal.program, proposal.output.as_ref()?)));
        let Some((program, output)) = first_change else { return Ok(()) };
        let path = match place {
            AnswerPlace::File(path) if !path.starts_with(cache) => path,
            AnswerPlace::File(path) => return self.refuse_foreign(display_path(&path)),
            AnswerPlace::Inline(case) => return self.refuse_foreign(visible(case.as_bytes())),
        };
        if let Some(other) = proposals.iter().find(|proposal| !proposal.agrees_with(output)) {
            self.warnings.push(format!(
                "{}: not accepted, as {program} and {} disagree; name the right one with --only",
                display_path(&path),
                other.program
            ));
            return Ok(());
        }
        let is_new = !path.exists();
        write_atomically_with(&path, |file| io::copy(&mut File::open(output)?, file).map(drop))?;
        self.written.push(WrittenAnswer { path, is_new });
        Ok(())
    }

    fn refuse_foreign(&mut self, name: String) -> Result<()> {
        self.warnings.push(format!("{name}: not accepted, as it has no file of yours"));
        Ok(())
    }
}
