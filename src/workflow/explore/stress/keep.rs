//! Adds a failing input to a problem's cases, with its answer. Replaces no file.
//!
//! The files are not in the ledger of `ojudge gen`, which therefore leaves them alone.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{CASE_NAME, Failure};
use crate::problem::Problem;
use crate::problem::workspace::ledger::gen_command;
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::check_writable;
use crate::support::text::{display_path, visible};

/// Where a new case goes.
pub struct NewCaseFolder<'a> {
    problem: &'a Problem,
    folder: PathBuf,
}

impl<'a> NewCaseFolder<'a> {
    /// In `group`, or else in the last one that is not the samples'. Refuses now what would fail later.
    pub fn of(problem: &'a Problem, group: Option<&str>) -> Result<Self> {
        if problem.info.bundled {
            let cause = format!("{} is a bundled problem, whose cases cannot change", problem.id());
            return Err(Error::input(cause).fix(
                "get a copy to edit with `ojudge init`, or write the input with --save FILE",
            ));
        }
        if problem.origin.is_package || problem.has_numbered_tests() {
            let cause = format!(
                "{} is a package, whose cases cannot change",
                visible(problem.id().as_bytes())
            );
            return Err(Error::input(cause).fix(
                "make a problem of it with `ojudge import`, or write the input with --save FILE",
            ));
        }
        let names: Vec<_> = problem.info.groups.iter().map(|group| group.name.as_str()).collect();
        let name = match group.map(|group| group.trim_end_matches('/')) {
            None => *names.iter().rfind(|name| **name != "sample").unwrap_or(&names[0]),
            Some(group) if names.contains(&group) => group,
            Some(group) => {
                let fix = match names[..] {
                    [""] => "leave out --group: this problem has no groups".to_owned(),
                    _ => format!("its groups are {}", visible(names.join(", ").as_bytes())),
                };
                let cause = format!("has no group `{}`", visible(group.as_bytes()));
                return Err(Error::file(&problem.folders.root, cause).fix(fix));
            }
        };
        let destination = Self { problem, folder: problem.folders.cases.join(name) };
        check_writable(&destination.folder.join(CASE_NAME).with_extension("in"))?;
        destination.existing()?;
        Ok(destination)
    }

    /// A name for an input that would lie here.
    pub fn case_name(&self) -> String {
        let group = self.folder.strip_prefix(&self.problem.folders.cases).unwrap_or(&self.folder);
        group.join(CASE_NAME).to_string_lossy().into_owned()
    }

    fn existing(&self) -> Result<Vec<PathBuf>> {
        let (found, _) = self.problem.case_setup.tables.find(&self.problem.folders.cases)?;
        Ok(found
            .iter()
            .filter_map(|case| case.input().file().map(Path::to_owned))
            .collect::<Vec<_>>())
    }

    /// Says what was done.
    pub fn add(&self, failure: &Failure) -> Result<String> {
        let existing = self.existing()?;
        let digest = Digest::of(&failure.input[..]).at(&self.folder)?;
        let is_twin = |path: &&PathBuf| {
            fs::metadata(path).is_ok_and(|found| found.len() == failure.input.len() as u64)
                && Digest::of_file(path).is_ok_and(|found| found == digest)
        };
        if let Some(twin) = existing.iter().find(is_twin) {
            return Ok(format!("not added: it is already the case {}", display_path(twin)));
        }
        fs::create_dir_all(&self.folder).at(&self.folder)?;
        let taken = crate::support::files::children(&self.folder)?;
        let is_free = |stem: &String| {
            let is_named = |path: &PathBuf| {
                path.file_prefix().is_some_and(|own| own.eq_ignore_ascii_case(stem))
            };
            !taken.iter().any(is_named)
        };
        let stem = (1..)
            .map(|number: usize| format!("{CASE_NAME}-{number}"))
            .find(is_free)
            .unwrap_or_default();
        let [input, answer] = ["in", "out"].map(|kind| self.folder.join(format!("{stem}.{kind}")));
        create(&input, &failure.input)?;
        // Half a case would stop every later run.
        create(&answer, &failure.answer).inspect_err(|_| drop(fs::remove_file(&input)))?;
        let paths = self.problem.case_setup.tables.answer_paths(&self.case_name());
        let rest = paths.stderr.or(paths.files).map(|_| {
            format!("; `{}` writes what else it expects", gen_command(&self.problem.folders.root))
        });
        let (input, rest) = (display_path(&input), rest.unwrap_or_default());
        Ok(format!("added as {input}, with the reference's answer{rest}"))
    }
}

/// Writes a file that does not exist yet, or leaves none.
fn create(path: &Path, content: &[u8]) -> Result<()> {
    let mut file = File::create_new(path).at(path)?;
    file.write_all(content).inspect_err(|_| drop(fs::remove_file(path))).at(path)
}
