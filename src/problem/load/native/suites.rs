//! The groups whose cases are a framework's tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{groups, read_manifest};
use crate::problem::load::manifest;
use crate::problem::load::manifest::{GroupTable, Manifest, SuiteTable};
use crate::problem::workspace::settings::Settings;
use crate::problem::{Case, Problem, ProblemSuite, Test};
use crate::program::framework::Framework;
use crate::program::submission::{SourceFile, Suite, own_files_below};
use crate::support::error::{Error, Result};
use crate::support::files::{name_of, stays_below};
use crate::support::settings::toml_file::{TomlFile, error_at_key};
use crate::support::text::{display_path, visible};

/// Their files go to every run, or to every student.
const OPEN_FOLDERS: [&str; 2] = ["supplied", "starter"];

pub fn suites(
    folder: &Path,
    manifest: &Manifest,
    settings: &Settings,
) -> Result<Vec<ProblemSuite>> {
    let tables = manifest.groups.iter().enumerate();
    let tables: Vec<_> =
        tables.filter_map(|(at, group)| Some((at, group, group.suite.as_ref()?))).collect();
    let mut suites = Vec::new();
    for &(index, group, table) in &tables {
        let error = |cause: &str| match TomlFile::read(&folder.join(manifest::FILE_NAME)) {
            Ok(file) => file.error_at(table.span().start, cause),
            Err(error) => error,
        };
        let table = table.get_ref();
        let path = table.path(folder);
        if !path.strip_prefix(folder).is_ok_and(stays_below) || !path.exists() {
            return Err(error("`tests` names no folder or file inside the problem's folder").fix(
                "put the tests into a folder of their own, such as tests/unit, and name that",
            ));
        }
        let others = tables.iter().filter(|(at, ..)| *at != index);
        let others: Vec<_> =
            others.map(|(_, group, it)| (*group, it.get_ref().path(folder))).collect();
        let is_shared = |(other, its): &(&GroupTable, PathBuf)| other.public && *its == path;
        if !group.public
            && (others.iter().any(is_shared)
                || OPEN_FOLDERS.iter().any(|it| path.starts_with(folder.join(it))))
        {
            return Err(error(
                "these secret tests lie where a public run or a student would find them",
            )
            .fix("move them into a folder of their own"));
        }
        let mut tests = match path.is_dir() {
            true => own_files_below(&path)?,
            false => vec![SourceFile::new(name_of(&path), &path)],
        };
        let inner: Vec<_> =
            others.iter().filter_map(|(_, its)| its.strip_prefix(&path).ok()).collect();
        tests.retain(|file| {
            !inner.iter().any(|it| !it.as_os_str().is_empty() && file.name.starts_with(it))
        });
        if let (Some(_), Ok(place)) = (&table.command, path.strip_prefix(folder)) {
            // So that a command works as it does in the problem's folder.
            let placed = |it: &SourceFile| {
                SourceFile::new(
                    if path.is_dir() { place.join(&it.name) } else { place.into() },
                    &it.path,
                )
            };
            let mut placed: Vec<_> = tests.iter().map(placed).collect();
            placed.retain(|new| tests.iter().all(|it| !new.name.starts_with(&it.name)));
            tests.extend(placed);
        }
        let framework = Arc::new(framework(table, folder, settings, &error)?);
        let suite = Arc::new(Suite { group: index, framework, path, tests });
        let program = suite.program(&settings.languages);
        suites.push(ProblemSuite {
            suite,
            program,
            is_public: group.public,
            stated: table.cases.clone(),
        });
    }
    Ok(suites)
}

fn framework(
    table: &SuiteTable,
    folder: &Path,
    settings: &Settings,
    error: &dyn Fn(&str) -> Error,
) -> Result<Framework> {
    let known =
        Vec::from_iter(settings.frameworks.keys().map(|id| visible(id.as_bytes()))).join(", ");
    let mut framework = match (&table.framework, &table.command) {
        (Some(id), None) => (settings.frameworks.get(id).cloned()).ok_or_else(|| {
            error("there is no such framework").fix(format!("use one of {known}, or a `command`"))
        })?,
        (None, Some(command)) => {
            Framework { name: "the suite".to_owned(), run: command.clone(), ..Framework::default() }
        }
        _ => {
            let fix = format!("keep just one; the frameworks are {known}");
            return Err(error("a suite needs either `framework` or `command`").fix(fix));
        }
    };
    if !framework.takes("report") {
        return Err(error("the command has no {report}").fix("have it write JUnit XML to {report}"));
    }
    if let Some(flags) = &table.flags {
        if !framework.takes("flags") {
            return Err(error("the command has no {flags}").fix("write the flags into the command"));
        }
        framework.flags.0.extend_from_slice(flags);
    }
    for library in table.libraries.iter().map(|it| folder.join(it)) {
        if !library.exists() {
            let cause = format!("the library {} is not there", display_path(&library));
            return Err(error(&cause).fix("install it, or correct the path"));
        }
        framework.libraries.push(library);
    }
    Ok(framework)
}

/// The problem with these tests, as names and ids, for each of its suites.
pub fn with_tests(problem: &Problem, found: Vec<Vec<(String, String)>>) -> Result<Problem> {
    let path = problem.folders.root.join(manifest::FILE_NAME);
    let (manifest, mut problem) = (read_manifest(&path)?, problem.clone());
    for (ProblemSuite { suite, is_public, .. }, tests) in problem.suites.iter().zip(found) {
        let group = &problem.info.groups[suite.group].name;
        problem.info.case_count += tests.len();
        for (name, id) in tests {
            let name = format!("{group}/{name}");
            let moves =
                |it: &manifest::CaseTable| it.group.as_ref().map(drop).or(it.public.map(drop));
            if problem.case_setup.tables.get(&name, moves).is_some() {
                let cause =
                    "a suite's tests run together, so they share its group and its `public`";
                return Err(error_at_key(&path, &["cases", &name], cause).fix(
                    "remove `group` and `public` from [cases], and move the test to another suite",
                ));
            }
            problem.cases.push(Case {
                group: suite.group,
                public: *is_public,
                hint: problem.case_setup.tables.get(&name, |it| it.hint.clone()),
                test: Some(Test { id, suite: suite.clone() }),
                ..Case::new(name, None, None)
            });
        }
    }
    if manifest.case_order.is_empty() {
        problem.cases.sort_by_key(|case| case.group);
    }
    if problem.unanswered.is_empty() && problem.info.unanswered == 0 {
        problem.case_setup.tables.require_known(&problem.cases)?;
    }
    let groups = groups::groups(&manifest, &path, &problem.cases)?;
    for (old, new) in problem.info.groups.iter_mut().zip(groups) {
        // Cases that were set aside still count.
        if new.case_count >= old.case_count {
            *old = new;
        }
    }
    Ok(problem)
}
