//! How a program's passing cases together compare with the old program's.

use serde::{Deserialize, Serialize};

use super::{Direction, ObjectiveValue};

/// With no limit to decide on, times this close count as similar.
const SIMILAR: f64 = 1.05;

/// The totals over the cases that pass in both runs. A shard's report counts only its own cases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Total {
    pub problem: String,
    pub submission: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<ObjectiveChange>,
    /// Under `total = "relative"`. The gate then goes by this, and not by the objective's sums.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relative: Option<MeanRatio>,
    /// Under `--against` only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<TimeRatio>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ObjectiveChange {
    pub direction: Direction,
    #[cfg_attr(test, schemars(with = "serde_json::Number"))]
    pub before: f64,
    #[cfg_attr(test, schemars(with = "serde_json::Number"))]
    pub after: f64,
}

/// The mean, over some cases, of each one's new value divided by its old one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct MeanRatio {
    pub mean: f64,
    pub cases: usize,
    /// How many cases were 0 and got worse. No gain makes up for one.
    pub worse_from_zero: usize,
}

/// The new program's CPU time over the old one's. Each figure is a median of the rounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TimeRatio {
    pub before_ms: f64,
    pub after_ms: f64,
    pub ratio: f64,
    /// The lower end of the ratio's 95% interval, unless there were too few rounds.
    pub low: Option<f64>,
    /// The upper end of that interval.
    pub high: Option<f64>,
    /// In each round, both programs ran once on every case.
    pub rounds: usize,
    /// No case grew by more than start-up alone can cause.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub within_start_up: bool,
}

impl ObjectiveChange {
    /// By how much the total got worse; below 0 if it got better.
    pub fn loss(self) -> f64 {
        match self.direction {
            Direction::Min => self.after - self.before,
            Direction::Max => self.before - self.after,
        }
    }
}

impl MeanRatio {
    /// One case's ratio. It is above 1 if the value grew, also from below 0.
    pub fn of_case(value: ObjectiveChange) -> Self {
        // Growth is bounded, so that a report holds no infinite number.
        const MOST_GROWTH: f64 = 1e100;
        let ObjectiveChange { before, after, .. } = value;
        let growth = if after == before {
            0.0
        } else if before == 0.0 {
            after.signum()
        } else {
            ((after - before) / before.abs()).clamp(-MOST_GROWTH, MOST_GROWTH)
        };
        let is_worse_from_zero = before == 0.0 && value.loss() > 0.0;
        Self { mean: 1.0 + growth, cases: 1, worse_from_zero: usize::from(is_worse_from_zero) }
    }

    /// The mean of all the parts' cases. `None` without any.
    pub fn join(parts: &[Self]) -> Option<Self> {
        let cases: usize = parts.iter().map(|part| part.cases).sum();
        if cases == 0 {
            return None;
        }
        let sum = ObjectiveValue::sum(parts.iter().map(|part| part.mean * part.cases as f64));
        let worse_from_zero = parts.iter().map(|part| part.worse_from_zero).sum();
        Some(Self { mean: sum / cases as f64, cases, worse_from_zero })
    }
}

impl TimeRatio {
    /// Whether the interval lies on one side of the limit. Without one, whether it shows the new
    /// program to be slower, faster or similar.
    pub fn is_decided(&self, max_slowdown: Option<f64>) -> bool {
        let Some((low, high)) = self.interval() else { return false };
        if let Some(limit) = max_slowdown {
            return low > limit || high <= limit;
        }
        let is_similar = low >= 1.0 / SIMILAR && high <= SIMILAR;
        low > 1.0 || high < 1.0 || is_similar
    }

    /// Whether the whole interval is past the limit.
    pub fn is_past(&self, max_slowdown: Option<f64>) -> bool {
        self.low.zip(max_slowdown).is_some_and(|(low, limit)| low > limit)
    }

    /// Whether the ratio itself is past the limit, by more than start-up can cause.
    pub fn seems_past(&self, max_slowdown: Option<f64>) -> bool {
        max_slowdown.is_some_and(|limit| self.ratio > limit) && !self.within_start_up
    }

    /// Whether more rounds would say little more, whatever the ratio is compared with.
    pub fn is_precise(&self) -> bool {
        self.interval().is_some_and(|(low, high)| high <= low * SIMILAR * SIMILAR)
    }

    fn interval(&self) -> Option<(f64, f64)> {
        self.low.zip(self.high)
    }
}
