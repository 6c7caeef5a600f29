//! The `[project]` table.

use std::path::{Path, PathBuf};

use crate::problem::case::command::{PROGRAM, case_commands};
use crate::problem::load::manifest::Manifest;
use crate::problem::{Case, ProblemSuite};
use crate::program::submission::{Project, own_files_below};
use crate::support::error::{Error, Result};
use crate::support::text::visible;

/// The problem's project, or else how its suites get a submission's files. `path` is the
/// manifest's, and `solutions` are all that could be the reference.
pub fn projects(
    manifest: &Manifest,
    path: &Path,
    solutions: &[PathBuf],
    cases: &[Case],
    suites: &[ProblemSuite],
) -> Result<(Option<Project>, Option<Project>)> {
    if manifest.project.is_none() && suites.is_empty() {
        return Ok((None, None));
    }
    let frameworks: Vec<_> = suites.iter().map(|it| it.suite.framework.clone()).collect();
    let mut project = Project { frameworks, ..Project::default() };
    for folder in solutions.iter().filter(|path| path.is_dir()) {
        project.known_files.extend(own_files_below(folder)?.into_iter().map(|file| file.name));
    }
    let Some(table) = &manifest.project else {
        let needs_program = manifest.groups.len() > suites.len();
        return Ok(if needs_program { (None, Some(project)) } else { (Some(project), None) });
    };
    let needs_run = |case: &&Case| case.given.command.as_ref().is_none_or(|it| it.holds(PROGRAM));
    if let Some(case) = cases.iter().find(needs_run).filter(|_| table.run.is_none()) {
        let name = visible(case.name.as_bytes());
        let cause = format!("[project] has no `run`, so {name} has nothing to start");
        return Err(Error::file(path, cause).fix("add a line such as run = \"./program\""));
    }
    project.build.clone_from(&table.build);
    project.run.clone_from(&table.run);
    project.case_commands = case_commands(cases.iter().flat_map(|case| &case.given.command));
    project.build_time_limit = table.build_time_limit.map(|time| time.0);
    Ok((Some(project), None))
}
