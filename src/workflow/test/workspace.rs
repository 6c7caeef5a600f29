//! What `ojudge test` judges when no problem is named: a workspace's solvers and references.

use std::path::{Path, PathBuf};

use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate::{Listed, ProblemSet, current_folder};
use crate::problem::workspace::solvers::Choice;
use crate::problem::workspace::{Workspace, locate, solvers};
use crate::program::cache::Cache;
use crate::run::plan::entry::Entry;
use crate::support::error::Result;
use crate::support::files::glob::PathGlob;

/// The workspace around the current folder, or else that folder.
pub fn root() -> Result<PathBuf> {
    let here = current_folder()?;
    Ok(Workspace::around(&here).map_or(here, |workspace| workspace.root))
}

/// The workspace at [`root`]. If it lists no solvers, the set has its problems, and
/// no `programs`.
pub fn load(
    only: &[PathGlob],
    overrides: &Overrides,
    cache: &Cache,
    cases: Cases,
) -> Result<ProblemSet> {
    let root = root()?;
    let settings = solvers::settings_at(&root)?;
    if !settings.solvers.is_empty() || !only.is_empty() {
        return solvers::load(&root, Choice::Matching(only), overrides, cache, cases);
    }
    let has_reference =
        |set: &ProblemSet| set.problems.iter().any(|it| !it.authoring.solutions.is_empty());
    match locate::load(&[], overrides, cache, cases) {
        Ok(set) if has_reference(&set) => Ok(set),
        Err(error) if solvers::has_reference(&root, &settings) => Err(error),
        other => solvers::suggestion(&root, &settings).map_or(other, Err),
    }
}

/// One solver, by its `[[solvers]]` table, or else on the cases in its folder.
pub fn load_solver(
    file: &Path,
    overrides: &Overrides,
    cache: &Cache,
    cases: Cases,
) -> Result<ProblemSet> {
    let (root, below) = solvers::place_of(file)?;
    solvers::load(&root, Choice::File(&below), overrides, cache, cases)
}

/// One for each of the set's `programs`, in their order.
pub fn entries(set: &ProblemSet) -> Vec<Entry<'_>> {
    let entry = |listed: &Listed| {
        let mut entry = Entry::new(&set.problems[listed.problem], listed.submission.clone());
        let is_own =
            |case| listed.case.as_ref().is_none_or(|it| entry.problem.is_covered(case, it));
        entry.cases.retain(|case| listed.fault().is_none() && is_own(case));
        entry
    };
    set.programs.iter().map(entry).collect::<Vec<_>>()
}
