//! Which files a grades folder has, and what renders each.

use std::sync::atomic::Ordering;

use super::file_names::source_paths;
use super::replace::{Interrupted, Replacement};
use super::{FEEDBACK_ZIP, GRADES, GradesFolder, INDEX, UPLOAD, feedback, upload};
use crate::model::{Class, Record, Report};
use crate::report::formats::{csv, json};
use crate::report::html;
use crate::report::saved::RESULTS;
use crate::support::error::{AtPath, Result};
use crate::support::files::user::UserFiles;
use crate::support::threads::Threads;

pub struct WrittenFiles {
    /// The folder's files and subfolders.
    pub names: Vec<&'static str>,
    /// On the earlier files that were moved aside.
    pub warnings: Vec<String>,
}

impl GradesFolder {
    /// Replaces all that an earlier run wrote. `None` if it was interrupted, and changed nothing.
    pub fn write(
        &self,
        report: &Report,
        class: &Class,
        user_files: &UserFiles,
        interrupted: Interrupted,
    ) -> Result<Option<WrittenFiles>> {
        let mut files = self.replacement();
        files.interrupted = interrupted;
        files.keep_in = self.place_for_earlier_files(&files, report, class);
        let drafted = draft(&files, report, class);
        // Ctrl-C makes the drafting fail, which is then no error.
        if interrupted() {
            self.was_interrupted.store(true, Ordering::Relaxed);
            return Ok(None);
        }
        let names = drafted?;
        // Every other file can be rendered again from the report.
        for name in [RESULTS, GRADES] {
            if files.will_replace(name) {
                user_files.keep(&self.root.join(name))?;
            }
        }
        self.remember_cells(report)?;
        let warnings = files.commit()?;
        Ok(Some(WrittenFiles { names, warnings }))
    }
}

/// Drafts every file, and gives the names to show to the teacher.
fn draft(files: &Replacement, report: &Report, class: &Class) -> Result<Vec<&'static str>> {
    let records = report.records();
    // Most of a regrade's time goes into these two halves, so they are drafted side by side.
    let (class_files, student_files) = Threads::new(2)?.join(
        || draft_class(files, report),
        || records.iter().try_for_each(|record| draft_student(files, report, record)),
    );
    class_files?;
    student_files?;

    let mut names = vec![INDEX, GRADES];
    if let Some(sheet) = &class.upload {
        files.add(UPLOAD, &upload::render(report, class, sheet).at(UPLOAD)?)?;
        names.push(UPLOAD);
    }
    names.push("feedback/");
    if class.students.iter().any(|student| student.feedback_upload_name.is_some()) {
        files.add_streamed(FEEDBACK_ZIP, |out| feedback::zip(report, &records, out))?;
        names.push(FEEDBACK_ZIP);
    }
    names.extend(["sources/", RESULTS]);
    Ok(names)
}

/// Drafts the files that every class has.
fn draft_class(files: &Replacement, report: &Report) -> Result<()> {
    files.add_streamed(RESULTS, |out| json::render(report, out))?;
    files.add_streamed(GRADES, |out| csv::render(report, out))?;
    files.add_streamed(INDEX, |out| html::render(report, out))
}

/// Drafts a student's feedback page and sources.
fn draft_student(files: &Replacement, report: &Report, record: &Record) -> Result<()> {
    let student = record.student;
    let page = html::feedback::page(report, record, html::feedback::Reader::Student);
    files.add(&feedback::page_path(student), page.as_bytes())?;
    for result in record.results {
        let folder = format!("sources/{}/{}", result.problem, student.file_name);
        for (source, path) in result.sources.iter().zip(source_paths(&result.sources)) {
            files.add(&format!("{folder}/{path}"), source.text.as_bytes())?;
        }
    }
    Ok(())
}
