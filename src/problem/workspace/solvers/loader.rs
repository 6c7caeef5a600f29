//! Loads the problem of each solver. One that cannot be judged keeps its place, with the cause.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::table::{Placeholders, SolverTable, Unanswered};
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::load::programs::Programs;
use crate::problem::load::{native, pitfalls};
use crate::problem::workspace::Workspace;
use crate::problem::workspace::locate::{Listed, Location, ProblemSet};
use crate::problem::workspace::settings::Settings;
use crate::problem::{Problem, import};
use crate::program::cache::Cache;
use crate::program::submission::{Solver, Start};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::files::simplified;
use crate::support::text::{display_path, visible};

pub struct Loader<'a> {
    root: &'a Path,
    overrides: &'a Overrides,
    cache: &'a Cache,
    cases: Cases,
    pub set: ProblemSet,
    /// By the path below the workspace: the problem's place in the set.
    loaded: HashMap<PathBuf, Vec<(Unanswered, Result<usize>)>>,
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
            let own = Programs::in_folder(&folder, &self.set.settings.languages, false)?
                .named("solution");
            let problem = match own.first() {
                Some(file) if is_wanted(file) => self.read(&folder, self.cases)?,
                None if import::contents(&folder, self.cache).is_ok_and(|it| it.len() == 1) => {
                    match self.read(&folder, self.cases) {
                        Ok(package)
                            if package.authoring.solutions.first().is_some_and(is_wanted) =>
                        {
                            package
                        }
                        _ => continue,
                    }
                }
                _ => continue,
            };
            if let Some(submission) = problem.reference(&self.set.settings.languages)? {
                let file = &problem.authoring.solutions[0];
                let path = file.strip_prefix(self.root).unwrap_or(file).to_owned();
                let problem = self.add(problem, id.into());
                self.set.programs.push(Listed { problem, submission, path, case: None });
            }
        }
        Ok(())
    }

    pub fn solver(&mut self, file: &Path, table: &SolverTable) -> Result<Listed> {
        let (fill, absolute) = (Placeholders { root: self.root, file }, self.root.join(file));
        let place = problem_path(&fill, table);
        let loaded = place.clone().and_then(|place| self.problem_at(&place, table.unanswered));
        let parts = loaded.clone().and_then(|at| {
            let (problem, languages) = (&self.set.problems[at], &self.set.settings.languages);
            let case =
                table.case.as_ref().map(|case| own_cases(&fill, case, problem)).transpose()?;
            let is_own = |name: &str| {
                let input = format!("{name}.in");
                case.as_ref().is_none_or(|it| it.covers(name.as_ref()) || it.covers(input.as_ref()))
            };
            problem.require_answers(|name| self.cases == Cases::Required && is_own(name))?;
            let start = match &table.run {
                Some(run) => Start::Command(fill.command(run)?.lower()),
                None => Start::by_language(&absolute, problem.assignment(), languages)?,
            };
            Ok((case, table.build.as_ref().map(|build| fill.command(build)).transpose()?, start))
        });
        let (case, build, start) = match parts {
            Ok((case, build, start)) => (case, build, Ok(start)),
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

    /// A problem is loaded once, unless two tables treat its unanswered inputs differently.
    fn problem_at(&mut self, place: &Path, own_rule: Option<Unanswered>) -> Result<usize> {
        let rule = self.overrides.inputs.unanswered.or(own_rule).unwrap_or_default();
        let fits = |(known_rule, at): &&(Unanswered, Result<usize>)| {
            let is_answered = |it: &Problem| {
                it.info.unanswered + it.unanswered.len() == 0
                    && it.cases.iter().all(|case| !case.expected.is_unanswered)
            };
            *known_rule == rule || at.as_ref().is_ok_and(|&at| is_answered(&self.set.problems[at]))
        };
        if let Some((_, at)) = self.loaded.get(place).into_iter().flatten().find(fits) {
            return at.clone();
        }
        self.set.settings.inputs.unanswered = Some(rule);
        let path = self.root.join(place);
        let read = path.canonicalize().at(&path).and_then(|it| self.read(&it, Cases::Chosen));
        let at = read.map(|problem| self.add_as(problem, place));
        self.loaded.entry(place.to_owned()).or_default().push((rule, at.clone()));
        at
    }

    fn read(&self, path: &Path, cases: Cases) -> Result<Problem> {
        let settings = &self.set.settings;
        let problem = Location::at(path.to_owned()).load(settings, cases, self.cache)?;
        let mut problem = self.overrides.apply(problem, &settings.languages)?;
        problem.require_usable_answers()?;
        problem.warnings.extend(pitfalls::warnings(&problem));
        Ok(problem)
    }

    /// A problem without cases stands in for one that cannot be loaded.
    fn add_empty(&mut self, solver: &Path, place: &Path) -> Result<usize> {
        match self.set.problems.iter().position(|it| it.id() == name(place)) {
            Some(at) => Ok(at),
            None => {
                Ok(self.add_as(native::load(solver, &self.set.settings, Cases::Unread)?, place))
            }
        }
    }

    /// Its id is its path, with `./` before it if another problem has that id.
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
    let Some(pattern) = &table.problem else {
        return Ok(fill.file.parent().unwrap_or(Path::new("")).to_owned());
    };
    let (plain, solver) = (fill.plain(pattern)?, fill.root.join(fill.file));
    let mut found = vec![PathBuf::from(&plain)];
    if !fill.root.join(&plain).exists() {
        let glob = PathGlob::new(&fill.escaped(pattern)?).map_err(Error::input)?;
        found = glob.find(fill.root).into_iter().flatten().collect::<Vec<_>>();
        found.retain(|it| fill.root.join(it).is_dir() || import::is_packed(&fill.root.join(it)));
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
    let (pattern, folder) = (visible(glob.text.as_bytes()), display_path(&problem.folders.cases));
    Err(Error::file(fill.root.join(fill.file), format!("no case in {folder} matches `{pattern}`"))
        .fix(
            "add its cases, correct `case` under [[solvers]] in ojudge.toml, or `exclude` the file",
        ))
}

/// By `--only`.
pub fn is_chosen(only: &[PathGlob], file: &Path) -> bool {
    only.is_empty() || only.iter().any(|glob| glob.covers(file))
}
