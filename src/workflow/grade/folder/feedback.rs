//! The students' pages, and the zip of them for a platform's bulk upload.

use std::io::{self, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::model::{Record, Report};
use crate::report::html::feedback;

/// The pages are rendered again rather than held, so that memory does not grow with them.
pub fn zip(report: &Report, records: &[Record], out: impl Write + Seek) -> io::Result<()> {
    // With a fixed date, the same pages make the same zip.
    let options = SimpleFileOptions::default()
        .compression_level(Some(1))
        .last_modified_time(DateTime::default());
    let mut zip = ZipWriter::new(out);
    for record in records {
        if let Some(name) = &record.student.feedback_upload_name {
            zip.start_file(name, options)?;
            zip.write_all(feedback::page(report, record).as_bytes())?;
        }
    }
    zip.finish().map(drop).map_err(Into::into)
}
