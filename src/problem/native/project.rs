//! The `[project]` table.

use std::path::{Path, PathBuf};

use crate::problem::Case;
use crate::problem::manifest::Manifest;
use crate::program::submission::{Project, own_files_below};
use crate::support::error::{Error, Result};
use crate::support::text::visible;

/// `path` is the manifest's, and `solutions` are all that could be the reference.
pub fn project(
    manifest: &Manifest,
    path: &Path,
    solutions: &[PathBuf],
    cases: &[Case],
) -> Result<Option<Project>> {
    let Some(table) = &manifest.project else { return Ok(None) };
    if let Some(case) = cases.iter().find(|it| table.run.is_none() && it.given.command.is_none()) {
        let cause = format!(
            "[project] has no `run`, so {} has nothing to start",
            visible(case.name.as_bytes())
        );
        return Err(Error::file(path, cause).fix("add a line such as run = \"./program\""));
    }
    let mut known_files = Vec::new();
    for folder in solutions.iter().filter(|path| path.is_dir()) {
        known_files.extend(own_files_below(folder)?.into_iter().map(|file| file.name));
    }
    Ok(Some(Project {
        build: table.build.clone(),
        run: table.run.clone(),
        build_time_limit: table.build_time_limit.map(|time| time.0),
        known_files,
    }))
}
