//! Writes problems into a workspace, in ojudge's own layout. Never replaces a file.

mod cases;
mod copy;
pub mod handout;
mod manifest;
mod programs;
mod statement;
mod suites;

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::load::manifest::FILE_NAME as MANIFEST;
use super::load::native::{self, Cases};
use super::workspace::Workspace;
use super::workspace::settings::Settings;
use super::{Problem, Protocol, TestList};
use crate::program::language::Languages;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::user::move_to_new_place;

/// Writes all of the problems, or none.
pub fn write(problems: &[Problem], workspace: &Workspace, settings: &Settings) -> Result<()> {
    for problem in problems {
        require_room(problem, workspace)?;
    }
    let root = &workspace.root;
    fs::create_dir_all(root).at(root)?;
    let scratch = TempDir::with_prefix_in(".ojudge-", root).at(root)?;
    let draft = Workspace { root: scratch.path().to_owned() };
    for problem in problems {
        let folder = draft.problem_folder(problem.id());
        write_one(problem, &folder, &draft.case_folder(problem.id()), &settings.languages)?;
        require_same(problem, &folder, settings)?;
    }
    for id in problems.iter().map(Problem::id) {
        move_to_new_place(&draft.problem_folder(id), &workspace.problem_folder(id))?;
        // Cases are moved last: without their problem they would pass for a bare folder.
        move_to_new_place(&draft.case_folder(id), &workspace.case_folder(id))?;
    }
    Ok(())
}

fn require_room(problem: &Problem, workspace: &Workspace) -> Result<()> {
    if problem.folders.root.join(MANIFEST).exists() {
        return Err(Error::file(&problem.folders.root, "is in ojudge's own format already")
            .fix("copy it into the workspace's problems/"));
    }
    for folder in [workspace.problem_folder(problem.id()), workspace.case_folder(problem.id())] {
        if folder.symlink_metadata().is_ok() {
            return Err(Error::file(folder, "exists already, so nothing was written")
                .fix("remove it, rename the package, or name another workspace with --out"));
        }
    }
    Ok(())
}

fn write_one(problem: &Problem, folder: &Path, cases: &Path, languages: &Languages) -> Result<()> {
    let case_keys = cases::write(problem, folder, cases)?;
    let expectations = programs::write(problem, folder, languages)?;
    let suite_keys = suites::write(problem, folder)?;
    let path = folder.join(MANIFEST);
    let text = manifest::text(problem, &expectations, case_keys, suite_keys)
        .map_err(|cause| Error::file(&path, cause))?;
    fs::create_dir_all(folder).at(&path)?;
    fs::write(&path, text).at(&path)
}

/// What a written problem could lose, since a native problem's parts are found by their names.
#[derive(PartialEq)]
struct Outline<'a> {
    cases: Vec<CaseOutline<'a>>,
    protocols: Vec<Protocol>,
    validator_count: usize,
    example_count: usize,
}

#[derive(PartialEq)]
struct CaseOutline<'a> {
    name: &'a str,
    group: usize,
    public: bool,
}

impl<'a> Outline<'a> {
    fn of(problem: &'a Problem) -> Self {
        // A suite's tests are no cases until it is run.
        let cases = problem.cases.iter().filter(|case| case.test.is_none());
        Self {
            cases: cases
                .map(|case| CaseOutline {
                    name: &case.name,
                    group: case.group,
                    public: case.public,
                })
                .collect(),
            protocols: problem.check.programs().iter().map(|checker| checker.protocol).collect(),
            validator_count: problem.authoring.validators.len(),
            example_count: problem.authoring.examples.iter().flatten().count(),
        }
    }
}

/// Fails unless what was written to `folder` loads as `problem` again.
fn require_same(problem: &Problem, folder: &Path, settings: &Settings) -> Result<()> {
    let fault = match read_back(folder, settings) {
        Ok(written) if Outline::of(&written) == Outline::of(problem) => return Ok(()),
        Ok(_) => "some case or program would not be found by its name".to_owned(),
        Err(error) => error.to_string(),
    };
    let cause = format!("cannot be written as a native problem: {fault}");
    Err(Error::file(&problem.folders.root, cause)
        .fix("give its files plainer names, or judge the package as it is"))
}

fn read_back(folder: &Path, settings: &Settings) -> Result<Problem> {
    let problem = native::load(folder, settings, Cases::Required)?;
    if problem.suites.is_empty() {
        return Ok(problem);
    }
    let stated = problem.suites.iter().map(TestList::stated_in).collect();
    native::with_tests(&problem, stated)
}
