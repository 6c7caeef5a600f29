//! Reads a CSV file as spreadsheets save it: any encoding, any delimiter, rows above the header.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::support::archive;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_start;
use crate::support::text::{decode, visible};
use crate::support::units::ByteSize;

const LARGEST_FILE: ByteSize = ByteSize::mib(32);
// Each row and each cell takes far more memory than its text does.
const MOST_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 20_000;
const MOST_CELLS: usize = 5_000_000;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down the header may lie.
const HEADER_ROWS: usize = 30;
/// How an `.xls` file starts.
const OLD_OFFICE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// Why a table cannot be read.
pub struct LineError {
    pub line: usize,
    pub cause: String,
    pub fix: &'static str,
}

/// A header and the rows below it.
pub struct Sheet<'a> {
    pub header: &'a Row,
    pub body: &'a [Row],
    pub delimiter: u8,
}

impl<'a> Sheet<'a> {
    /// A header is repeated where several sheets were pasted together.
    pub fn body_without_repeated_headers(&self) -> impl Iterator<Item = &'a Row> {
        self.body.iter().filter(|row| row.cells != self.header.cells)
    }
}

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn error(&self, cause: impl ToString, fix: &'static str) -> LineError {
        LineError { line: self.line, cause: cause.to_string(), fix }
    }

    /// A cell's text without the spaces around it; empty if the row is too short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// The column of the first of these normalized headings that the row has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let cells: Vec<_> = self.cells.iter().map(|cell| normalize_name(cell)).collect();
        headings.iter().find_map(|heading| cells.iter().position(|cell| cell == heading))
    }

    /// The cell, read as the most that an assignment can earn on a platform.
    pub fn max_grade(&self, column: usize, fix: &'static str) -> Result<f64, LineError> {
        match number(self.cell(column)) {
            Some(points) if points > 0.0 => Ok(points),
            _ => {
                let cell = visible(self.cell(column).as_bytes());
                let cause = format!("the greatest grade is `{cell}`, not plainly a number above 0");
                Err(self.error(cause, fix))
            }
        }
    }
}

/// The name of a column or a team, without its letter case, spaces and punctuation.
pub fn normalize_name(name: &str) -> String {
    name.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Offers `read` each row that may be the header, under each delimiter, until it takes one.
pub fn find_header<T>(
    text: &str,
    read: impl Fn(&Sheet) -> Option<T>,
) -> Result<Option<T>, LineError> {
    // A title that reads `Student` is no header, so a lone column is the last resort.
    for least_cells in [2, 1] {
        for delimiter in DELIMITERS {
            let rows = parse_rows(text, delimiter)?;
            for (index, header) in rows.iter().enumerate().take(HEADER_ROWS) {
                let filled = header.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
                if filled >= least_cells
                    && let Some(read) = read(&Sheet { header, body: &rows[index + 1..], delimiter })
                {
                    return Ok(Some(read));
                }
            }
        }
    }
    Ok(None)
}

/// The text of a CSV file, with `\n` at the end of its lines.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_start(path, LARGEST_FILE.0 + 1).at(path)?;
    if bytes.starts_with(archive::SIGNATURE) || bytes.starts_with(OLD_OFFICE_SIGNATURE) {
        return Err(Error::file(path, "this is a workbook or a zip, not a CSV file")
            .fix("save the sheet as CSV, and name that file"));
    }
    if bytes.len() as u64 > LARGEST_FILE.0 {
        return Err(Error::file(path, format!("a CSV file may have at most {LARGEST_FILE}"))
            .fix("keep only this class's rows, and the columns that are needed"));
    }
    Ok(decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

/// The rows that hold a letter or a digit.
fn parse_rows(text: &str, delimiter: u8) -> Result<Vec<Row>, LineError> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut rows = Vec::new();
    let mut cell_count = 0;
    while let Ok(true) = reader.read_record(&mut record) {
        if !record.as_slice().contains(char::is_alphanumeric) {
            continue;
        }
        let line = line_of(&record, text);
        cell_count += record.len();
        if rows.len() == MOST_ROWS || record.len() > MOST_COLUMNS || cell_count > MOST_CELLS {
            return Err(LineError {
                line,
                cause: format!(
                    "a sheet may have at most {MOST_ROWS} rows, {MOST_COLUMNS} columns and \
                     {MOST_CELLS} cells"
                ),
                fix: "keep only this class's rows, and the columns that are needed",
            });
        }
        rows.push(Row { line, cells: record.iter().map(str::to_owned).collect() });
    }
    Ok(rows)
}

fn line_of(record: &csv::StringRecord, text: &str) -> usize {
    let Some(position) = record.position() else { return 1 };
    // The `csv` crate gives the position of the blank lines before a record.
    let rest = &text.as_bytes()[position.byte() as usize..];
    let blank_lines = rest.iter().take_while(|&&byte| byte == b'\n').count();
    position.line() as usize + blank_lines
}

/// Reads `100`, `100.00`, `100,00` or `1,000.00`, but not `1,000`, which may be 1 or 1000.
pub fn number(cell: &str) -> Option<f64> {
    let cell: String = cell.nfkc().filter(|c| !c.is_whitespace()).collect();
    let plain = match (cell.rfind(','), cell.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => cell.replace(',', ""),
        (Some(comma), None) if cell[comma + 1..].len() == 3 => return None,
        (Some(_), _) => cell.replace('.', "").replace(',', "."),
        (None, _) => cell,
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether the last separator in a number is a comma.
pub fn has_decimal_comma(cell: &str) -> bool {
    cell.chars().rfind(|c| matches!(c, ',' | '.')) == Some(',')
}
