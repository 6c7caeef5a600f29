//! Decides which cases, and which of their files, `ojudge gen` writes.

use std::path::{Path, PathBuf};

use crate::problem::load::manifest::Text;
use crate::problem::workspace::ledger::Ledger;
use crate::problem::{AnswerPaths, Case, Data, GeneratedCase, Problem, files_of};
use crate::support::error::{Error, Result};

pub struct CaseToWrite<'a> {
    pub name: String,
    pub input: InputSource<'a>,
    /// Only the answers that are to be written.
    pub answers: AnswerPaths,
}

pub enum InputSource<'a> {
    /// What the generator prints for `args` goes to `path`.
    Generator { args: &'a [String], path: PathBuf },
    /// The input stays as it is. A case that a table defines may have none.
    Existing(Option<Data>),
}

pub struct CasesToGenerate<'a> {
    /// The generated cases, and the others whose answers are missing or were written by `gen`.
    pub cases: Vec<CaseToWrite<'a>>,
    /// The folders of `output_files` that are someone's own work, and stay as they are.
    pub edited_folders: Vec<PathBuf>,
}

impl<'a> CasesToGenerate<'a> {
    pub fn of(problem: &'a Problem, ledger: &Ledger) -> Result<Self> {
        let cases: Vec<_> =
            problem.authoring.generated.iter().map(|case| generated_case(problem, case)).collect();
        let folder = &problem.folders.cases;
        let (existing, _) = problem.case_setup.tables.find(folder)?;
        if existing.is_empty() && cases.is_empty() {
            let cause = "no input to answer, and no group with a `generate` list";
            return Err(Error::file(folder, cause)
                .fix("add .in files, or list the generator's arguments in problem.toml"));
        }

        let mut selection = Self { cases, edited_folders: Vec::new() };
        if !problem.check.is_interactive() {
            for case in existing {
                selection.add_existing(problem, ledger, case)?;
            }
        }
        Ok(selection)
    }

    /// Adds a case with a hand-written input, if one of its answers may be written.
    fn add_existing(&mut self, problem: &Problem, ledger: &Ledger, case: Case) -> Result<()> {
        let was_generated = case.input().file().is_some_and(|input| owns(ledger, input));
        if was_generated || self.cases.iter().any(|selected| selected.name == case.name) {
            return Ok(());
        }

        let may_write = |path: &PathBuf| !path.exists() || owns(ledger, path);
        let mut answers = problem.case_setup.tables.answer_paths(&case.name);
        answers.output = output_path(problem, &case).filter(may_write);
        answers.stderr = answers.stderr.filter(may_write);
        if let Some(folder) = &answers.files
            && is_edited_folder(ledger, folder)?
        {
            self.edited_folders.push(folder.clone());
            answers.files = None;
        }

        if answers.output.is_some() || answers.stderr.is_some() || answers.files.is_some() {
            let input = InputSource::Existing(case.given.input);
            self.cases.push(CaseToWrite { name: case.name, input, answers });
        }
        Ok(())
    }
}

fn generated_case<'a>(problem: &Problem, case: &'a GeneratedCase) -> CaseToWrite<'a> {
    let file = |extension| problem.folders.cases.join(format!("{}.{extension}", case.name));
    let mut answers = problem.case_setup.tables.answer_paths(&case.name);
    if answers.output.is_none()
        && !problem.check.is_interactive()
        && !has_inline_output(problem, &case.name)
    {
        answers.output = Some(file("out"));
    }
    let input = InputSource::Generator { args: &case.args, path: file("in") };
    CaseToWrite { name: case.name.clone(), input, answers }
}

/// The file for an existing case's standard output, unless the case needs none.
fn output_path(problem: &Problem, case: &Case) -> Option<PathBuf> {
    if let Some(file) = case.answer().file() {
        return Some(file.to_owned());
    }
    // A case that a table defines may expect something else in place of an output.
    let expects_other = case.given.input.is_none()
        && problem.case_setup.tables.other_expectation(&case.name).is_some();
    if expects_other || has_inline_output(problem, &case.name) {
        return None;
    }
    Some(problem.answer_path(case))
}

fn has_inline_output(problem: &Problem, case: &str) -> bool {
    let output = problem.case_setup.tables.get(case, |table| table.output.as_ref());
    matches!(output, Some(Text::Inline(_)))
}

/// One file of someone's own in `folder` makes the choice of files theirs too.
fn is_edited_folder(ledger: &Ledger, folder: &Path) -> Result<bool> {
    if !folder.is_dir() {
        return Ok(false);
    }
    let files = files_of(folder)?;
    Ok(files.iter().filter_map(|(_, data)| data.file()).any(|file| !owns(ledger, file)))
}

fn owns(ledger: &Ledger, path: &Path) -> bool {
    ledger.name(path).is_ok_and(|name| ledger.owns(&name))
}
