//! Writes a problem's test suites, each with the list of its tests, so that they need no reference.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value};

use super::copy::{copy, copy_all};
use crate::problem::Problem;
use crate::problem::load::manifest;
use crate::program::submission::{SourceFile, own_files_below};
use crate::support::error::{Error, Result};
use crate::support::files::stays_below;
use crate::support::settings::toml_file::TomlFile;

/// By a group's name: its `suite`.
pub type SuiteKeys = BTreeMap<String, Table>;

/// The groups of the original `problem.toml`, with each `suite` as its author wrote it.
#[derive(Deserialize)]
struct Written {
    groups: Vec<WrittenGroup>,
}

#[derive(Deserialize)]
struct WrittenGroup {
    suite: Option<Table>,
}

/// Only the suites that `problem` has cases of. `folder` is the new problem's.
pub fn write(problem: &Problem, folder: &Path) -> Result<SuiteKeys> {
    let mut suites = BTreeMap::new();
    for case in &problem.cases {
        let Some(test) = &case.test else { continue };
        let group = &problem.info.groups[case.group].name;
        let name = case.name.strip_prefix(&format!("{group}/")).unwrap_or(&case.name);
        let (_, tests) = suites.entry(group).or_insert((&test.suite, Vec::new()));
        tests.push(Value::from(vec![name, &test.id]));
    }
    let path = problem.folders.root.join(manifest::FILE_NAME);
    let mut all = SuiteKeys::new();
    for (group, (suite, tests)) in suites {
        let written = TomlFile::read(&path)?.parse::<Written>()?.groups;
        let keys = written.into_iter().nth(suite.group).and_then(|group| group.suite);
        let mut keys = keys.ok_or_else(|| Error::file(&path, "changed during the run"))?;
        copy_part(problem, &suite.path, &suite.tests, folder)?;
        if let Ok(place) = suite.path.strip_prefix(&problem.folders.root) {
            let mut empty_folders = suite.empty_folders.clone();
            empty_folders.retain(|entry| suite.path.join(&entry.name).is_dir());
            copy_all(&empty_folders, &folder.join(place))?;
        }
        let libraries = keys.get("libraries").and_then(Value::as_array).into_iter().flatten();
        for library in libraries.filter_map(Value::as_str).filter(|library| stays_below(library)) {
            let path = problem.folders.root.join(library);
            copy_part(problem, &path, &own_files_below(&path)?, folder)?;
        }
        keys.insert("cases".to_owned(), tests.into());
        let setup = &problem.submission;
        if let Some(project) = setup.project.as_ref().or(setup.for_suites.as_ref()) {
            let names = suite.named_among(&project.expected_files);
            let names: Vec<_> =
                names.iter().map(|name| name.to_string_lossy().into_owned()).collect();
            keys.insert("solution_files".to_owned(), names.into());
        }
        all.insert(group.clone(), keys);
    }
    Ok(all)
}

/// Copies the problem's file at `path`, or these `files` of the folder there, to the same place in `to`.
fn copy_part(problem: &Problem, path: &Path, files: &[SourceFile], to: &Path) -> Result<()> {
    // A command's tests are listed a second time, under a name that they have only in a run. A
    // framework's settings may lie above `path`.
    let inside = files.iter().flat_map(|file| [path.join(&file.name), file.path.clone()]);
    for from in inside.chain([path.to_owned()]).filter(|from| from.is_file()) {
        let Ok(name) = from.strip_prefix(&problem.folders.root) else { continue };
        // Two suites may share a file.
        if !to.join(name).exists() {
            copy(&from, &to.join(name))?;
        }
    }
    Ok(())
}
