//! Finds the solvers of a workspace, by its `[[solvers]]` tables.

mod loader;
mod suggest;
pub mod table;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use loader::is_chosen;
pub use suggest::suggestion;
use table::SolverTable;

use self::loader::Loader;
use super::locate::{Listed, ProblemSet, current_folder};
use super::settings::Settings;
use super::{settings, settings_file};
use crate::problem::import;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::load::programs::Programs;
use crate::program::cache::Cache;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::files::{children, read_start};
use crate::support::text::{natural_order, visible};

/// Which of a workspace's solvers are wanted.
#[derive(Clone, Copy)]
pub enum Choice<'a> {
    /// Those that one of these globs covers; with no glob, all. References count as solvers.
    Matching(&'a [PathGlob]),
    /// This file, by its path below the workspace, even if no table has it.
    File(&'a Path),
}

/// The workspace of a solver's file, and the file's path below it.
pub fn place_of(file: &Path) -> Result<(PathBuf, PathBuf)> {
    let (here, absolute) = (current_folder()?, std::path::absolute(file).at(file)?);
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
        || !matches(&root, &settings.solvers, Choice::File(&below))?.is_empty())
}

/// The settings of the workspace at `root`.
pub fn settings_at(root: &Path) -> Result<Settings> {
    Settings::load(Some(&*root.join(settings::FILE_NAME)).filter(|file| file.is_file()))
}

/// Whether a folder of the workspace's `problems/` has a `solution.*`.
pub fn has_reference(root: &Path, settings: &Settings) -> bool {
    let folders = children(&root.join("problems")).unwrap_or_default();
    let mut programs =
        folders.iter().flat_map(|it| Programs::in_folder(it, &settings.languages, false));
    programs.any(|it| !it.named("solution").is_empty())
}

/// The solvers of the workspace at `root`, which is absolute, as the set's `programs`.
pub fn load(
    root: &Path,
    choice: Choice,
    overrides: &Overrides,
    cache: &Cache,
    cases: Cases,
) -> Result<ProblemSet> {
    let settings = Settings { inputs: overrides.inputs.clone(), ..settings_at(root)? };
    let (tables, plain) = (settings.solvers.clone(), SolverTable::default());
    let mut found = matches(root, &tables, choice)?;
    if let (Choice::File(file), true) = (choice, found.is_empty()) {
        found.push((file.to_owned(), &plain));
    }
    let mut loader = Loader::new(root, settings, overrides, cache, cases);
    if let Choice::Matching(only) = choice {
        loader.add_references(only, &found)?;
    }
    let mut seen = HashSet::new();
    for (file, table) in &found {
        let listed = loader.solver(file, table)?;
        // Of two tables that give a file the same problem, the first counts.
        let problem = loader.set.problems[listed.problem].id().trim_start_matches("./");
        if seen.insert((file, problem.to_owned())) {
            loader.set.programs.push(listed);
        }
    }
    let mut set = loader.set;
    set.programs.sort_by_key(|listed| listed.fault().is_some());
    match choice {
        Choice::File(_) => {
            set.programs.iter().find_map(Listed::fault).cloned().map_or(Ok(set), Err)
        }
        Choice::Matching(only) => require_matches(only, &set).map(|()| set),
    }
}

/// Each chosen file with its table, in the order of their paths.
fn matches<'a>(
    root: &Path,
    tables: &'a [SolverTable],
    choice: Choice,
) -> Result<Vec<(PathBuf, &'a SolverTable)>> {
    let mut found = Vec::new();
    for (table, glob) in tables.iter().flat_map(|it| it.files.0.iter().map(move |glob| (it, glob)))
    {
        let is_solver = |file: &PathBuf| !table.exclude.0.iter().any(|glob| glob.covers(file));
        let files = match choice {
            Choice::File(file) => Vec::from_iter(glob.is_match(file).then(|| file.to_owned())),
            Choice::Matching(only) => {
                let all = glob
                    .find(root)
                    .into_iter()
                    .filter(|it| it.as_ref().err().is_none_or(is_solver));
                let mut files = all.collect::<Result<Vec<_>, _>>().map_err(|folder| {
                    Error::file(root.join(folder), "may not be read, and may hold solvers")
                        .fix("make it readable, or `exclude` it under [[solvers]]")
                })?;
                files.retain(|file| root.join(file).is_file());
                if files.is_empty() {
                    let cause = format!("no file matches `{}`", visible(glob.text.as_bytes()));
                    return Err(Error::file(root.join(settings::FILE_NAME), cause).fix(
                        "correct `files` under [[solvers]]: it starts at this file's folder, \
                         and only `**` reaches into subfolders",
                    ));
                }
                files.retain(|file| is_chosen(only, file));
                files
            }
        };
        found.extend(files.into_iter().filter(is_solver).map(|file| (file, table)));
    }
    found.sort_by(|(a, _), (b, _)| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(found)
}

fn require_matches(only: &[PathGlob], set: &ProblemSet) -> Result<()> {
    let is_idle = |glob: &&PathGlob| !set.programs.iter().any(|it| glob.covers(&it.path));
    match only.iter().find(is_idle) {
        Some(glob) => {
            Err(Error::input(format!("no solver matches --only {}", visible(glob.text.as_bytes())))
                .fix("give a path below the workspace, a folder, or a glob such as '**/*.py'"))
        }
        None if set.programs.is_empty() => {
            Err(Error::input("this workspace has no solver to judge")
                .fix("see `files` and `exclude` under [[solvers]] in ojudge.toml"))
        }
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
        run = '{dir}/{stem} {input}'\n";

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn damaged_tables_are_refused_or_give_solvers_that_exist(
            damages in prop::collection::vec(damage(), 0..3),
        ) {
            let top = tempfile::tempdir().unwrap();
            let top = top.path().canonicalize().unwrap();
            let (mut files, mut tables) = (damaged("examples/solvers", &[]), TABLES.into());
            damages.iter().for_each(|(_, damage)| edit(&mut tables, damage));
            files.push((settings::FILE_NAME.into(), tables));
            let (root, cache) = (written(files, top.join("a/b")), Cache::in_folder(&top.join("cache")).unwrap());
            match load(&root, Choice::Matching(&[]), &Overrides::default(), &cache, Cases::Required) {
                Ok(set) => {
                    prop_assert!(!damages.is_empty() || set.programs.len() == 4);
                    for listed in &set.programs {
                        prop_assert!(root.join(&listed.path).is_file() && listed.problem < set.problems.len());
                    }
                }
                Err(error) => prop_assert!(error.kind != ErrorKind::Judge && !damages.is_empty(), "{error}"),
            }
        }
    }
}
