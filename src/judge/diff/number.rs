//! Numbers under a tolerance.
//!
//! Floats decide wherever their rounding cannot matter. At the edge of the tolerance the decimal
//! digits decide, so 0.100001 is within 1e-6 of 0.1, and 10^17 + 1 is not within it of 10^17.

use crate::model::Comparison;

/// A finite number in decimal or scientific notation; `nan`, `inf` and `1e999` are only text.
pub fn parse_number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Whether both tokens are numbers, and a tolerance of `how` allows their difference.
pub fn numbers_match(how: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    let Some(expected) = Number::parse(expected) else { return false };
    let Some(actual) = Number::parse(actual) else { return false };
    let allows = |tolerance: Tolerance| tolerance.allows(&expected, &actual);
    how.absolute_tolerance.map(Tolerance::Absolute).is_some_and(allows)
        || how.relative_tolerance.map(Tolerance::Relative).is_some_and(allows)
}

/// A token and the float nearest to it.
struct Number<'a> {
    text: &'a [u8],
    value: f64,
}

impl<'a> Number<'a> {
    fn parse(text: &'a [u8]) -> Option<Self> {
        Some(Self { text, value: parse_number(text)? })
    }
}

#[derive(Clone, Copy)]
enum Tolerance {
    Absolute(f64),
    /// A share of the expected number.
    Relative(f64),
}

impl Tolerance {
    fn allows(self, expected: &Number, actual: &Number) -> bool {
        let allowed = match self {
            Self::Absolute(tolerance) => tolerance,
            Self::Relative(share) => share * expected.value.abs(),
        };
        let distance = (expected.value - actual.value).abs();
        let rounding = 8.0 * f64::EPSILON * expected.value.abs().max(actual.value.abs());
        if (distance - allowed).abs() <= rounding
            && let Some(is_within) = self.allows_exactly(expected.text, actual.text)
        {
            return is_within;
        }
        distance <= allowed
    }

    /// Decides by the decimal digits. `None` if that takes more than an `i128` holds.
    fn allows_exactly(self, expected: &[u8], actual: &[u8]) -> Option<bool> {
        let wanted = Decimal::parse(expected)?;
        let got = Decimal::parse(actual)?;
        let allowed = match self {
            Self::Absolute(tolerance) => Decimal::of_setting(tolerance)?,
            Self::Relative(share) => Decimal::of_setting(share)?.times_size_of(&wanted)?,
        };
        let unit = wanted.exponent.min(got.exponent).min(allowed.exponent);
        let distance = wanted.in_units(unit)?.checked_sub(got.in_units(unit)?)?.checked_abs()?;
        Some(distance <= allowed.in_units(unit)?)
    }
}

/// `digits` × 10^`exponent`.
struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    fn parse(number: &[u8]) -> Option<Self> {
        let number = str::from_utf8(number).ok()?;
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let mut digits = whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
        let size = digits.try_fold(0i128, |size, digit| {
            size.checked_mul(10)?.checked_add(i128::from(digit - b'0'))
        })?;
        Some(Self {
            digits: if whole.starts_with('-') { -size } else { size },
            exponent: exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?,
        })
    }

    /// A float prints as the shortest text that gives it, which is what the user wrote.
    fn of_setting(value: f64) -> Option<Self> {
        Self::parse(format!("{value:e}").as_bytes())
    }

    /// The product with the absolute value of `other`.
    fn times_size_of(&self, other: &Self) -> Option<Self> {
        Some(Self {
            digits: self.digits.checked_mul(other.digits.abs())?,
            exponent: self.exponent.checked_add(other.exponent)?,
        })
    }

    /// The number as a multiple of 10^`exponent`, which is no larger than its own unit.
    fn in_units(&self, exponent: i32) -> Option<i128> {
        self.digits.checked_mul(10i128.checked_pow(self.exponent.abs_diff(exponent))?)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    fn absolute(tolerance: f64, expected: &str, actual: &str) -> bool {
        let how = Comparison { absolute_tolerance: Some(tolerance), ..Comparison::default() };
        numbers_match(&how, expected.as_bytes(), actual.as_bytes())
    }

    fn relative(tolerance: f64, expected: &str, actual: &str) -> bool {
        let how = Comparison { relative_tolerance: Some(tolerance), ..Comparison::default() };
        numbers_match(&how, expected.as_bytes(), actual.as_bytes())
    }

    #[test]
    fn only_decimal_and_scientific_notation_are_numbers() {
        for number in ["1", "+1", "1.", "01.0", ".1e1", "10E-1"] {
            assert!(absolute(0.0, "1", number), "{number}");
        }
        for text in ["0x1", "1,0", "1f", "1e", "1_0", ".", "", "１"] {
            assert!(!absolute(100.0, "1", text), "{text}");
        }
        assert!(absolute(0.0, "0", "-0.0"));
    }

    #[test]
    fn a_difference_of_exactly_the_tolerance_is_allowed() {
        assert!(absolute(1e-6, "0.1", "0.100001"));
        assert!(!absolute(1e-6, "0.1", "0.10000100000000000001"));
        assert!(relative(0.1, "-1.1", "-1.21"));
        assert!(!relative(0.1, "-1.1", "-1.2100000000000000001"));
    }

    #[test]
    fn a_relative_tolerance_is_a_share_of_the_answer() {
        assert!(relative(0.5, "2", "1") && !relative(0.5, "1", "2"));
        assert!(!relative(0.5, "0", "1e-30"));
    }

    #[test]
    fn digits_that_a_float_would_lose_still_count() {
        assert!(!absolute(1e-6, "100000000000000000", "100000000000000001"));
        assert!(!absolute(1e-6, "1e308", "-1e308"));
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn the_edge_is_where_whole_numbers_put_it(
            units in any::<i64>(), shift in 0..60u32, off in -12..=12i64, places in 0..20i32,
        ) {
            let expected = i128::from(units >> shift);
            let text = |units: i128| format!("{units}e-{places}");
            let tolerance = text(10).parse().unwrap();
            let matched = absolute(tolerance, &text(expected), &text(expected + i128::from(off)));
            prop_assert_eq!(matched, off.abs() <= 10);
        }
    }
}
