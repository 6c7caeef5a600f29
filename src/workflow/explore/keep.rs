//! Adds a new case to a problem: its input, its answers, and a table for any settings of its own.
//!
//! The files are not in the ledger of `ojudge gen`, which therefore leaves them alone.

use std::fs;
use std::path::PathBuf;

use super::answers::in_memory;
use crate::problem::{Case, Data, Problem, ReadAs};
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
}

impl<'a> NewCaseFolder<'a> {
    /// In `group`, or else in the last secret group that has points. Refuses now what would fail later.
    pub fn of(problem: &'a Problem, group: Option<&str>) -> Result<Self> {
        require_editable(problem)?;
        let folder = problem.folders.cases.join(choose_group(problem, group)?);
        check_writable(&folder.join(CASE_NAME).with_extension("in"))?;
        let destination = Self { problem, folder };
        destination.existing_cases()?;
        Ok(destination)
    }

    /// The name of the case whose files lie here under this stem.
    pub fn case_name(&self, stem: &str) -> String {
        let group = self.folder.strip_prefix(&self.problem.folders.cases).unwrap_or(&self.folder);
        group.join(stem).to_string_lossy().into_owned()
    }

    /// Adds `case` as `PREFIX-N`, with the settings of the case whose name it has. Gives a line that
    /// says what was done.
    pub fn add(&self, prefix: &str, case: &Case, files: &UserFiles) -> Result<String> {
        if let Some(duplicate) = self.find_duplicate(case)? {
            return Ok(format!("not added: it is already the case {duplicate}"));
        }
        let stem = self.unused_stem(prefix)?;
        let mut written = Vec::new();
        if let Err(error) = self.write(&stem, case, files, &mut written) {
            // Half a case would stop every later run.
            for path in written {
                let _ = fs::remove_file(path);
            }
            return Err(error);
        }
        Ok(format!("added as {}, with the reference's answer", display_path(&written[0])))
    }

    /// Whether the group has no points, or they all go to cases that name their own.
    pub fn would_be_worthless(&self) -> bool {
        let name = self.case_name("");
        let mut groups = self.problem.info.groups.iter();
        let own = groups.find(|group| group.name == name.trim_end_matches('/'));
        own.is_some_and(|group| group.worth(&name) == 0.0)
    }

    /// Notes each new file in `written`, the input first.
    fn write(
        &self,
        stem: &str,
        case: &Case,
        files: &UserFiles,
        written: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let name = self.case_name(stem);
        let table = self.problem.case_setup.tables.for_new_case(&name, case)?;
        let mut contents = vec![(self.folder.join(format!("{stem}.in")), case.input())];
        if let Some(answer) = &case.expected.output {
            contents.push((self.folder.join(format!("{stem}.out")), answer));
        }
        for (file, data) in &case.expected.files {
            contents.push((table.expected_files.join(file), data));
        }
        for (path, data) in contents {
            create(&path, in_memory(data))?;
            written.push(path);
        }
        if self.existing_cases()?.iter().all(|existing| existing.name != name) {
            return Err(Error::file(&written[0], "would be no case, by the problem's `inputs`")
                .fix("add the input and its answer by hand, under names that `inputs` matches"));
        }
        table.append(files)
    }

    fn existing_cases(&self) -> Result<Vec<Case>> {
        Ok(self.problem.case_setup.tables.find(&self.problem.folders.cases)?.0)
    }

    /// What to call the case, in any group, that gives a program the same as `case`.
    fn find_duplicate(&self, case: &Case) -> Result<Option<String>> {
        let input = in_memory(case.input());
        for existing in self.existing_cases()? {
            let existing = self.problem.case_setup.tables.with_given(existing)?;
            let data: &Data = existing.input();
            if existing.given.args == case.given.args
                && existing.given.command == case.given.command
                && data.size()?.0 == input.len() as u64
                && data.read(ReadAs::Bytes)? == input
            {
                return Ok(Some(
                    data.file().map_or(visible(existing.name.as_bytes()), display_path),
                ));
            }
        }
        Ok(None)
    }

    /// The first `PREFIX-N` that no file here is named after, in either letter case, and no table.
    fn unused_stem(&self, prefix: &str) -> Result<String> {
        let files = if self.folder.exists() { children(&self.folder)? } else { Vec::new() };
        let taken: Vec<_> = files.iter().filter_map(|path| path.file_prefix()).collect();
        let mut number = 1;
        loop {
            let stem = format!("{prefix}-{number}");
            let has_table = self.problem.case_setup.tables.has(&self.case_name(&stem));
            if !has_table && !taken.iter().any(|name| name.eq_ignore_ascii_case(&stem)) {
                return Ok(stem);
            }
            number += 1;
        }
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
fn choose_group<'a>(problem: &'a Problem, wanted: Option<&'a str>) -> Result<&'a str> {
    let mut names = Vec::new();
    let mut last_counting = None;
    for (index, group) in problem.info.groups.iter().enumerate() {
        if problem.suites.iter().all(|own| own.suite.group != index) {
            names.push(group.name.as_str());
            let is_secret = problem.cases.iter().any(|case| case.group == index && !case.public);
            if is_secret && group.points > 0.0 && group.name != "sample" {
                last_counting = Some(group.name.as_str());
            }
        }
    }
    let Some(wanted) = wanted else {
        let last = names.iter().rfind(|name| **name != "sample").or(names.first());
        return Ok(last_counting.or(last.copied()).unwrap_or_default());
    };
    let wanted = wanted.trim_end_matches('/');
    if names.contains(&wanted) {
        return Ok(wanted);
    }
    let fix = match names[..] {
        [""] => "leave out --group: this problem has no groups".to_owned(),
        _ => format!("its groups are {}", visible(names.join(", ").as_bytes())),
    };
    let cause = format!("has no group `{}`", visible(wanted.as_bytes()));
    Err(Error::file(&problem.folders.root, cause).fix(fix))
}
