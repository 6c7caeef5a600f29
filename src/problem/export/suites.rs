//! Adds a problem's public suites to its handout, which has no reference to find their tests.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use toml::{Table, Value};

use super::copy::copy;
use crate::problem::{Problem, manifest};
use crate::support::error::{AtPath, Result};
use crate::support::files::stays_below;
use crate::support::toml_file::TomlFile;

/// `folder` holds the rest of the handout already.
pub fn add(problem: &Problem, folder: &Path) -> Result<()> {
    if problem.suites.is_empty() {
        return Ok(());
    }
    let path = folder.join(manifest::FILE_NAME);
    let original: Table = TomlFile::read(&problem.folder.join(manifest::FILE_NAME))?.parse()?;
    let mut settings: Table = TomlFile::read(&path)?.parse()?;
    settings.remove("case_order");
    let mut copied = HashSet::new();
    for suite in problem.suites.iter().filter(|it| it.is_public).map(|it| &it.suite) {
        let group = &problem.info.groups[suite.group].name;
        let table = original.get("groups").and_then(|it| it.get(suite.group)?.get("suite"));
        let mut table = table.and_then(Value::as_table).cloned().unwrap_or_default();
        let own = problem.cases.iter().filter(|case| case.group == suite.group);
        let pairs = own.map(|case| vec![&case.name[group.len() + 1..], case.test_id()]);
        table.insert("cases".to_owned(), pairs.collect::<Vec<_>>().into());
        let groups = settings.get_mut("groups").and_then(Value::as_array_mut).into_iter().flatten();
        let is_own = |it: &&mut Table| it.get("name").and_then(Value::as_str) == Some(group);
        if let Some(written) = groups.filter_map(Value::as_table_mut).find(is_own) {
            written.insert("suite".to_owned(), table.into());
        }
        // A command's tests are listed a second time, under their own path.
        let mut seen = HashSet::new();
        let tests = suite.tests.iter().filter(|it| seen.insert(&it.path));
        let tests = tests.map(|it| {
            if suite.path.is_dir() { suite.path.join(&it.name) } else { suite.path.clone() }
        });
        for file in tests.chain(suite.framework.libraries.iter().cloned()) {
            if let Ok(name) = file.strip_prefix(&problem.folder)
                && stays_below(name)
                && copied.insert(name.to_owned())
                && !folder.join(name).exists()
            {
                copy(&file, &folder.join(name), 0o111)?;
            }
        }
    }
    fs::write(&path, settings.to_string()).at(path)
}
