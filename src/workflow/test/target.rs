//! What `ojudge test` judges: a program on a problem, one solver, or a whole workspace.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::workspace;
use crate::problem::Problem;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate::ProblemSet;
use crate::problem::workspace::{locate, solvers};
use crate::program::cache::Cache;
use crate::program::submission::Submission;
use crate::run::plan::entry::PlanEntry;
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::text::display_path;
use crate::workflow::session::Author;

pub enum Target<'a> {
    /// Every solver and reference of the workspace, or those that the globs of `--only` match.
    Workspace {
        only: &'a [PathGlob],
    },
    /// A solver's source file, or else a problem whose reference is judged.
    SolverOrProblem(&'a Path),
    Submission {
        problem: &'a Path,
        submission: &'a Path,
    },
    /// The user's own command.
    Command {
        problem: &'a Path,
        words: &'a [OsString],
    },
}

impl<'a> Target<'a> {
    pub fn load(&self, overrides: &Overrides, cache: &Cache, cases: Cases) -> Result<ProblemSet> {
        match *self {
            Self::Workspace { only } => workspace::load(only, overrides, cache, cases),
            Self::SolverOrProblem(file) if solvers::is_solver(file)? => {
                workspace::load_solver(file, overrides, cache, cases)
            }
            Self::SolverOrProblem(problem)
            | Self::Submission { problem, .. }
            | Self::Command { problem, .. } => {
                locate::load(&[problem.to_owned()], overrides, cache, cases)
            }
        }
    }

    /// The folders that were named, or else the workspace's.
    pub fn folders(&self) -> Result<Vec<PathBuf>> {
        let mut paths = match *self {
            Self::Workspace { .. } => vec![workspace::root()?],
            Self::SolverOrProblem(path) | Self::Command { problem: path, .. } => {
                vec![path.to_owned()]
            }
            Self::Submission { problem, submission } => {
                vec![problem.to_owned(), submission.to_owned()]
            }
        };
        paths.retain(|path| path.is_dir());
        Ok(paths)
    }

    pub fn workspace_globs(&self) -> Option<&'a [PathGlob]> {
        match self {
            Self::Workspace { only } => Some(only),
            _ => None,
        }
    }

    /// Whether one program is judged, and that is not the reference.
    pub fn is_one_program(&self, set: &ProblemSet) -> bool {
        match self {
            Self::Workspace { .. } => false,
            Self::SolverOrProblem(_) => !set.programs.is_empty(),
            Self::Submission { .. } | Self::Command { .. } => true,
        }
    }

    pub fn author(&self, set: &ProblemSet) -> Author {
        let are_all_solvers =
            set.lists_programs() && set.programs.iter().all(|listed| listed.solver().is_some());
        if are_all_solvers || matches!(self, Self::Command { .. }) {
            Author::User
        } else {
            Author::Anyone
        }
    }

    /// One for each problem, unless the set lists its own `programs`.
    pub fn submissions(&self, set: &ProblemSet) -> Result<Vec<Submission>> {
        if set.lists_programs() {
            return Ok(Vec::new());
        }
        set.problems.iter().map(|problem| self.submission_for(problem, set)).collect()
    }

    fn submission_for(&self, problem: &Problem, set: &ProblemSet) -> Result<Submission> {
        let languages = &set.settings.languages;
        match *self {
            Self::Command { words, .. } => Submission::command(words.to_vec()),
            Self::Submission { submission, .. } => {
                Submission::at(submission, problem.assignment(), languages)
            }
            Self::Workspace { .. } | Self::SolverOrProblem(_) => {
                problem.reference(languages)?.ok_or_else(|| {
                    Error::file(&problem.folders.root, "has no reference solver to judge")
                        .fix("name a submission after the problem, or add solution.* to it")
                })
            }
        }
    }

    /// `flags` are those that a command needs to show a failure again.
    pub fn entries<'set>(
        &self,
        set: &'set ProblemSet,
        submissions: Vec<Submission>,
        flags: &[String],
    ) -> Vec<PlanEntry<'set>> {
        let mut entries = Vec::new();
        for (index, submission) in submissions.into_iter().enumerate() {
            let rerun = self.rerun_command(&set.names[index], flags);
            entries.push(PlanEntry { rerun, ..PlanEntry::new(&set.problems[index], submission) });
        }
        for listed in &set.programs {
            let name = match listed.solver() {
                Some(solver) => PathBuf::from(display_path(&solver.file)),
                None => set.names[listed.problem].clone(),
            };
            let rerun = self.rerun_command(&name, flags);
            entries.push(PlanEntry { rerun, ..workspace::entry_of(listed, set) });
        }
        entries
    }

    /// `name` is the problem's or the solver's.
    fn rerun_command(&self, name: &Path, flags: &[String]) -> Vec<String> {
        let mut command = vec!["ojudge".to_owned(), "test".to_owned(), as_argument(name)];
        if let Self::Submission { submission, .. } = self {
            command.push(as_argument(submission));
        }
        command.extend_from_slice(flags);
        if let Self::Command { words, .. } = self {
            command.push("--".to_owned());
            command.extend(words.iter().map(|word| word.to_string_lossy().into_owned()));
        }
        command
    }
}

/// The path in a form that is not taken for a flag.
fn as_argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into_owned() }
}
