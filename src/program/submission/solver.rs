//! A solver of the user's own, which is trusted, and is built and run where it lies.

use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::executable::shebang;
use super::{Assignment, Program, Solver, Source, SourceFile, Start, Submission};
use crate::program::language::Languages;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_start;
use crate::support::text::{decode, display_path};

impl Start {
    /// For a solver that has no `run` command.
    pub fn by_language(file: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        let rules = &assignment.rules.for_own_programs();
        let (assignment, languages) =
            (Assignment { rules, ..assignment }, rules.languages(languages));
        let languages = &*languages.for_files([file]);
        let Some(language) = languages.of_file(file) else {
            let start = decode(&read_start(file, 1024).at(file)?);
            let path = file.to_string_lossy().into_owned();
            return match shebang(&start) {
                Some(interpreter) => Ok(Self::Command([interpreter, vec![path]].concat())),
                None if which::which(file).is_ok() => Ok(Self::Command(vec![path])),
                None => Err(Error::file(file, "is in no known language")
                    .fix("set `run` in its [[solvers]] table, or add the language to ojudge.toml")),
            };
        };
        if assignment.supplies(language) {
            return Ok(Self::Copy(Submission::own(file, assignment, languages)?.program));
        }
        let source = Source::new(language.clone(), vec![SourceFile::alone(file)]);
        match Program::of(source, &[], Path::new(""), assignment, languages) {
            Program::Source(source) => Ok(Self::Source(source)),
            other => Ok(Self::Copy(other)),
        }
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

    /// Those of its files that are known before it is built.
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Source(source) => {
                source.files.iter().chain(&source.data).map(|it| &*it.path).collect::<Vec<_>>()
            }
            Self::Solver(solver) => match &solver.start {
                Ok(Start::Copy(program)) => program.files(),
                _ => vec![&solver.file],
            },
            _ => Vec::new(),
        }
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

    /// The same solver in another checkout of the workspace, under this one's settings.
    pub fn in_checkout(&self, root: &Path, assignment: Assignment, languages: &Languages) -> Self {
        let file = root.join(self.file.strip_prefix(&self.root).unwrap_or(&self.file));
        let [from, to] = [&self.root, root].map(|it| it.to_string_lossy().into_owned());
        let moved =
            |words: &[String]| words.iter().map(|it| it.replace(&from, &to)).collect::<Vec<_>>();
        let start = match &self.start {
            _ if !file.is_file() => {
                Err(Error::input(format!("{} has no such solver", display_path(root))))
            }
            Ok(Start::Command(words)) => Ok(Start::Command(moved(words))),
            Ok(_) => Start::by_language(&file, assignment, languages).map(|mut start| {
                if let Start::Source(source) = &mut start {
                    let language = Arc::make_mut(&mut source.language);
                    for words in [
                        &mut language.commands.flags,
                        &mut language.commands.build,
                        &mut language.commands.run,
                    ] {
                        words.0 = moved(words);
                    }
                }
                start
            }),
            Err(error) => Err(error.clone()),
        };
        let build =
            self.build.as_ref().map(|build| build.map_texts(|text| text.replace(&from, &to)));
        let new_root = Some(self.root.clone());
        Self { root: root.to_owned(), file, build, new_root, start }
    }

    /// An old solver must not find the new library by way of `PYTHONPATH` or the like. What its
    /// checkout lacks, such as installed tools, stays where it is.
    pub fn with_own_paths(&self, mut env: Vec<(OsString, OsString)>) -> Vec<(OsString, OsString)> {
        let Some(new_root) = &self.new_root else { return env };
        let moved = |path: PathBuf| {
            let own = path.strip_prefix(new_root).map(|below| self.root.join(below));
            own.ok().filter(|it| it.exists() && !path.starts_with(&self.root)).unwrap_or(path)
        };
        for (_, value) in &mut env {
            *value = join_paths(split_paths(value).map(moved)).unwrap_or_else(|_| value.clone());
        }
        env
    }
}
