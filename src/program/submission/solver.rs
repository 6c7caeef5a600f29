//! A solver of the user's own, which is trusted, and is built and run where it lies.

use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::assemble::Assembled;
use super::executable::{SHEBANG_BYTES, shebang};
use super::{Assignment, CheckoutTops, Program, Solver, Source, SourceFile, Start, Submission};
use crate::program::language::Languages;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_start;
use crate::support::text::decode;

impl Start {
    /// For a solver that has no `run` command.
    pub fn by_language(file: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        let rules = &assignment.rules.for_own_programs();
        let assignment = Assignment { rules, ..assignment };
        let languages = &*rules.languages(languages).for_files([file]);
        let Some(language) = languages.of_file(file) else { return Self::of_executable(file) };
        if assignment.supplies(language) || rules.function.is_some() {
            return Ok(Self::Copy(Submission::own(file, assignment, languages)?.program));
        }
        let source = Source::new(language.clone(), vec![SourceFile::alone(file)]);
        match Program::complete(Assembled::at_top(source), &[], assignment, languages) {
            Program::Source(source) => Ok(Self::Source(source)),
            other => Ok(Self::Copy(other)),
        }
    }

    /// For a `#!` script or an executable.
    fn of_executable(file: &Path) -> Result<Self> {
        let start = decode(&read_start(file, SHEBANG_BYTES).at(file)?);
        let mut words = match shebang(&start) {
            Some(interpreter) => interpreter,
            None if which::which(file).is_ok() => Vec::new(),
            None => {
                return Err(Error::file(file, "is in no known language").fix(
                    "set `run` in its [[solvers]] table, or add the language to ojudge.toml",
                ));
            }
        };
        words.push(file.to_string_lossy().into_owned());
        Ok(Self::Command(words))
    }
}

impl Program {
    /// What its language's tools are given, be it a submission or a solver.
    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Source(source) => Some(source),
            Self::Solver(solver) => match solver.start.as_ref().ok()? {
                Start::Source(source) => Some(source),
                Start::Copy(program) => program.source(),
                Start::Command(_) => None,
            },
            _ => None,
        }
    }

    /// Its source, if that has all of its files. A program that runs where it lies may read any.
    pub fn whole_source(&self) -> Option<&Source> {
        match self {
            Self::Source(source) => Some(source),
            Self::Solver(solver) => match &solver.start {
                Ok(Start::Copy(program)) => program.whole_source(),
                _ => None,
            },
            _ => None,
        }
    }

    /// Takes the supplied files of `other` in place of its own.
    pub fn take_supplied_files(&mut self, other: &Source) {
        match self {
            Self::Source(source) => source.take_supplied_files(other),
            Self::Solver(solver) => match &mut Arc::make_mut(solver).start {
                Ok(Start::Source(source)) => source.take_supplied_files(other),
                Ok(Start::Copy(program)) => program.take_supplied_files(other),
                Ok(Start::Command(_)) | Err(_) => {}
            },
            Self::Command(_) | Self::Unclear(_) | Self::Missing(_) => {}
        }
    }

    /// The files that are known to belong to it before it is built.
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Source(source) => {
                let all = source.files.iter().chain(&source.data).chain(&source.left_out.data);
                all.filter(|file| file.form.has_content()).map(|file| file.path.as_path()).collect()
            }
            Self::Solver(solver) => match &solver.start {
                Ok(Start::Copy(program)) => program.files(),
                _ => vec![&solver.file],
            },
            _ => Vec::new(),
        }
    }
}

impl Source {
    /// The files that any of its builds may read, be they its own or supplied.
    pub fn all_contents(&self) -> impl Iterator<Item = &SourceFile> {
        let builds = std::iter::once(self).chain(self.other_builds());
        builds
            .flat_map(|build| build.files.iter().chain(&build.data).chain(&build.left_out.data))
            .filter(|file| file.form.has_content())
    }

    fn take_supplied_files(&mut self, other: &Self) {
        replace_supplied(&mut self.files, &other.files);
        replace_supplied(&mut self.data, &other.data);
        if let Some(fallback) = &mut self.fallback {
            fallback.take_supplied_files(other.fallback.as_deref().unwrap_or(other));
        }
        if let Some(for_suites) = &mut self.for_suites {
            for_suites.take_supplied_files(other.for_suites.as_deref().unwrap_or(other));
        }
    }
}

/// A supplied entry point stays first.
fn replace_supplied(files: &mut Vec<SourceFile>, others: &[SourceFile]) {
    files.retain(|file| !file.is_supplied);
    for (index, file) in others.iter().enumerate().filter(|(_, file)| file.is_supplied) {
        files.retain(|own| own.name != file.name);
        files.insert(index.min(files.len()), file.clone());
    }
}

impl Solver {
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.root)
    }

    /// `name` is its path below the workspace.
    pub fn named(self, name: String) -> Submission {
        Submission { name, program: Program::Solver(Arc::new(self)) }
    }

    /// An old solver must not find the new library by way of `PYTHONPATH` or the like.
    pub fn with_own_paths(&self, mut env: Vec<(OsString, OsString)>) -> Vec<(OsString, OsString)> {
        let Some(tops) = &self.checkouts else { return env };
        for (_, value) in &mut env {
            let paths = split_paths(value).map(|path| tops.in_old_if_there(path));
            if let Ok(joined) = join_paths(paths) {
                *value = joined;
            }
        }
        env
    }
}

impl CheckoutTops {
    /// The place in the old checkout of a `path` in the new one. No link is followed.
    pub fn in_old(&self, path: &Path) -> Option<PathBuf> {
        // The old checkout may itself lie below the new one.
        if self.is_in_old(path) {
            return None;
        }
        Some(self.old.join(path.strip_prefix(&self.new).ok()?))
    }

    /// The reverse of [`Self::in_old`].
    pub fn in_new(&self, path: &Path) -> Option<PathBuf> {
        if !self.is_in_old(path) {
            return None;
        }
        Some(self.new.join(path.strip_prefix(&self.old).ok()?))
    }

    fn is_in_old(&self, path: &Path) -> bool {
        let is_in_nested_new = path.starts_with(&self.new) && self.new.starts_with(&self.old);
        path.starts_with(&self.old) && !is_in_nested_new
    }

    /// What the old checkout lacks, such as installed tools, stays where it is.
    fn in_old_if_there(&self, path: PathBuf) -> PathBuf {
        self.in_old(&path).filter(|counterpart| counterpart.exists()).unwrap_or(path)
    }
}
