//! Runs the generator, the validators and the reference, and keeps the files in a temporary folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::select::{CaseToWrite, InputSource};
use crate::problem::workspace::ledger::Ledger;
use crate::problem::{Data, Problem};
use crate::run::tools::generator;
use crate::run::tools::reference::solve;
use crate::run::tools::validator::validate;
use crate::run::{Runner, Tool, Tools, Worker};
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::write_atomically_with;
use crate::support::text::visible;

/// By each file's name in the ledger.
pub type StagedFiles = BTreeMap<PathBuf, GeneratedFile>;

pub struct GeneratedFile {
    /// Where the file lies on the stage.
    pub path: PathBuf,
    pub digest: Digest,
}

/// Makes the files of all `cases` below the folder `stage`.
pub fn make_all(
    runner: &Runner,
    problem: &Problem,
    cases: &[CaseToWrite],
    ledger: &Ledger,
    stage: &Path,
) -> Result<StagedFiles> {
    let mut staged = StagedFiles::new();
    if cases.is_empty() {
        return Ok(staged);
    }
    let tools = build_tools(runner, problem)?;
    let outcomes = runner.map(cases, |worker, case| make_case(worker, &tools, case, ledger, stage));
    for (case, outcome) in cases.iter().zip(outcomes) {
        let case = visible(case.name.as_bytes());
        let files = outcome.map_err(|error| {
            error
                .context(format!("{}, case {case}", visible(problem.id().as_bytes())))
                .fix("correct that program or input; no file was changed")
        })?;
        for (name, file) in files {
            if staged.get(&name).is_some_and(|earlier| earlier.digest != file.digest) {
                let cause = format!("is shared by cases whose answers differ, such as {case}");
                let fix = "put {case} into its path in problem.toml; no file was changed";
                return Err(Error::file(ledger.path(&name), cause).fix(fix));
            }
            staged.insert(name, file);
        }
    }
    Ok(staged)
}

fn build_tools<'a>(runner: &Runner, problem: &'a Problem) -> Result<Tools<'a>> {
    let missing = |file: &str, purpose: &str| {
        Error::file(&problem.folders.root, format!("has no {file}.* to write the {purpose}"))
            .fix(format!("add one, such as {file}.py"))
    };
    let mut wanted = Vec::new();
    if !problem.check.is_interactive() {
        if problem.authoring.solutions.is_empty() {
            return Err(missing("solution", "answers"));
        }
        wanted.push(Tool::Reference);
    }
    if !problem.authoring.generated.is_empty() {
        if problem.authoring.generators.is_empty() {
            return Err(missing("generator", "inputs"));
        }
        wanted.push(Tool::Generator);
    }
    wanted.push(Tool::Validator);
    runner.build_tools(problem, &wanted)
}

/// Makes one case's files. Gives each with its name in the ledger.
fn make_case(
    worker: &mut Worker,
    tools: &Tools,
    wanted: &CaseToWrite,
    ledger: &Ledger,
    stage: &Path,
) -> Result<Vec<(PathBuf, GeneratedFile)>> {
    let CaseToWrite { name, input, answers } = wanted;
    tools.problem.require_plain_answer(name)?;
    let folder = tempfile::tempdir_in(stage).at(stage)?.keep();
    let mut stage = CaseStage { folder, ledger, files: Vec::new() };

    let input = match input {
        InputSource::Generator { args, path } => {
            Some(Data::File(stage.add(generator::generate(worker, tools, args)?, path)?))
        }
        InputSource::Existing(input) => input.clone(),
    };
    let mut case = tools.problem.new_case(name, input)?;
    if let Some(objection) = validate(worker, tools, &case)? {
        return Err(Error::tool(format!("the input is not valid: {objection}")));
    }
    if tools.reference.is_none() {
        return Ok(stage.files);
    }

    if answers.output.is_none() {
        case.expected.output = None;
    }
    let solution = solve(worker, tools, &case)?;
    if let (Some(output), Some(path)) = (solution.output, &answers.output) {
        stage.add(output, path)?;
    }
    if let (Some(stderr), Some(path)) = (solution.stderr, &answers.stderr) {
        stage.add(stderr, path)?;
    }
    if let Some(folder) = &answers.files {
        for (name, content) in solution.files {
            stage.add(content, &folder.join(name))?;
        }
    }
    Ok(stage.files)
}

/// One case's own folder on the stage.
struct CaseStage<'a> {
    folder: PathBuf,
    ledger: &'a Ledger<'a>,
    /// Each file by its name in the ledger.
    files: Vec<(PathBuf, GeneratedFile)>,
}

impl CaseStage<'_> {
    /// Keeps `content`, which is meant for `destination`. Gives its path on the stage.
    fn add(&mut self, content: File, destination: &Path) -> Result<PathBuf> {
        let name = self.ledger.name(destination)?;
        // A program that takes its input as a file may go by the extension.
        let extension = destination.extension().unwrap_or_default();
        let path = self.folder.join(self.files.len().to_string()).with_extension(extension);
        save(content, &path)?;
        let digest = Digest::of_file(&path).at(&path)?;
        self.files.push((name, GeneratedFile { path: path.clone(), digest }));
        Ok(path)
    }
}

fn save(mut content: File, path: &Path) -> Result<()> {
    write_atomically_with(path, |file| io::copy(&mut content, file).map(drop))
}
