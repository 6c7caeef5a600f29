//! Reads a CSV file as spreadsheets save it: any encoding, any delimiter, rows above the header.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::support::archive;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_start;
use crate::support::text::decode;
use crate::support::units::ByteSize;

const LARGEST: ByteSize = ByteSize::mib(32);
const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down the header may lie.
const HEADER_ROWS: usize = 30;

/// Why a table cannot be read: the line, the cause and the fix.
pub struct LineError(pub usize, pub String, pub &'static str);

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn error(&self, cause: impl ToString, fix: &'static str) -> LineError {
        LineError(self.line, cause.to_string(), fix)
    }

    /// Without the spaces around it; empty if the row is too short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// The first of these headings that the row has, whatever its letter case, spaces and marks.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let cells: Vec<_> = self.cells.iter().map(|cell| heading(cell)).collect();
        headings.iter().find_map(|heading| cells.iter().position(|cell| cell == heading))
    }
}

/// Without its letter case, spaces and marks.
pub fn heading(cell: &str) -> String {
    cell.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// What `read` makes of the first row that it takes for a header. It is also given the rows below,
/// and the delimiter.
pub fn find_header<T>(text: &str, read: impl Fn(&Row, &[Row], u8) -> Option<T>) -> Option<T> {
    // A title that reads `Student` is no header, so a lone column is the last resort.
    for least_cells in [2, 1] {
        for delimiter in DELIMITERS {
            let rows: Vec<_> = rows(text, delimiter).collect();
            for (at, header) in rows.iter().enumerate().take(HEADER_ROWS) {
                let filled = header.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
                if filled >= least_cells
                    && let Some(read) = read(header, &rows[at + 1..], delimiter)
                {
                    return Some(read);
                }
            }
        }
    }
    None
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_start(path, LARGEST.0 + 1).at(path)?;
    if bytes.starts_with(archive::SIGNATURE) || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Error::file(path, "this is a workbook or a zip, not a CSV file")
            .fix("save the sheet as CSV, and name that file"));
    }
    if bytes.len() as u64 > LARGEST.0 {
        return Err(Error::file(path, format!("a CSV file may have at most {LARGEST}")));
    }
    Ok(decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

/// The rows that hold a letter or a digit.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true);
    let records = format.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    let row = |record: csv::StringRecord| {
        // A record's position is that of the blank lines before it.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line(), at.byte()));
        let blank =
            text.as_bytes()[byte as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        Row { line: line as usize + blank, cells: record.iter().map(str::to_owned).collect() }
    };
    records.map(row).filter(|row| row.cells.iter().any(|cell| cell.contains(char::is_alphanumeric)))
}

/// `100`, `100.00`, `100,00` or `1,000.00`. `1,000` is none: it may be 1 or 1000.
pub fn number(cell: &str) -> Option<f64> {
    let cell: String = cell.nfkc().filter(|c| !c.is_whitespace()).collect();
    let plain = match (cell.rfind(','), cell.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => cell.replace(',', ""),
        (Some(comma), None) if cell.len() - comma == 4 => return None,
        (Some(_), _) => cell.replace('.', "").replace(',', "."),
        (None, _) => cell,
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn has_decimal_comma(cell: &str) -> bool {
    cell.rfind(',') > cell.rfind('.')
}
