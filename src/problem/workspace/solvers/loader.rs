//! Loads the problem of each solver. One that cannot be judged keeps its place, with the cause.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::attributes::{Attributes, Rules};
use super::table::{Placeholders, SolverTable, Unanswered};
use crate::problem::load::native;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::load::programs::{Programs, ReferenceForm};
use crate::problem::workspace::Workspace;
use crate::problem::workspace::checkout::Checkout;
use crate::problem::workspace::locate::{Listed, Location, ProblemSet, finish_loading};
use crate::problem::workspace::settings::Settings;
use crate::problem::{Case, Check, Problem, import};
use crate::program::cache::Cache;
use crate::program::submission::{Solver, Start};
use crate::support::command::Command;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::files::simplified;
use crate::support::text::{display_path, visible};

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
    /// By the problem's path below the workspace.
    loaded: HashMap<PathBuf, Vec<LoadedProblem>>,
}

/// The outcome of loading a problem under one rule for its unanswered inputs, and one solver's rules.
struct LoadedProblem {
    rule: Unanswered,
    solver_rules: Rules,
    /// Into the set's problems.
    index: Result<usize>,
}

/// What a solver's table says about it, with the placeholders filled.
struct SolverSetup {
    case: Option<PathGlob>,
    build: Option<Command>,
    start: Start,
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
                self.set.programs.push(Listed { problem, submission, path, case: None });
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

    fn setup(
        &self,
        fill: &Placeholders,
        table: &SolverTable,
        problem: &Problem,
    ) -> Result<SolverSetup> {
        let case = match &table.case {
            Some(pattern) if !fill.attributes.is_standalone() => {
                Some(own_cases(fill, pattern, problem)?)
            }
            _ => None,
        };
        if self.cases == Cases::Required {
            problem.require_answers(|name| match &case {
                Some(glob) => {
                    glob.covers(name.as_ref()) || glob.covers(format!("{name}.in").as_ref())
                }
                None => true,
            })?;
        }
        let start = match &table.run {
            Some(run) => Start::Command(fill.command(run)?.lower()),
            None => {
                let file = self.root.join(fill.file);
                Start::by_language(&file, problem.assignment(), &self.set.settings.languages)?
            }
        };
        let build = table.build.as_ref().map(|build| fill.command(build)).transpose()?;
        Ok(SolverSetup { case, build, start })
    }

    /// Whether the solver's own attributes say that it is not to be judged.
    pub fn is_ignored(&self, file: &Path, attributes: &Attributes) -> bool {
        let language = self.set.settings.languages.of_file(file);
        attributes.is_ignored(language.and_then(|language| language.tool()).unwrap_or_default())
    }

    pub fn solver(
        &mut self,
        file: &Path,
        table: &SolverTable,
        attributes: &Attributes,
    ) -> Result<Listed> {
        let fill = Placeholders { root: self.root, file, attributes };
        let absolute = self.root.join(file);
        let place = self.place_of_problem(&fill, table);
        let loaded = place.clone().and_then(|place| {
            let solver_rules = attributes.rules()?;
            if attributes.is_standalone() {
                self.add_standalone(file, solver_rules)
            } else {
                self.problem_at(&place, table.unanswered, solver_rules)
            }
        });
        let setup = loaded.clone().and_then(|at| self.setup(&fill, table, &self.set.problems[at]));
        let (case, build, start) = match setup {
            Ok(SolverSetup { case, build, start }) => (case, build, Ok(start)),
            Err(error) => (None, None, Err(error)),
        };
        let problem = match loaded {
            Ok(at) => at,
            Err(_) => self.add_empty(&absolute, place.as_deref().unwrap_or(file))?,
        };
        let solver =
            Solver { root: self.root.to_owned(), file: absolute, build, new_root: None, start };
        Ok(Listed { problem, submission: solver.named(name(file)), path: file.to_owned(), case })
    }

    fn place_of_problem(&self, fill: &Placeholders, table: &SolverTable) -> Result<PathBuf> {
        let own = problem_path(fill, table);
        match self.checkout {
            // An old checkout may lack the problems that are downloaded, or cloned beside it.
            Some(checkout) if own.is_err() => {
                problem_path(&Placeholders { root: &checkout.newer_root, ..*fill }, table).or(own)
            }
            _ => own,
        }
    }

    /// A problem is loaded once, unless its solvers differ in the rules for it.
    fn problem_at(
        &mut self,
        place: &Path,
        own_rule: Option<Unanswered>,
        solver_rules: Rules,
    ) -> Result<usize> {
        let rule = self.overrides.inputs.unanswered.or(own_rule).unwrap_or_default();
        for loaded in self.loaded.get(place).into_iter().flatten() {
            let suits_any_rule =
                loaded.index.as_ref().is_ok_and(|&at| has_all_answers(&self.set.problems[at]));
            if loaded.solver_rules == solver_rules && (loaded.rule == rule || suits_any_rule) {
                return loaded.index.clone();
            }
        }
        self.set.settings.inputs.unanswered = Some(rule);
        let path = self.root.join(place);
        let read = self.read_own_or_stand_in(&path, Cases::Chosen);
        let read = read.and_then(|problem| self.with_rules(problem, solver_rules));
        let at = read.map(|problem| self.add_as(problem, place));
        self.loaded.entry(place.to_owned()).or_default().push(LoadedProblem {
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
        let own = path.canonicalize().at(path).and_then(|real| self.read(&real, cases));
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

/// A path below the workspace, as the report has it.
fn name(path: &Path) -> String {
    if path.as_os_str().is_empty() {
        ".".to_owned()
    } else {
        visible(path.as_os_str().as_encoded_bytes())
    }
}

/// Where the solver's problem is, from the workspace.
fn problem_path(fill: &Placeholders, table: &SolverTable) -> Result<PathBuf> {
    let folder = fill.file.parent().unwrap_or(Path::new(""));
    if fill.attributes.is_standalone() {
        return Ok(fill.file.to_owned());
    }
    if let Some(cases) = fill.attributes.local_cases() {
        return Ok(match cases.strip_prefix("//") {
            Some(from_top) => simplified(from_top.as_ref()),
            None => simplified(&folder.join(cases)),
        });
    }
    let Some(pattern) = &table.problem else { return Ok(folder.to_owned()) };
    let plain = fill.plain(pattern)?;
    let solver = fill.root.join(fill.file);
    let mut found = vec![PathBuf::from(&plain)];
    if !fill.root.join(&plain).exists() {
        let glob = PathGlob::new(&fill.escaped(pattern)?).map_err(Error::input)?;
        found = glob.find(fill.root).into_iter().flatten().collect();
        found.retain(|path| {
            fill.root.join(path).is_dir() || import::is_packed(&fill.root.join(path))
        });
    }
    let cause = match &found[..] {
        [only] => return Ok(simplified(only.strip_prefix(fill.root).unwrap_or(only))),
        [] => "is not there".to_owned(),
        [one, other, ..] => format!("matches both {} and {}", name(one), name(other)),
    };
    Err(Error::file(solver, format!("its problem {} {cause}", visible(plain.as_bytes())))
        .fix("correct `problem` under [[solvers]] in ojudge.toml, or `exclude` the file"))
}

fn own_cases(fill: &Placeholders, pattern: &str, problem: &Problem) -> Result<PathGlob> {
    let glob = PathGlob::new(&fill.escaped(pattern)?).map_err(Error::input)?;
    if problem.cases.iter().any(|case| problem.is_covered(case, &glob)) {
        return Ok(glob);
    }
    let pattern = visible(glob.text.as_bytes());
    let folder = display_path(&problem.folders.cases);
    Err(Error::file(fill.root.join(fill.file), format!("no case in {folder} matches `{pattern}`"))
        .fix(
            "add its cases, correct `case` under [[solvers]] in ojudge.toml, or `exclude` the file",
        ))
}

/// Whether the globs of `--only` choose this file.
pub fn is_chosen(only: &[PathGlob], file: &Path) -> bool {
    only.is_empty() || only.iter().any(|glob| glob.covers(file))
}
