//! Writes a problem's cases: inputs by its generator, and answers by its reference solver.
//!
//! A ledger in the case folder holds the digest of every file written here. A file that does not
//! match it is someone's own work, and is neither replaced nor removed. Nothing is written unless
//! everything can be: all files are first made in a temporary folder, the stage.

mod select;
mod stage;

use std::path::PathBuf;

use select::CasesToGenerate;
use stage::StagedFiles;

use crate::problem::Problem;
use crate::problem::workspace::ledger::{Entries, Ledger};
use crate::run::Runner;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files::temporary_folder;
use crate::support::files::user::{Output, Role, UserFiles};
use crate::support::groups::distinct;

/// Counts of files.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
}

/// Which of the files that are already there may be replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    /// Only files that `ojudge gen` wrote, and that were not edited since.
    Generated,
    Any,
}

pub fn generate(
    runner: &Runner,
    problem: &Problem,
    overwrite: Overwrite,
    files: &UserFiles,
) -> Result<Summary> {
    if problem.has_numbered_tests() {
        let cause = "holds numbered shell tests, which cannot change";
        return Err(Error::file(&problem.folders.cases, cause)
            .fix("write their .out, .err and .rc files by hand"));
    }
    let ledger = Ledger::read(&problem.folders.root, &problem.folders.cases)?;
    let CasesToGenerate { cases, edited_folders } = CasesToGenerate::of(problem, &ledger)?;
    let stage = temporary_folder()?;
    let staged = stage::make_all(runner, problem, &cases, &ledger, stage.path())?;

    let mut changed = Vec::new();
    for (name, file) in &staged {
        match Digest::of_file(&ledger.path(name)) {
            Ok(present) if present == file.digest => {}
            Ok(_) if overwrite == Overwrite::Generated && !ledger.owns(name) => {
                let cause = "was not written by `ojudge gen`, or was edited since";
                let fix = "rename it to keep it, or replace it with --force; no file was changed";
                return Err(Error::file(ledger.path(name), cause).fix(fix));
            }
            _ => changed.push((name, file)),
        }
    }
    files.will_write(changed.iter().map(|(name, _)| Output {
        path: ledger.path(name),
        writer: "`ojudge gen`".to_owned(),
        updates: &[Role::CaseInput, Role::Answer],
        is_of_own_kind: true,
    }))?;
    let obsolete = obsolete_files(&ledger, &staged, &edited_folders);

    let entries: Entries = staged.iter().map(|(name, file)| (name.clone(), file.digest)).collect();
    ledger.replace(&entries, !changed.is_empty(), || {
        for (name, file) in &changed {
            files.copy(&file.path, &ledger.path(name))?;
        }
        for path in obsolete.iter().rev() {
            files.remove(path)?;
        }
        Ok(())
    })?;
    Ok(Summary {
        written: changed.len(),
        unchanged: staged.len() - changed.len(),
        removed: obsolete.len(),
    })
}

/// The paths of the files that an earlier run wrote, this one does not, and nobody has edited.
fn obsolete_files(
    ledger: &Ledger,
    staged: &StagedFiles,
    edited_folders: &[PathBuf],
) -> Vec<PathBuf> {
    let mut obsolete = Vec::new();
    for name in distinct(ledger.entries.iter().map(|(name, _)| name)) {
        if staged.contains_key(name) || !ledger.owns(name) {
            continue;
        }
        let path = ledger.path(name);
        if edited_folders.iter().any(|folder| path.starts_with(folder)) {
            continue;
        }
        // An edited answer keeps its input.
        let answer = name.with_extension("out");
        if ledger.path(&answer).exists() && !ledger.owns(&answer) {
            continue;
        }
        obsolete.push(path);
    }
    obsolete
}
