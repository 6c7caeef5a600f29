//! What `ojudge test` judges: a program on a problem, one solver, or a whole workspace.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::problem::Problem;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate::ProblemSet;
use crate::problem::workspace::{locate, solvers};
use crate::program::cache::Cache;
use crate::program::submission::Submission;
use crate::run::plan::entry::Entry;
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::text::display_path;
use crate::workflow::session::Author;
use crate::workflow::test::workspace;

#[derive(clap::Args)]
pub struct Target {
    /// A problem's folder, a folder of cases, another system's package, a zip of one of these, or
    /// the id of a workspace's or a bundled problem; or a solver's source file alone
    /// [default: every solver and reference of the workspace]
    problem: Option<PathBuf>,
    /// A source file, a folder of sources or an executable [default: the reference solver]
    submission: Option<PathBuf>,
    /// Your own command, in place of a submission; it is not passed through a shell
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    /// Judge only the solvers with this path below the workspace, in this folder, or matching this
    /// glob; repeatable
    #[arg(long, value_name = "GLOB", value_parser = PathGlob::new, conflicts_with = "problem")]
    only: Vec<PathGlob>,
}

impl Target {
    pub fn check(&self) -> Result<()> {
        if self.problem.is_none() && !self.command.is_empty() {
            return Err(Error::input("a command needs a problem to be judged on")
                .fix("name it first: ojudge test PROBLEM -- COMMAND"));
        }
        Ok(())
    }

    pub fn load(&self, overrides: &Overrides, cache: &Cache, cases: Cases) -> Result<ProblemSet> {
        match &self.problem {
            None => workspace::load(&self.only, overrides, cache, cases),
            Some(file) if !self.names_program() && solvers::is_solver(file)? => {
                workspace::load_solver(file, overrides, cache, cases)
            }
            Some(_) => locate::load(self.problem.as_slice(), overrides, cache, cases),
        }
    }

    /// The files and folders that were named.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.problem.iter().chain(&self.submission).map(PathBuf::as_path)
    }

    /// The globs of `--only`, unless a problem is named.
    pub fn workspace(&self) -> Option<&[PathGlob]> {
        self.problem.is_none().then_some(&self.only)
    }

    fn names_program(&self) -> bool {
        self.submission.is_some() || !self.command.is_empty()
    }

    /// Whether it is one program, and not the reference.
    pub fn is_one_program(&self, set: &ProblemSet) -> bool {
        self.names_program() || self.problem.is_some() && !set.programs.is_empty()
    }

    pub fn author(&self, set: &ProblemSet) -> Author {
        let are_solvers = set.programs.iter().all(|it| it.solver().is_some());
        let is_users = !self.command.is_empty() || are_solvers && !set.programs.is_empty();
        if is_users { Author::User } else { Author::Anyone }
    }

    /// One for each problem, unless the set lists its own `programs`.
    pub fn submissions(&self, set: &ProblemSet) -> Result<Vec<Submission>> {
        let submission = |problem: &Problem| match &self.submission {
            _ if !self.command.is_empty() => Submission::command(self.command.clone()),
            Some(path) => Submission::at(path, problem.assignment(), &set.settings.languages),
            None => problem.reference(&set.settings.languages)?.ok_or_else(|| {
                Error::file(&problem.folders.root, "has no reference solver to judge")
                    .fix("name a submission after the problem, or add solution.* to it")
            }),
        };
        set.problems.iter().filter(|_| set.programs.is_empty()).map(submission).collect()
    }

    /// `flags` are those that a command needs to show a failure again.
    pub fn entries<'a>(
        &self,
        set: &'a ProblemSet,
        submissions: Vec<Submission>,
        flags: &[String],
    ) -> Vec<Entry<'a>> {
        let named = set.problems.iter().zip(&set.names).zip(submissions);
        let named = named.map(|((problem, name), it)| (Entry::new(problem, it), name.clone()));
        let names = set.programs.iter().map(|listed| match listed.solver() {
            Some(solver) => display_path(&solver.file).into(),
            None => set.names[listed.problem].clone(),
        });
        let all = named.chain(workspace::entries(set).into_iter().zip(names));
        all.map(|(entry, name)| Entry { rerun: self.rerun(&name, flags), ..entry })
            .collect::<Vec<_>>()
    }

    fn rerun(&self, first: &Path, flags: &[String]) -> Vec<String> {
        let paths = [Some(first), self.submission.as_deref()].into_iter().flatten();
        let paths = paths.map(|path| match path.to_string_lossy() {
            text if text.starts_with('-') => format!("./{text}"),
            text => text.into_owned(),
        });
        let start = ["ojudge", "test"].map(str::to_owned).into_iter();
        let mut words: Vec<_> = start.chain(paths).chain(flags.iter().cloned()).collect();
        if !self.command.is_empty() {
            words.push("--".to_owned());
            words.extend(self.command.iter().map(|word| word.to_string_lossy().into_owned()));
        }
        words
    }
}
