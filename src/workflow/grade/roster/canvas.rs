//! A Canvas gradebook: who is on it, and where the grade goes.
//!
//! Below the header come rows of settings, which have no id and end in `Points Possible`, and
//! then the students.

use super::entry::{Listing, RosterEntry};
use super::names::name_words;
use super::plain::student_name;
use super::table::{LineError, Row, Sheet, has_decimal_comma, number};
use crate::model::{Platform, UploadRow, UploadSheet, canvas_exemption};
use crate::support::text::visible;

/// The columns by which Canvas knows a student.
const IDENTITY_HEADINGS: [&str; 10] = [
    "student",
    "studentname",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
];

/// `None` if the sheet is no gradebook. `wanted` names the assignment, where there are several.
pub fn read(sheet: &Sheet, wanted: Option<&str>) -> Option<Result<Listing, LineError>> {
    let header = sheet.header;
    let id_column = header.column(&["id"])?;
    let settings = || sheet.body.iter().take_while(|row| row.cell(id_column).is_empty());
    let labelled_points = settings().find(|row| row.column(&["pointspossible"]).is_some());
    let is_gradebook = labelled_points.is_some()
        || header.column(&["sisuserid", "sisloginid"]).is_some()
        || header.cells.iter().any(|heading| title_and_number(heading.trim()).is_some());
    if !is_gradebook {
        return None;
    }
    // The row's label may be translated; it is the last before the students.
    let Some(points) = labelled_points.or(settings().last()) else {
        return Some(Err(LineError {
            line: header.line + 1,
            cause: "this Canvas gradebook has no `Points Possible` row".to_owned(),
            fix: "export the gradebook again, and keep that row",
        }));
    };
    Some(read_gradebook(sheet, id_column, points, wanted))
}

fn read_gradebook(
    sheet: &Sheet,
    id_column: usize,
    points: &Row,
    wanted: Option<&str>,
) -> Result<Listing, LineError> {
    let header = sheet.header;
    let identity: Vec<_> =
        IDENTITY_HEADINGS.iter().filter_map(|heading| header.column(&[heading])).collect();
    let assignments: Vec<_> = (0..header.cells.len())
        .filter(|column| !identity.contains(column))
        .filter(|&column| {
            title_and_number(header.cell(column)).is_some() || number(points.cell(column)).is_some()
        })
        .collect();
    let grade_column = choose_assignment(header, &assignments, wanted)?;

    // Canvas puts all that identifies a student first, whatever the headings' language.
    let last_identity = identity.into_iter().max().unwrap_or(id_column);
    let mut upload_columns: Vec<_> =
        (0..=last_identity).filter(|column| !assignments.contains(column)).collect();
    upload_columns.push(grade_column);

    let mut entries = Vec::new();
    let mut rows = vec![UploadRow { student: None, cells: cells_in(header, &upload_columns) }];
    for row in sheet.body {
        let mut student = None;
        if row.line > points.line {
            let name = student_name(header, row, id_column);
            let mut entry = RosterEntry::new(row, row.cell(id_column), name);
            entry.exemption = canvas_exemption(row.cell(grade_column));
            if entry.exemption.is_none() && is_test_student(sheet, row, &entry.name) {
                entry.exemption = Some("Canvas's test student");
            }
            student = Some(entry.id.clone());
            entries.push(entry);
        }
        rows.push(UploadRow { student, cells: cells_in(row, &upload_columns) });
    }
    let fix = "give the assignment points in Canvas, and export again";
    let upload = UploadSheet {
        platform: Platform::Canvas,
        rows,
        grade_column: upload_columns.len() - 1,
        max_grade: points.max_grade(grade_column, fix)?,
        decimal_comma: has_decimal_comma(points.cell(grade_column)),
        delimiter: if sheet.delimiter == b';' { ';' } else { ',' },
    };
    Ok(Listing { entries, upload: Some(upload) })
}

fn cells_in(row: &Row, columns: &[usize]) -> Vec<String> {
    columns.iter().map(|&column| row.cells.get(column).cloned().unwrap_or_default()).collect()
}

/// The two parts of an assignment's heading, such as `Homework 1 (4711)`.
fn title_and_number(heading: &str) -> Option<(&str, &str)> {
    let (title, number) = heading.strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u64>().is_ok().then_some((title.trim(), number))
}

/// The column of the only assignment, or of the one that is `wanted`.
fn choose_assignment(
    header: &Row,
    assignments: &[usize],
    wanted: Option<&str>,
) -> Result<usize, LineError> {
    if assignments.is_empty() {
        let fix = "publish the assignment in Canvas, and export the gradebook again";
        return Err(header.error("the gradebook has no assignment", fix));
    }
    let mut candidates = assignments.to_vec();
    if let Some(wanted) = wanted {
        candidates.retain(|&column| is_assignment_called(header.cell(column), wanted));
    }
    if let [only] = candidates[..] {
        return Ok(only);
    }
    let cause = match wanted {
        None => "the gradebook has several assignments".to_owned(),
        Some(wanted) => {
            format!("`{}` is not just one of the assignments", visible(wanted.as_bytes()))
        }
    };
    let headings: Vec<_> =
        assignments.iter().map(|&column| visible(header.cell(column).as_bytes())).collect();
    let cause = format!("{cause}: {}", headings.join(", "));
    Err(header.error(cause, "name the one to fill in with --column"))
}

/// An assignment goes by its whole heading, its title or its number.
fn is_assignment_called(heading: &str, wanted: &str) -> bool {
    let wanted = wanted.trim().to_lowercase();
    let (title, number) = title_and_number(heading).unwrap_or((heading, heading));
    [heading, title, number].iter().any(|name| name.to_lowercase() == wanted)
}

/// Whether the row is that of the student whom Canvas makes up for its "student view".
fn is_test_student(sheet: &Sheet, row: &Row, name: &str) -> bool {
    if name_words(name) == ["student", "test"] {
        return true;
    }
    // The name may be translated, but the test student comes last, and alone has a hash for a
    // login.
    if sheet.body.last().is_none_or(|last| last.line != row.line) {
        return false;
    }
    let Some(login_column) = sheet.header.column(&["sisloginid"]) else { return false };
    let first_with_hash = sheet.body.iter().find(|row| is_hash(row.cell(login_column)));
    first_with_hash.is_some_and(|first| first.line == row.line)
}

fn is_hash(login: &str) -> bool {
    login.len() == 40 && login.bytes().all(|byte| byte.is_ascii_hexdigit())
}
