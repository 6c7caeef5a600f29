//! Grids of characters, and the characters that each has once.

use super::reading::{Reading, plain_number};
use crate::support::groups::counted;
use crate::workflow::explore::input::{Document, Line, Span};

/// The rows of each run of equally long, lone words that are neither all numbers nor all letters.
pub fn find(document: &Document) -> Vec<Vec<Span>> {
    let width = |line: &Line| if line.words.len() == 1 { line.text().len() } else { 0 };
    let mut grids = Vec::new();
    for lines in document.lines.chunk_by(|one, next| width(one) == width(next)) {
        let rows: Vec<Span> = lines.iter().map(Line::text).collect();
        let texts = || rows.iter().map(|row| &document.bytes[row.clone()]);
        if lines.len() > 1
            && width(&lines[0]) > 1
            && texts().all(<[u8]>::is_ascii)
            && texts().any(is_row_of_cells)
        {
            grids.push(rows);
        }
    }
    grids
}

fn is_row_of_cells(text: &[u8]) -> bool {
    let is_number = str::from_utf8(text).is_ok_and(|text| plain_number(text).is_some());
    // Dates and times are no grid either.
    let has_many_digits = text.iter().any(|byte| (b'2'..=b'9').contains(byte));
    !is_number && !has_many_digits && !text.iter().all(u8::is_ascii_alphabetic)
}

fn cells<'a>(document: &'a Document, grid: &'a [Span]) -> impl Iterator<Item = u8> + 'a {
    grid.iter().flat_map(|row| &document.bytes[row.clone()]).copied()
}

/// The characters that stand exactly once in every grid.
pub fn markers<'a>(inputs: impl Iterator<Item = (&'a Document<'a>, &'a Reading)>) -> Vec<u8> {
    let mut tallies = Vec::new();
    for (document, reading) in inputs {
        tallies.extend(reading.grids.iter().map(|grid| counted(cells(document, grid))));
    }
    let Some(first) = tallies.first() else { return Vec::new() };
    let is_marker = |cell: &u8| tallies.iter().all(|tally| tally.get(cell) == Some(&1));
    first.keys().copied().filter(is_marker).collect()
}

/// Whether each grid has each marker once.
pub fn have_markers(document: &Document, reading: &Reading, markers: &[u8]) -> bool {
    let has_markers = |grid: &Vec<Span>| {
        let tally = counted(cells(document, grid));
        markers.iter().all(|marker| tally.get(marker) == Some(&1))
    };
    markers.is_empty() || (!reading.grids.is_empty() && reading.grids.iter().all(has_markers))
}
