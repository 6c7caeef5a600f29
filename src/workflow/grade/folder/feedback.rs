//! The students' pages, and the zip of them for a platform's bulk upload.

use std::collections::BTreeMap;
use std::io::{self, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::model::{Record, Report, Student};
use crate::report::html::feedback;

/// The pages are rendered again rather than held, so that memory does not grow with them.
pub fn zip(report: &Report, records: &[Record], out: impl Write + Seek) -> io::Result<()> {
    // With a fixed date, the same pages make the same zip.
    let options = SimpleFileOptions::default()
        .compression_level(Some(1))
        .last_modified_time(DateTime::default());
    let mut zip = ZipWriter::new(out);
    // A Moodle group shares one page, which should hold nothing that is meant for one member only.
    let is_personal = |student: &Student| {
        !student.comment.is_empty()
            || student.penalty > 0.0
            || student.marks.iter().any(|mark| mark.overridden)
    };
    let mut pages = BTreeMap::new();
    for record in records {
        if let Some(name) = &record.student.feedback_upload_name {
            let page = pages.entry(name).or_insert(record);
            if is_personal(page.student) && !is_personal(record.student) {
                *page = record;
            }
        }
    }
    let mut pages = Vec::from_iter(pages);
    pages.sort_by_key(|(_, record)| record.student.place);
    for (name, record) in pages {
        zip.start_file(name, options)?;
        zip.write_all(feedback::page(report, record).as_bytes())?;
    }
    zip.finish().map(drop).map_err(Into::into)
}
