//! Adds new cases to a problem: their inputs, their answers, and tables for any settings of their own.
//!
//! The files are not in the ledger of `ojudge gen`, which therefore leaves them alone.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::answers::in_memory;
use super::variety::{Part, given_digest};
use crate::model::Group;
use crate::problem::{Case, Problem, ReadAs};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files::user::{UserFiles, create};
use crate::support::files::{check_writable, children};
use crate::support::text::{display_path, visible};

/// What a generated input is called, and with a number the case that it becomes.
pub const CASE_NAME: &str = "stress";

/// Where a new case goes.
pub struct NewCaseFolder<'a> {
    problem: &'a Problem,
    folder: PathBuf,
    /// Only a group that the user names can lack them.
    has_points: bool,
}

impl<'a> NewCaseFolder<'a> {
    /// In `group`, or else in the last secret group that has points. Refuses now what would fail later.
    pub fn of(problem: &'a Problem, group: Option<&str>) -> Result<Self> {
        require_editable(problem)?;
        let group = choose_group(problem, group)?;
        let folder = problem.folders.cases.join(&group.name);
        check_writable(&folder.join(CASE_NAME).with_extension("in"))?;
        let destination = Self { problem, folder, has_points: has_points(problem, group) };
        destination.existing_cases()?;
        Ok(destination)
    }

    /// The name of the case whose files lie here under this stem.
    pub fn case_name(&self, stem: &str) -> String {
        let group = self.folder.strip_prefix(&self.problem.folders.cases).unwrap_or(&self.folder);
        group.join(stem).to_string_lossy().into_owned()
    }

    /// Adds each case as `PREFIX-N`, with the settings of the case whose name it has, or else adds
    /// none. Gives a line for each that says what was done.
    pub fn add(&self, prefix: &str, cases: &[Case], files: &UserFiles) -> Result<Vec<String>> {
        let mut known = self.possible_duplicates(cases)?;
        let mut stems = self.unused_stems(prefix)?;
        let mut named = Vec::new();
        let mut lines = Vec::new();
        for case in cases {
            let digest = given_digest(case);
            if let Some(duplicate) = known.get(&digest) {
                lines.push(format!("not added: it is already the case {duplicate}"));
                continue;
            }
            let name = self.case_name(&stems.next().expect("numbers do not run out"));
            let path = display_path(&self.file_of(&name, "in"));
            let worth = if self.has_points { "" } else { "; it earns no points" };
            lines.push(format!("added as {path}, with the reference's answer{worth}"));
            known.insert(digest, path);
            named.push((name, case));
        }

        let mut written = Vec::new();
        if let Err(error) = self.write(&named, files, &mut written) {
            // Half a case would stop every later run.
            for path in written {
                let _ = fs::remove_file(path);
            }
            return Err(error);
        }
        Ok(lines)
    }

    fn file_of(&self, case: &str, extension: &str) -> PathBuf {
        self.problem.folders.cases.join(format!("{case}.{extension}"))
    }

    /// Notes each new file in `written`. problem.toml comes last, so that it never has to be put back.
    fn write(
        &self,
        named: &[(String, &Case)],
        files: &UserFiles,
        written: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let tables = &self.problem.case_setup.tables;
        let new_tables = tables.for_new_cases(named)?;
        for (name, case) in named {
            let mut contents = vec![(self.file_of(name, "in"), case.input())];
            if let Some(answer) = &case.expected.output {
                contents.push((self.file_of(name, "out"), answer));
            }
            for (file, data) in &case.expected.files {
                contents.push((tables.expected_files_of(name).join(file), data));
            }
            for (path, data) in contents {
                create(&path, in_memory(data))?;
                written.push(path);
            }
        }
        let found = self.existing_cases()?;
        for (name, _) in named {
            if found.iter().all(|existing| existing.name != *name) {
                let cause = "would be no case, by the problem's `inputs`";
                return Err(Error::file(self.file_of(name, "in"), cause).fix(
                    "add the input and its answer by hand, under names that `inputs` matches",
                ));
            }
        }
        new_tables.append(files)
    }

    fn existing_cases(&self) -> Result<Vec<Case>> {
        Ok(self.problem.case_setup.tables.find(&self.problem.folders.cases)?.0)
    }

    /// By their digests: what to call the cases, in any group, whose input is as long as a new one's.
    fn possible_duplicates(&self, new: &[Case]) -> Result<HashMap<Digest, String>> {
        let lengths: Vec<_> = new.iter().map(|case| in_memory(case.input()).len() as u64).collect();
        let loaded: HashMap<_, _> =
            self.problem.cases.iter().map(|case| (&case.name, case)).collect();
        let mut known = HashMap::new();
        for found in self.existing_cases()? {
            let existing = match loaded.get(&found.name) {
                Some(&case) => case.clone(),
                None => self.problem.case_setup.tables.with_given(found)?,
            };
            let input = existing.input();
            if lengths.contains(&input.size()?.0) {
                let digest =
                    given_digest(&Part::Input.replaced(&existing, input.read(ReadAs::Bytes)?));
                let label = input.file().map_or(visible(existing.name.as_bytes()), display_path);
                known.entry(digest).or_insert(label);
            }
        }
        Ok(known)
    }

    /// Each `PREFIX-N` that no file here is named after, in either letter case, and no table.
    fn unused_stems(&self, prefix: &str) -> Result<impl Iterator<Item = String>> {
        let files = if self.folder.exists() { children(&self.folder)? } else { Vec::new() };
        let stems = (1_u64..).map(move |number| format!("{prefix}-{number}"));
        Ok(stems.filter(move |stem| {
            let mut taken = files.iter().filter_map(|path| path.file_prefix());
            !self.problem.case_setup.tables.has(&self.case_name(stem))
                && !taken.any(|name| name.eq_ignore_ascii_case(stem))
        }))
    }
}

pub fn require_editable(problem: &Problem) -> Result<()> {
    if problem.info.bundled {
        let cause = format!("{} is a bundled problem, whose cases cannot change", problem.id());
        return Err(Error::input(cause).fix("get a copy to edit with `ojudge init`"));
    }
    if problem.origin.is_package || problem.has_numbered_tests() {
        let id = visible(problem.id().as_bytes());
        return Err(Error::input(format!("{id} is a package, whose cases cannot change"))
            .fix("make a problem of it with `ojudge import`"));
    }
    Ok(())
}

/// A problem without groups has one whose name is empty.
fn choose_group<'a>(problem: &'a Problem, wanted: Option<&str>) -> Result<&'a Group> {
    let mut groups: Vec<_> = problem.info.groups.iter().enumerate().collect();
    groups.retain(|(index, _)| problem.suites.iter().all(|own| own.suite.group != *index));
    let names: Vec<_> = groups.iter().map(|(_, group)| group.name.as_str()).collect();
    let listed = visible(names.join(", ").as_bytes());
    let refusal = |cause: &str| Error::file(&problem.folders.root, cause);

    if let Some(wanted) = wanted.map(|name| name.trim_end_matches('/')) {
        if let Some((_, group)) = groups.iter().find(|(_, group)| group.name == wanted) {
            return Ok(group);
        }
        let fix = match names[..] {
            [""] => "leave out --group: this problem has no groups".to_owned(),
            _ => format!("its groups are {listed}"),
        };
        return Err(refusal(&format!("has no group `{}`", visible(wanted.as_bytes()))).fix(fix));
    }

    groups.retain(|&(index, group)| is_secret(problem, index, group) && has_points(problem, group));
    if let Some((_, last)) = groups.iter().max_by_key(|(_, group)| group.name != "sample") {
        return Ok(last);
    }
    Err(match names[..] {
        [""] if has_points(problem, &problem.info.groups[0]) => refusal(
            "makes every new case public",
        )
        .fix("set `public` only for the cases that need it; or accept that, with --group ''"),
        [""] => refusal("has no points left for a new case")
            .fix("set `points` under [cases.\"\"]; or accept that, with --group ''"),
        [] => refusal("has only suites' groups").fix("add a group with inputs and answers"),
        _ => refusal("has no group in which a new case would be secret and earn points")
            .fix(format!("name one with --group; its groups are {listed}")),
    })
}

fn new_case_in(group: &Group) -> String {
    Path::new(&group.name).join(CASE_NAME).to_string_lossy().into_owned()
}

/// Whether a new case would be secret in the `group`, which has this `index`.
fn is_secret(problem: &Problem, index: usize, group: &Group) -> bool {
    let stated = |case: &str| problem.case_setup.tables.get(case, |table| table.public);
    if let Some(is_public) = stated(&new_case_in(group)) {
        return !is_public;
    }
    // A case whose tables are silent is as public as its group.
    let shows_secrecy =
        |case: &Case| case.group == index && !case.public && stated(&case.name).is_none();
    group.name.is_empty() || problem.cases.iter().any(shows_secrecy)
}

/// Whether a new case in the `group` would earn any.
fn has_points(problem: &Problem, group: &Group) -> bool {
    let name = new_case_in(group);
    let stated = problem.case_setup.tables.get(&name, |table| table.points);
    stated.map_or_else(|| group.worth(&name), |points| points.0) > 0.0
}
