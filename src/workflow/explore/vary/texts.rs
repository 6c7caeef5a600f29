//! Changes an input's words and strings: their letters, their lengths and their patterns.

use fastrand::Rng;

use super::Original;
use super::lists::new_order;
use crate::model::CharacterClass;
use crate::workflow::explore::format::{Pool, Value};
use crate::workflow::explore::input::Edit;

/// None of these ends or escapes a quoted string.
const PUNCTUATION: &str = "!#$%&()*+,-./:;<=>?@[]^_{|}~";

pub fn edit(original: &Original, value: &Value, rng: &mut Rng) -> Option<Edit> {
    let pool = original.format.pool(value.place);
    if pool.has_keywords || rng.f64() < 0.1 {
        return Some(vec![value.set_text(rng.choice(&pool.texts)?)]);
    }
    let mut text: Vec<char> = value.text.chars().collect();
    let at = rng.usize(..text.len().max(1));
    match rng.usize(..14) {
        0..=2 => *text.get_mut(at)? = other_character(original, pool, rng)?,
        3 => *text.first_mut()? = other_character(original, pool, rng)?,
        4 => *text.last_mut()? = other_character(original, pool, rng)?,
        5 => text.insert(at, other_character(original, pool, rng)?),
        6 => text.push(other_character(original, pool, rng)?),
        7 => {
            let few =
                [other_character(original, pool, rng)?, other_character(original, pool, rng)?];
            text.fill_with(|| few[rng.usize(..few.len())]);
        }
        8 => text = rng.choice(&original.reading.values)?.text.chars().collect(),
        9 => text.extend(rng.choice(&pool.texts)?.chars()),
        // A palindrome of odd length.
        10 => text.extend(text.clone().into_iter().rev().skip(1)),
        _ => text = new_order(text.len(), rng)?.into_iter().map(|index| text[index]).collect(),
    }

    let is_word = !text.is_empty() && !text.iter().any(|character| character.is_whitespace());
    let ends_string = text.iter().any(|&character| {
        matches!(character, '"' | '\'' | '\\') && !value.text.contains(character)
    });
    if ends_string || !(is_word || value.is_free_text) {
        return None;
    }
    Some(vec![value.set_text(&String::from_iter(text))])
}

/// Mostly a character that the inputs have in this place, or one of the same class.
fn other_character(original: &Original, pool: &Pool, rng: &mut Rng) -> Option<char> {
    let seen = *rng.choice(&pool.alphabet)?;
    if pool.has_closed_alphabet {
        return Some(seen);
    }
    match rng.usize(..10) {
        0 | 1 => Some(seen),
        2 => {
            let text: Vec<char> = rng.choice(&original.reading.values)?.text.chars().collect();
            rng.choice(text)
        }
        3 | 4 => rng.choice(&original.constants.characters).copied(),
        5 if seen.is_lowercase() => Some(seen.to_ascii_uppercase()),
        5 => Some(seen.to_ascii_lowercase()),
        6 => rng.choice([' ', '0', '9', 'a', 'z', 'A', 'Z', '.']),
        _ => match CharacterClass::of(seen) {
            CharacterClass::Small => Some(rng.lowercase()),
            CharacterClass::Capital => Some(rng.uppercase()),
            CharacterClass::Digit => Some(rng.digit(10)),
            CharacterClass::Punctuation => rng.choice(PUNCTUATION.as_bytes()).map(|&c| c.into()),
            CharacterClass::Space | CharacterClass::Other => Some(seen),
        },
    }
}
