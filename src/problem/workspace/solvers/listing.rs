//! Lists the files that `[[solvers]]` tables match, each with its problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::attributes::Attributes;
use super::loader::{Loader, is_chosen};
use super::place::stable_id;
use super::table::{NoCases, SolverTable};
use crate::problem::workspace::locate::ProblemSet;
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::text::natural_order;

/// Which of a workspace's solvers are wanted.
#[derive(Clone, Copy)]
pub enum WantedSolvers<'a> {
    /// The solvers that one of these globs covers; with no glob, all. References count as solvers.
    Matching(&'a [PathGlob]),
    /// This file, by its path below the workspace, even if no table has it.
    File(&'a Path),
}

impl WantedSolvers<'_> {
    fn includes(self, file: &Path) -> bool {
        match self {
            Self::Matching(only) => is_chosen(only, file),
            Self::File(chosen) => chosen == file,
        }
    }
}

pub struct Listing {
    /// The solvers that cannot be judged come last.
    pub set: ProblemSet,
    /// The globs under `files` that match no file at all.
    pub idle_globs: Vec<String>,
}

#[derive(Default)]
pub struct Matches<'a> {
    /// Each chosen file with its table, in the order of their paths.
    pub files: Vec<(PathBuf, &'a SolverTable)>,
    idle_globs: Vec<String>,
}

/// Loads the chosen solvers of the tables in the loader's settings.
pub fn list(mut loader: Loader, choice: WantedSolvers) -> Result<Listing> {
    let root = loader.root;
    let tables = loader.set.settings.solvers.clone();
    let plain = SolverTable::default();
    let Matches { mut files, idle_globs } = matches(root, &tables, choice)?;
    match choice {
        WantedSolvers::File(file) if files.is_empty() => files.push((file.to_owned(), &plain)),
        WantedSolvers::File(_) => {}
        WantedSolvers::Matching(only) => loader.add_references(only, &files)?,
    }
    let mut seen = HashSet::new();
    for (file, table) in &files {
        // A file that cannot be read is reported when it is built.
        let attributes = Attributes::read(&root.join(file), table.kind()).unwrap_or_default();
        let is_named = matches!(choice, WantedSolvers::File(_));
        if !is_named && loader.is_ignored(file, &attributes) {
            continue;
        }
        // To name a solver without cases is an error, but its old version may have had none.
        let may_skip = table.no_cases == NoCases::Skip && (!is_named || loader.checkout.is_some());
        for listed in loader.solver(file, table, &attributes)? {
            if may_skip && listed.fault().is_some_and(Error::is_for_lack_of_cases) {
                loader.set.without_cases.push(listed.path);
                continue;
            }
            // Of two tables that give a file the same problem, the first counts.
            let problem = stable_id(loader.set.problems[listed.problem].id());
            if seen.insert((file, problem.to_owned())) {
                loader.set.programs.push(listed);
            }
        }
    }
    let mut set = loader.set;
    set.without_cases.dedup();
    set.without_cases.retain(|file| set.programs.iter().all(|listed| listed.path != *file));
    set.programs.sort_by_key(|listed| listed.fault().is_some());
    Ok(Listing { set, idle_globs })
}

pub fn matches<'a>(
    root: &Path,
    tables: &'a [SolverTable],
    choice: WantedSolvers,
) -> Result<Matches<'a>> {
    let mut found = Matches::default();
    for table in tables {
        for glob in &table.files.0 {
            let files = match choice {
                WantedSolvers::File(file) if glob.is_match(file) => vec![file.to_owned()],
                WantedSolvers::File(_) => continue,
                WantedSolvers::Matching(_) => matching_files(root, table, glob)?,
            };
            if files.is_empty() {
                found.idle_globs.push(glob.text.clone());
            }
            for file in files {
                if choice.includes(&file) && !table.excludes(&file) {
                    found.files.push((file, table));
                }
            }
        }
    }
    found.files.sort_by(|(a, _), (b, _)| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(found)
}

/// Fails if the glob cannot search some folder.
fn matching_files(root: &Path, table: &SolverTable, glob: &PathGlob) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for found in glob.find(root) {
        match found {
            Ok(path) if root.join(&path).is_file() => files.push(path),
            Err(folder) if !table.excludes(&folder) => {
                return Err(Error::file(
                    root.join(folder),
                    "may not be read, and may hold solvers",
                )
                .fix("make it readable, or `exclude` it under [[solvers]]"));
            }
            _ => {}
        }
    }
    Ok(files)
}
