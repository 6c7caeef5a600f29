//! Makes a new input from an old one, by one random change. Pure, and knows no problem.
//!
//! A *careful* change touches only what a [`Format`] has read, so counts still count and calls keep
//! their types. A *rough* one follows any guess at the input's structure. Those accuse right
//! programs, so they are for problems that have a validator.

mod grids;
mod lists;
mod numbers;
mod rough;
mod texts;

use fastrand::Rng;

use super::format::{Format, Reading, Syntax};
use super::input::{Document, Edit};
use crate::support::digest::{Digest, Hasher};

/// An outline covers so many of an input's first values.
const OUTLINED_VALUES: usize = 6;

/// The literals in the reference's source, at which its behaviour may change.
#[derive(Default)]
pub struct Constants {
    pub numbers: Vec<f64>,
    pub characters: Vec<char>,
}

/// An input that is about to be changed, with all that a change draws on.
struct Original<'a> {
    document: Document<'a>,
    reading: Reading,
    format: &'a Format,
    constants: &'a Constants,
}

/// `None` if the change that was drawn does not apply.
pub fn carefully(
    input: &[u8],
    format: &Format,
    constants: &Constants,
    rng: &mut Rng,
) -> Option<Vec<u8>> {
    let original = Original::new(input, format, constants);
    let changed = original.document.edited(careful_edit(&original, rng)?);
    format.admits(&changed).then_some(changed)
}

/// As [`carefully`]. Calls and arguments are still changed with care, since a validator sees only lines.
pub fn roughly(
    input: &[u8],
    format: &Format,
    constants: &Constants,
    rng: &mut Rng,
) -> Option<Vec<u8>> {
    if format.syntax() != Syntax::Lines {
        return carefully(input, format, constants, rng);
    }
    let original = Original::new(input, format, constants);
    Some(original.document.edited(rough::edit(&original, rng)?))
}

impl<'a> Original<'a> {
    fn new(input: &'a [u8], format: &'a Format, constants: &'a Constants) -> Self {
        let document = Document::new(input);
        Self { reading: format.read(&document), document, format, constants }
    }
}

fn careful_edit(original: &Original, rng: &mut Rng) -> Option<Edit> {
    let Reading { values, sequences, grids, .. } = &original.reading;
    if !sequences.is_empty() && rng.f64() < 0.25 {
        return lists::rearranged(&original.document, rng.choice(sequences)?, rng);
    }
    if !grids.is_empty() && (values.is_empty() || rng.f64() < 0.7) {
        return grids::edit(original, rng.choice(grids)?, rng);
    }
    let value = rng.choice(values)?;
    match value.number {
        Some(_) => numbers::edit(original, value, rng),
        None => texts::edit(original, value, rng),
    }
}

/// Digests of three things by which programs tell inputs apart: the order of their numbers, their
/// signs, and the sizes and ends of their values and lists.
pub fn outlines(input: &[u8], format: &Format) -> [Digest; 3] {
    let reading = format.read(&Document::new(input));
    let values = &reading.values[..reading.values.len().min(OUTLINED_VALUES)];
    let [mut order, mut signs, mut sizes] = ["order", "signs", "sizes"].map(|name| {
        let mut hasher = Hasher::new();
        hasher.text(name);
        hasher
    });
    for value in values {
        if let Some(number) = value.number {
            order.json(&values.iter().filter(|other| other.number < value.number).count());
            signs.json(&(number < 0.0, number == 0.0));
            sizes.json(&(value.text.len(), value.text.contains('0')));
        } else {
            let ends = (value.text.chars().next(), value.text.chars().last());
            sizes.json(&(value.text.len().checked_ilog2(), ends));
        }
    }
    for sequence in &reading.sequences {
        sizes.json(&sequence.len());
    }
    [order.finish(), signs.finish(), sizes.finish()]
}
