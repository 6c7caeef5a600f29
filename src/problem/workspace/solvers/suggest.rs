//! Works out the `[[solvers]]` tables that would fit a repository that has none.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::attributes::{Attributes, SolverKind};
use super::proposal::{Proposal, SolverLayout, is_program};
use super::table::Unanswered;
use crate::problem::import::is_packed;
use crate::problem::load::discover::{CaseFiles, find_cases};
use crate::problem::workspace::settings;
use crate::problem::workspace::settings::Settings;
use crate::program::cache::Cache;
use crate::support::error::Error;
use crate::support::files::glob::searched;
use crate::support::files::walk::DirEntry;
use crate::support::files::{name_of, stem_of};
use crate::support::text::{display_path, first_few, visible};
use crate::support::units::plural;

/// A folder with more than this is no repository of solvers: a home folder, say.
const MOST_ENTRIES: usize = 50_000;
const DEPTH: usize = 6;
const NO_SOLVERS: &str = "no problem was named, and no ojudge.toml lists solvers";

/// Where cases are commonly kept, from the workspace or from the solver's folder.
const CASE_FOLDERS: [&str; 7] =
    ["tests", "test", "cases", "testcases", "data", "samples", "inputs"];

/// A layout that finds cases for a source.
struct Fit {
    layout: SolverLayout,
    answers: Answers,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Answers {
    #[default]
    Complete,
    SomeMissing,
    AllMissing,
}

/// The sources that one layout fits.
#[derive(Default)]
struct Members {
    files: Vec<String>,
    extensions: BTreeSet<String>,
    /// Of the source that has the fewest.
    answers: Answers,
}

/// A folder that may hold cases.
struct Place {
    /// How a table names the folder.
    pattern: String,
    /// Below the workspace.
    path: PathBuf,
}

impl Place {
    fn new(pattern: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self { pattern: pattern.into(), path: path.into() }
    }

    /// `None` for the solver's own folder, which is the default.
    fn problem_key(self) -> Option<String> {
        Some(self.pattern).filter(|pattern| pattern != "{dir}")
    }
}

/// An error whose fix is the lines that would fit, if any do.
pub fn suggestion(root: &Path, settings: &Settings, cache: &Cache) -> Option<Error> {
    let entries = searched(root).max_depth(DEPTH).readable_entries();
    let paths: Vec<_> = entries.map(DirEntry::into_path).take(MOST_ENTRIES).collect();
    if paths.len() == MOST_ENTRIES {
        return None;
    }
    let mut survey = Survey { root, cases: HashMap::new() };
    let mut layouts: BTreeMap<SolverLayout, Members> = BTreeMap::new();
    for path in &paths {
        if !is_program(path, &settings.languages) {
            continue;
        }
        let file = path.strip_prefix(root).unwrap_or(path);
        let Some(fit) = survey.fit(file) else { continue };
        let members = layouts.entry(fit.layout).or_default();
        members.files.push(visible(file.as_os_str().as_encoded_bytes()));
        if let Some(extension) = file.extension() {
            members.extensions.insert(extension.to_string_lossy().into_owned());
        }
        members.answers = members.answers.max(fit.answers);
    }
    // Beside the solvers lie generators and drafts, under rarer names.
    let most = layouts.values().map(|members| members.files.len()).max()?;
    let is_common = |members: &Members| {
        let count = members.files.len();
        count * 2 > most || count > 1 && count * 5 > most
    };
    let rare = layouts.values().filter(|members| !is_common(members));
    let rare: Vec<_> = rare.flat_map(|members| members.files.clone()).collect();
    layouts.retain(|_, members| is_common(members));
    let left_out = match rare.len() {
        0 => String::new(),
        count => format!(
            "\n\n# These lines leave out {} with cases nearby: {}",
            plural(count, "other source"),
            first_few(rare)
        ),
    };
    let mut tables = Vec::new();
    let mut solver_count = 0;
    let mut first_fault = None;
    for (layout, members) in layouts {
        let mut proposal = members.propose(layout);
        match proposal.try_out(root, settings, cache) {
            Ok(count) => {
                solver_count += count;
                tables.push(proposal.text());
            }
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    if tables.is_empty() {
        return first_fault.map(|fault| {
            let fix = "put the cases in place; `ojudge test` then prints the settings that fit";
            fault.context(format!("{NO_SOLVERS}, nor could any be judged")).fix(fix)
        });
    }
    Some(Error::input(NO_SOLVERS).fix(format!(
        "put these lines into {}; they fit the {} here\n\n{}{left_out}",
        display_path(&root.join(settings::FILE_NAME)),
        plural(solver_count, "solver"),
        tables.join("\n\n")
    )))
}

impl Members {
    fn propose(self, layout: SolverLayout) -> Proposal {
        let unanswered = match self.answers {
            Answers::Complete => Unanswered::Error,
            Answers::SomeMissing => Unanswered::Skip,
            // To skip them would leave no case.
            Answers::AllMissing => Unanswered::Run,
        };
        Proposal { layout, extensions: self.extensions, unanswered, exclude: Vec::new() }
    }
}

/// Looks for the cases of a repository's sources, and searches each folder only once.
struct Survey<'a> {
    root: &'a Path,
    /// By folder.
    cases: HashMap<PathBuf, Vec<CaseFiles>>,
}

impl Survey<'_> {
    /// `None` if no cases seem to be the file's.
    fn fit(&mut self, file: &Path) -> Option<Fit> {
        let folder = file.parent()?;
        let stem = stem_of(file);
        let attributes = Attributes::read(&self.root.join(file), SolverKind::Other).ok()?;
        if attributes.problem().is_some() || attributes.is_standalone() {
            let layout = SolverLayout {
                files: if stem.ends_with(".test") {
                    "**/*.test".to_owned()
                } else {
                    all_in(folder)
                },
                problem: Some("../library-checker-problems/*/{problem}".to_owned()),
                ..SolverLayout::default()
            };
            return Some(Fit { layout, answers: Answers::Complete });
        }
        let mut fit = self.by_stem(folder, &stem).or_else(|| self.by_folder(folder, &stem))?;
        (fit.layout.build, fit.layout.run) = self.cargo_commands(file).unzip();
        Some(fit)
    }

    /// For cases that are named after the solver.
    fn by_stem(&mut self, folder: &Path, stem: &str) -> Option<Fit> {
        let fit = |problem, case, answers| Fit {
            layout: SolverLayout {
                files: all_in(folder),
                problem,
                case,
                ..SolverLayout::default()
            },
            answers,
        };
        let mut places = vec![Place::new("{dir}", folder)];
        places.extend(CASE_FOLDERS.map(|name| Place::new(name, name)));
        places.extend(
            CASE_FOLDERS.map(|name| Place::new(format!("{{dir}}/{name}"), folder.join(name))),
        );
        for place in places {
            if is_packed(&self.root.join(&place.path).join(format!("{stem}.yml"))) {
                let problem = format!("{}/{{stem}}.yml", place.pattern);
                return Some(fit(Some(problem), None, Answers::Complete));
            }
            if let Some(answers) = self.answers_in(&place.path.join(stem), |_| true) {
                return Some(fit(Some(format!("{}/{{stem}}", place.pattern)), None, answers));
            }
            // In a folder of its own, a solver has all of the cases.
            if stem == name_of(&place.path) {
                continue;
            }
            for mark in ['.', '_', '-'] {
                let start = format!("{stem}{mark}");
                let is_own = |case: &CaseFiles| {
                    case.name.starts_with(stem)
                        && !case.name.contains('/')
                        && name_of(&case.input).starts_with(&start)
                };
                if let Some(answers) = self.answers_in(&place.path, is_own) {
                    return Some(fit(
                        place.problem_key(),
                        Some(format!("{{stem}}{mark}*")),
                        answers,
                    ));
                }
            }
        }
        None
    }

    /// For a solver that has all of the cases in its folder, or in the folder above its `src/`.
    fn by_folder(&mut self, folder: &Path, stem: &str) -> Option<Fit> {
        let is_top = folder.as_os_str().is_empty();
        // A solver may be named after its folder.
        let name = if stem == name_of(folder) || is_top { "*" } else { stem };
        let mut files = format!("{}{name}", any_folder_like(folder));
        let mut places = vec![Place::new("{dir}", folder)];
        if folder.ends_with("src") {
            let above = folder.parent()?;
            files = format!("{}src/{name}", any_folder_like(above));
            places.push(Place::new("{dir}/..", above));
        }
        // At the top, the cases in other folders are likely those of other solvers.
        let is_own = |case: &CaseFiles| {
            !is_top || case.name.split_once('/').is_none_or(|(top, _)| CASE_FOLDERS.contains(&top))
        };
        for place in places {
            if let Some(answers) = self.answers_in(&place.path, is_own) {
                let layout =
                    SolverLayout { files, problem: place.problem_key(), ..SolverLayout::default() };
                return Some(Fit { layout, answers });
            }
        }
        None
    }

    /// `None` if the folder has no case that `is_own`.
    fn answers_in(
        &mut self,
        folder: &Path,
        is_own: impl Fn(&CaseFiles) -> bool,
    ) -> Option<Answers> {
        let find = || find_cases(&self.root.join(folder)).unwrap_or_default();
        let cases = self.cases.entry(folder.to_owned()).or_insert_with(find);
        let own: Vec<_> = cases.iter().filter(|case| is_own(case)).collect();
        if own.is_empty() {
            None
        } else if own.iter().all(|case| case.answer.is_some()) {
            Some(Answers::Complete)
        } else if own.iter().any(|case| case.answer.is_some()) {
            Some(Answers::SomeMissing)
        } else {
            Some(Answers::AllMissing)
        }
    }

    /// `build` and `run`, for a program in `src/bin/` of a Cargo package.
    fn cargo_commands(&self, file: &Path) -> Option<(String, String)> {
        let bin = file.parent().filter(|folder| folder.ends_with("src/bin"))?;
        let package = bin.parent()?.parent()?;
        let manifest = std::fs::read_to_string(self.root.join(package).join("Cargo.toml")).ok()?;
        let manifest: toml::Table = manifest.parse().ok()?;
        // A `[[bin]]` table may put a prefix before the file's name, as in `abc100-a`.
        let stem = stem_of(file);
        let mut targets = manifest.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
        let prefix = targets.find_map(|target| {
            if package.join(target.get("path")?.as_str()?) != file {
                return None;
            }
            target.get("name")?.as_str()?.strip_suffix(&stem)
        });
        let mut build = "cargo build --release".to_owned();
        if !package.as_os_str().is_empty() {
            build += " --manifest-path {dir}/../../Cargo.toml";
        }
        let top = if self.root.join("Cargo.toml").exists() { "" } else { "{dir}/../../" };
        let run = format!("{top}target/release/{}{{stem}}", prefix.unwrap_or_default());
        Some((build, run))
    }
}

/// A glob for everything in `folder`.
fn all_in(folder: &Path) -> String {
    folder.join("*").to_string_lossy().into_owned()
}

/// A glob for every folder that lies as deep as `folder`, with its last `/`.
fn any_folder_like(folder: &Path) -> String {
    "*/".repeat(folder.iter().count())
}
