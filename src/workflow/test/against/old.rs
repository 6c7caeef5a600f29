//! Finds the old program for each new one: `--against` names it, or a checkout that holds them all.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use crate::problem::workspace::Workspace;
use crate::problem::workspace::locate::{ProblemSet, current_folder};
use crate::program::submission::{Program, Solver, Start, Submission};
use crate::run::plan::basis::{Basis, BasisKey};
use crate::run::plan::entry::PlanEntry;
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::{display_path, shell_words, visible};
use crate::workflow::test::ids::ProgramId;

pub struct OldPrograms<'a> {
    pub path: &'a Path,
    pub is_checkout: bool,
    /// By the new program's id. A program that is new in this commit has none.
    programs: HashMap<ProgramId, Submission>,
}

impl<'a> OldPrograms<'a> {
    pub fn find(path: &'a Path, entries: &[PlanEntry], set: &ProblemSet) -> Result<Self> {
        let checkout = path.canonicalize().at(path)?;
        let here = current_folder()?;
        let mut programs = HashMap::new();
        if checkout.is_dir() {
            for entry in entries {
                if let Some(old) = in_checkout(entry, &checkout, &here, set)? {
                    programs.insert(ProgramId::of_entry(entry), old);
                }
            }
        }
        let is_checkout = !programs.is_empty();
        if !is_checkout && let Some(first) = entries.first() {
            let is_workspace =
                Workspace::around(&checkout).is_some_and(|workspace| workspace.root == checkout);
            if entries.len() > 1 || is_workspace {
                let name = visible(first.submission.name.as_bytes());
                return Err(Error::file(path, format!("holds none of the programs, such as {name}")).fix(
                    "name the folder of another checkout that has the ojudge.toml; a single program \
                     is compared with one only",
                ));
            }
            programs.insert(ProgramId::of_entry(first), named_program(first, path, set)?);
        }
        Ok(Self { path, is_checkout, programs })
    }

    pub fn of(&self, new: &PlanEntry) -> Option<&Submission> {
        self.programs.get(&ProgramId::of_entry(new))
    }

    /// Keeps shards from being merged if they were compared with different programs.
    pub fn add_to(&self, basis: &mut Basis, set: &ProblemSet) -> Result<()> {
        for (ProgramId { problem, submission }, old) in &self.programs {
            let digest = old.program.content_digest(&set.settings.languages)?;
            basis.add(BasisKey::OldProgram { problem, submission }, digest);
        }
        Ok(())
    }
}

/// The program at `path`. Beside a solver it runs as a solver too, since confinement costs time.
fn named_program(new: &PlanEntry, path: &Path, set: &ProblemSet) -> Result<Submission> {
    let assignment = new.problem.assignment();
    let languages = &set.settings.languages;
    match &new.submission.program {
        Program::Solver(solver) if path.is_file() => {
            let file = std::path::absolute(path).at(path)?;
            let start = Ok(Start::by_language(&file, assignment, languages)?);
            let old =
                Solver { root: solver.root.clone(), file, build: None, new_root: None, start };
            Ok(old.named(display_path(path)))
        }
        _ => Submission::at(path, assignment, languages),
    }
}

/// The program that lies in `checkout` where the new one lies in its workspace.
fn in_checkout(
    new: &PlanEntry,
    checkout: &Path,
    here: &Path,
    set: &ProblemSet,
) -> Result<Option<Submission>> {
    match &new.submission.program {
        Program::Command(words) => Ok(command_in_checkout(words, checkout, here)),
        Program::Solver(solver) => {
            let old =
                solver.in_checkout(checkout, new.problem.assignment(), &set.settings.languages);
            Ok(old.file.is_file().then(|| old.named(new.submission.name.clone())))
        }
        _ => submission_in_checkout(new, checkout, here, set),
    }
}

/// The same command, started at the same place of `checkout`, if it names a file that is there.
fn command_in_checkout(words: &[OsString], checkout: &Path, here: &Path) -> Option<Submission> {
    let below =
        Workspace::around(here).and_then(|workspace| here.strip_prefix(workspace.root).ok());
    let root = checkout.join(below.unwrap_or("".as_ref()));
    let file = words
        .iter()
        .filter(|word| Path::new(word).is_relative())
        .map(|word| root.join(word))
        .find(|file| file.is_file())?;
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let name = shell_words(&words);
    let start = Ok(Start::Command(words));
    Some(Solver { root, file, build: None, new_root: Some(here.to_owned()), start }.named(name))
}

/// For a problem's reference, or a submission that was named by its path.
fn submission_in_checkout(
    new: &PlanEntry,
    checkout: &Path,
    here: &Path,
    set: &ProblemSet,
) -> Result<Option<Submission>> {
    let problem = new.problem;
    let entry_point = new.submission.entry_point();
    let reference =
        problem.authoring.solutions.iter().find(|solution| {
            entry_point.is_some_and(|entry_point| entry_point.starts_with(solution))
        });
    let new_path = reference.cloned().unwrap_or_else(|| here.join(&new.submission.name));
    let Ok(new_path) = new_path.canonicalize() else { return Ok(None) };
    let workspace = new_path.parent().and_then(Workspace::around);
    let root = workspace.map_or(here.to_owned(), |workspace| workspace.root);
    let Ok(below) = new_path.strip_prefix(root) else { return Ok(None) };

    let old_path = checkout.join(below);
    if !old_path.exists() {
        return Ok(None);
    }
    let open = if reference.is_some() { Submission::own } else { Submission::at };
    open(&old_path, problem.assignment(), &set.settings.languages).map(Some)
}
