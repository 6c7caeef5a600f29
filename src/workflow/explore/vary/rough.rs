//! Changes that follow any guess at an input's structure, for a validator to sort out.

use fastrand::Rng;

use super::Original;
use super::lists::new_order;
use super::numbers::other_number;
use crate::model::Area;
use crate::workflow::explore::format::{Place, Value};
use crate::workflow::explore::input::{Document, Edit, InputPart, Replacement, layout};

/// A list is drawn from so many of the likeliest guesses.
const MOST_GUESSES: usize = 40;

pub fn edit(original: &Original, rng: &mut Rng) -> Option<Edit> {
    let document = &original.document;
    match rng.usize(..6) {
        0 => guessed_list(document, layout::announced(document), rng),
        1 => guessed_list(document, layout::unannounced(document), rng),
        2 => any_number(original, rng),
        3 => repeated_lines(document, rng),
        _ => copied_character(document, rng),
    }
}

fn guessed_list(
    document: &Document,
    guesses: impl Iterator<Item = InputPart>,
    rng: &mut Rng,
) -> Option<Edit> {
    let guesses: Vec<_> = guesses.take(MOST_GUESSES).collect();
    let InputPart::List(list) = rng.choice(guesses)? else { return None };
    Some(list.arranged(document, &new_order(list.len, rng)?))
}

fn any_number(original: &Original, rng: &mut Rng) -> Option<Edit> {
    let words: Vec<_> = original.document.words().filter(|word| word.value.is_some()).collect();
    let span = rng.choice(words)?.span();
    let value = Value::word(&original.document, span, Place::of_area(Area::Whole), 0)?;
    Some(vec![value.set_number(other_number(original, &value, &[], rng)?)])
}

/// Repeats the lines of what may be a test case: all but perhaps a count above and a mark below.
fn repeated_lines(document: &Document, rng: &mut Rng) -> Option<Edit> {
    let start = rng.usize(..2);
    let end = document.lines.len().checked_sub(rng.usize(..2))?;
    if start >= end {
        return None;
    }
    let span = document.span_of(start..end);
    let mut edit = vec![Replacement { text: document.bytes[span.clone()].repeat(2), span }];
    if start == 1
        && let [count] = document.lines[0].words[..]
    {
        edit.push(count.set_to(count.natural()?.checked_mul(2)?));
    }
    Some(edit)
}

fn copied_character(document: &Document, rng: &mut Rng) -> Option<Edit> {
    let characters: Vec<_> =
        document.words().flat_map(|word| document.characters(word.span())).collect();
    let text = document.bytes[rng.choice(&characters)?.clone()].to_vec();
    Some(vec![Replacement { span: rng.choice(&characters)?.clone(), text }])
}
