//! `ojudge report`: makes one report of saved ones, and perhaps a grades folder of that.

use std::path::{Path, PathBuf};

use super::grade::{self, GradeOutcome};
use super::session::Frontend;
use super::shards::merge;
use super::test::baseline;
use crate::model::Report;
use crate::report::saved::SavedReport;
use crate::support::error::Result;
use crate::support::files::glob::PathGlob;
use crate::support::files::user::Role;

/// The arguments and flags of the same names.
pub struct RenderRequest<'a> {
    pub results: &'a [PathBuf],
    pub baseline: Option<&'a Path>,
    pub max_loss: Option<f64>,
    pub allow_unchecked: &'a [PathGlob],
    pub out: Option<&'a Path>,
}

pub enum Merged {
    Report(Box<Report>),
    GradesFolder(Box<GradeOutcome>),
}

impl RenderRequest<'_> {
    pub fn run(&self, frontend: &dyn Frontend) -> Result<Merged> {
        let saved: Vec<_> =
            self.results.iter().map(|path| SavedReport::read(path)).collect::<Result<_>>()?;
        let files = frontend.user_files();
        files.reads(Role::Results, saved.iter().map(|saved| &saved.path))?;
        files.reads(Role::EarlierRun, self.baseline)?;
        // A class's report lies in its grades folder, and a shard's one level below that.
        let folders = self.results.iter().flat_map(|path| path.ancestors().skip(1).take(2));
        for folder in folders.chain(self.out) {
            grade::declare_teachers_files(folder, files)?;
        }

        let shard = saved.first().and_then(|first| first.report.shard.clone());
        let mut report = merge(saved)?;
        if let Some(file) = self.baseline {
            let mut changes = baseline::compare_saved(&report, file, self.max_loss)?;
            baseline::allow_unchecked(&mut changes, self.allow_unchecked);
            report.baseline = Some(changes);
        }
        if let Some(out) = self.out {
            let outcome = grade::write_saved(report, shard.as_ref(), out, frontend)?;
            return Ok(Merged::GradesFolder(Box::new(outcome)));
        }
        if shard.is_some() {
            grade::review(&mut report, None);
        }
        Ok(Merged::Report(Box::new(report)))
    }
}
