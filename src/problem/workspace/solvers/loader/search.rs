//! Finds one solver's cases, in the repository or among the downloads, and fills in its commands.

use std::path::{Path, PathBuf};

use super::{Loader, ProblemSource};
use crate::problem::load::native::Cases;
use crate::problem::workspace::locate::Listed;
use crate::problem::workspace::solvers::attributes::Attributes;
use crate::problem::workspace::solvers::download::Download;
use crate::problem::workspace::solvers::place::{has_settings, name, own_cases, problem_path};
use crate::problem::workspace::solvers::placeholders::Placeholders;
use crate::problem::workspace::solvers::table::{SolverTable, Unanswered};
use crate::problem::{Case, Problem};
use crate::program::submission::{Solver, Start};
use crate::support::command::Command;
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;

/// How far the search for a solver's cases has come.
struct Attempt {
    /// What the problem is called, if it cannot be loaded.
    place: PathBuf,
    /// Into the set's problems.
    problem: Option<usize>,
    setup: Result<SolverSetup>,
    unfetched: Option<Download>,
}

impl Attempt {
    fn failed(place: &Path, error: Error) -> Self {
        Self { place: place.to_owned(), problem: None, setup: Err(error), unfetched: None }
    }

    fn lacks_cases(&self) -> bool {
        self.setup.as_ref().is_err_and(Error::is_for_lack_of_cases)
    }
}

/// What a solver's table says about it, with the placeholders filled.
struct SolverSetup {
    case: Option<PathGlob>,
    build: Option<Command>,
    start: Start,
}

impl Loader<'_> {
    /// The solver, once for each of its problems: its own cases and fetched ones are two.
    pub fn solver(
        &mut self,
        file: &Path,
        table: &SolverTable,
        attributes: &Attributes,
    ) -> Result<Vec<Listed>> {
        let fill = Placeholders { root: self.root, file, attributes, table };
        self.find_cases(&fill).into_iter().map(|attempt| self.listed(file, attempt)).collect()
    }

    fn listed(&mut self, file: &Path, attempt: Attempt) -> Result<Listed> {
        let absolute = self.root.join(file);
        let Attempt { place, problem, setup, unfetched } = attempt;
        let problem = match problem {
            Some(at) => at,
            None => self.add_empty(&absolute, &place)?,
        };
        let (case, build, start) = match setup {
            Ok(SolverSetup { case, build, start }) => (case, build, Ok(start)),
            Err(error) => (None, None, Err(error)),
        };
        let solver =
            Solver { root: self.root.to_owned(), file: absolute, build, checkouts: None, start };
        let submission = solver.named(name(file));
        Ok(Listed { problem, submission, path: file.to_owned(), case, unfetched })
    }

    /// The cases of `problem` replace those that can be fetched. Those in the solver's folder add to them.
    fn find_cases(&mut self, fill: &Placeholders) -> Vec<Attempt> {
        let Placeholders { table, attributes, .. } = *fill;
        let Some(fetch) = &table.fetch else { return vec![self.with_own_cases(fill)] };
        let lacks_address = fetch.holds("url") && matches!(fill.address(), Ok(None));
        if attributes.is_standalone() || attributes.local_cases().is_some() || lacks_address {
            return vec![self.with_own_cases(fill)];
        }
        if table.problem.is_some() {
            let own = self.with_own_cases(fill);
            if own.lacks_cases() || self.has_only_added_cases(&own) {
                return vec![self.with_fetched_cases(fill, fetch)];
            }
            return vec![own];
        }
        let fetched = self.with_fetched_cases(fill, fetch);
        // Where each file of a folder has its own address, the folder's cases may be another's.
        if attributes.address().is_some() || !table.fetches_by_folder() {
            return vec![fetched];
        }
        let own = self.with_own_cases(fill);
        if own.lacks_cases() {
            vec![fetched]
        } else if fetched.lacks_cases() {
            vec![own]
        } else {
            vec![own, fetched]
        }
    }

    /// Whether an old solver has found only cases that the change adds, so that it had fetched ones.
    fn has_only_added_cases(&self, attempt: &Attempt) -> bool {
        let (Some(checkout), Some(problem)) = (self.checkout, attempt.problem) else {
            return false;
        };
        let data = self.set.problems[problem].cases.iter().flat_map(Case::data);
        let files: Vec<_> = data.filter_map(|(_, data)| data.file()).collect();
        !files.is_empty() && files.iter().all(|file| checkout.is_of_newer_commit(file))
    }

    fn with_own_cases(&mut self, fill: &Placeholders) -> Attempt {
        match self.place_of_problem(fill) {
            Ok(place) => self.attempt(fill, ProblemSource::Own(&place), fill.table.case.as_deref()),
            Err(error) => Attempt::failed(fill.file, error),
        }
    }

    fn with_fetched_cases(&mut self, fill: &Placeholders, fetch: &Command) -> Attempt {
        let user_workspace = self.checkout.map_or(self.root, |checkout| &checkout.newer_root);
        let mut download = match Download::new(fill, fetch, user_workspace) {
            Ok(download) => download,
            Err(error) => return Attempt::failed(fill.file, error),
        };
        let place = self.place_of_problem(fill).ok();
        let own_folder = place.and_then(|place| self.root.join(place).canonicalize().ok());
        download.settings_folder =
            own_folder.filter(|folder| has_settings(folder, &self.set.settings.languages));
        download.unanswered = self.rule_for_unanswered(fill.table);

        let find = || self.cache.find(Download::CACHE_KIND, download.key);
        let Some(folder) = self.fetched.entry(download.key).or_insert_with(find).clone() else {
            let error = Error::input("its cases have not been fetched yet");
            let attempt = Attempt::failed(download.name.as_ref(), error);
            return Attempt { unfetched: Some(download), ..attempt };
        };
        // Beside `problem`, the key `case` chooses among that folder's cases.
        let case = if fill.table.problem.is_some() { None } else { fill.table.case.as_deref() };
        self.attempt(fill, ProblemSource::Fetched { download: &download, folder: &folder }, case)
    }

    fn attempt(
        &mut self,
        fill: &Placeholders,
        source: ProblemSource,
        case_pattern: Option<&str>,
    ) -> Attempt {
        let loaded = fill.attributes.rules().and_then(|solver_rules| {
            if fill.attributes.is_standalone() {
                self.add_standalone(fill.file, solver_rules)
            } else {
                self.problem_at(source, self.rule_for_unanswered(fill.table), solver_rules)
            }
        });
        match loaded {
            Ok(at) => Attempt {
                place: source.place().to_owned(),
                problem: Some(at),
                setup: self.setup(fill, case_pattern, &self.set.problems[at]),
                unfetched: None,
            },
            Err(error) => Attempt::failed(source.place(), error),
        }
    }

    fn rule_for_unanswered(&self, table: &SolverTable) -> Unanswered {
        self.overrides.inputs.unanswered.or(table.unanswered).unwrap_or_default()
    }

    fn place_of_problem(&self, fill: &Placeholders) -> Result<PathBuf> {
        let own = problem_path(fill);
        match self.checkout {
            // An old checkout may lack the problems that are downloaded, or cloned beside it.
            Some(checkout) if own.is_err() => {
                problem_path(&Placeholders { root: &checkout.newer_root, ..*fill }).or(own)
            }
            _ => own,
        }
    }

    fn setup(
        &self,
        fill: &Placeholders,
        case_pattern: Option<&str>,
        problem: &Problem,
    ) -> Result<SolverSetup> {
        let table = fill.table;
        let case = match case_pattern {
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
}
