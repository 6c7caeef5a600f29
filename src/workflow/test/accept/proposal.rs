//! What one run says that a case's answers should be.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::judge::compare::compare;
use crate::model::Comparison;
use crate::problem::{Case, Data, Problem};
use crate::run::tools::reference::solve;
use crate::run::{Tools, Worker};
use crate::support::error::{AtPath, Result};

/// One program on one case. The program stands in the place of the reference among the `tools`.
pub struct Run<'a> {
    pub program: &'a str,
    pub tools: &'a Tools<'a>,
    pub case: &'a Case,
}

/// What one run says that one answer should be.
pub struct Proposal<'a> {
    pub program: &'a str,
    pub problem: &'a Problem,
    pub case: &'a Case,
    /// `None` if the answer stands in the settings.
    pub path: Option<PathBuf>,
    /// `None` if the answer fits already.
    pub output: Option<TempPath>,
    /// The output is empty, or only white space.
    pub is_blank: bool,
    comparison: Comparison,
}

/// One proposal for each of the case's answers. None if the run does not end cleanly.
pub fn propose<'a>(worker: &mut Worker, run: &Run<'a>) -> Result<Vec<Proposal<'a>>> {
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
    for ((channel, answer), output) in case.answers().zip(outputs) {
        let comparison = problem.comparison_on(&case, channel);
        // Only the first answer, which is the output's, can be missing.
        let new_path = missing_answer.take();
        let fits = new_path.is_none()
            && compare(&comparison, answer, &output).at(answer.place())?.is_none();
        let copy = copy_to_disk(output).at(std::env::temp_dir())?;
        proposals.push(Proposal {
            program: run.program,
            problem,
            case: run.case,
            path: new_path.or(answer.file().map(Path::to_owned)),
            is_blank: is_blank(&copy).at(&copy)?,
            output: if fits { None } else { Some(copy) },
            comparison,
        });
    }
    Ok(proposals)
}

fn is_blank(path: &Path) -> io::Result<bool> {
    for byte in BufReader::new(File::open(path)?).bytes() {
        if !byte?.is_ascii_whitespace() {
            return Ok(false);
        }
    }
    Ok(true)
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
    pub fn agrees_with(&self, answer: &Path) -> bool {
        let Some(Ok(output)) = self.output.as_ref().map(File::open) else { return false };
        matches!(compare(&self.comparison, &Data::File(answer.to_owned()), &output), Ok(None))
    }
}
