//! The values that the inputs hold in one place, and what kind of text belongs there.

use std::collections::BTreeMap;

use super::reading::{Place, Reading, Value};
use crate::model::Area;
use crate::support::groups::{distinct, grouped};

pub static EMPTY: Pool = Pool {
    numbers: Vec::new(),
    texts: Vec::new(),
    alphabet: Vec::new(),
    has_keywords: false,
    has_closed_alphabet: false,
    has_codes: false,
    has_long_digits: false,
    mask: None,
};

/// An alphabet of at most so many characters may be all that is allowed, as `ACGT` or `()[]{}`.
const SMALL_ALPHABET: usize = 6;

pub struct Pool {
    /// Each once, from the least up.
    pub numbers: Vec<f64>,
    /// Each once.
    pub texts: Vec<String>,
    pub alphabet: Vec<char>,
    /// The same few words recur, as commands do, so no other is likely to be allowed.
    pub has_keywords: bool,
    /// The same few characters recur.
    pub has_closed_alphabet: bool,
    /// The numbers start lines of different widths, so they may be a menu's choices.
    has_codes: bool,
    /// Some values are digits that no number type holds, so all are text.
    has_long_digits: bool,
    /// The [`mask`] of every text, if they share one that has punctuation, as `12:30` does.
    mask: Option<String>,
}

pub fn gather(readings: &[Reading]) -> BTreeMap<Place, Pool> {
    let values = readings.iter().flat_map(|reading| &reading.values);
    let by_place = grouped(values.map(|value| (value.place, value)));
    let later_column =
        |place: &Place| if place.area == Area::LaterLines { place.column } else { None };
    let widths = distinct(by_place.keys().filter_map(later_column).map(|column| column.width));
    let mut pools = BTreeMap::new();
    for (place, values) in by_place {
        let has_codes =
            widths.len() > 1 && later_column(&place).is_some_and(|column| column.index == 0);
        pools.insert(place, Pool { has_codes, ..Pool::of(&values) });
    }
    pools
}

/// Takes short numbers for text too, where long ones are.
pub fn read_digits_as_text(reading: &mut Reading, pools: &BTreeMap<Place, Pool>) {
    for value in &mut reading.values {
        if pools.get(&value.place).is_some_and(|pool| pool.has_long_digits) {
            value.number = None;
        }
    }
}

impl Pool {
    fn of(values: &[&Value]) -> Self {
        let has_long_digits = values
            .iter()
            .any(|value| value.number.is_none() && !value.is_free_text && is_digits(&value.text));
        let mut numbers = Vec::new();
        let mut texts = Vec::new();
        for value in values {
            match value.number {
                Some(number) if !has_long_digits => numbers.push(number),
                _ => texts.push(value.text.as_str()),
            }
        }
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();

        let alphabet = distinct(texts.iter().flat_map(|text| text.chars()));
        let characters: usize = texts.iter().map(|text| text.chars().count()).sum();
        let are_digits = alphabet.iter().all(char::is_ascii_digit) && alphabet.len() > 2;
        let has_closed_alphabet =
            !are_digits && alphabet.len() <= SMALL_ALPHABET && characters >= 8 * alphabet.len();
        Self {
            numbers,
            has_keywords: !has_long_digits && are_keywords(&texts),
            mask: shared_mask(&texts),
            texts: distinct(texts).into_iter().map(str::to_owned).collect(),
            alphabet,
            has_closed_alphabet,
            has_codes: false,
            has_long_digits,
        }
    }

    pub fn admits(&self, value: &Value) -> bool {
        if let Some(number) = value.number {
            if self.has_codes || self.numbers.is_empty() {
                return self.numbers.contains(&number);
            }
            // No sanitizer sees `scanf` overflow, so the reference's answer could be nonsense.
            let fits_int = |number: &f64| number.abs() <= f64::from(i32::MAX);
            return fits_int(&number) || !self.numbers.iter().all(fits_int);
        }
        if self.texts.contains(&value.text) {
            return true;
        }
        if self.has_keywords
            || self.texts.is_empty()
            || (self.has_long_digits && !is_digits(&value.text))
        {
            return false;
        }
        self.mask.as_ref().is_none_or(|shared| *shared == mask(&value.text))
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn are_keywords(texts: &[&str]) -> bool {
    let different = distinct(texts).len();
    // Single letters recur by chance.
    if texts
        .iter()
        .all(|text| text.len() == 1 && text.bytes().all(|byte| byte.is_ascii_alphabetic()))
    {
        return different * 3 <= texts.len();
    }
    different * 3 <= texts.len() * 2
}

fn shared_mask(texts: &[&str]) -> Option<String> {
    let [shared] = &distinct(texts.iter().map(|text| mask(text)))[..] else { return None };
    let has_punctuation = shared.len() > 1 && shared.contains(|c: char| c.is_ascii_punctuation());
    // One sentence is no pattern, but one date is.
    let is_telling = texts.len() > 1 || shared.contains('9');
    if has_punctuation && is_telling { Some(shared.clone()) } else { None }
}

/// The text with `9` for each run of digits, and `a` for each run of letters.
fn mask(text: &str) -> String {
    let mut mask = String::new();
    for character in text.chars() {
        let symbol = match character {
            _ if character.is_ascii_digit() => '9',
            _ if character.is_alphabetic() => 'a',
            _ => character,
        };
        if !(symbol.is_alphanumeric() && mask.ends_with(symbol)) {
            mask.push(symbol);
        }
    }
    mask
}
