//! Loads what `--against` names: a checkout with its own programs, problems and settings, or one
//! program, which is judged on today's problem.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::old_commands::{command_in, lead_into_own_checkout};
use super::revision::Revision;
use crate::problem::Problem;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::checkout::Checkout;
use crate::problem::workspace::locate::{Listed, ProblemSet, current_folder};
use crate::problem::workspace::settings::Settings;
use crate::problem::workspace::solvers::WantedSolvers;
use crate::problem::workspace::{Workspace, solvers};
use crate::program::cache::Cache;
use crate::program::submission::{Program, Solver, Start, Submission};
use crate::run::plan::entry::PlanEntry;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::text::{display_path, visible};
use crate::workflow::test::target::Target;
use crate::workflow::test::workspace;

/// Finds the old side of one run.
pub struct OldLoader<'a> {
    /// What `--against` names.
    pub path: &'a Path,
    pub target: &'a Target<'a>,
    pub overrides: &'a Overrides,
    /// The new side.
    pub set: &'a ProblemSet,
    pub entries: &'a [PlanEntry<'a>],
    pub cache: &'a Cache,
}

impl OldLoader<'_> {
    /// The checkout at the path. `None` if the path is one program.
    pub fn checkout(&self) -> Result<Option<Checkout>> {
        let root = self.path.canonicalize().at(self.path)?;
        if root.is_dir() {
            for newer_root in self.newer_roots()? {
                let checkout = Checkout::of_workspaces(root.clone(), newer_root);
                if self.load_checkout(&checkout)?.is_some() {
                    return Ok(Some(checkout));
                }
            }
        }
        if matches!(self.target, Target::Command { .. }) && self.has_cases_in(&root)? {
            return Err(self.lacks_file_of_command());
        }
        if self.entries.len() != 1 || is_workspace(&root) {
            let name = self.entries.first().map_or("", |entry| &entry.submission.name);
            let cause = format!("holds none of the programs, such as {}", visible(name.as_bytes()));
            return Err(Error::file(self.path, cause).fix(
                "name the folder of another checkout that has the ojudge.toml; a single program \
                 is compared with one only",
            ));
        }
        Ok(None)
    }

    /// The part of the revision that corresponds to the new side's workspace.
    pub fn checkout_of(&self, revision: &Revision) -> Result<Checkout> {
        let workspace = self.known_newer_root()?;
        let checkout = revision.checkout_of(workspace.as_deref().unwrap_or(&revision.tops.new))?;
        revision.add_ignored_cases(&checkout, self.set)?;
        Ok(checkout)
    }

    /// The checkout's programs, as a set's `programs`. A revision may have none.
    pub fn programs_in(&self, checkout: &Checkout) -> Result<ProblemSet> {
        match self.load_checkout(checkout)? {
            Some(set) => Ok(set),
            None if matches!(self.target, Target::Command { .. }) => {
                Err(self.lacks_file_of_command())
            }
            None => Ok(ProblemSet::new(Settings::load(None)?)),
        }
    }

    /// A folder of the repository that holds the new programs.
    pub fn folder_of_programs(&self) -> Result<PathBuf> {
        if let Some(solver) = self.set.programs.iter().find_map(Listed::solver) {
            return Ok(solver.root.clone());
        }
        match self.path_of_only_program() {
            Some(folder) if folder.is_dir() => Ok(folder),
            Some(file) => Ok(file.parent().unwrap_or(&file).to_owned()),
            None => current_folder(),
        }
    }

    fn lacks_file_of_command(&self) -> Error {
        let cause = "has no file that the command names, which may so run the new program twice";
        Error::file(self.path, cause)
            .fix("name the program's file in the command, or in a [[solvers]] table")
    }

    /// The program at the path, on the problem and the cases of the one new program.
    pub fn named_program(&self) -> Result<ProblemSet> {
        let new = &self.entries[0];
        let assignment = new.problem.assignment();
        let languages = &self.set.settings.languages;
        let submission = match &new.submission.program {
            // Beside a solver it runs as a solver too, since confinement costs time.
            Program::Solver(solver) if self.path.is_file() => {
                let file = std::path::absolute(self.path).at(self.path)?;
                let start = Ok(Start::by_language(&file, assignment, languages)?);
                let root = solver.root.clone();
                Solver { root, file, build: None, checkouts: None, start }
                    .named(display_path(self.path))
            }
            _ => Submission::at(self.path, assignment, languages)?,
        };
        let settings = Settings::load(self.set.settings.file.as_deref())?;
        Ok(self.set_of_one(settings, new.problem.clone(), submission))
    }

    /// Whether the folder at `root` has today's cases where a checkout would.
    fn has_cases_in(&self, root: &Path) -> Result<bool> {
        let files = self.entries[0].cases.iter().flat_map(|case| case.data());
        let files: Vec<_> = files.filter_map(|(_, data)| data.file()).collect();
        Ok(self.newer_roots()?.into_iter().any(|newer_root| {
            let checkout = Checkout::of_workspaces(root.to_owned(), newer_root);
            files.iter().any(|file| checkout.counterpart(file).is_some())
        }))
    }

    /// The new side's workspace, if something marks it.
    fn known_newer_root(&self) -> Result<Option<PathBuf>> {
        if let Some(solver) = self.set.programs.iter().find_map(Listed::solver) {
            return Ok(Some(solver.root.clone()));
        }
        let program = self.path_of_only_program();
        if let Some(workspace) =
            program.as_deref().and_then(Path::parent).and_then(Workspace::around)
        {
            return Ok(Some(workspace.root));
        }
        let root = workspace::root()?;
        let is_marked = is_workspace(&root) || matches!(self.target, Target::Workspace { .. });
        Ok(is_marked.then_some(root))
    }

    fn path_of_only_program(&self) -> Option<PathBuf> {
        let [new] = self.entries else { return None };
        self.path_of(new)
    }

    /// The folders of the new side that may correspond to the checkout's top, the likeliest first.
    fn newer_roots(&self) -> Result<Vec<PathBuf>> {
        if let Some(root) = self.known_newer_root()? {
            return Ok(vec![root]);
        }
        let root = workspace::root()?;
        // Nothing marks the top, and the current folder may lie below it.
        let old = self.path.canonicalize().at(self.path)?;
        let above = root.ancestors().skip(1).take_while(|folder| !old.starts_with(folder));
        Ok([root.as_path()].into_iter().chain(above).map(Path::to_owned).collect())
    }

    /// Where a problem's reference lies, or a submission that was named by its path.
    fn path_of(&self, new: &PlanEntry) -> Option<PathBuf> {
        match self.target {
            Target::Submission { submission, .. } => submission.canonicalize().ok(),
            Target::SolverOrProblem(_) => new.problem.authoring.solutions.first().cloned(),
            Target::Workspace { .. } | Target::Command { .. } => None,
        }
    }

    /// `None` if the checkout has none of the programs.
    fn load_checkout(&self, checkout: &Checkout) -> Result<Option<ProblemSet>> {
        self.read_checkout(checkout)
            .map_err(|error| error.context(format!("{} cannot be judged", display_path(self.path))))
    }

    fn read_checkout(&self, checkout: &Checkout) -> Result<Option<ProblemSet>> {
        let overrides = checkout.overrides(self.overrides);
        let mut settings = solvers::settings_at(&checkout.root)?;
        settings.inputs = overrides.inputs.clone();
        // The commit that first lists the solvers is compared too.
        if settings.solvers.is_empty() {
            settings.solvers.clone_from(&self.set.settings.solvers);
        }
        let wanted = match (self.target, &self.set.programs[..]) {
            (Target::Workspace { only }, _) => WantedSolvers::Matching(only),
            (_, [solver, ..]) if checkout.root.join(&solver.path).is_file() => {
                WantedSolvers::File(&solver.path)
            }
            (_, [_, ..]) => return Ok(None),
            (_, []) => return self.load_one_program(checkout, settings, &overrides),
        };
        let mut old = solvers::load_checkout(checkout, settings, wanted, &overrides, self.cache)?;
        for listed in &mut old.programs {
            if let Program::Solver(solver) = &mut listed.submission.program {
                lead_into_own_checkout(Arc::make_mut(solver), checkout);
            }
        }
        // All that `--only` chooses may be new.
        let has_only = self.target.workspace_globs().is_some_and(|globs| !globs.is_empty());
        let may_all_be_new = has_only && is_workspace(&checkout.root);
        if !old.lists_programs() && !may_all_be_new {
            return Ok(None);
        }
        Ok(Some(old))
    }

    /// For a reference, a submission or a command, each of which is named with its problem.
    fn load_one_program(
        &self,
        checkout: &Checkout,
        settings: Settings,
        overrides: &Overrides,
    ) -> Result<Option<ProblemSet>> {
        let new = &self.entries[0];
        let load_problem =
            || checkout.problem(new.problem, &self.set.names[0], &settings, overrides, self.cache);
        if let Target::Command { words, .. } = self.target {
            let Some(command) = command_in(checkout, words)? else { return Ok(None) };
            let problem = load_problem()?;
            return Ok(Some(self.set_of_one(settings, problem, command)));
        }
        let Some(path) = self.path_of(new).and_then(|path| checkout.counterpart(&path)) else {
            return Ok(None);
        };
        let problem = load_problem()?;
        let submission = match self.target {
            Target::Submission { .. } => {
                Submission::at(&path, problem.assignment(), &settings.languages)?
            }
            _ => Submission::own(&path, problem.assignment(), &settings.languages)?,
        };
        Ok(Some(self.set_of_one(settings, problem, submission)))
    }

    /// Results are matched by name, so the old program takes that of the new one.
    fn set_of_one(&self, settings: Settings, problem: Problem, old: Submission) -> ProblemSet {
        let name = self.entries[0].submission.name.clone();
        let case: Option<PathGlob> =
            self.set.programs.first().and_then(|listed| listed.case.clone());
        let mut set = ProblemSet::new(settings);
        set.names.push(problem.id().into());
        set.problems.push(problem);
        let path = PathBuf::from(&name);
        set.programs.push(Listed {
            problem: 0,
            submission: Submission { name, ..old },
            path,
            case,
            unfetched: None,
        });
        set
    }
}

fn is_workspace(folder: &Path) -> bool {
    Workspace::around(folder).is_some_and(|workspace| workspace.root == folder)
}
