//! `--accept`: writes what programs print as their cases' answers.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::judge::compare::compare;
use crate::model::{Comparison, Verdict};
use crate::problem::{Case, Check, Data, Problem};
use crate::run::plan::Plan;
use crate::run::plan::entry::Entry;
use crate::run::{Event, Observer, Runner, Tools, Worker};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::write_atomically_with;
use crate::support::groups::grouped;
use crate::support::text::{display_path, visible};

#[derive(Default)]
pub struct Accepted {
    /// Each file that was written, and whether it is new.
    pub written: Vec<(PathBuf, bool)>,
    pub warnings: Vec<String>,
}

/// What one run says that an answer should be.
struct Proposal<'a> {
    program: &'a str,
    how: Comparison,
    /// `None` if the answer fits already.
    output: Option<TempPath>,
}

/// An answer's file, or else the name of a case whose answer has none.
type Place = Result<PathBuf, String>;

pub fn refuse_in_ci() -> Result<()> {
    match std::env::var("CI").is_ok_and(|it| it.eq_ignore_ascii_case("true") || it == "1") {
        true => Err(Error::input("--accept is refused under CI=true: it would pass any output")
            .fix("accept on your own machine, read the changes, and commit them")),
        false => Ok(()),
    }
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
    let entries: Vec<&Entry> = plan.entries.iter().filter(|it| !it.cases.is_empty()).collect();
    entries.iter().try_for_each(|entry| require_plain_answers(entry.problem))?;
    runner.run_build_commands(plan, observe);
    let mut built = Vec::new();
    for (entry, program) in entries.iter().zip(runner.build_all(&[], &[], &entries, observe)) {
        let Ok(program) = program else { continue };
        let mut tools = runner.build_tools(entry.problem, &[])?;
        tools.reference = Some(program);
        built.push((*entry, tools));
    }
    let runs = built.iter().flat_map(|it| it.0.cases.iter().map(move |case| (it, *case)));
    let runs: Vec<_> = runs.collect();
    observe(Event::Judging(runs.len()));
    let proposed = runner.map(&runs, |worker, ((entry, tools), case)| {
        let proposals = propose(worker, tools, &entry.submission.name, case);
        observe(Event::Judged(Verdict::Accepted));
        proposals
    });
    let mut all = Vec::new();
    for proposals in proposed.into_iter().filter(|_| !runner.is_interrupted()) {
        all.extend(proposals?);
    }
    let mut accepted = Accepted::default();
    for (place, proposals) in grouped(all) {
        accepted.settle(place, &proposals, runner.cache().root())?;
    }
    Ok(accepted)
}

fn propose<'a>(
    worker: &mut Worker,
    tools: &Tools,
    program: &'a str,
    case: &Case,
) -> Result<Vec<(Place, Proposal<'a>)>> {
    let (problem, mut case) = (tools.problem, case.clone());
    let new_answer = case.expected.is_unanswered.then(|| new_answer_path(problem, &case));
    case.expected.output = case.expected.output.or(new_answer.as_ref().map(|_| Data::NOTHING));
    // The run that follows reports why it failed.
    let Ok(solution) = worker.solve(tools, &case) else { return Ok(Vec::new()) };
    let files = solution.files.into_iter().map(|(_, file)| file);
    let outputs = solution.output.into_iter().chain(solution.stderr).chain(files);
    let (mut new_answer, mut proposals) = (new_answer, Vec::new());
    for ((_, answer), mut output) in case.answers().zip(outputs) {
        let (how, new_answer) = (problem.comparison_of(&case.name), new_answer.take());
        let fits =
            new_answer.is_none() && compare(&how, answer, &output).at(answer.place())?.is_none();
        let mut keep = || -> io::Result<_> {
            let mut copy = NamedTempFile::new()?;
            output.rewind().and_then(|()| io::copy(&mut output, &mut copy))?;
            Ok(copy.into_temp_path())
        };
        let output = (!fits).then(&mut keep).transpose().at(std::env::temp_dir())?;
        let place = new_answer.or(answer.file().map(Path::to_owned));
        let place = place.ok_or_else(|| format!("{}/{}", problem.id(), case.name));
        proposals.push((place, Proposal { program, how, output }));
    }
    Ok(proposals)
}

/// It ends in `.ans` where the problem's other answers do.
fn new_answer_path(problem: &Problem, case: &Case) -> PathBuf {
    let has_extension = |path: &Path, wanted: &str| path.extension().is_some_and(|it| it == wanted);
    let mut others = problem.cases.iter().filter_map(|it| it.answer().file()).peekable();
    let (path, input) = (problem.answer_path(case), case.input().place());
    let is_ans = others.peek().is_some() && others.all(|it| has_extension(it, "ans"));
    if is_ans && path == input.with_extension("out") { path.with_extension("ans") } else { path }
}

impl Accepted {
    /// Writes one answer, if all the programs that have its case agree on it.
    fn settle(&mut self, place: Place, proposals: &[Proposal], cache: &Path) -> Result<()> {
        let mut changes = proposals.iter().filter_map(|it| Some((it.program, it.output.as_ref()?)));
        let Some((program, output)) = changes.next() else { return Ok(()) };
        let path = match place {
            Ok(path) if !path.starts_with(cache) => path,
            other => {
                let name =
                    other.map_or_else(|name| visible(name.as_bytes()), |it| display_path(&it));
                self.warnings.push(format!("{name}: not accepted, as it has no file of yours"));
                return Ok(());
            }
        };
        let agrees = |other: &&Proposal| {
            let file = other.output.as_ref().and_then(|it| File::open(it).ok());
            let answer = Data::File(output.to_path_buf());
            file.is_some_and(|it| matches!(compare(&other.how, &answer, &it), Ok(None)))
        };
        if let Some(other) = proposals.iter().find(|it| !agrees(it)) {
            self.warnings.push(format!(
                "{}: not accepted, as {program} and {} disagree; name the right one with --only",
                display_path(&path),
                other.program
            ));
            return Ok(());
        }
        let is_new = !path.exists();
        write_atomically_with(&path, |file| io::copy(&mut File::open(output)?, file).map(drop))?;
        self.written.push((path, is_new));
        Ok(())
    }
}
