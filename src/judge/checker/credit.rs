//! Turns a checker's score into the share of a case's points that it earns.

use crate::problem::ScoreUnit;
use crate::support::error::{Error, Result};
use crate::support::text::clip;
use crate::support::units::decimal;

/// A checker that prints a rounded full score must still give full credit.
const SLACK: f64 = 1e-6;

/// From 0 to 1, for the number that `text` starts with. The error says what the checker did.
pub fn credit(text: &str, unit: ScoreUnit, worth: f64) -> Result<f64> {
    let word = text.split_whitespace().next().unwrap_or_default();
    let number = word.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
    let shown = clip(word.as_bytes(), 40);
    let wrong = || Error::tool(format!("gave the score `{shown}`, which is no number from 0 up"));
    let number = number.ok_or_else(wrong)?;
    let full = match unit {
        ScoreUnit::Ignored => return Ok(1.0),
        ScoreUnit::Auto | ScoreUnit::Share if number <= 1.0 => 1.0,
        ScoreUnit::Share | ScoreUnit::Percent => 100.0,
        // A sample is worth nothing, and its checker does not know that.
        ScoreUnit::Auto | ScoreUnit::Points if worth == 0.0 => return Ok((number > 0.0).into()),
        ScoreUnit::Auto | ScoreUnit::Points => worth,
    };
    match number / full {
        credit if (credit - 1.0).abs() <= SLACK => Ok(1.0),
        credit if credit < 1.0 => Ok(credit),
        _ => Err(Error::tool(format!("gave the score {shown}, out of {}", decimal(full, 6)))),
    }
}

#[cfg(test)]
mod tests {
    use ScoreUnit::*;

    use super::*;

    #[test]
    fn a_number_is_read_in_its_unit() {
        for (text, unit, expected) in [
            ("0.5 close", Auto, 0.5),
            ("5", Auto, 0.25),
            ("5", Share, 0.05),
            ("1", Share, 1.0),
            ("1", Percent, 0.01),
            ("1", Points, 0.05),
            ("19.9999999", Points, 1.0),
            ("1e9", Ignored, 1.0),
        ] {
            assert_eq!(credit(text, unit, 20.0).unwrap(), expected, "{text} {unit:?}");
        }
    }

    #[test]
    fn what_is_no_score_or_too_high_is_refused() {
        for text in ["", "half", "nan", "inf", "-1", "21"] {
            assert!(credit(text, Auto, 20.0).is_err(), "{text}");
        }
    }
}
