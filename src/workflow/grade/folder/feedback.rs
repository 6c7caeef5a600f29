//! The students' pages, and the zip of them for a platform's bulk upload.

use std::io::{self, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::model::{Record, Report, Student};
use crate::report::html::feedback;
use crate::support::groups::grouped;

/// Relative to the grades folder.
pub fn page_path(student: &Student) -> String {
    format!("feedback/{}.html", student.file_name)
}

/// The pages are rendered again rather than held, so that memory does not grow with them.
pub fn zip(report: &Report, records: &[Record], out: impl Write + Seek) -> io::Result<()> {
    let by_upload_name = grouped(
        records
            .iter()
            .filter_map(|record| Some((record.student.feedback_upload_name.as_ref()?, record))),
    );
    let mut pages: Vec<_> = by_upload_name.into_iter().collect();
    pages.sort_by_key(|(_, members)| members[0].student.place);

    // With a fixed date, the same pages make the same zip.
    let options = SimpleFileOptions::default()
        .compression_level(Some(1))
        .last_modified_time(DateTime::default());
    let mut zip = ZipWriter::new(out);
    for (name, members) in pages {
        // A Moodle group shares one page, which must hold nothing that is meant for one member
        // only.
        let first = members[0];
        let page = if members.iter().all(|member| is_graded_alike(member.student, first.student)) {
            feedback::page(report, first)
        } else {
            feedback::group_page(report, first)
        };
        zip.start_file(name, options)?;
        zip.write_all(page.as_bytes())?;
    }
    zip.finish()?;
    Ok(())
}

fn is_graded_alike(one: &Student, other: &Student) -> bool {
    one.marks == other.marks
        && one.manual == other.manual
        && one.penalty == other.penalty
        && one.days_late == other.days_late
        && one.comment == other.comment
}
