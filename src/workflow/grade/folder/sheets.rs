//! upload.csv: the platform's own sheet, with the totals filled in.

use std::collections::HashMap;
use std::io;

use crate::model::{Class, Report, UploadSheet};
use crate::report::csv::{BYTE_ORDER_MARK, table};
use crate::support::text::spreadsheet_text;
use crate::support::units::decimal;

/// Canvas's grade for a student who is excused.
const EXCUSED: &str = "EX";

pub fn upload(report: &Report, class: &Class, sheet: &UploadSheet) -> io::Result<Vec<u8>> {
    let full = report.full_points();
    let totals: HashMap<_, _> =
        class.students.iter().map(|student| (&student.id, student.total)).collect();
    let grade = |id| {
        let total = totals.get(id).copied().flatten().filter(|_| full > 0.0)?;
        let grade = decimal(total * sheet.max_grade / full, 2);
        Some(if sheet.decimal_comma { grade.replace('.', ",") } else { grade })
    };
    let rows = sheet.rows.iter().map(|row| {
        let mut cells: Vec<_> = row.cells.iter().map(|cell| spreadsheet_text(cell)).collect();
        if let (Some(id), Some(cell)) = (&row.student, cells.get_mut(sheet.grade_column))
            && !cell.eq_ignore_ascii_case(EXCUSED)
        {
            *cell = grade(id).unwrap_or_default();
        }
        cells
    });
    let is_ascii = sheet.rows.iter().flat_map(|row| &row.cells).all(|cell| cell.is_ascii());
    table(
        if is_ascii { "" } else { BYTE_ORDER_MARK },
        sheet.delimiter.try_into().unwrap_or(b','),
        rows,
    )
}
