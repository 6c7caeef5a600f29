//! The kinds of value in an adjustments file, each of which refuses what cannot be meant.

use serde::Deserialize;
use toml::Value;

use crate::support::settings::deduction::Deduction;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(pub f64);

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Self, Self::Error> {
        if !(0.0..1e9).contains(&points) {
            return Err("points are a number, 0 or more");
        }
        Ok(Self(points))
    }
}

/// Whole days: a part of one counts as one.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Days(pub u32);

impl TryFrom<f64> for Days {
    type Error = &'static str;

    fn try_from(days: f64) -> Result<Self, Self::Error> {
        if !(0.0..1e4).contains(&days) {
            return Err("`days_late` is a number of days, 0 or more");
        }
        Ok(Self(days.ceil() as u32))
    }
}

/// A student's id, which needs no quotes if it is a number.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct StudentId(pub String);

impl TryFrom<Value> for StudentId {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(id) if !id.trim().is_empty() => Ok(Self(id)),
            Value::Integer(id) => Ok(Self(id.to_string())),
            _ => Err("this is a student's id, as in \"201\""),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Penalty {
    amount: Deduction,
    /// The amount is taken once for each day begun.
    pub is_daily: bool,
}

impl TryFrom<Value> for Penalty {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let penalty = match value {
            Value::String(text) => Self::parse(&text),
            number => Deduction::try_from(number).ok().map(Self::once),
        };
        penalty.ok_or(
            "a penalty is a number of points, as in 5, or a share up to 100%, as in \"10%\"; \
             by the day, it is \"5/day\" or \"10%/day\"",
        )
    }
}

impl Penalty {
    fn once(amount: Deduction) -> Self {
        Self { amount, is_daily: false }
    }

    /// Reads `10%`, `10%/day` or `5/day`. Plain points are written as a number, not as text.
    fn parse(text: &str) -> Option<Self> {
        let text = text.split_whitespace().collect::<String>().to_lowercase();
        match text.strip_suffix("/day") {
            Some(amount) => Some(Self { amount: Deduction::parse(amount)?, is_daily: true }),
            None => Deduction::try_from(Value::from(text)).ok().map(Self::once),
        }
    }

    /// The whole penalty of a student who is so many days late.
    pub fn after_days(self, days: u32) -> Deduction {
        if self.is_daily { self.amount.times(days) } else { self.amount }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_penalty_grows_by_the_day_only_if_it_says_so_and_never_passes_what_was_earned() {
        let taken = |text: &str, days| {
            Penalty::try_from(Value::from(text))
                .ok()
                .map(|penalty| penalty.after_days(days).points_off(50.0))
        };
        assert_eq!(taken("10%", 3), Some(5.0));
        assert_eq!(taken("10%/day", 3), Some(15.0));
        assert_eq!(taken(" 10 % / Day", 11), Some(50.0));
        assert_eq!(taken("7.5/day", 2), Some(15.0));
        assert_eq!(taken("20/day", 3), Some(50.0));
        for text in ["10", "101%/day", "-1%/day", "10%/week", "/day", "nan%", "inf/day"] {
            assert_eq!(taken(text, 1), None, "{text}");
        }
    }
}
