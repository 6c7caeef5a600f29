//! Turns a checker's score into the share of a case's points that it earns.

use crate::model::ScoreFault;
use crate::problem::ScoreUnit;
use crate::support::text::clip;

/// A checker that prints a rounded full score must still give full credit.
const SLACK: f64 = 1e-6;
const QUOTED_COLUMNS: usize = 40;

/// The credit, from 0 to 1, for the number that `text` starts with.
pub fn credit(text: &str, unit: ScoreUnit, worth: f64) -> Result<f64, ScoreFault> {
    let word = text.split_whitespace().next().unwrap_or_default();
    let score = clip(word.as_bytes(), QUOTED_COLUMNS);
    let number = match word.parse::<f64>() {
        Ok(number) if number.is_finite() && number >= 0.0 => number,
        _ => return Err(ScoreFault::Invalid { score }),
    };
    let full = match unit {
        ScoreUnit::Ignored => return Ok(1.0),
        ScoreUnit::Auto | ScoreUnit::Share if number <= 1.0 => 1.0,
        ScoreUnit::Share | ScoreUnit::Percent => 100.0,
        // A sample is worth nothing, and its checker does not know that.
        ScoreUnit::Auto | ScoreUnit::Points if worth == 0.0 => {
            return Ok(if number > 0.0 { 1.0 } else { 0.0 });
        }
        ScoreUnit::Auto | ScoreUnit::Points => worth,
    };
    let credit = number / full;
    if (credit - 1.0).abs() <= SLACK {
        Ok(1.0)
    } else if credit < 1.0 {
        Ok(credit)
    } else {
        Err(ScoreFault::TooHigh { score, full })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ScoreUnit::*;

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
