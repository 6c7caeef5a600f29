//! Finds the solvers of a workspace, by its `[[solvers]]` tables.

mod attributes;
pub mod download;
mod listing;
mod loader;
pub mod place;
mod placeholders;
mod proposal;
mod suggest;
pub mod table;

use std::path::{Path, PathBuf};

pub use listing::WantedSolvers;
use listing::{list, matches};
pub use loader::is_chosen;
pub use suggest::suggestion;

use self::loader::Loader;
use super::checkout::Checkout;
use super::locate::{Listed, ProblemSet, current_folder};
use super::settings::Settings;
use super::{settings, settings_file};
use crate::problem::import;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::load::programs::{Programs, ReferenceForm};
use crate::program::cache::Cache;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::files::{children, read_start};
use crate::support::text::visible;

/// The workspace of a solver's file, and the file's path below it.
pub fn place_of(file: &Path) -> Result<(PathBuf, PathBuf)> {
    let here = current_folder()?;
    let absolute = std::path::absolute(file).at(file)?;
    let folder = absolute.parent().unwrap_or(&here).canonicalize().at(file)?;
    let root = match settings_file(&folder) {
        Some(settings) => settings.parent().unwrap_or(&folder).to_owned(),
        None if folder.starts_with(&here) => here,
        None => folder.clone(),
    };
    let below = folder.strip_prefix(&root).unwrap_or(&folder);
    Ok((root.clone(), below.join(absolute.file_name().unwrap_or_default())))
}

/// Whether a file that is named alone is a solver, rather than a problem or one of its cases.
pub fn is_solver(file: &Path) -> Result<bool> {
    if !file.is_file() || import::is_packed(file) {
        return Ok(false);
    }
    let (root, below) = place_of(file)?;
    let settings = settings_at(&root)?;
    Ok(settings.languages.for_files([file]).of_file(file).is_some()
        || read_start(file, 2).is_ok_and(|start| start == b"#!")
        || !matches(&root, &settings.solvers, WantedSolvers::File(&below))?.files.is_empty())
}

/// The settings of the workspace at `root`.
pub fn settings_at(root: &Path) -> Result<Settings> {
    Settings::load(Some(&*root.join(settings::FILE_NAME)).filter(|file| file.is_file()))
}

/// Whether a folder of the workspace's `problems/` has a `solution.*`.
pub fn has_reference(root: &Path, settings: &Settings) -> bool {
    let folders = children(&root.join("problems")).unwrap_or_default();
    folders.iter().any(|folder| {
        Programs::in_folder(folder, &settings.languages, ReferenceForm::Program)
            .is_ok_and(|programs| !programs.named("solution").is_empty())
    })
}

/// The solvers of the workspace at `root`, which is absolute, as the set's `programs`.
pub fn load(
    root: &Path,
    choice: WantedSolvers,
    overrides: &Overrides,
    cache: &Cache,
    cases: Cases,
) -> Result<ProblemSet> {
    let settings = Settings { inputs: overrides.inputs.clone(), ..settings_at(root)? };
    let listing = list(Loader::new(root, settings, overrides, cache, cases), choice)?;
    if let Some(glob) = listing.idle_globs.first() {
        let cause = format!("no file matches `{}`", visible(glob.as_bytes()));
        return Err(Error::file(root.join(settings::FILE_NAME), cause).fix(
            "correct `files` under [[solvers]]: it starts at this file's folder, \
             and only `**` reaches into subfolders",
        ));
    }
    let set = listing.set;
    match choice {
        WantedSolvers::File(_) => {
            let loaded = set.programs.iter().filter(|listed| listed.unfetched.is_none());
            if let Some(fault) = loaded.filter_map(Listed::fault).next() {
                return Err(fault.clone());
            }
        }
        WantedSolvers::Matching(only) => require_matches(only, &set)?,
    }
    Ok(set)
}

/// As [`load`], for the old side of a gate, which may lack any of the wanted solvers.
pub fn load_checkout(
    checkout: &Checkout,
    settings: Settings,
    choice: WantedSolvers,
    overrides: &Overrides,
    cache: &Cache,
) -> Result<ProblemSet> {
    let mut loader = Loader::new(&checkout.root, settings, overrides, cache, Cases::Chosen);
    loader.checkout = Some(checkout);
    Ok(list(loader, choice)?.set)
}

fn require_matches(only: &[PathGlob], set: &ProblemSet) -> Result<()> {
    let paths = || set.programs.iter().map(|listed| &listed.path).chain(&set.without_cases);
    let is_idle = |glob: &&PathGlob| !paths().any(|path| glob.covers(path));
    match only.iter().find(is_idle) {
        Some(glob) => {
            Err(Error::input(format!("no solver matches --only {}", visible(glob.text.as_bytes())))
                .fix("give a path below the workspace, a folder, or a glob such as '**/*.py'"))
        }
        None if !set.lists_programs() => Err(Error::input("this workspace has no solver to judge")
            .fix("see `files` and `exclude` under [[solvers]] in ojudge.toml")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::error::ErrorKind;
    use crate::support::testing::damage::{damage, damaged, edit, written};
    use crate::support::testing::seeded;

    const TABLES: &str = "[[solvers]]\nfiles = '*/sol.py'\nproblem = '{dir}'\nunanswered = 'skip'\n\
        [[solvers]]\nfiles = 'gcd/*.{c,h}'\nproblem = 'g*/tests'\ncase = '1'\nbuild = 'make all'\n\
        run = '{dir}/{stem} {input}'\n\
        [[solvers]]\nfiles = 'lib/*.py'\nurl = 'site/{stem_lower}'\nfetch = 'get {url} {cases}'\n\
        no_cases = 'skip'\n";

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn damaged_tables_are_refused_or_give_solvers_that_exist(
            damages in prop::collection::vec(damage(), 0..3),
        ) {
            let top = tempfile::tempdir().unwrap();
            let top = top.path().canonicalize().unwrap();
            let mut files = damaged("examples/solvers", &[]);
            let mut tables = TABLES.into();
            damages.iter().for_each(|(_, damage)| edit(&mut tables, damage));
            files.push((settings::FILE_NAME.into(), tables));
            let root = written(files, top.join("a/b"));
            let cache = Cache::in_folder(&top.join("cache")).unwrap();
            match load(&root, WantedSolvers::Matching(&[]), &Overrides::default(), &cache, Cases::Required) {
                Ok(set) => {
                    prop_assert!(!damages.is_empty() || set.programs.len() == 5);
                    for listed in &set.programs {
                        prop_assert!(root.join(&listed.path).is_file() && listed.problem < set.problems.len());
                    }
                }
                Err(error) => prop_assert!(error.kind != ErrorKind::Judge && !damages.is_empty(), "{error}"),
            }
        }
    }
}
