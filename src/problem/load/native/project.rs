//! The `[project]` table.

use std::path::{Path, PathBuf};

use crate::problem::case::command::{PROGRAM, case_commands};
use crate::problem::load::manifest::Manifest;
use crate::problem::{Case, ProblemSuite};
use crate::program::notebook::script_name;
use crate::program::submission::{Project, Suite, driver, own_files_below};
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::groups::distinct;
use crate::support::text::visible;

/// The fields of these names in [`crate::problem::SubmissionSetup`]. At most one is set.
#[derive(Default)]
pub struct Projects {
    pub project: Option<Project>,
    pub for_suites: Option<Project>,
}

/// `path` is the manifest's, and `solutions` are all that could be the reference.
pub fn projects(
    manifest: &Manifest,
    path: &Path,
    solutions: &[PathBuf],
    cases: &[Case],
    suites: &[ProblemSuite],
) -> Result<Projects> {
    if manifest.project.is_none() && suites.is_empty() {
        return Ok(Projects::default());
    }
    let frameworks: Vec<_> = suites.iter().map(|own| own.suite.framework.clone()).collect();
    let mut project = Project { frameworks, ..Project::default() };
    for folder in solutions.iter().filter(|path| path.is_dir()) {
        project.known_files.extend(own_files_below(folder)?.into_iter().map(|file| file.name));
    }
    let id = path.parent().map(name_of).unwrap_or_default();
    let tables = manifest.groups.iter().filter_map(|group| group.suite.as_ref());
    for (ProblemSuite { suite, .. }, table) in suites.iter().zip(tables) {
        let mut names = [&project.known_files[..], &table.get_ref().solution_files].concat();
        names.extend(project.known_files.iter().map(|name| script_name(name)));
        names.extend(names_for_lone_script(suite, &id));
        project.expected_files.extend(suite.named_among(&names));
        project.suite_files.extend_from_slice(&suite.tests);
    }
    project.expected_files = distinct(project.expected_files);
    let Some(table) = &manifest.project else {
        // A group that is no suite needs one program, found among the submission's sources.
        if manifest.groups.len() > suites.len() {
            return Ok(Projects { project: None, for_suites: Some(project) });
        }
        return Ok(Projects { project: Some(project), for_suites: None });
    };
    let needs_run =
        |case: &&Case| case.given.command.as_ref().is_none_or(|command| command.holds(PROGRAM));
    if table.run.is_none()
        && let Some(case) = cases.iter().find(needs_run)
    {
        let name = visible(case.name.as_bytes());
        let cause = format!("[project] has no `run`, so {name} has nothing to start");
        return Err(Error::file(path, cause).fix("add a line such as run = \"./program\""));
    }
    project.build.clone_from(&table.build);
    project.run.clone_from(&table.run);
    project.case_commands = case_commands(cases.iter().flat_map(|case| &case.given.command));
    project.build_time_limit = table.build_time_limit.map(|time| time.0);
    project.shared_folder = table.shared_folder;
    Ok(Projects { project: Some(project), for_suites: None })
}

/// A framework's tests may import a student's script as `solution`, or by the problem's `id`.
fn names_for_lone_script(suite: &Suite, id: &str) -> Vec<PathBuf> {
    let mut names = Vec::new();
    if !suite.framework.language.is_empty() {
        for extension in distinct(suite.tests.iter().filter_map(|file| file.name.extension())) {
            names.extend(
                [driver::MODULE, id].map(|stem| Path::new(stem).with_added_extension(extension)),
            );
        }
    }
    names
}
