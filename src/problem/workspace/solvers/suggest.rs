//! Works out the `[[solvers]]` tables that would fit a repository that has none.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::table::named_problem;
use crate::problem::import::is_packed;
use crate::problem::load::discover::{CaseFiles, find_cases};
use crate::problem::workspace::settings;
use crate::problem::workspace::settings::Settings;
use crate::support::error::Error;
use crate::support::files::glob::searched;
use crate::support::files::walk::DirEntry;
use crate::support::files::{name_of, read_start, stem_of};
use crate::support::text::{decode, display_path, first_few, visible};
use crate::support::units::plural;

/// A folder with more than this is no repository of solvers: a home folder, say.
const MOST_ENTRIES: usize = 50_000;
const DEPTH: usize = 6;

/// Where cases are commonly kept, from the workspace or from the solver's folder.
const CASE_FOLDERS: [&str; 7] =
    ["tests", "test", "cases", "testcases", "data", "samples", "inputs"];

/// The keys of a table, in their order. `files` is without its extension.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Layout(Vec<(&'static str, String)>);

#[derive(Default)]
struct Members {
    files: Vec<String>,
    extensions: BTreeSet<String>,
    lack_answers: bool,
}

/// An error whose fix is the lines that would fit, if any do.
pub fn suggestion(root: &Path, settings: &Settings) -> Option<Error> {
    let entries = searched(root).max_depth(DEPTH).readable_entries();
    let paths: Vec<_> = entries.map(DirEntry::into_path).take(MOST_ENTRIES).collect();
    if paths.len() == MOST_ENTRIES {
        return None;
    }
    let (mut seen, mut layouts) = (Seen { root, cases: HashMap::new() }, BTreeMap::new());
    for path in paths.iter().filter(|it| settings.languages.of_file(it).is_some() && it.is_file()) {
        let file = path.strip_prefix(root).unwrap_or(path);
        if let Some((layout, lack_answers)) = seen.layout_of(file) {
            let members: &mut Members = layouts.entry(layout).or_default();
            members.files.push(visible(file.as_os_str().as_encoded_bytes()));
            members.extensions.extend(file.extension().map(|it| it.to_string_lossy().into()));
            members.lack_answers |= lack_answers;
        }
    }
    // Beside the solvers lie generators and drafts, under rarer names.
    let most = layouts.values().map(|it| it.files.len()).max()?;
    let is_common = |count| count * 2 > most || count > 1 && count * 5 > most;
    let rare = layouts.values().filter(|it| !is_common(it.files.len()));
    let rare: Vec<_> = rare.flat_map(|it| it.files.clone()).collect();
    layouts.retain(|_, it| is_common(it.files.len()));
    let left_out = match rare.len() {
        0 => String::new(),
        count => format!(
            "\n\n# These lines leave out {} with cases nearby: {}",
            plural(count, "other source"),
            first_few(rare)
        ),
    };
    let tables: Vec<_> = layouts.iter().map(|(layout, members)| table(layout, members)).collect();
    let solvers = plural(layouts.values().map(|it| it.files.len()).sum(), "solver");
    Some(Error::input("no problem was named, and no ojudge.toml lists solvers").fix(format!(
        "put these lines into {}; they fit the {solvers} here\n\n{}{left_out}",
        display_path(&root.join(settings::FILE_NAME)),
        tables.join("\n\n")
    )))
}

fn table(Layout(keys): &Layout, members: &Members) -> String {
    let extensions = Vec::from_iter(members.extensions.iter().map(String::as_str)).join(",");
    let mut lines = vec!["[[solvers]]".to_owned()];
    for (key, value) in keys {
        let value = match *key {
            "files" if members.extensions.len() > 1 => format!("{value}.{{{extensions}}}"),
            "files" => format!("{value}.{extensions}"),
            _ => value.clone(),
        };
        lines.push(format!("{key} = {}", toml::Value::from(visible(value.as_bytes()))));
    }
    lines.extend(members.lack_answers.then(|| "unanswered = \"skip\"".to_owned()));
    lines.join("\n")
}

struct Seen<'a> {
    root: &'a Path,
    /// By folder.
    cases: HashMap<PathBuf, Vec<CaseFiles>>,
}

impl Seen<'_> {
    /// With whether some of its inputs have no answer. `None` if no cases seem to be the file's.
    fn layout_of(&mut self, file: &Path) -> Option<(Layout, bool)> {
        let (folder, stem) = (file.parent()?, stem_of(file));
        let in_folder = |rest: &str| folder.join(rest).to_string_lossy().into_owned();
        let any_folder = "*/".repeat(folder.iter().count());
        let text = decode(&read_start(&self.root.join(file), 1 << 16).ok()?);
        if named_problem(&text).is_some() {
            let files = if stem.ends_with(".test") { "**/*.test".into() } else { in_folder("*") };
            let problem = "../library-checker-problems/*/{problem}".to_owned();
            return Some((Layout(vec![("files", files), ("problem", problem)]), false));
        }

        let mut keys = vec![("files", in_folder("*"))];
        let lack_answers = if let Some((more, lack_answers)) = self.by_stem(folder, &stem) {
            keys.extend(more);
            lack_answers
        } else {
            // A solver may be named after its folder.
            let name = if stem == name_of(folder) || any_folder.is_empty() { "*" } else { &stem };
            keys[0].1 = format!("{any_folder}{name}");
            let mut places = vec![("{dir}".to_owned(), folder.to_owned())];
            if folder.ends_with("src") {
                let above = folder.parent()?;
                keys[0].1 = format!("{}src/{name}", "*/".repeat(above.iter().count()));
                places.push(("{dir}/..".to_owned(), above.to_owned()));
            }
            let is_own = |case: &CaseFiles| {
                let top = case.name.split_once('/').map(|(top, _)| top);
                !any_folder.is_empty() || top.is_none_or(|top| CASE_FOLDERS.contains(&top))
            };
            let (pattern, lack_answers) = (places.into_iter())
                .find_map(|(pattern, place)| Some((pattern, self.has_cases(&place, is_own)?)))?;
            keys.extend((pattern != "{dir}").then_some(("problem", pattern)));
            lack_answers
        };
        keys.extend(self.cargo_commands(file).into_iter().flatten());
        Some((Layout(keys), lack_answers))
    }

    /// The keys that find cases which are named after the solver.
    fn by_stem(
        &mut self,
        folder: &Path,
        stem: &str,
    ) -> Option<(Vec<(&'static str, String)>, bool)> {
        let mut holders = vec![("{dir}".to_owned(), folder.to_owned())];
        holders.extend(CASE_FOLDERS.map(|it| (it.to_owned(), PathBuf::from(it))));
        holders.extend(CASE_FOLDERS.map(|it| (format!("{{dir}}/{it}"), folder.join(it))));
        for (pattern, holder) in holders {
            if is_packed(&self.root.join(&holder).join(format!("{stem}.yml"))) {
                return Some((vec![("problem", format!("{pattern}/{{stem}}.yml"))], false));
            }
            if let Some(lack_answers) = self.has_cases(&holder.join(stem), |_| true) {
                return Some((vec![("problem", format!("{pattern}/{{stem}}"))], lack_answers));
            }
            // In a folder of its own, a solver has all of the cases.
            for mark in ['.', '_', '-'].into_iter().filter(|_| stem != name_of(&holder)) {
                let start = format!("{stem}{mark}");
                let is_own = |case: &CaseFiles| {
                    !case.name.contains('/') && name_of(&case.input).starts_with(&start)
                };
                if let Some(lack_answers) = self.has_cases(&holder, is_own) {
                    let problem = (pattern != "{dir}").then_some(("problem", pattern));
                    let case = ("case", format!("{{stem}}{mark}*"));
                    return Some((
                        problem.into_iter().chain([case]).collect::<Vec<_>>(),
                        lack_answers,
                    ));
                }
            }
        }
        None
    }

    /// If the folder has such cases: whether some lack an answer.
    fn has_cases(&mut self, folder: &Path, is_own: impl Fn(&CaseFiles) -> bool) -> Option<bool> {
        let find = || find_cases(&self.root.join(folder)).unwrap_or_default();
        let cases = self.cases.entry(folder.to_owned()).or_insert_with(find);
        cases.iter().filter(|it| is_own(it)).map(|it| it.answer.is_none()).reduce(|a, b| a || b)
    }

    /// For a program in `src/bin/` of a Cargo package.
    fn cargo_commands(&self, file: &Path) -> Option<[(&'static str, String); 2]> {
        let package = file.parent().filter(|it| it.ends_with("src/bin"))?.parent()?.parent()?;
        let manifest = package.join("Cargo.toml");
        let settings: toml::Table =
            std::fs::read_to_string(self.root.join(&manifest)).ok()?.parse().ok()?;
        let mut programs = settings.get("bin").and_then(|it| it.as_array()).into_iter().flatten();
        let stem = stem_of(file);
        let prefix = programs.find_map(|it| {
            let is_own = package.join(it.get("path")?.as_str()?) == file;
            it.get("name")?.as_str()?.strip_suffix(&stem).filter(|_| is_own)
        });
        let mut build = "cargo build --release".to_owned();
        if !package.as_os_str().is_empty() {
            build += " --manifest-path {dir}/../../Cargo.toml";
        }
        let top = if self.root.join("Cargo.toml").exists() { "" } else { "{dir}/../../" };
        let run = format!("{top}target/release/{}{{stem}}", prefix.unwrap_or_default());
        Some([("build", build), ("run", run)])
    }
}
