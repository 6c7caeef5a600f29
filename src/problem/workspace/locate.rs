//! Finds and loads the problems that the user names: by path, by id in the workspace, or bundled.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::settings::Settings;
use super::solvers::download::Download;
use super::{Workspace, bundled, settings_file};
use crate::problem::import::Member;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::load::{manifest, pitfalls, tolerance};
use crate::problem::{Problem, import};
use crate::program::cache::Cache;
use crate::program::submission::{Program, Solver, Submission};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::files::name_of;
use crate::support::groups::distinct;
use crate::support::text::{display_path, nearest, visible};

/// Between a package of several problems and the number or name of one.
const PICK_MARK: char = '#';

/// The problems of one command, with the settings that apply to them.
pub struct ProblemSet {
    pub problems: Vec<Problem>,
    /// What to type to name each problem again.
    pub names: Vec<PathBuf>,
    pub settings: Settings,
    /// Why some problems of a package of several could not be loaded.
    pub unreadable: Vec<Error>,
    /// A workspace's solvers and references, when the command judges those.
    pub programs: Vec<Listed>,
    /// The solvers that `no_cases = "skip"` leaves out, by their paths below the workspace.
    pub without_cases: Vec<PathBuf>,
}

/// A program of a workspace, with its problem.
pub struct Listed {
    /// An index into the set's problems.
    pub problem: usize,
    pub submission: Submission,
    /// Relative to the workspace.
    pub path: PathBuf,
    /// Chooses the program's cases among the problem's.
    pub case: Option<PathGlob>,
    /// The solver's cases, if they are yet to be fetched. Until then it has a [`Self::fault`].
    pub unfetched: Option<Download>,
}

impl Listed {
    /// `None` for a reference.
    pub fn solver(&self) -> Option<&Solver> {
        let Program::Solver(solver) = &self.submission.program else { return None };
        Some(solver)
    }

    /// Why the solver cannot be judged.
    pub fn fault(&self) -> Option<&Error> {
        self.solver()?.start.as_ref().err()
    }

    /// Keeps a solver from being judged. Does nothing to a reference.
    pub fn set_fault(&mut self, error: Error) {
        if let Program::Solver(solver) = &mut self.submission.program {
            Arc::make_mut(solver).start = Err(error);
        }
    }
}

impl ProblemSet {
    pub fn new(settings: Settings) -> Self {
        Self {
            problems: Vec::new(),
            names: Vec::new(),
            settings,
            unreadable: Vec::new(),
            programs: Vec::new(),
            without_cases: Vec::new(),
        }
    }

    /// Whether the set brings its own programs, even if all of them are skipped.
    pub fn lists_programs(&self) -> bool {
        !self.programs.is_empty() || !self.without_cases.is_empty()
    }

    /// For an error that is met once a problem is loaded. Among several solvers, it costs only those
    /// of that problem; else it is passed on.
    pub fn give_up(&mut self, problem: usize, error: Error) -> Result<()> {
        let is_of_reference =
            |listed: &Listed| listed.problem == problem && listed.solver().is_none();
        if self.programs.len() < 2 || self.programs.iter().any(is_of_reference) {
            return Err(error);
        }
        for listed in self.programs.iter_mut().filter(|listed| listed.problem == problem) {
            listed.set_fault(error.clone());
        }
        self.programs.sort_by_key(|listed| listed.fault().is_some());
        Ok(())
    }

    /// The ids of the other problems in these problems' workspaces.
    pub fn neighbours(&self) -> Result<Vec<String>> {
        let mut others = Vec::new();
        for Problem { folders, info, .. } in &self.problems {
            let folder = &folders.root;
            let workspace = Workspace::of_problem(folder).or_else(|| Workspace::of_cases(folder));
            if info.bundled {
                others.extend(bundled::ids());
            } else if let Some(workspace) = workspace {
                others.extend(workspace.ids()?);
            }
        }
        others.retain(|id| self.problems.iter().all(|problem| problem.id() != id));
        Ok(distinct(others))
    }
}

/// Where a problem is, before it is loaded.
pub struct Location {
    path: PathBuf,
    bundled: bool,
    /// One of the several problems there.
    pick: Option<String>,
}

/// The named problems, or with no names every problem of the workspace.
pub fn load(
    names: &[PathBuf],
    overrides: &Overrides,
    cache: &Cache,
    cases: Cases,
) -> Result<ProblemSet> {
    load_with(names, overrides, cache, |location, settings| {
        Ok(vec![Ok(location.load(settings, cases, cache)?)])
    })
}

/// As [`load`], but a package of several problems stands for them all.
pub fn load_all(names: &[PathBuf], overrides: &Overrides, cache: &Cache) -> Result<ProblemSet> {
    load_with(names, overrides, cache, |location, settings| {
        Ok(match &location.members(cache)?[..] {
            [] => vec![Ok(location.load_native(settings, Cases::Required)?)],
            [only] => vec![Ok(only.load(settings, Cases::Required, cache)?)],
            several => {
                several.iter().map(|member| member.load(settings, Cases::Required, cache)).collect()
            }
        })
    })
}

fn load_with(
    names: &[PathBuf],
    overrides: &Overrides,
    cache: &Cache,
    read: impl Fn(&Location, &Settings) -> Result<Vec<Result<Problem>>>,
) -> Result<ProblemSet> {
    let here = current_folder()?;
    let workspace = Workspace::around(&here);
    let (names, locations) = if names.is_empty() {
        all_in_workspace(workspace.as_ref())?
    } else {
        let locations = names.iter().map(|name| locate(name, workspace.as_ref(), cache));
        (names.to_vec(), locations.collect::<Result<Vec<_>>>()?)
    };
    let settings =
        Settings { inputs: overrides.inputs.clone(), ..settings_for(&locations, &here)? };
    let mut set = ProblemSet::new(settings);
    for (location, name) in locations.iter().zip(names) {
        let found = read(location, &set.settings)?;
        let is_alone = found.len() == 1;
        for (problem, number) in found.into_iter().zip(1_usize..) {
            let problem = match problem {
                Ok(problem) => finish_loading(problem, overrides, &set.settings)?,
                Err(error) => {
                    set.unreadable.push(error);
                    continue;
                }
            };
            if set.problems.iter().any(|other| other.id() == problem.id()) {
                let cause = format!("a second problem called {}", visible(problem.id().as_bytes()));
                return Err(Error::file(&location.path, cause).fix("name each problem once"));
            }
            let picked = || format!("{}{PICK_MARK}{number}", name.to_string_lossy()).into();
            set.names.push(if is_alone { name.clone() } else { picked() });
            set.problems.push(problem);
        }
    }
    Ok(set)
}

/// The problem whose downloaded cases are in `folder`.
pub fn load_download(
    download: &Download,
    folder: &Path,
    settings: &mut Settings,
    cases: Cases,
    cache: &Cache,
) -> Result<Problem> {
    settings.inputs.unanswered = Some(download.unanswered);
    let Some(own) = &download.settings_folder else {
        return Location::at(folder.to_owned()).load(settings, cases, cache);
    };
    settings.inputs.fetched_cases = Some(folder.to_owned());
    let problem = Location::at(own.clone()).load(settings, cases, cache);
    settings.inputs.fetched_cases = None;
    problem
}

/// Applies the caller's changes, and checks the problem that results.
pub(super) fn finish_loading(
    problem: Problem,
    overrides: &Overrides,
    settings: &Settings,
) -> Result<Problem> {
    let mut problem = overrides.apply(problem, &settings.languages)?;
    problem.require_usable_answers()?;
    tolerance::require_narrow(&problem)?;
    problem.warnings.extend(pitfalls::warnings(&problem));
    Ok(problem)
}

pub fn current_folder() -> Result<PathBuf> {
    std::env::current_dir().at("the current folder")
}

impl Location {
    pub fn at(path: PathBuf) -> Self {
        Self { path, bundled: false, pick: None }
    }

    pub fn in_workspace(workspace: &Workspace, id: &str) -> Option<Self> {
        workspace.find(id).map(Self::at)
    }

    pub fn bundled(id: &str, cache: &Cache) -> Result<Self> {
        Ok(Self { bundled: true, ..Self::at(bundled::unpack(id, cache)?) })
    }

    pub fn load(&self, settings: &Settings, cases: Cases, cache: &Cache) -> Result<Problem> {
        match &self.members(cache)?[..] {
            [] => self.load_native(settings, cases),
            _ if cases == Cases::Unread => {
                Err(Error::file(&self.path, "is a package, whose cases cannot change")
                    .fix("make a problem of it with `ojudge import`"))
            }
            [only] => only.load(settings, cases, cache),
            several => Err(import::ask_to_pick(&self.path, several, PICK_MARK)),
        }
    }

    fn load_native(&self, settings: &Settings, cases: Cases) -> Result<Problem> {
        let mut problem = import::load_native(&self.path, settings, cases)?;
        problem.info.bundled = self.bundled;
        Ok(problem)
    }

    /// The problems here that are packed, or in another system's format.
    fn members(&self, cache: &Cache) -> Result<Vec<Member>> {
        let members = import::contents(&self.path, cache)?;
        match &self.pick {
            None => Ok(members),
            Some(pick) => import::pick(&self.path, members, pick).map(|member| vec![member]),
        }
    }
}

fn all_in_workspace(workspace: Option<&Workspace>) -> Result<(Vec<PathBuf>, Vec<Location>)> {
    let workspace = workspace.ok_or_else(|| {
        Error::input("no problem was named, and there is no workspace at or above this folder").fix(format!(
            "name a folder of cases or a bundled problem ({}), or make a workspace with `ojudge init`",
            bundled::ids().join(", ")
        ))
    })?;
    let ids = workspace.ids()?;
    if ids.is_empty() {
        return Err(Error::file(&workspace.root, "this workspace has no problem")
            .fix("add one with `ojudge new ID`"));
    }
    Ok(ids
        .iter()
        .filter_map(|id| Some((PathBuf::from(id), Location::in_workspace(workspace, id)?)))
        .unzip())
}

fn locate(name: &Path, workspace: Option<&Workspace>, cache: &Cache) -> Result<Location> {
    if import::is_packed(name) {
        return name.canonicalize().at(name).map(Location::at);
    }
    if let Some(top) = import::top_of_autograding(name) {
        return Ok(Location::at(top));
    }
    if let Some(folder) = at_path(name)? {
        return Ok(Location::at(folder));
    }
    let id = name.to_string_lossy();
    let mut splits =
        id.match_indices(PICK_MARK).map(|(at, _)| (Path::new(&id[..at]), &id[at + 1..]));
    if let Some((path, pick)) = splits.find(|(path, _)| path.is_dir() || import::is_packed(path)) {
        return Ok(Location {
            pick: Some(pick.to_owned()),
            ..Location::at(path.canonicalize().at(path)?)
        });
    }
    let mut known = workspace.map(Workspace::ids).transpose()?.unwrap_or_default();
    if known.iter().any(|known| *known == id)
        && let Some(location) =
            workspace.and_then(|workspace| Location::in_workspace(workspace, &id))
    {
        return Ok(location);
    }
    if bundled::ids().iter().any(|known| *known == id) {
        return Location::bundled(&id, cache);
    }
    if name.exists() {
        return Err(Error::file(name, "is a file, not a problem")
            .fix("name the problem or the folder of cases first, then the submission; --case picks one case"));
    }
    known.extend(bundled::ids());
    let fix = match nearest(&id, known.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean {}?", visible(meant.as_bytes())),
        None => {
            "name a folder of cases, or one of the problems that `ojudge list` shows".to_owned()
        }
    };
    Err(Error::file(name, "no such folder or problem").fix(fix))
}

/// The problem's folder that a path stands for: its cases, or any part of them, stand for it too.
fn at_path(name: &Path) -> Result<Option<PathBuf>> {
    if !name.exists() {
        return Ok(None);
    }
    let real = name.canonicalize().at(name)?;
    // `cases/ID` may be a link to elsewhere, so the path as it was typed is tried first.
    let typed = std::path::absolute(name).at(name)?;
    let has_parent_step = typed.components().any(|part| part == Component::ParentDir);
    let paths = if has_parent_step { vec![&real] } else { vec![&typed, &real] };
    for folder in paths.iter().flat_map(|path| path.ancestors()) {
        if has_manifest(folder) && paths.iter().any(|path| *path == folder) {
            return Ok(Some(folder.to_owned()));
        }
        if let Some(problem) = problem_of_cases(folder) {
            return Ok(Some(problem));
        }
    }
    if real.join("problems").is_dir() && real.join("cases").is_dir() {
        return Err(Error::file(name, "is a workspace, not one problem").fix(format!(
            "name a folder in {}, or run the command inside it with no problem",
            display_path(&name.join("problems"))
        )));
    }
    Ok(real.is_dir().then_some(real))
}

fn has_manifest(folder: &Path) -> bool {
    folder.join(manifest::FILE_NAME).is_file()
}

/// The problem whose case folder this is: a workspace's `cases/ID`, or a problem's own `cases/`.
fn problem_of_cases(folder: &Path) -> Option<PathBuf> {
    if let Some(workspace) = Workspace::of_cases(folder) {
        let problem = workspace.problem_folder(&name_of(folder));
        if problem.is_dir() {
            return Some(problem);
        }
    }
    let parent = folder.parent()?;
    if folder.ends_with("cases")
        && (has_manifest(parent) || Workspace::of_problem(parent).is_some())
    {
        return Some(parent.to_owned());
    }
    None
}

/// The `ojudge.toml` above the problems, or else the one above the current folder.
fn settings_for(locations: &[Location], here: &Path) -> Result<Settings> {
    let mut files = locations
        .iter()
        .filter(|location| !location.bundled)
        .filter_map(|location| settings_file(&location.path));
    let first = files.next();
    if let Some(first) = &first
        && let Some(other) = files.find(|other| other != first)
    {
        return Err(Error::file(
            first,
            format!("these problems also have the settings {}", display_path(&other)),
        )
        .fix("run one command for each workspace"));
    }
    Settings::load(first.or_else(|| settings_file(here)).as_deref())
}
