//! Writes problems into a workspace, in ojudge's own layout. Never replaces a file.

mod cases;
mod copy;
pub mod handout;
mod manifest;
mod statement;
mod suites;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use self::copy::copy;
use super::load::native;
use super::load::native::Cases;
use super::workspace::Workspace;
use super::workspace::settings::Settings;
use super::{Expectation, Problem};
use crate::program::language::Languages;
use crate::program::submission::{self, Assignment, Program, Submission, own_files_below};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::name_of;

/// All of them, or none.
pub fn write(problems: &[Problem], workspace: &Workspace, settings: &Settings) -> Result<()> {
    let folders = |workspace: &Workspace, problem: &Problem| {
        // Cases are moved last: without their problem they would pass for a bare folder.
        [workspace.problem_folder(problem.id()), workspace.case_folder(problem.id())]
    };
    for problem in problems {
        if problem.folders.root.join(super::load::manifest::FILE_NAME).exists() {
            return Err(Error::file(&problem.folders.root, "is in ojudge's own format already")
                .fix("copy it into the workspace's problems/"));
        }
        let taken =
            folders(workspace, problem).into_iter().find(|it| it.symlink_metadata().is_ok());
        if let Some(taken) = taken {
            return Err(Error::file(taken, "exists already, so nothing was written")
                .fix("remove it, rename the package, or name another workspace with --out"));
        }
    }
    let root = &workspace.root;
    fs::create_dir_all(root).at(root)?;
    let scratch = TempDir::with_prefix_in(".ojudge-", root).at(root)?;
    let draft = Workspace { root: scratch.path().to_owned() };
    for problem in problems {
        let [folder, cases] = folders(&draft, problem);
        write_one(problem, &folder, &cases, &settings.languages)?;
        require_same(problem, &folder, settings)?;
    }
    for problem in problems {
        for (from, to) in folders(&draft, problem).into_iter().zip(folders(workspace, problem)) {
            to.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::rename(from, &to))
                .at(to)?;
        }
    }
    Ok(())
}

fn write_one(problem: &Problem, folder: &Path, cases: &Path, languages: &Languages) -> Result<()> {
    let keys = cases::write(problem, folder, cases)?;
    let by_language = problem.submission.supplied.by_language.iter();
    let by_folder = by_language.map(|(id, files)| (format!("supplied-{id}"), files));
    let plain = [
        ("supplied", &problem.submission.supplied.default),
        ("starter", &problem.submission.rules.starter),
    ];
    for (name, files) in by_folder.chain(plain.map(|(name, files)| (name.to_owned(), files))) {
        files
            .iter()
            .try_for_each(|file| copy(&file.path, &folder.join(&name).join(&file.name), 0o111))?;
    }
    let roles =
        ["interactor", "checker"].into_iter().skip((!problem.check.is_interactive()).into());
    for (checker, role) in problem.check.programs().into_iter().zip(roles) {
        copy_program(&checker.path, &checker.program, folder, Some(role))?;
    }
    for path in &problem.authoring.validators {
        copy_program(path, &submission::tool(path, languages)?, &folder.join("validators"), None)?;
    }
    let alone = Assignment { supplied: &Default::default(), ..problem.assignment() };
    let own = |path: &Path| Submission::own(path, alone, languages).map(|found| found.program);
    for path in &problem.authoring.solutions {
        copy_program(path, &own(path)?, folder, Some("solution"))?;
    }
    let mut expected = BTreeMap::new();
    for example in problem.authoring.examples.clone()? {
        let kind = example.name.split('/').next().unwrap_or_default();
        let into = folder.join("submissions").join(kind);
        let copied = copy_program(
            &example.path,
            &example.submission(alone, languages)?.program,
            &into,
            None,
        )?;
        if Expectation::of_folder(kind).as_slice() != example.expected {
            expected.insert(format!("{kind}/{}", name_of(&copied)), example.expected);
        }
    }
    let path = folder.join(super::load::manifest::FILE_NAME);
    let text = manifest::text(problem, &expected, keys, suites::write(problem, folder)?)
        .map_err(|cause| Error::file(&path, cause))?;
    fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)).at(path)
}

/// As one file if it is one, or else as a folder. `stem` replaces its own.
fn copy_program(
    path: &Path,
    program: &Program,
    into: &Path,
    stem: Option<&str>,
) -> Result<PathBuf> {
    let files = match program {
        Program::Source(source) if !path.is_dir() => source.files.clone(),
        _ => own_files_below(path)?,
    };
    let own = if path.is_dir() { path.file_name() } else { path.file_stem() };
    let mut to = into.join(stem.map_or(own.unwrap_or_default(), AsRef::as_ref));
    if files.len() == 1 && !path.is_dir() {
        to.add_extension(path.extension().unwrap_or_default());
        copy(path, &to, 0o111)?;
    } else {
        files.iter().try_for_each(|file| copy(&file.path, &to.join(&file.name), 0o111))?;
    }
    Ok(to)
}

/// Reads it back, since a native problem's cases and programs are found by their names.
fn require_same(problem: &Problem, folder: &Path, settings: &Settings) -> Result<()> {
    let outline = |problem: &Problem| {
        // A suite's tests are no cases until it is run.
        let cases = problem
            .cases
            .iter()
            .filter(|case| case.test.is_none())
            .map(|case| (case.name.clone(), case.group, case.public));
        let protocols: Vec<_> = problem.check.programs().iter().map(|it| it.protocol).collect();
        let programs = (
            problem.authoring.validators.len(),
            problem.authoring.examples.iter().flatten().count(),
        );
        (cases.collect::<Vec<_>>(), protocols, programs)
    };
    let written = native::load(folder, settings, Cases::Required).and_then(|it| {
        let stated: Vec<_> = it.suites.iter().map(|suite| suite.stated.clone()).collect();
        if stated.is_empty() { Ok(it) } else { native::with_tests(&it, stated) }
    });
    let fault = match written {
        Ok(written) if outline(&written) == outline(problem) => return Ok(()),
        Ok(_) => "some case or program would not be found by its name".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Error::file(
        &problem.folders.root,
        format!("cannot be written as a native problem: {fault}"),
    )
    .fix("give its files plainer names, or judge the package as it is"))
}
