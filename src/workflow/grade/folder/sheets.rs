//! upload.csv: the platform's own sheet, with the totals filled in.

use std::collections::HashMap;
use std::io;

use crate::model::{Class, Platform, Report, UploadRow, UploadSheet, canvas_exemption};
use crate::report::formats::csv::{BYTE_ORDER_MARK, table};
use crate::support::text::spreadsheet_text;
use crate::support::units::decimal;

/// Never changes a student who has no total.
pub fn upload(report: &Report, class: &Class, sheet: &UploadSheet) -> io::Result<Vec<u8>> {
    let full = report.full_points();
    let totals: HashMap<_, _> =
        class.students.iter().map(|student| (&student.id, student.total)).collect();
    let grade = |id: &String| {
        let grade = decimal(sheet.grade((*totals.get(id)?)?, full)?, 2);
        Some(if sheet.decimal_comma { grade.replace('.', ",") } else { grade })
    };
    let is_canvas = sheet.platform == Platform::Canvas;
    let row = |row: &UploadRow| {
        let mut cells = row.cells.clone();
        // A platform reads no name back. What it may read, such as comments, follows the grade.
        cells.iter_mut().take(sheet.grade_column).for_each(|cell| *cell = spreadsheet_text(cell));
        if let (Some(id), Some(cell)) = (&row.student, cells.get_mut(sheet.grade_column)) {
            match grade(id).filter(|_| canvas_exemption(cell).is_none()) {
                Some(grade) => *cell = grade,
                // Canvas takes an empty cell as an order to delete, and an exported one may be stale.
                None if is_canvas => return None,
                None => {}
            }
        }
        Some(cells)
    };
    // Canvas would take the mark for a part of the first heading.
    let is_ascii = sheet.rows.iter().flat_map(|row| &row.cells).all(|cell| cell.is_ascii());
    let mark = if is_canvas || is_ascii { "" } else { BYTE_ORDER_MARK };
    table(mark, sheet.delimiter.try_into().unwrap_or(b','), sheet.rows.iter().filter_map(row))
}
