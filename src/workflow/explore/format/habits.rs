//! What all inputs of a format have in common, and so what a statement may demand.
//!
//! An input has *features*, such as a zero in some place, and *measures*, such as a list's length.
//! It is unlike the others by a feature that none of them has, or a measure beyond their range.

use std::collections::{BTreeMap, BTreeSet};

use super::pool::Pool;
use super::punctuation::Punctuation;
use super::reading::{Place, Reading, Value};
use crate::model::{Area, CharacterClass, Oddity, Unlike};
use crate::support::groups::{distinct, grouped};

/// An order or a bound that holds fewer times than this is taken for chance.
const LEAST_EVIDENCE: usize = 3;
/// The lengths of so many of an input's first lists are compared.
const MOST_COMPARED_LISTS: usize = 4;
/// A number so many times the largest, and at least [`LEAST_HUGE`], is of another size altogether.
const HUGE_FACTOR: f64 = 100.0;
const LEAST_HUGE: f64 = 30_000.0;

#[derive(Default)]
pub struct Habits {
    features: BTreeSet<(Place, Feature)>,
    /// How often a feature could have shown, where that must be often for its absence to count.
    chances: BTreeMap<(Place, Feature), usize>,
    ranges: BTreeMap<(Place, Measure), Range>,
    openings: BTreeSet<String>,
    punctuation: BTreeMap<Place, Punctuation>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Plain(Oddity),
    Rises,
    Falls,
    AboveFirstNumber,
    UnequalLengths,
    /// Two of the input's lists, by their places among its lists.
    UnequalLists(usize, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    Number,
    TextLength,
    ListLength,
}

#[derive(Clone, Copy)]
struct Range {
    least: f64,
    most: f64,
}

impl Habits {
    pub fn learn(readings: &[Reading]) -> Self {
        let mut habits = Self::default();
        for reading in readings {
            habits.features.extend(features(reading));
            for chance in chances(reading) {
                *habits.chances.entry(chance).or_default() += 1;
            }
            habits.openings.extend(opening(reading).map(|value| value.text.clone()));
            for (key, size) in measures(reading).into_iter().chain(numbers_by_position(reading)) {
                let range = habits.ranges.entry(key).or_insert(Range { least: size, most: size });
                *range = Range { least: range.least.min(size), most: range.most.max(size) };
            }
        }
        let values = readings.iter().flat_map(|reading| &reading.values);
        for (place, texts) in grouped(values.map(|value| (value.place, value.text.as_str()))) {
            if texts.len() >= LEAST_EVIDENCE
                && let Some(punctuation) = Punctuation::learn(&texts)
            {
                habits.punctuation.insert(place, punctuation);
            }
        }
        habits
    }

    pub fn broken_by(&self, reading: &Reading, pools: &BTreeMap<Place, Pool>) -> Vec<Unlike> {
        let mut found = Vec::new();
        let mut note = |place: Place, oddity| found.push(Unlike { oddity, area: Some(place.area) });
        for key @ (place, feature) in features(reading) {
            let chances = self.chances.get(&key).copied().unwrap_or_default();
            match feature {
                _ if self.features.contains(&key) => {}
                Feature::Plain(oddity) => note(place, oddity),
                Feature::UnequalLists(..) if chances > 1 => note(place, Oddity::UnequalLists),
                Feature::UnequalLists(..) => {}
                _ if chances < LEAST_EVIDENCE => {}
                Feature::Rises | Feature::Falls => note(place, Oddity::NotInOrder),
                Feature::UnequalLengths => note(place, Oddity::UnequalLengths),
                Feature::AboveFirstNumber => note(place, Oddity::AboveFirstNumber),
            }
        }
        if let Some(value) = opening(reading)
            && pools.get(&value.place).is_some_and(|pool| pool.has_keywords)
            && !self.openings.contains(&value.text)
        {
            note(Place::of_area(Area::Whole), Oddity::OtherOpening);
        }
        for value in reading.values.iter().filter(|value| value.number.is_none()) {
            if let Some(pool) = pools.get(&value.place)
                && pool.has_closed_alphabet
                && !value.text.chars().all(|character| pool.alphabet.contains(&character))
            {
                note(value.place, Oddity::NewCharacter);
            }
            if let Some(punctuation) = self.punctuation.get(&value.place)
                && let Some(oddity) = punctuation.oddity(&value.text)
            {
                note(value.place, oddity);
            }
        }
        found.extend(self.out_of_range(measures(reading)));
        // A few cases leave most numbers out of their own position's range, so this is a last resort.
        if found.is_empty() {
            found.extend(self.out_of_range(numbers_by_position(reading)));
        }
        found
    }

    fn out_of_range(&self, sizes: Vec<((Place, Measure), f64)>) -> impl Iterator<Item = Unlike> {
        sizes.into_iter().filter_map(|(key @ (place, measure), size)| {
            let oddity = self.ranges.get(&key)?.oddity(measure, size)?;
            Some(Unlike { oddity, area: Some(place.area) })
        })
    }
}

impl Range {
    /// `None` within the range, and where a feature says it better.
    fn oddity(self, measure: Measure, size: f64) -> Option<Oddity> {
        if (self.least..=self.most).contains(&size) {
            return None;
        }
        if measure != Measure::Number {
            return Some(match size {
                0.0 => Oddity::Empty,
                _ if size < self.least => Oddity::Shorter,
                _ => Oddity::Longer,
            });
        }
        let largest = self.most.max(-self.least);
        if size.abs() >= LEAST_HUGE.max(largest * HUGE_FACTOR) {
            Some(Oddity::Huge)
        } else if size > self.most {
            Some(Oddity::Larger)
        } else if size <= 0.0 && self.least >= 0.0 {
            None
        } else {
            Some(Oddity::Smaller)
        }
    }
}

fn features(reading: &Reading) -> BTreeSet<(Place, Feature)> {
    let mut found = BTreeSet::new();
    for value in &reading.values {
        found.extend(oddities(value).into_iter().map(|odd| (value.place, Feature::Plain(odd))));
        if reading.first_number.is_some() && value.number > reading.first_number {
            found.insert((value.place, Feature::AboveFirstNumber));
        }
    }
    for (place, values) in reading.series() {
        found.extend(series_features(place, &values).into_iter().map(|feature| (place, feature)));
    }
    let lists = &reading.sequences;
    let unequal =
        list_pairs(reading).filter(|&(one, other)| lists[one].len() != lists[other].len());
    found.extend(unequal.map(unequal_lists));
    found
}

fn list_pairs(reading: &Reading) -> impl Iterator<Item = (usize, usize)> {
    let count = reading.sequences.len().min(MOST_COMPARED_LISTS);
    (0..count).flat_map(|other| (0..other).map(move |one| (one, other)))
}

fn unequal_lists((one, other): (usize, usize)) -> (Place, Feature) {
    (Place::of_area(Area::Whole), Feature::UnequalLists(one, other))
}

/// The first value of the later lines, which may be a command that must come first.
fn opening(reading: &Reading) -> Option<&Value> {
    reading.values.iter().find(|value| value.place.area == Area::LaterLines)
}

/// Each number of a fixed line by itself, since a month and a day may share the line.
fn numbers_by_position(reading: &Reading) -> Vec<((Place, Measure), f64)> {
    let mut found = Vec::new();
    for (place, values) in reading.series() {
        let is_list = reading.sequences.iter().any(|sequence| sequence.area == place.area);
        let Area::Line(line) = place.area else { continue };
        for (index, value) in values.iter().enumerate() {
            if !is_list && let Some(number) = value.number {
                found.push((
                    (Place::of_area(Area::Number { line, index }), Measure::Number),
                    number,
                ));
            }
        }
    }
    found
}

fn oddities(value: &Value) -> Vec<Oddity> {
    match value.number {
        Some(0.0) => vec![Oddity::Zero],
        Some(number) if number < 0.0 => vec![Oddity::Negative],
        Some(_) => Vec::new(),
        None => {
            let text = &value.text;
            let classes = distinct(text.chars().map(CharacterClass::of));
            let mut found: Vec<_> = classes.into_iter().map(Oddity::Character).collect();
            if text.len() > 1 && text.starts_with('0') && !value.is_free_text {
                let is_zero = text.bytes().all(|digit| digit == b'0');
                found.push(if is_zero { Oddity::Zero } else { Oddity::LeadingZero });
            }
            if text.trim() != text {
                found.push(Oddity::SpaceAtEdge);
            }
            found
        }
    }
}

fn series_features(place: Place, values: &[&Value]) -> Vec<Feature> {
    let mut found = Vec::new();
    let numbers: Vec<f64> = values.iter().filter_map(|value| value.number).collect();
    if !numbers.is_sorted() {
        found.push(Feature::Falls);
    }
    if !numbers.iter().rev().is_sorted() {
        found.push(Feature::Rises);
    }
    if distinct(numbers.iter().map(|number| number.to_bits())).len() < numbers.len() {
        let is_of_records = place.column.is_some_and(|column| column.width > 1);
        let oddity = if is_of_records { Oddity::EqualKeys } else { Oddity::EqualNumbers };
        found.push(Feature::Plain(oddity));
    }

    let texts: Vec<&str> =
        values.iter().filter(|value| value.number.is_none()).map(|value| &*value.text).collect();
    if distinct(&texts).len() < texts.len() {
        found.push(Feature::Plain(Oddity::EqualTexts));
    }
    if distinct(texts.iter().map(|text| text.len())).len() > 1 {
        found.push(Feature::UnequalLengths);
    }
    found
}

/// One entry for each chance that a feature had to show.
fn chances(reading: &Reading) -> Vec<(Place, Feature)> {
    let mut found: Vec<_> = list_pairs(reading).map(unequal_lists).collect();
    for (place, values) in reading.series() {
        for _ in values.iter().filter(|value| value.number.is_some()).skip(1) {
            found.extend([(place, Feature::Rises), (place, Feature::Falls)]);
        }
        for _ in values.iter().filter(|value| value.number.is_none()).skip(1) {
            found.push((place, Feature::UnequalLengths));
        }
    }
    // In the first line, the order says it better.
    for value in reading.values.iter().filter(|value| value.place.area != Area::Line(0)) {
        if value.number.is_some() && reading.first_number.is_some() {
            found.push((value.place, Feature::AboveFirstNumber));
        }
    }
    found
}

fn measures(reading: &Reading) -> Vec<((Place, Measure), f64)> {
    let mut found = Vec::new();
    for value in &reading.values {
        found.push(match value.number {
            Some(number) => ((value.place, Measure::Number), number),
            None => ((value.place, Measure::TextLength), value.text.chars().count() as f64),
        });
    }
    for sequence in &reading.sequences {
        found.push(((Place::of_area(sequence.area), Measure::ListLength), sequence.len() as f64));
    }
    found
}
