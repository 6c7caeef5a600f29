//! The students' pages, and the zip of them for a platform's bulk upload.

use std::io::{self, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::model::{Record, Report, Student};
use crate::report::html::feedback;
use crate::support::groups::grouped;

/// The pages are rendered again rather than held, so that memory does not grow with them.
pub fn zip(report: &Report, records: &[Record], out: impl Write + Seek) -> io::Result<()> {
    // With a fixed date, the same pages make the same zip.
    let options = SimpleFileOptions::default()
        .compression_level(Some(1))
        .last_modified_time(DateTime::default());
    let mut zip = ZipWriter::new(out);
    let named =
        records.iter().filter_map(|it| Some((it.student.feedback_upload_name.as_ref()?, it)));
    let mut pages: Vec<_> = grouped(named).into_iter().collect();
    pages.sort_by_key(|(_, members)| members[0].student.place);
    for (name, members) in pages {
        // A Moodle group shares one page, which must hold nothing that is meant for one member only.
        let page = match members.iter().all(|it| is_graded_alike(it.student, members[0].student)) {
            true => feedback::page(report, members[0]),
            false => feedback::group_page(report, members[0]),
        };
        zip.start_file(name, options)?;
        zip.write_all(page.as_bytes())?;
    }
    zip.finish().map(drop).map_err(Into::into)
}

fn is_graded_alike(one: &Student, other: &Student) -> bool {
    (&one.marks, &one.manual, one.penalty, one.days_late, &one.comment)
        == (&other.marks, &other.manual, other.penalty, other.days_late, &other.comment)
}
