//! Lets the shards of a run share a grades folder.
//!
//! Each has a lock, a journal and a work folder of its own, so that they run at the same time.
//! It also reads the folder's journal, into which the shards' are moved once they have ended.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::{GRADES, GradesFolder, JOURNAL, LOCK, RESULTS, STATE};
use crate::model::{DigestMatch, Report, Shard};
use crate::report::formats::json;
use crate::run::plan::shard::{Basis, Part};
use crate::run::store::journal::Journal;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::settings::toml_file::TomlFile;
use crate::workflow::grade::roster::table::read_text;
use crate::workflow::grade::{ADJUSTMENTS, MARKS};

/// In the grades folder for the shards' reports, and in its state for theirs.
const SHARDS: &str = "shards";

pub fn state(root: &Path, part: Part) -> PathBuf {
    root.join(STATE).join(SHARDS).join(name(part))
}

pub fn report(root: &Path, part: Part) -> PathBuf {
    root.join(SHARDS).join(format!("{}.json", name(part)))
}

fn name(part: Part) -> String {
    format!("{}-of-{}", part.index, part.count)
}

impl GradesFolder {
    /// Saves the report of the shard that this was opened for, and gives its path.
    pub fn write_shard(&self, part: Part, shard: &Report) -> Result<PathBuf> {
        let path = report(&self.root, part);
        files::write_atomically_with(&path, |out| json::render(shard, out))?;
        // A folder that serves one shard alone has its report where any run's is.
        let whole = Self::open(&self.root, None, || {})?;
        let mut files = whole.replacement();
        if !files.has_written(GRADES) {
            let mut others = (1..=part.count).filter(|&index| index != part.index);
            if !others.any(|index| state(&self.root, Part { index, ..part }).exists()) {
                files.add_large(RESULTS, &|out| json::render(shard, out))?;
            }
            files.commit()?;
        }
        Ok(path)
    }

    /// Shards that were graded elsewhere must not undo the adjustments or the marks of this folder.
    pub fn check_adjusted(&self, shard: &Shard, report: &Report) -> Result<()> {
        let ids: Vec<_> = report.problems.iter().map(|problem| problem.id.clone()).collect();
        let check = |file: &Path, name: &str, text: &str, flag: &str| {
            let cause = match Basis::compare_text(shard, name, text) {
                DigestMatch::Same => return Ok(()),
                DigestMatch::Different => format!("the shards were not graded with these {flag}"),
                DigestMatch::Unknown => format!(
                    "the shards are from another version of ojudge, so it is not known whether \
                     they were graded with these {flag}"
                ),
            };
            Err(Error::file(file, cause).fix(format!(
                "run each shard again with --{flag} and this file, or name another --out"
            )))
        };
        if let Some(file) = self.adjustments_file(None, &ids)?.path {
            check(&file, ADJUSTMENTS, TomlFile::read(&file)?.text(), "adjustments")?;
        }
        if let Some(file) = self.marks_file(None, &ids)? {
            check(&file, MARKS, &read_text(&file)?, "marks")?;
        }
        Ok(())
    }

    /// Moves into the folder's journal those of the shards that are not running.
    pub(super) fn gather_journals(&self) -> Result<()> {
        for state in files::children(&self.root.join(STATE).join(SHARDS))? {
            let path = state.join(JOURNAL);
            if path.exists()
                && let Ok(lock) = File::create(state.join(LOCK))
                && lock.try_lock().is_ok()
            {
                self.journal()?.append(&Journal::open(&path)?)?;
                fs::remove_file(&path).at(&path)?;
            }
        }
        Ok(())
    }
}
