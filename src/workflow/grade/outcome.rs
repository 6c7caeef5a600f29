//! Saves a class's report in the grades folder, and tells what became of it.

use std::path::PathBuf;

use super::folder::{GradesFolder, Interrupted};
use crate::model::Report;
use crate::run::Runner;
use crate::run::plan::shard::Part;
use crate::support::error::Result;
use crate::workflow::session::Frontend;

pub struct GradeOutcome {
    pub report: Report,
    /// The grades folder.
    pub folder: PathBuf,
    pub saved: Saved,
    /// The files of adjustments and of marks that were applied.
    pub adjusted_by: Vec<PathBuf>,
    /// The words of a command that would audit a problem that some students have passed.
    pub audit_command: Option<Vec<String>>,
    /// Knows whether Ctrl-C was pressed. `None` if the report was judged by another command.
    pub(super) runner: Option<Runner>,
}

pub enum Saved {
    /// The run was interrupted, and the folder is as it was.
    Nothing,
    Shard {
        part: Part,
        path: PathBuf,
    },
    /// With the names of the folder's files and subfolders.
    Class {
        names: Vec<&'static str>,
    },
}

impl GradeOutcome {
    /// The files may have been saved all the same: once they are being moved into place, Ctrl-C
    /// waits for the last.
    pub fn is_interrupted(&self) -> bool {
        self.report.interrupted || self.runner.as_ref().is_some_and(Runner::is_interrupted)
    }
}

pub(super) fn save(
    mut report: Report,
    folder: &GradesFolder,
    interrupted: Interrupted,
    frontend: &dyn Frontend,
) -> Result<GradeOutcome> {
    let saved = write(&report, folder, interrupted, frontend)?;
    report.interrupted = matches!(saved, Saved::Nothing);
    let folder = folder.root().to_owned();
    Ok(GradeOutcome {
        report,
        folder,
        saved,
        adjusted_by: Vec::new(),
        audit_command: None,
        runner: None,
    })
}

fn write(
    report: &Report,
    folder: &GradesFolder,
    interrupted: Interrupted,
    frontend: &dyn Frontend,
) -> Result<Saved> {
    let class = match &report.class {
        Some(class) if !report.interrupted => class,
        _ => return Ok(Saved::Nothing),
    };
    if let Some(shard) = &report.shard {
        let part = Part::from(shard);
        return Ok(Saved::Shard { part, path: folder.write_shard(part, report)? });
    }
    let Some(written) = folder.write(report, class, frontend.user_files(), interrupted)? else {
        return Ok(Saved::Nothing);
    };
    frontend.warn_of_all(&written.warnings);
    Ok(Saved::Class { names: written.names })
}
