//! What `ojudge test` judges when no problem is named: a workspace's solvers and references.

use std::path::{Path, PathBuf};

use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate::{Listed, ProblemSet, current_folder};
use crate::problem::workspace::solvers::WantedSolvers;
use crate::problem::workspace::{Workspace, locate, solvers};
use crate::program::cache::Cache;
use crate::run::plan::entry::PlanEntry;
use crate::support::error::Result;
use crate::support::files::glob::PathGlob;

/// The workspace around the current folder, or else that folder.
pub fn root() -> Result<PathBuf> {
    let here = current_folder()?;
    Ok(Workspace::around(&here).map_or(here, |workspace| workspace.root))
}

/// The workspace at [`root`]. If it lists no solvers, the set has its problems, and no `programs`.
pub fn load(
    only: &[PathGlob],
    overrides: &Overrides,
    cache: &Cache,
    cases: Cases,
) -> Result<ProblemSet> {
    let root = root()?;
    let settings = solvers::settings_at(&root)?;
    if !settings.solvers.is_empty() || !only.is_empty() {
        return solvers::load(&root, WantedSolvers::Matching(only), overrides, cache, cases);
    }
    let loaded = locate::load(&[], overrides, cache, cases);
    let has_reference = match &loaded {
        Ok(set) => set.problems.iter().any(|problem| !problem.authoring.solutions.is_empty()),
        Err(_) => solvers::has_reference(&root, &settings),
    };
    // With nothing to judge, this may be a repository of solvers that has no `[[solvers]]` yet.
    if !has_reference && let Some(suggestion) = solvers::suggestion(&root, &settings, cache) {
        return Err(suggestion);
    }
    loaded
}

/// One solver, by its `[[solvers]]` table, or else on the cases in its folder.
pub fn load_solver(
    file: &Path,
    overrides: &Overrides,
    cache: &Cache,
    cases: Cases,
) -> Result<ProblemSet> {
    let (root, below) = solvers::place_of(file)?;
    solvers::load(&root, WantedSolvers::File(&below), overrides, cache, cases)
}

/// One of the set's `programs` on its own cases. One that cannot be judged has none.
pub fn entry_of<'a>(listed: &Listed, set: &'a ProblemSet) -> PlanEntry<'a> {
    let problem = &set.problems[listed.problem];
    let mut entry = PlanEntry::new(problem, listed.submission.clone());
    if listed.fault().is_some() {
        entry.cases.clear();
    } else if let Some(glob) = &listed.case {
        entry.cases.retain(|case| problem.is_covered(case, glob));
        entry.cases.shrink_to_fit();
    }
    entry
}
