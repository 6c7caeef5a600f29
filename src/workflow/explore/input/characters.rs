//! The characters of an input's grids and strings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::document::{Document, Shape, Span};

/// One character, and where it stands.
pub struct Occurrences<'a> {
    pub character: &'a [u8],
    pub places: Vec<Span>,
}

/// Each character of the words that are not numbers, the commonest first.
pub fn occurrences<'a>(document: &Document<'a>) -> Vec<Occurrences<'a>> {
    // `1101` is a row of cells if it stands alone, like a `0011` or a `1-01` elsewhere.
    let row_widths: HashSet<usize> = document
        .lines
        .iter()
        .filter(|line| line.shape() == Shape { words: 1, starts_with_integer: false })
        .map(|line| line.text().len())
        .collect();
    let mut by_character: BTreeMap<&[u8], Vec<Span>> = BTreeMap::new();
    for line in &document.lines {
        let is_row = line.words.len() == 1 && row_widths.contains(&line.text().len());
        for word in line.words.iter().filter(|word| is_row || word.value.is_none()) {
            for place in document.characters(word.span()) {
                by_character.entry(&document.bytes[place.clone()]).or_default().push(place);
            }
        }
    }
    let mut all: Vec<_> = by_character
        .into_iter()
        .map(|(character, places)| Occurrences { character, places })
        .collect();
    all.sort_by_key(|occurrences| Reverse(occurrences.places.len()));
    all
}

/// The cells around one, in its own line and in those next to it that are as wide. They come from
/// the last to the first.
pub fn neighbours(document: &Document, cell: &Span) -> Vec<Span> {
    let cells_of =
        |line: usize| document.characters(document.lines[line].text()).collect::<Vec<_>>();
    let own_line = document.line_at(cell.start);
    let own_row = cells_of(own_line);
    let column = own_row.partition_point(|other| other.start < cell.start);

    let mut neighbours = Vec::new();
    for line in around(own_line, document.lines.len()).rev() {
        let row = cells_of(line);
        if row.len() != own_row.len() {
            continue;
        }
        for other in row[around(column, row.len())].iter().rev() {
            if other != cell && !document.bytes[other.start].is_ascii_whitespace() {
                neighbours.push(other.clone());
            }
        }
    }
    neighbours
}

/// An index and those on either side, as far as they are below `len`.
fn around(index: usize, len: usize) -> std::ops::Range<usize> {
    index.saturating_sub(1)..len.min(index + 2)
}
