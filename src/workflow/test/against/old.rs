//! Finds the old program for each new one: `--against` names it, or a checkout that holds them all.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::problem::workspace::Workspace;
use crate::problem::workspace::locate::{ProblemSet, current_folder};
use crate::program::submission::{Program, Solver, Start, Submission};
use crate::run::plan::entry::Entry;
use crate::run::plan::shard::Basis;
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::{display_path, shell_words, visible};

pub struct OldPrograms<'a> {
    pub path: &'a Path,
    pub is_checkout: bool,
    /// By the problem's id and the new program's name. One that is new in this commit has none.
    programs: HashMap<(String, String), Submission>,
}

impl<'a> OldPrograms<'a> {
    pub fn find(path: &'a Path, entries: &[Entry], set: &ProblemSet) -> Result<Self> {
        let (checkout, here) = (path.canonicalize().at(path)?, current_folder()?);
        let mut programs = HashMap::new();
        for entry in entries.iter().filter(|_| checkout.is_dir()) {
            programs.extend(in_checkout(entry, &checkout, &here, set)?.map(|it| (key(entry), it)));
        }
        let is_checkout = !programs.is_empty();
        let is_workspace = Workspace::around(&checkout).is_some_and(|it| it.root == checkout);
        match entries {
            _ if is_checkout => {}
            [] => {}
            [only] if !is_workspace => {
                programs.insert(key(only), named(only, path, set)?);
            }
            [first, ..] => {
                let name = visible(first.submission.name.as_bytes());
                return Err(Error::file(
                    path,
                    format!("holds none of the programs, such as {name}"),
                )
                .fix(
                    "name the folder of another checkout that has the ojudge.toml; a single program \
                     is compared with one only",
                ));
            }
        }
        Ok(Self { path, is_checkout, programs })
    }

    pub fn of(&self, new: &Entry) -> Option<&Submission> {
        self.programs.get(&key(new))
    }

    /// So that shards which compared with different programs are not merged.
    pub fn add_to(&self, basis: &mut Basis, set: &ProblemSet) -> Result<()> {
        for ((problem, name), old) in &self.programs {
            let digest = old.program.content_digest(&set.settings.languages)?;
            basis.add(format!("the old {name} for {problem}"), digest);
        }
        Ok(())
    }
}

fn key(entry: &Entry) -> (String, String) {
    (entry.problem.id().to_owned(), entry.submission.name.clone())
}

/// It runs as the new one does, since confinement has a cost of its own.
fn named(new: &Entry, path: &Path, set: &ProblemSet) -> Result<Submission> {
    let (assignment, languages) = (new.problem.assignment(), &set.settings.languages);
    let (Program::Solver(solver), true) = (&new.submission.program, path.is_file()) else {
        return Submission::at(path, assignment, languages);
    };
    let file = std::path::absolute(path).at(path)?;
    let start = Ok(Start::by_language(&file, assignment, languages)?);
    Ok(Solver { root: solver.root.clone(), file, build: None, new_root: None, start }
        .named(display_path(path)))
}

/// The same command, started at the same place of `checkout`, if it names a file that is there.
fn command_in(checkout: &Path, here: &Path, words: &[OsString]) -> Option<Submission> {
    let below = Workspace::around(here).and_then(|it| here.strip_prefix(it.root).ok());
    let root = checkout.join(below.unwrap_or("".as_ref()));
    let own = words.iter().filter(|word| Path::new(word).is_relative());
    let file = own.map(|word| root.join(word)).find(|file| file.is_file())?;
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let (name, new_root) = (shell_words(&words), Some(here.to_owned()));
    Some(Solver { root, file, build: None, new_root, start: Ok(Start::Command(words)) }.named(name))
}

/// The program that lies in `checkout` where the new one lies in its workspace.
fn in_checkout(
    new: &Entry,
    checkout: &Path,
    here: &Path,
    set: &ProblemSet,
) -> Result<Option<Submission>> {
    let (problem, languages) = (new.problem, &set.settings.languages);
    let is_reference =
        |path: &&PathBuf| new.submission.entry_point().is_some_and(|entry| entry.starts_with(path));
    let reference = problem.authoring.solutions.iter().find(is_reference);
    let path = match (&new.submission.program, reference) {
        (Program::Command(words), _) => return Ok(command_in(checkout, here, words)),
        (Program::Solver(solver), _) => {
            let old = solver.in_checkout(checkout, problem.assignment(), languages);
            return Ok(old.file.is_file().then(|| old.named(new.submission.name.clone())));
        }
        (_, Some(reference)) => reference.clone(),
        _ => here.join(&new.submission.name),
    };
    let Ok(path) = path.canonicalize() else { return Ok(None) };
    let root = path.parent().and_then(Workspace::around).map_or(here.to_owned(), |it| it.root);
    let old = path.strip_prefix(root).map(|below| checkout.join(below));
    let find = if reference.is_some() { Submission::own } else { Submission::at };
    old.ok()
        .filter(|old| old.exists())
        .map(|old| find(&old, problem.assignment(), languages))
        .transpose()
}
