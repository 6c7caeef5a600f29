//! upload.csv: the platform's own sheet, with the totals filled in.

use std::collections::HashMap;
use std::io;

use crate::model::{Class, Platform, Report, UploadRow, UploadSheet, canvas_exemption};
use crate::report::formats::csv::{BYTE_ORDER_MARK, table};
use crate::support::text::spreadsheet_text;
use crate::support::units::decimal;

/// Uploading the result never changes the grade of a student who has no total.
pub fn render(report: &Report, class: &Class, sheet: &UploadSheet) -> io::Result<Vec<u8>> {
    let grades = grades_by_id(class, sheet, report.full_points());
    let rows = sheet.rows.iter().filter_map(|row| filled_row(row, sheet, &grades));
    // Canvas would take a byte order mark for a part of the first heading.
    let is_ascii = sheet.rows.iter().flat_map(|row| &row.cells).all(|cell| cell.is_ascii());
    let mark = if sheet.platform == Platform::Canvas || is_ascii { "" } else { BYTE_ORDER_MARK };
    table(mark, sheet.delimiter.try_into().unwrap_or(b','), rows)
}

/// The grade of each student who has one, as the sheet writes it.
fn grades_by_id(class: &Class, sheet: &UploadSheet, full_points: f64) -> HashMap<String, String> {
    let mut grades = HashMap::new();
    for student in &class.students {
        if let Some(total) = student.total
            && let Some(grade) = sheet.grade(total, full_points)
        {
            let text = decimal(grade, 2);
            let text = if sheet.decimal_comma { text.replace('.', ",") } else { text };
            grades.insert(student.id.clone(), text);
        }
    }
    grades
}

/// `None` if the row is to be left out.
fn filled_row(
    row: &UploadRow,
    sheet: &UploadSheet,
    grades: &HashMap<String, String>,
) -> Option<Vec<String>> {
    let mut cells = row.cells.clone();
    // A platform reads no name back, so names can be made safe for a spreadsheet. What it may
    // read, such as comments, follows the grade.
    for cell in cells.iter_mut().take(sheet.grade_column) {
        *cell = spreadsheet_text(cell);
    }
    if let Some(id) = &row.student
        && let Some(cell) = cells.get_mut(sheet.grade_column)
    {
        match grades.get(id) {
            Some(grade) if canvas_exemption(cell).is_none() => *cell = grade.clone(),
            // Canvas takes an empty cell as an order to delete, and an exported one may be stale.
            _ if sheet.platform == Platform::Canvas => return None,
            _ => {}
        }
    }
    Some(cells)
}
