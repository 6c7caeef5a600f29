//! Adds a failing input to a problem's cases, with its answer. Replaces no file.
//!
//! The files are not in the ledger of `ojudge gen`, which therefore leaves them alone.

use std::fs;
use std::path::{Path, PathBuf};

use super::oracle::FailingInput;
use crate::problem::Problem;
use crate::problem::workspace::ledger::gen_command;
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::user::create;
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
    /// In `group`, or else in the last group but the samples'. Refuses now what would fail later.
    pub fn of(problem: &'a Problem, group: Option<&str>) -> Result<Self> {
        require_editable(problem)?;
        let folder = problem.folders.cases.join(choose_group(problem, group)?);
        check_writable(&folder.join(CASE_NAME).with_extension("in"))?;
        let destination = Self { problem, folder };
        destination.existing_inputs()?;
        Ok(destination)
    }

    /// A name for an input that would lie here.
    pub fn case_name(&self) -> String {
        let group = self.folder.strip_prefix(&self.problem.folders.cases).unwrap_or(&self.folder);
        group.join(CASE_NAME).to_string_lossy().into_owned()
    }

    /// Gives a line that says what was done.
    pub fn add(&self, failure: &FailingInput) -> Result<String> {
        if let Some(duplicate) = self.find_duplicate(&failure.input)? {
            return Ok(format!("not added: it is already the case {}", display_path(&duplicate)));
        }
        let stem = self.unused_stem()?;
        let input = self.folder.join(format!("{stem}.in"));
        let answer = self.folder.join(format!("{stem}.out"));
        create(&input, &failure.input)?;
        if let Err(error) = create(&answer, &failure.answer) {
            // Half a case would stop every later run.
            let _ = fs::remove_file(&input);
            return Err(error);
        }

        let mut line = format!("added as {}, with the reference's answer", display_path(&input));
        let expected = self.problem.case_setup.tables.answer_paths(&self.case_name());
        if expected.stderr.is_some() || expected.files.is_some() {
            let command = gen_command(&self.problem.folders.root);
            line += &format!("; `{command}` writes what else it expects");
        }
        Ok(line)
    }

    fn existing_inputs(&self) -> Result<Vec<PathBuf>> {
        let (cases, _) = self.problem.case_setup.tables.find(&self.problem.folders.cases)?;
        Ok(cases.iter().filter_map(|case| case.input().file().map(Path::to_owned)).collect())
    }

    /// The file of a case, in any group, that has this input.
    fn find_duplicate(&self, input: &[u8]) -> Result<Option<PathBuf>> {
        let existing = self.existing_inputs()?;
        let digest = Digest::of(input).at(&self.folder)?;
        Ok(existing.into_iter().find(|path| {
            fs::metadata(path).is_ok_and(|metadata| metadata.len() == input.len() as u64)
                && Digest::of_file(path).is_ok_and(|found| found == digest)
        }))
    }

    /// The first `stress-N` that no file here is named after, in either letter case.
    fn unused_stem(&self) -> Result<String> {
        let files = children(&self.folder)?;
        let taken: Vec<_> = files.iter().filter_map(|path| path.file_prefix()).collect();
        let mut number = 1;
        loop {
            let stem = format!("{CASE_NAME}-{number}");
            if !taken.iter().any(|name| name.eq_ignore_ascii_case(&stem)) {
                return Ok(stem);
            }
            number += 1;
        }
    }
}

fn require_editable(problem: &Problem) -> Result<()> {
    if problem.info.bundled {
        let cause = format!("{} is a bundled problem, whose cases cannot change", problem.id());
        return Err(Error::input(cause)
            .fix("get a copy to edit with `ojudge init`, or write the input with --save FILE"));
    }
    if problem.origin.is_package || problem.has_numbered_tests() {
        let id = visible(problem.id().as_bytes());
        return Err(Error::input(format!("{id} is a package, whose cases cannot change")).fix(
            "make a problem of it with `ojudge import`, or write the input with --save FILE",
        ));
    }
    Ok(())
}

/// A problem without groups has one whose name is empty.
fn choose_group<'a>(problem: &'a Problem, wanted: Option<&'a str>) -> Result<&'a str> {
    let names: Vec<&str> = problem.info.groups.iter().map(|group| group.name.as_str()).collect();
    let Some(wanted) = wanted else {
        return Ok(names.iter().rfind(|name| **name != "sample").unwrap_or(&names[0]));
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
