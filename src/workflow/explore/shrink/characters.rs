//! Simplifies the characters of an input's grids and strings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::document::{Document, Edit, Span, rank};
use super::subject::{Subject, Subjects};

/// A character may become one of so many plainest of the input, or of its own kind.
const PLAINEST: usize = 2;

/// Each character's places become plainer ones, the commonest character first.
pub fn simplified<'a>(document: &'a Document) -> Subjects<'a> {
    let places = places(document);
    let mut alphabet: Vec<u8> = places.iter().map(|(character, _)| character[0]).collect();
    alphabet.retain(u8::is_ascii);
    alphabet.sort_by_key(|&byte| rank(byte));
    Box::new(places.into_iter().map(move |(character, spans)| {
        let mut kind = match character[0] {
            b'0'..=b'9' => b'0'..=b'9',
            b'A'..=b'Z' => b'A'..=b'Z',
            _ => b'a'..=b'z',
        };
        let mut targets: Vec<_> = alphabet.iter().copied().take(PLAINEST).collect();
        let mut unused = None;
        if character[0].is_ascii_alphanumeric() || !character.is_ascii() {
            targets.extend(kind.clone().take(PLAINEST));
            unused = kind.find(|byte| !alphabet.contains(byte));
        }
        Subject::items(spans.len(), move |range| {
            // Renaming it everywhere keeps which places are equal.
            let renamed = unused.filter(|_| range.len() == spans.len());
            let edit = |target: u8| -> Edit {
                spans[range.clone()].iter().map(|span| (span.clone(), vec![target])).collect()
            };
            targets.iter().copied().chain(renamed).map(edit).collect::<Vec<_>>()
        })
    }))
}

/// A character that occurs once, such as a maze's start, cannot go. A step aside may free its row
/// or its column.
pub fn moved<'a>(document: &'a Document) -> Subjects<'a> {
    let lone = places(document).into_iter().filter(|(_, spans)| spans.len() == 1);
    Box::new(lone.map(move |(_, mut spans)| {
        let here = spans.remove(0);
        Subject::whole(move || {
            let text = |span: &Span| document.bytes[span.clone()].to_vec();
            let swap = |there: Span| vec![(here.clone(), text(&there)), (there, text(&here))];
            neighbours(document, &here).into_iter().map(swap).collect::<Vec<_>>()
        })
    }))
}

/// The cells around one, if it lies in a grid.
fn neighbours(document: &Document, cell: &Span) -> Vec<Span> {
    let row = |line: usize| -> Vec<_> {
        let text = document.lines.get(line).map(|line| document.characters(line.text()));
        text.into_iter().flatten().collect::<Vec<_>>()
    };
    let line = document.lines.partition_point(|line| line.span.end <= cell.start);
    let own = row(line);
    let column = own.partition_point(|other| other.start < cell.start);
    let mut rows = vec![row(line + 1), own.clone()];
    rows.extend(line.checked_sub(1).map(row));
    rows.retain(|row| row.len() == own.len());
    let near = column.saturating_sub(1)..own.len().min(column + 2);
    let cells = rows.iter().flat_map(|row| row[near.clone()].iter().rev().cloned());
    cells
        .filter(|other| other != cell && !document.bytes[other.start].is_ascii_whitespace())
        .collect::<Vec<_>>()
}

/// Each character of the words that are not numbers, with its places; the commonest first.
fn places<'a>(document: &Document<'a>) -> Vec<(&'a [u8], Vec<Span>)> {
    // `1101` is a row of cells if it stands alone, like a `0011` or a `1-01` elsewhere.
    let rows = document.lines.iter().filter(|line| line.shape() == (1, false));
    let widths: HashSet<_> = rows.map(|line| line.text().len()).collect();
    // Not `grouped`, which would sort every character of a large input.
    let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for line in &document.lines {
        let is_row = line.words.len() == 1 && widths.contains(&line.text().len());
        for word in line.words.iter().filter(|word| is_row || word.value.is_none()) {
            for span in document.characters(word.span()) {
                places.entry(&document.bytes[span.clone()]).or_default().push(span);
            }
        }
    }
    let mut places = Vec::from_iter(places);
    places.sort_by_key(|(_, spans)| Reverse(spans.len()));
    places
}
