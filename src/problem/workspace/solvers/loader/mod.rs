//! Loads the problem of each solver. One that cannot be judged keeps its place, with the cause.

mod search;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::attributes::{Attributes, Rules};
use super::download::Download;
use super::place::name;
use super::table::{SolverTable, Unanswered};
use crate::problem::load::native;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::load::programs::{Programs, ReferenceForm};
use crate::problem::workspace::Workspace;
use crate::problem::workspace::checkout::Checkout;
use crate::problem::workspace::locate::{
    Listed, Location, ProblemSet, finish_loading, load_download,
};
use crate::problem::workspace::settings::Settings;
use crate::problem::{Case, Check, Problem, import};
use crate::program::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Result};
use crate::support::files::glob::PathGlob;
use crate::support::text::display_path;

/// The name of the one case of a program that tests itself.
const STANDALONE_CASE: &str = "standalone";

pub struct Loader<'a> {
    pub root: &'a Path,
    overrides: &'a Overrides,
    cache: &'a Cache,
    cases: Cases,
    /// Set if the workspace is the old side of a gate.
    pub checkout: Option<&'a Checkout>,
    pub set: ProblemSet,
    loaded: HashMap<ProblemKey, Vec<LoadedProblem>>,
    /// By a download's key: its folder, if the cache has it.
    fetched: HashMap<Digest, Option<PathBuf>>,
}

/// Where a problem is read from.
#[derive(Clone, Copy)]
enum ProblemSource<'a> {
    /// A path below the workspace.
    Own(&'a Path),
    Fetched {
        download: &'a Download,
        folder: &'a Path,
    },
}

/// A [`ProblemSource`]'s path, and the folder of a download's settings.
type ProblemKey = (PathBuf, Option<PathBuf>);

impl<'a> ProblemSource<'a> {
    /// What the problem is called.
    fn place(self) -> &'a Path {
        match self {
            Self::Own(place) => place,
            Self::Fetched { download, .. } => download.name.as_ref(),
        }
    }

    fn key(self) -> ProblemKey {
        match self {
            Self::Own(place) => (place.to_owned(), None),
            Self::Fetched { download, folder } => {
                (folder.to_owned(), download.settings_folder.clone())
            }
        }
    }
}

/// The outcome of loading a problem under one rule for its unanswered inputs, and one solver's rules.
struct LoadedProblem {
    rule: Unanswered,
    solver_rules: Rules,
    /// Into the set's problems.
    index: Result<usize>,
}

impl<'a> Loader<'a> {
    pub fn new(
        root: &'a Path,
        settings: Settings,
        overrides: &'a Overrides,
        cache: &'a Cache,
        cases: Cases,
    ) -> Self {
        Self {
            root,
            overrides,
            cache,
            cases,
            checkout: None,
            set: ProblemSet::new(settings),
            loaded: HashMap::new(),
            fetched: HashMap::new(),
        }
    }

    /// Beside solvers, a folder of `problems/` or `cases/` need not have a reference.
    pub fn add_references(
        &mut self,
        only: &[PathGlob],
        solvers: &[(PathBuf, &SolverTable)],
    ) -> Result<()> {
        let workspace = Workspace { root: self.root.to_owned() };
        for id in workspace.ids()? {
            let Some(folder) = workspace.find(&id) else { continue };
            let is_wanted = |file: &PathBuf| {
                let below = file.strip_prefix(self.root).unwrap_or(file);
                is_chosen(only, below) && solvers.iter().all(|(solver, _)| solver != below)
            };
            let Some(problem) = self.problem_with_reference(&folder, is_wanted)? else { continue };
            if let Some(submission) = problem.reference(&self.set.settings.languages)? {
                let file = &problem.authoring.solutions[0];
                let path = file.strip_prefix(self.root).unwrap_or(file).to_owned();
                let problem = self.add(problem, id.into());
                self.set.programs.push(Listed {
                    problem,
                    submission,
                    path,
                    case: None,
                    unfetched: None,
                });
            }
        }
        Ok(())
    }

    /// The problem in `folder`, if it has a reference whose file `is_wanted`.
    fn problem_with_reference(
        &self,
        folder: &Path,
        is_wanted: impl Fn(&PathBuf) -> bool,
    ) -> Result<Option<Problem>> {
        let programs =
            Programs::in_folder(folder, &self.set.settings.languages, ReferenceForm::Program)?;
        if let Some(file) = programs.named("solution").first() {
            if !is_wanted(file) {
                return Ok(None);
            }
            let mut problem = self.read_own_or_stand_in(folder, self.cases)?;
            // A problem that stands in has the newer reference.
            problem.authoring.solutions = programs.named("solution");
            return Ok(Some(problem));
        }
        // A package must be loaded to tell whether it has a reference.
        if !import::contents(folder, self.cache).is_ok_and(|members| members.len() == 1) {
            return Ok(None);
        }
        let package = self.read(folder, self.cases).ok();
        Ok(package.filter(|package| package.authoring.solutions.first().is_some_and(is_wanted)))
    }

    /// Whether the solver's own attributes say that it is not to be judged.
    pub fn is_ignored(&self, file: &Path, attributes: &Attributes) -> bool {
        let language = self.set.settings.languages.of_file(file);
        attributes.is_ignored(language.and_then(|language| language.tool()).unwrap_or_default())
    }

    /// A problem is loaded once, unless its solvers differ in the rules for it.
    fn problem_at(
        &mut self,
        source: ProblemSource,
        rule: Unanswered,
        solver_rules: Rules,
    ) -> Result<usize> {
        for loaded in self.loaded.get(&source.key()).into_iter().flatten() {
            let suits_any_rule =
                loaded.index.as_ref().is_ok_and(|&at| has_all_answers(&self.set.problems[at]));
            if loaded.solver_rules == solver_rules && (loaded.rule == rule || suits_any_rule) {
                return loaded.index.clone();
            }
        }
        self.set.settings.inputs.unanswered = Some(rule);
        let read = match source {
            ProblemSource::Own(place) => {
                self.read_own_or_stand_in(&self.root.join(place), Cases::Chosen)
            }
            ProblemSource::Fetched { download, folder } => {
                load_download(download, folder, &mut self.set.settings, Cases::Chosen, self.cache)
                    .and_then(|problem| finish_loading(problem, self.overrides, &self.set.settings))
            }
        };
        let read = read.and_then(|problem| self.with_rules(problem, solver_rules));
        let at = read.map(|problem| self.add_as(problem, source.place()));
        self.loaded.entry(source.key()).or_default().push(LoadedProblem {
            rule,
            solver_rules,
            index: at.clone(),
        });
        at
    }

    /// A problem whose one case gives the solver nothing, and asks only that it ends well.
    fn add_standalone(&mut self, file: &Path, solver_rules: Rules) -> Result<usize> {
        let settings = &self.set.settings;
        let mut problem = native::load(&self.root.join(file), settings, Cases::Unread)?;
        problem.cases.push(Case::new(STANDALONE_CASE.to_owned(), None, None));
        problem.info.case_count = 1;
        problem.info.groups[0].case_count = 1;
        let Overrides { time_limit, memory_limit, output_limit, sanitize, .. } = *self.overrides;
        let limits =
            Overrides { time_limit, memory_limit, output_limit, sanitize, ..Overrides::default() };
        let problem = self.with_rules(limits.apply(problem, &settings.languages)?, solver_rules)?;
        Ok(self.add_as(problem, file))
    }

    /// The caller's flags count over a solver's rules, and a checker over its tolerance.
    fn with_rules(&self, problem: Problem, rules: Rules) -> Result<Problem> {
        if rules == Rules::default() {
            return Ok(problem);
        }
        let flags = self.overrides;
        let mut overrides = Overrides {
            time_limit: flags.time_limit.or(rules.time_limit),
            memory_limit: flags.memory_limit.or(rules.memory_limit),
            ..Overrides::default()
        };
        if flags.comparison.is_empty() && matches!(problem.check, Check::Compare(_)) {
            overrides.comparison.tolerance = rules.tolerance;
        }
        overrides.apply(problem, &self.set.settings.languages)
    }

    fn read_own_or_stand_in(&self, path: &Path, cases: Cases) -> Result<Problem> {
        let own = match path.canonicalize().at(path) {
            Ok(real) => self.read(&real, cases),
            Err(error) if path.symlink_metadata().is_err() => Err(error.for_lack_of_cases()),
            Err(error) => Err(error),
        };
        if own.is_err()
            && let Some(stand_in) = self.checkout.and_then(|checkout| checkout.stand_in(path))
        {
            return self.read(&stand_in, cases).or(own);
        }
        own
    }

    fn read(&self, path: &Path, cases: Cases) -> Result<Problem> {
        let settings = &self.set.settings;
        let problem = Location::at(path.to_owned()).load(settings, cases, self.cache)?;
        finish_loading(problem, self.overrides, settings)
    }

    /// A problem without cases stands in for one that cannot be loaded.
    fn add_empty(&mut self, solver: &Path, place: &Path) -> Result<usize> {
        match self.set.problems.iter().position(|problem| problem.id() == name(place)) {
            Some(at) => Ok(at),
            None => {
                Ok(self.add_as(native::load(solver, &self.set.settings, Cases::Unread)?, place))
            }
        }
    }

    /// Adds a problem whose id becomes its path, with `./` before it if another problem has that id.
    fn add_as(&mut self, mut problem: Problem, place: &Path) -> usize {
        let mut id = name(place);
        while self.set.problems.iter().any(|other| other.id() == id) {
            id = format!("./{id}");
        }
        if problem.info.title == problem.info.id {
            problem.info.title.clone_from(&id);
        }
        problem.info.id = id;
        self.add(problem, display_path(&self.root.join(place)).into())
    }

    fn add(&mut self, problem: Problem, name: PathBuf) -> usize {
        self.set.problems.push(problem);
        self.set.names.push(name);
        self.set.problems.len() - 1
    }
}

fn has_all_answers(problem: &Problem) -> bool {
    problem.info.unanswered == 0
        && problem.unanswered.is_empty()
        && problem.cases.iter().all(|case| !case.expected.is_unanswered)
}

/// Whether the globs of `--only` choose this file.
pub fn is_chosen(only: &[PathGlob], file: &Path) -> bool {
    only.is_empty() || only.iter().any(|glob| glob.covers(file))
}
