//! A Moodle grading worksheet: who is on it, and where the grade goes.

use super::entry::{Listing, RosterEntry};
use super::names::as_moodle_folder;
use super::table::{LineError, Row, Sheet, has_decimal_comma, number};
use crate::model::{Platform, UploadRow, UploadSheet};
use crate::support::text::visible;

const STATUS_HEADINGS: &[&str] = &[
    "status",
    "statut",
    "estado",
    "stato",
    "durum",
    "статус",
    "状态",
    "狀態",
    "ステータス",
    "상태",
];
/// In bytes. An id of a plain roster, such as `s1001`, has a shorter word before its number.
const SHORTEST_PARTICIPANT_WORD: usize = 5;

struct Columns {
    id: usize,
    name: Option<usize>,
    grade: usize,
    max_grade: usize,
}

/// A cell such as `Participant 41`.
struct Participant<'a> {
    word: &'a str,
    number: &'a str,
}

impl<'a> Participant<'a> {
    fn parse(cell: &'a str) -> Option<Self> {
        let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = &cell[word.len()..];
        if word.is_empty() || number.is_empty() {
            return None;
        }
        Some(Self { word, number })
    }
}

/// Knows a worksheet by its headings. `None` if the sheet is none.
pub fn read_english(sheet: &Sheet) -> Option<Result<Listing, LineError>> {
    let header = sheet.header;
    let id = header.column(&["identifier"])?;
    let grade = header.column(&["grade"])?;
    let Some(max_grade) = header.column(&["maximumgrade"]) else {
        return Some(Err(header.error(
            "this Moodle worksheet has no `Maximum Grade` column",
            "grade the assignment in points, not on a scale, and download the worksheet again",
        )));
    };
    let name = header.column(&["fullname"]);
    Some(read_worksheet(sheet, &Columns { id, name, grade, max_grade }))
}

/// Knows a worksheet by its shape. In every language the participant comes first, the name second,
/// and the grade just before the maximum, which is followed by the dates.
pub fn read_translated(sheet: &Sheet) -> Option<Result<Listing, LineError>> {
    let is_plain_roster = sheet.header.column(&["student"]).is_some();
    if is_plain_roster || !lists_participants(sheet) {
        return None;
    }
    // From the right: an empty column and a full one of equal grades look the same.
    let last_column = sheet.header.cells.len().saturating_sub(1);
    let max_grade = (2..last_column).rfind(|&column| may_be_max_grade(sheet.body, column))?;
    let grade = max_grade - 1;
    let name = if grade > 1 { Some(1) } else { None };
    Some(read_worksheet(sheet, &Columns { id: 0, name, grade, max_grade }))
}

/// Whether every row but the header starts with one and the same word, and a number.
fn lists_participants(sheet: &Sheet) -> bool {
    fn first_word(row: &Row) -> Option<&str> {
        Participant::parse(row.cell(0)).map(|participant| participant.word)
    }
    let Some(word) = sheet.body.first().and_then(first_word) else { return false };
    word.len() >= SHORTEST_PARTICIPANT_WORD
        && first_word(sheet.header) != Some(word)
        && sheet.body.iter().all(|row| first_word(row) == Some(word))
}

/// Whether the column has the same number in every row, and follows one that could hold grades.
fn may_be_max_grade(body: &[Row], column: usize) -> bool {
    let max_grade = body[0].cell(column);
    number(max_grade).is_some()
        && body.iter().all(|row| {
            let grade = row.cell(column - 1);
            row.cell(column) == max_grade && (grade.is_empty() || number(grade).is_some())
        })
}

fn read_worksheet(sheet: &Sheet, columns: &Columns) -> Result<Listing, LineError> {
    let header = sheet.header;
    let fix = "download the grading worksheet again";
    let Some(first_row) = sheet.body.first() else { return Ok(Listing::default()) };
    let status_column = header.column(STATUS_HEADINGS);
    let modified_column = header.column(&["lastmodifiedsubmission"]);
    let group_columns = match header.column(&["group"]) {
        Some(column) => column..column + 1,
        // Under a translated heading, the group is somewhere between the name and the grade.
        None => columns.name.unwrap_or(columns.id) + 1..columns.grade,
    };

    let mut entries = Vec::new();
    let mut rows = vec![UploadRow { student: None, cells: header.cells.clone() }];
    for row in sheet.body {
        let Some(participant) = Participant::parse(row.cell(columns.id)) else {
            let cell = visible(row.cell(columns.id).as_bytes());
            return Err(row.error(format!("`{cell}` is not a participant's number"), fix));
        };
        let name = columns.name.map_or("", |column| row.cell(column));
        let status = status_column.map_or("", |column| row.cell(column));
        let groups = group_columns.clone().map(|column| as_moodle_folder(row.cell(column)));
        entries.push(RosterEntry {
            // A spreadsheet's autocorrection lengthens the dash between the parts of a status.
            status: status.replace(['–', '—'], "-").replace('\u{a0}', " "),
            modified: modified_column.map_or("", |column| row.cell(column)).to_owned(),
            groups: groups.filter(|group| !group.is_empty()).collect(),
            ..RosterEntry::new(row, participant.number, name.to_owned())
        });
        let mut cells = row.cells.clone();
        cells.resize(header.cells.len(), String::new());
        rows.push(UploadRow { student: Some(participant.number.to_owned()), cells });
    }
    let upload = UploadSheet {
        platform: Platform::Moodle,
        rows,
        grade_column: columns.grade,
        max_grade: first_row.max_grade(columns.max_grade, fix)?,
        decimal_comma: has_decimal_comma(first_row.cell(columns.max_grade)),
        // Not every version of Moodle lets an upload choose another delimiter.
        delimiter: ',',
    };
    Ok(Listing { entries, upload: Some(upload) })
}
