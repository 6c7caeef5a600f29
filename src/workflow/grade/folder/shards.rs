//! Lets the shards of a run share a grades folder.
//!
//! Each has a lock, a journal and a scratch folder of its own, so that they run at the same time.
//! Each also reads the folder's journal, into which the shards' are moved once they have ended.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::{GRADES, GradesFolder, JOURNAL, LOCK, STATE};
use crate::model::{DigestMatch, Report, Shard};
use crate::report::formats::json;
use crate::report::saved::RESULTS;
use crate::run::plan::basis::{Basis, BasisKey};
use crate::run::plan::shard::Part;
use crate::run::store::journal::Journal;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::settings::toml_file::TomlFile;
use crate::workflow::grade::roster::table::read_text;

/// A subfolder of the grades folder for the shards' reports, and one of its state for theirs.
const SHARDS: &str = "shards";

pub fn state_path(root: &Path, part: Part) -> PathBuf {
    root.join(STATE).join(SHARDS).join(name(part))
}

pub fn report_path(root: &Path, part: Part) -> PathBuf {
    root.join(SHARDS).join(format!("{}.json", name(part)))
}

fn name(part: Part) -> String {
    format!("{}-of-{}", part.index, part.count)
}

impl GradesFolder {
    /// Saves the report of the shard that this was opened for, and gives its path.
    pub fn write_shard(&self, part: Part, report: &Report) -> Result<PathBuf> {
        let path = report_path(&self.root, part);
        files::write_atomically_with(&path, |out| json::render(report, out))?;

        let whole = Self::open(&self.root, None, || {})?;
        let files = whole.replacement();
        // A whole class's grades stay until the shards are merged.
        if files.was_written(GRADES) {
            return Ok(path);
        }
        // A folder that serves one shard alone has its report where any run's is. Once a second
        // shard has come, committing nothing removes that.
        let has_other_shards = (1..=part.count).any(|index| {
            index != part.index && state_path(&self.root, Part { index, ..part }).exists()
        });
        if !has_other_shards {
            files.add_streamed(RESULTS, |out| json::render(report, out))?;
        }
        files.commit()?;
        Ok(path)
    }

    /// Fails unless `shard` was graded with the adjustments and the marks that this folder has for
    /// the report's problems: shards that were graded elsewhere must not undo those.
    pub fn check_graded_alike(&self, shard: &Shard, report: &Report) -> Result<()> {
        let ids: Vec<_> = report.problems.iter().map(|problem| problem.id.clone()).collect();
        if let Some(file) = self.adjustments_file(None, &ids)?.path {
            let adjustments = TomlFile::read(&file)?;
            let found = Basis::compare_text(shard, BasisKey::Adjustments, adjustments.text());
            require_same(found, &file, "adjustments")?;
        }
        if let Some(file) = self.marks_file(None, &ids)? {
            let found = Basis::compare_text(shard, BasisKey::MarksFile, &read_text(&file)?);
            require_same(found, &file, "marks")?;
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

/// `flag` is the one that names `file`.
fn require_same(found: DigestMatch, file: &Path, flag: &str) -> Result<()> {
    let cause = match found {
        DigestMatch::Same => return Ok(()),
        DigestMatch::Different => format!("the shards were not graded with these {flag}"),
        DigestMatch::Unknown => format!(
            "the shards are from another version of ojudge, so it is not known whether they were \
             graded with these {flag}"
        ),
    };
    Err(Error::file(file, cause)
        .fix(format!("run each shard again with --{flag} and this file, or name another --out")))
}
