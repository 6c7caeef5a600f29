//! The files that a teacher gives beside the download: the roster, the adjustments and the marks.

use std::path::PathBuf;

use super::adjustments::Adjustments;
use super::folder::{AdjustmentsFile, GradesFolder, NO_FILE};
use super::marking::edits;
use super::marking::marks_file::MarksFile;
use super::request::GradeRequest;
use super::roster::Roster;
use crate::model::Report;
use crate::support::error::Result;
use crate::support::files::user::Role;
use crate::workflow::session::Frontend;

#[derive(Default)]
pub struct TeachersFiles {
    pub roster: Option<Roster>,
    pub adjustments: Adjustments,
    pub marks: MarksFile,
    /// The files of the adjustments and of the marks, as far as there are any.
    pub adjusted_by: Vec<PathBuf>,
}

impl TeachersFiles {
    /// Reads the adjustments and the marks that the request names, or that the folder remembers.
    pub fn read(
        request: &GradeRequest,
        roster: Option<Roster>,
        folder: &GradesFolder,
        problems: &[String],
        other_problems: &[String],
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        let mut files = Self { roster, ..Self::default() };
        let AdjustmentsFile { path, warning } =
            folder.adjustments_file(request.adjustments.as_deref(), problems)?;
        if let Some(warning) = warning {
            frontend.warn(&warning);
        }
        if let Some(path) = path {
            frontend.user_files().reads(Role::Adjustments, [&path])?;
            files.adjustments = Adjustments::read(&path, problems, other_problems)?;
            files.adjusted_by.push(path);
        }
        if let Some(path) = folder.marks_file(request.marks.as_deref(), problems)? {
            frontend.user_files().reads(Role::Marks, [&path])?;
            files.marks = MarksFile::read(&path, &files.adjustments, problems)?;
            files.adjusted_by.push(path);
        }
        files.adjusted_by.retain(|path| path != NO_FILE);
        Ok(files)
    }

    /// Deals with the cells that the teacher has changed in a copy of grades.csv.
    pub fn take_over_edits(
        &self,
        folder: &GradesFolder,
        report: &mut Report,
        frontend: &dyn Frontend,
    ) -> Result<()> {
        if self.marks.rows.iter().all(|row| row.copied.is_empty()) {
            return Ok(());
        }
        let written = folder.written_cells();
        let roster = self.roster.as_ref();
        if let Some(warning) =
            edits::take_over(&self.marks, written, roster, &self.adjustments, report)?
        {
            frontend.warn(&warning);
        }
        Ok(())
    }
}
