//! The number that a solver is to make as small, or as large, as it can.

use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Less is better.
    Min,
    /// More is better.
    Max,
}

/// How a gate weighs the cases' values together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum TotalRule {
    /// The sum of the values.
    #[default]
    Sum,
    /// The mean of each case's ratio to its old value, so that small cases count as large ones do.
    Relative,
}

impl TotalRule {
    pub fn is_sum(&self) -> bool {
        *self == Self::Sum
    }
}

/// A case's value, or a sum of them. There is none where a case did not pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ObjectiveValue(pub Option<f64>);

impl ObjectiveValue {
    /// A sum that is the same in any order, and without the rounding error that a sum of fractions leaves.
    pub fn sum(values: impl IntoIterator<Item = f64>) -> f64 {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        // Adding zero turns -0 into 0.
        let sum = values.iter().sum::<f64>() + 0.0;
        if sum.fract() == 0.0 {
            return sum;
        }
        // Rounds to 14 significant digits.
        format!("{sum:.13e}").parse().unwrap_or(sum)
    }

    /// Reads `null` as `Some`, where serde would give `None`. `null` stands for a case that failed,
    /// and an absent field for a problem without an objective.
    pub(super) fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Self>, D::Error> {
        Self::deserialize(from).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_keeps_every_digit_of_whole_numbers_and_no_rounding_error_of_fractions() {
        assert_eq!(ObjectiveValue::sum([9e15, 1.0]), 9_000_000_000_000_001.0);
        assert_eq!(ObjectiveValue::sum([0.1, 0.2]), 0.3);
        assert_eq!(ObjectiveValue::sum([1e-12, 2e-12]), 3e-12);
    }
}
