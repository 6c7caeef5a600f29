//! The kinds of value in an adjustments file, each of which refuses what cannot be meant.

use std::fmt;

use serde::Deserialize;
use toml::Value;

use crate::support::units::decimal;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(pub f64);

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Self, Self::Error> {
        (0.0..1e9).contains(&points).then_some(Self(points)).ok_or("points are a number, 0 or more")
    }
}

/// Whole days: a part of one counts as one.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Days(pub u32);

impl TryFrom<f64> for Days {
    type Error = &'static str;

    fn try_from(days: f64) -> Result<Self, Self::Error> {
        let begun = (0.0..1e4).contains(&days).then(|| Self(days.ceil() as u32));
        begun.ok_or("`days_late` is a number of days, 0 or more")
    }
}

/// A student's id, which needs no quotes if it is a number.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Id(pub String);

impl TryFrom<Value> for Id {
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
    amount: f64,
    /// The amount is a percentage of the points earned.
    is_share: bool,
    /// It is taken once for each day begun.
    pub is_daily: bool,
}

impl TryFrom<Value> for Penalty {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let of_text = |text: &str| {
            let text = text.split_whitespace().collect::<String>().to_lowercase();
            let once = text.strip_suffix("/day");
            let share = once.unwrap_or(&text).strip_suffix('%');
            let Points(amount) = share.or(once)?.parse::<f64>().ok()?.try_into().ok()?;
            let penalty = Self { amount, is_share: share.is_some(), is_daily: once.is_some() };
            (share.is_none() || amount <= 100.0).then_some(penalty)
        };
        let of_points = |Points(amount)| Self { amount, is_share: false, is_daily: false };
        let penalty = match value {
            Value::String(text) => of_text(&text),
            number => number.try_into().ok().map(of_points),
        };
        penalty.ok_or(
            "a penalty is a number of points, as in 5, or a share up to 100%, as in \"10%\"; \
             by the day, it is \"5/day\" or \"10%/day\"",
        )
    }
}

impl Penalty {
    /// What it comes to for one who is so many days late.
    pub fn after(self, days: u32) -> Self {
        let amount = self.amount * if self.is_daily { days.into() } else { 1.0 };
        let amount = if self.is_share { amount.min(100.0) } else { amount };
        Self { amount, is_daily: false, ..self }
    }

    /// The points taken off; never more than were earned.
    pub fn on(self, earned: f64) -> f64 {
        earned.min(if self.is_share { earned * self.amount / 100.0 } else { self.amount })
    }
}

impl fmt::Display for Penalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", decimal(self.amount, 2), if self.is_share { "%" } else { " points" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_penalty_grows_by_the_day_only_if_it_says_so_and_never_passes_what_was_earned() {
        let taken = |text: &str, days| {
            Penalty::try_from(Value::from(text)).ok().map(|penalty| penalty.after(days).on(50.0))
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
