//! The students' pages, and the zip of them for a platform's bulk upload.

use std::io::{self, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::model::{Record, Report, Student};
use crate::report::html::feedback::{self, Reader};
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
        zip.start_file(name, options)?;
        zip.write_all(uploaded_page(report, records, &members).as_bytes())?;
    }
    zip.finish()?;
    Ok(())
}

/// The page that is uploaded for the work of these `owners`. Moodle and Canvas show a group's page
/// to all its members, so it must hold nothing that is meant for one of them only.
fn uploaded_page(report: &Report, records: &[Record], owners: &[&Record]) -> String {
    let first = owners[0];
    if owners.len() == 1 && first.student.group.is_none() {
        return feedback::page(report, first, Reader::Student);
    }
    // Canvas files a group's work under one member, so only their team tells of the others.
    let team = &first.student.team;
    let team_mates = records.iter().filter(|other| team.is_some() && other.student.team == *team);
    let mut readers = owners.iter().copied().chain(team_mates);
    let is_alike = readers.all(|reader| is_graded_alike(reader.student, first.student));
    feedback::page(report, first, if is_alike { Reader::Group } else { Reader::UnequalGroup })
}

fn is_graded_alike(one: &Student, other: &Student) -> bool {
    one.marks == other.marks
        && one.manual == other.manual
        && one.penalty == other.penalty
        && one.total == other.total
        && one.late == other.late
        && one.days_late == other.days_late
        && one.comment == other.comment
}
