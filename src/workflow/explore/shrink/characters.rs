//! Simplifies the characters of an input's grids and strings.

use std::ops::RangeInclusive;

use super::order::plainness;
use super::subject::{Subject, Subjects};
use crate::workflow::explore::input::characters::{Occurrences, neighbours, occurrences};
use crate::workflow::explore::input::{Document, Edit, Replacement, Span};

/// A character may become one of so many plainest of the input, or of its own kind.
const PLAINEST: usize = 2;

/// Puts plainer characters in each character's places, the commonest character first.
pub fn simplified<'a>(document: &'a Document) -> Subjects<'a> {
    let all = occurrences(document);
    let mut alphabet: Vec<u8> = all.iter().map(|found| found.character[0]).collect();
    alphabet.retain(u8::is_ascii);
    alphabet.sort_by_key(|&byte| plainness(byte));
    Box::new(all.into_iter().map(move |found| replacing(found, &alphabet)))
}

/// `alphabet` holds the input's ASCII characters, the plainest first.
fn replacing<'a>(found: Occurrences, alphabet: &[u8]) -> Subject<'a> {
    let Occurrences { character, places } = found;
    let mut substitutes: Vec<u8> = alphabet.iter().copied().take(PLAINEST).collect();
    let mut unused = None;
    if let Some(mut kind) = kind_of(character) {
        substitutes.extend(kind.clone().take(PLAINEST));
        unused = kind.find(|byte| !alphabet.contains(byte));
    }
    Subject::items(places.len(), move |range| {
        let chunk = &places[range];
        let mut edits: Vec<Edit> = substitutes.iter().map(|&byte| filled(chunk, byte)).collect();
        // Renaming a character everywhere, to one that is not in use, keeps which places are equal.
        if let Some(byte) = unused
            && chunk.len() == places.len()
        {
            edits.push(filled(chunk, byte));
        }
        edits
    })
}

/// The characters that are likely to be allowed wherever this one is. `None` for punctuation.
fn kind_of(character: &[u8]) -> Option<RangeInclusive<u8>> {
    match character[0] {
        b'0'..=b'9' => Some(b'0'..=b'9'),
        b'A'..=b'Z' => Some(b'A'..=b'Z'),
        b'a'..=b'z' => Some(b'a'..=b'z'),
        _ if !character.is_ascii() => Some(b'a'..=b'z'),
        _ => None,
    }
}

fn filled(places: &[Span], byte: u8) -> Edit {
    places.iter().map(|place| Replacement { span: place.clone(), text: vec![byte] }).collect()
}

/// Moves each character that occurs once, such as a maze's start. Such a character cannot be
/// dropped, but a step aside may free its row or its column.
pub fn moved<'a>(document: &'a Document) -> Subjects<'a> {
    let lone = occurrences(document).into_iter().filter(|found| found.places.len() == 1);
    Box::new(lone.map(move |found| Subject::whole(move || steps_aside(document, &found.places[0]))))
}

fn steps_aside(document: &Document, here: &Span) -> Vec<Edit> {
    let copy = |from: &Span, to: &Span| Replacement {
        span: to.clone(),
        text: document.bytes[from.clone()].to_vec(),
    };
    neighbours(document, here)
        .iter()
        .map(|there| vec![copy(there, here), copy(here, there)])
        .collect()
}
