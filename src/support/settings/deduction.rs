//! What a penalty takes off: a number of points, or a share of those earned.

use std::fmt;

use serde::{Deserialize, Serialize};
use toml::Value;

use crate::support::units::decimal;

/// Written as `5` or `"10%"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Deduction {
    Points(f64),
    Percent(f64),
}

impl Deduction {
    pub const ALL: Self = Self::Percent(100.0);

    /// Reads `5` or `10%`.
    pub fn parse(text: &str) -> Option<Self> {
        match text.strip_suffix('%') {
            Some(number) => {
                let percent = number.trim().parse().ok()?;
                (0.0..=100.0).contains(&percent).then_some(Self::Percent(percent))
            }
            None => {
                let points = text.parse().ok()?;
                (0.0..1e9).contains(&points).then_some(Self::Points(points))
            }
        }
    }

    /// Never more than was earned.
    pub fn points_off(self, earned: f64) -> f64 {
        match self {
            Self::Points(points) => earned.min(points),
            Self::Percent(percent) => earned * percent / 100.0,
        }
    }

    pub fn percent(self) -> Option<f64> {
        match self {
            Self::Points(_) => None,
            Self::Percent(percent) => Some(percent),
        }
    }

    pub fn times(self, count: u32) -> Self {
        match self {
            Self::Points(points) => Self::Points(points * f64::from(count)),
            Self::Percent(percent) => Self::Percent((percent * f64::from(count)).min(100.0)),
        }
    }
}

impl TryFrom<Value> for Deduction {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let deduction = match &value {
            Value::String(share) if share.ends_with('%') => Self::parse(share),
            Value::Integer(_) | Value::Float(_) => Self::parse(&value.to_string()),
            _ => None,
        };
        deduction
            .ok_or("a penalty is a number of points, as in 5, or a share up to 100%, as in \"10%\"")
    }
}

impl From<Deduction> for Value {
    fn from(deduction: Deduction) -> Self {
        match deduction {
            Deduction::Points(points) => points.into(),
            Deduction::Percent(percent) => format!("{percent}%").into(),
        }
    }
}

impl fmt::Display for Deduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Points(points) => write!(f, "{} points", decimal(points, 2)),
            Self::Percent(percent) => write!(f, "{}%", decimal(percent, 2)),
        }
    }
}
