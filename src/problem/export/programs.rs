//! Copies a problem's programs to the places where ojudge's own layout has them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::copy::{copy, copy_all};
use crate::problem::{Check, Expectation, Problem};
use crate::program::language::Languages;
use crate::program::submission::{
    self, Assignment, Program, Submission, Supplied, own_files_below,
};
use crate::support::error::Result;
use crate::support::files::name_of;

/// By a path below `submissions/`: what is expected, where the folder's name does not say it all.
pub type Expectations = BTreeMap<String, Vec<Expectation>>;

/// `folder` is the new problem's.
pub fn write(problem: &Problem, folder: &Path, languages: &Languages) -> Result<Expectations> {
    let supplied = &problem.submission.supplied;
    for (id, files) in supplied.by_language.iter().chain(&supplied.passive_by_language) {
        copy_all(files, &folder.join(format!("supplied-{id}")))?;
    }
    copy_all(&supplied.default, &folder.join("supplied"))?;
    copy_all(&supplied.passive, &folder.join("supplied"))?;
    copy_all(&problem.submission.rules.starter, &folder.join("starter"))?;
    copy_check(&problem.check, folder)?;
    for path in &problem.authoring.validators {
        copy_program(path, &submission::tool(path, languages)?, &folder.join("validators"), None)?;
    }

    // The supplied files have been copied once, and must not join each program's copy.
    let alone = Assignment { supplied: &Supplied::default(), ..problem.assignment() };
    for path in &problem.authoring.solutions {
        let program = Submission::own(path, alone, languages)?.program;
        copy_program(path, &program, folder, Some("solution"))?;
    }
    let mut expectations = Expectations::new();
    for example in problem.authoring.examples.clone()? {
        let kind = example.name.split('/').next().unwrap_or_default();
        let program = example.submission(alone, languages)?.program;
        let into = folder.join("submissions").join(kind);
        let copied = copy_program(&example.path, &program, &into, None)?;
        if Expectation::of_folder(kind).as_slice() != example.expected {
            expectations.insert(format!("{kind}/{}", name_of(&copied)), example.expected);
        }
    }
    Ok(expectations)
}

fn copy_check(check: &Check, folder: &Path) -> Result<()> {
    let roles: &[&str] =
        if check.is_interactive() { &["interactor", "checker"] } else { &["checker"] };
    for (checker, role) in check.programs().into_iter().zip(roles) {
        copy_program(&checker.path, &checker.program, folder, Some(role))?;
    }
    Ok(())
}

/// Copies a program as one file if it is one, or else as a folder. `stem` replaces the program's own.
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
    let own_stem = if path.is_dir() { path.file_name() } else { path.file_stem() };
    let mut to = into.join(stem.map_or(own_stem.unwrap_or_default(), AsRef::as_ref));
    if files.len() == 1 && !path.is_dir() {
        to.add_extension(path.extension().unwrap_or_default());
        copy(path, &to)?;
    } else {
        copy_all(&files, &to)?;
    }
    Ok(to)
}
