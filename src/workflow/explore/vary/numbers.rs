//! Changes an input's numbers: to ties, zeros, neighbours, other signs and sizes, and the
//! reference's constants.

use fastrand::Rng;

use super::Original;
use crate::workflow::explore::format::Value;
use crate::workflow::explore::input::Edit;

/// Where the usual types of integers end, and round numbers at which statements do.
const ENDS_OF_RANGES: [f64; 8] = [100.0, 255.0, 1e3, 32_768.0, 1e5, 1e6, 1e9, 2_147_483_647.0];

/// Changes `value`, or a series of numbers that it is in.
pub fn edit(original: &Original, value: &Value, rng: &mut Rng) -> Option<Edit> {
    let mut series = original.reading.series();
    series.retain(|(_, values)| values.iter().any(|other| other.span == value.span));
    let Some((_, mut values)) = rng.choice(series) else {
        return Some(vec![value.set_number(other_number(original, value, &[], rng)?)]);
    };
    values.retain(|other| other.number.is_some());
    if rng.bool() {
        return Some(vec![value.set_number(other_number(original, value, &values, rng)?)]);
    }

    let old: Vec<f64> = values.iter().filter_map(|other| other.number).collect();
    let mut new = other_series(original, value, &old, rng)?;
    if rng.f64() < 0.5 {
        put_in_order_of(&mut new, &old);
    }
    Some(values.iter().zip(new).map(|(value, number)| value.set_number(number)).collect())
}

/// A number to put in place of `value`. Its `fellows` are those of its series.
pub fn other_number(
    original: &Original,
    value: &Value,
    fellows: &[&Value],
    rng: &mut Rng,
) -> Option<f64> {
    let own = value.number?;
    let unit = 10_f64.powi(-(value.decimal_places() as i32));
    let step = if rng.bool() { unit } else { -unit };
    let seen = &original.format.pool(value.place).numbers;
    let fellow = match rng.choice(fellows) {
        Some(fellow) if rng.f64() < 0.8 => fellow.number,
        _ => rng.choice(&original.reading.values)?.number,
    };
    Some(match rng.usize(..20) {
        0..=2 => fellow?,
        3 => fellow? + step,
        4 => fellow? * f64::from(rng.u8(2..5)),
        5 => 0.0,
        6 => f64::from(rng.u8(1..4)),
        7 => own + step,
        8 | 9 => -own,
        10 => *rng.choice(seen)?,
        11 | 12 => (seen.first()? + rng.f64() * (seen.last()? - seen.first()?)).round(),
        13 | 14 => rng.choice(&original.constants.numbers)? + step * f64::from(rng.u8(..2)),
        15 => own * 10.0,
        16 => own * own,
        17 => (own / 10.0).trunc(),
        18 => with_other_digit(own, rng),
        _ => rng.choice(ENDS_OF_RANGES)? - f64::from(rng.u8(..2)),
    })
}

/// The number with one of its digits replaced, often by a zero.
fn with_other_digit(number: f64, rng: &mut Rng) -> f64 {
    let size = number.abs();
    let weight = 10_f64.powi(rng.i32(0..=size.max(1.0).log10() as i32));
    let old = (size / weight).floor() % 10.0;
    let new = if rng.bool() { 0.0 } else { f64::from(rng.u8(1..10)) };
    (size + (new - old) * weight).copysign(number)
}

fn other_series(
    original: &Original,
    value: &Value,
    old: &[f64],
    rng: &mut Rng,
) -> Option<Vec<f64>> {
    let seen = &original.format.pool(value.place).numbers;
    let mut new = old.to_vec();
    match rng.usize(..8) {
        0 => new.swap(rng.usize(..old.len()), rng.usize(..old.len())),
        1 => new.fill(value.number?),
        2 => new.iter_mut().for_each(|number| *number = -*number),
        3 => {
            let shift = other_number(original, value, &[], rng)? - value.number?;
            new.iter_mut().for_each(|number| *number += shift);
        }
        4 => new.iter_mut().for_each(|number| *number *= 10.0),
        // Drawing from a few values gives every pattern of ties.
        5 | 6 => {
            let few = rng.choose_multiple(old, 3);
            new.fill_with(|| *few[rng.usize(..few.len())]);
        }
        _ => {
            let (least, most) = (*seen.first()?, *seen.last()?);
            new.fill_with(|| least + rng.f64() * (most - least));
        }
    }
    Some(new)
}

/// Sorts `numbers` if the `model` rises or falls throughout.
fn put_in_order_of(numbers: &mut [f64], model: &[f64]) {
    if model.is_sorted() {
        numbers.sort_by(f64::total_cmp);
    } else if model.iter().rev().is_sorted() {
        numbers.sort_by(|one, other| other.total_cmp(one));
    }
}
