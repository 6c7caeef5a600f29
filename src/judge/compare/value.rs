//! The comparison `value`: two Python literals are equal where Python's `==` says so, but that
//! `nan` equals `nan`.

use std::cmp::Ordering;
use std::io;

use super::Mismatch;
use super::cursor::{Cursor, Open};
use super::streams::compare_streams;
use crate::judge::diff::numbers_match;
use crate::model::{Comparison, Difference};
use crate::problem::{Answer, CallResult};
use crate::support::literal::Literal;
use crate::support::text::clip;

/// So much of a value is quoted in a message.
pub const QUOTED_COLUMNS: usize = 80;
/// In a larger set or dict, items that are only nearly equal must come in the same order.
const MOST_PAIRED: usize = 1000;

pub fn compare(how: &Comparison, answer: &Answer, output: &[u8]) -> io::Result<Option<Mismatch>> {
    let expected = answer.result.clone().map(in_order);
    // A value takes far more memory than its text, and one with so many items cannot be equal.
    let is_too_long = memchr::memchr_iter(b',', output).count() > answer.text.len() + MOST_PAIRED;
    let got = if is_too_long { None } else { read(output) };
    if let (Some(expected), Some(got)) = (&expected, &got)
        && is_expected(how, expected, got)
    {
        return Ok(None);
    }

    // Both are spelled alike, so that only what counts shows as a difference.
    let expected = spelled(expected, &answer.text);
    let got = spelled(got, output);
    let open_expected: Open = &|| Ok(Box::new(&expected[..]));
    let open_got: Open = &|| Ok(Box::new(&got[..]));
    let by_lines = Comparison::default();
    let of_texts =
        compare_streams(&by_lines, &mut Cursor::new(open_expected)?, &mut Cursor::new(open_got)?)?;
    let difference = Difference::WrongValue {
        expected: clip(&expected, QUOTED_COLUMNS),
        got: clip(&got, QUOTED_COLUMNS),
    };
    Ok(Some(Mismatch::new(difference, of_texts.map(|found| found.diff).unwrap_or_default())))
}

fn read(output: &[u8]) -> Option<CallResult> {
    CallResult::parse(str::from_utf8(output).ok()?).ok().map(in_order)
}

fn spelled(result: Option<CallResult>, text: &[u8]) -> Vec<u8> {
    result.map_or_else(|| text.trim_ascii().to_vec(), |result| result.to_string().into_bytes())
}

fn is_expected(how: &Comparison, expected: &CallResult, got: &CallResult) -> bool {
    match (expected, got) {
        (CallResult::Returns(expected), CallResult::Returns(got)) => matches(how, expected, got),
        (CallResult::Raises(expected), CallResult::Raises(got)) => got.is_a(expected),
        _ => false,
    }
}

fn in_order(mut result: CallResult) -> CallResult {
    if let CallResult::Returns(value) = &mut result {
        sort_within(value);
    }
    result
}

/// Sorts each set and dict, and drops what they repeat.
fn sort_within(value: &mut Literal) {
    match value {
        Literal::List(items) | Literal::Tuple(items) => items.iter_mut().for_each(sort_within),
        Literal::Set(items) => {
            items.iter_mut().for_each(sort_within);
            items.sort_by(order);
            items.dedup_by(|one, other| order(one, other).is_eq());
        }
        Literal::Dict(entries) => {
            for (key, value) in entries.iter_mut() {
                sort_within(key);
                sort_within(value);
            }
            // A key's last value counts.
            entries.reverse();
            entries.sort_by(|(one, _), (other, _)| order(one, other));
            entries.dedup_by(|(one, _), (other, _)| order(one, other).is_eq());
        }
        _ => {}
    }
}

/// A total order of what can be a key, in which equal values tie.
fn order(one: &Literal, other: &Literal) -> Ordering {
    match (one, other) {
        (Literal::Str(one), Literal::Str(other)) => one.cmp(other),
        (Literal::Tuple(one), Literal::Tuple(other)) | (Literal::Set(one), Literal::Set(other)) => {
            let mut of_items = one.iter().zip(other).map(|(one, other)| order(one, other));
            of_items.find(|order| order.is_ne()).unwrap_or(one.len().cmp(&other.len()))
        }
        _ => match (Number::of(one), Number::of(other)) {
            (Some(one), Some(other)) => one.order(&other),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => {
                rank(one).cmp(&rank(other)).then_with(|| one.to_string().cmp(&other.to_string()))
            }
        },
    }
}

fn rank(value: &Literal) -> u8 {
    match value {
        Literal::Str(_) => 0,
        Literal::Tuple(_) => 1,
        Literal::Set(_) => 2,
        _ => 3,
    }
}

/// Both values are sorted within.
fn matches(how: &Comparison, expected: &Literal, got: &Literal) -> bool {
    let item_matches = |expected: &Literal, got: &Literal| matches(how, expected, got);
    match (expected, got) {
        (Literal::None, Literal::None) => true,
        (Literal::Str(expected), Literal::Str(got)) => {
            how.folded(expected.as_bytes()) == how.folded(got.as_bytes())
        }
        (Literal::Bytes(expected), Literal::Bytes(got)) => expected == got,
        (Literal::List(expected), Literal::List(got))
        | (Literal::Tuple(expected), Literal::Tuple(got)) => {
            match_in_order(expected, got, item_matches)
        }
        (Literal::Set(expected), Literal::Set(got)) => {
            match_in_any_order(expected, got, item_matches)
        }
        (Literal::Dict(expected), Literal::Dict(got)) => {
            match_in_any_order(expected, got, |(key, value), (got_key, got_value)| {
                item_matches(key, got_key) && item_matches(value, got_value)
            })
        }
        _ => match (Number::of(expected), Number::of(got)) {
            (Some(expected), Some(got)) => expected.matches(how, &got),
            _ => false,
        },
    }
}

fn match_in_order<T>(expected: &[T], got: &[T], matches: impl Fn(&T, &T) -> bool) -> bool {
    expected.len() == got.len() && expected.iter().zip(got).all(|(one, other)| matches(one, other))
}

/// Sorting puts equal items side by side, but not always those that are only nearly equal.
fn match_in_any_order<T>(expected: &[T], got: &[T], matches: impl Fn(&T, &T) -> bool) -> bool {
    if got.len() > MOST_PAIRED {
        return match_in_order(expected, got, matches);
    }
    let mut unpaired: Vec<_> = got.iter().collect();
    for item in expected {
        let Some(at) = unpaired.iter().position(|other| matches(item, other)) else { return false };
        unpaired.remove(at);
    }
    unpaired.is_empty()
}

/// A number of any type, by the decimal text of its parts. Equal numbers have the same texts.
struct Number {
    real: String,
    imaginary: String,
}

impl Number {
    fn of(value: &Literal) -> Option<Self> {
        let real = |real| Some(Self { real, imaginary: "0".to_owned() });
        match value {
            Literal::Bool(truth) => real(u8::from(*truth).to_string()),
            Literal::Int(digits) => real(digits.clone()),
            Literal::Float(number) => real(decimal(*number)),
            Literal::Complex { real, imaginary } => {
                Some(Self { real: decimal(*real), imaginary: decimal(*imaginary) })
            }
            _ => None,
        }
    }

    fn order(&self, other: &Self) -> Ordering {
        let size = |number: &Self| number.real.parse().unwrap_or(f64::NAN);
        let by_text = || (&self.real, &self.imaginary).cmp(&(&other.real, &other.imaginary));
        size(self).total_cmp(&size(other)).then_with(by_text)
    }

    fn matches(&self, how: &Comparison, got: &Self) -> bool {
        let part_matches = |expected: &str, got: &str| {
            expected == got || numbers_match(how, expected.as_bytes(), got.as_bytes())
        };
        part_matches(&self.real, &got.real) && part_matches(&self.imaginary, &got.imaginary)
    }
}

/// A whole number has all its digits, as an `int` of that value has.
fn decimal(number: f64) -> String {
    // Adding 0 turns -0.0 into 0.0.
    if number.fract() == 0.0 { format!("{:.0}", number + 0.0) } else { format!("{number:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::CompareMode;
    use crate::problem::Data;

    fn accepts(how: &Comparison, answer: &str, output: &str) -> bool {
        let how = Comparison { mode: CompareMode::Value, ..how.clone() };
        let answer = Answer::read(&how, &Data::Bytes(answer.into())).unwrap();
        compare(&how, &answer, output.as_bytes()).unwrap().is_none()
    }

    #[test]
    fn values_are_equal_as_in_python() {
        for (answer, output) in [
            ("[1, 0, 2]", "[True, -0.0, (2+0j)]"),
            ("1180591620717411303424", "1.1805916207174113e+21"),
            ("[nan, inf]", "[float('nan'), 1e999]"),
            ("{1, 1.0, (2, 'a'), None}", "{None, (2.0, \"a\"), True}"),
            ("{'a': 0, 'b': [2], 'a': 1}", "{'b': [2], 'a': 1}"),
            ("raises LookupError", "raises KeyError(LookupError)"),
            ("raises Exception", "raises ValueError"),
        ] {
            assert!(accepts(&Comparison::default(), answer, output), "{answer}");
        }
    }

    #[test]
    fn other_values_differ() {
        for (answer, output) in [
            ("[1]", "(1,)"),
            ("{}", "set()"),
            ("'1'", "1"),
            ("'a'", "b'a'"),
            ("0", "None"),
            ("0.3", "0.30000000000000004"),
            ("9007199254740993", "9007199254740992.0"),
            ("{1, 2}", "{1, 2, 3}"),
            ("{1: 2}", "{1: 3}"),
            ("1", "<Anything object>"),
            ("1", ""),
            ("raises KeyError", "raises LookupError"),
            ("raises Exception", "raises SystemExit(BaseException)"),
            ("raises ValueError", "'raises ValueError'"),
        ] {
            assert!(!accepts(&Comparison::default(), answer, output), "{answer}");
        }
    }

    #[test]
    fn a_tolerance_holds_within_containers() {
        let how = Comparison::default().with_tolerance(1e-6);
        assert!(accepts(&how, "{'a': [(0.3,)]}", "{'a': [(0.30000000000000004,)]}"));
        assert!(accepts(&how, "{(1, 'a'), (1, 'b')}", "{(1.0000001, 'a'), (1, 'b')}"));
        assert!(!accepts(&how, "[0.3, inf]", "[0.3, 1e308]"));
        assert!(!accepts(&how, "'0.3'", "'0.30000000000000004'"));
    }
}
