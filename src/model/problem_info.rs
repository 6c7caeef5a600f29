//! What a report says of a problem: its groups and their points.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Direction, StoredDigest, TotalRule};
use crate::support::units::tidy;

/// As much of a problem as scoring and rendering need.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ProblemInfo {
    pub id: String,
    pub title: String,
    /// Taken from the binary, not from the user's files.
    pub bundled: bool,
    /// How many cases the problem has, whether they were run or not.
    pub case_count: usize,
    /// Under `--unanswered skip`: the inputs that were left out, and are not among its cases.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unanswered: usize,
    /// Never empty: a problem without groups has one, with an empty name.
    pub groups: Vec<Group>,
    /// In `grade` only: the names of the cases that count as passed for everyone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub free_cases: Vec<String>,
    /// Only if the problem has an objective.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// How a gate weighs the objective's values. If absent, by their sum.
    #[serde(default, skip_serializing_if = "TotalRule::is_sum")]
    pub total: TotalRule,
    /// A digest of the cases, limits, comparison and points. Only in a report that is saved as JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub digest: Option<StoredDigest>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl ProblemInfo {
    pub fn points(&self) -> f64 {
        tidy(self.groups.iter().map(|group| group.points).sum())
    }

    /// What follows the problem's name in a heading.
    pub fn origin(&self) -> &'static str {
        if self.bundled { " (bundled problem)" } else { "" }
    }
}

/// Cases that earn points together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// How many cases the group has, whether they were run or not.
    pub case_count: usize,
    /// The group earns nothing unless every case of these groups passes, and of all that they require.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
    /// If there are any, the group earns nothing unless every case of one of these groups passes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires_any: Vec<String>,
    /// Under `Each`: the cases with points of their own, by name. The others share what is left.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub case_points: BTreeMap<String, f64>,
}

impl Group {
    /// The points that full credit on this case stands for.
    pub fn worth(&self, case: &str) -> f64 {
        match self.scoring {
            Scoring::Each => self.shares()(case),
            Scoring::All | Scoring::Max => self.points,
        }
    }

    /// A function from a case's name to its part of the points.
    pub fn shares(&self) -> impl Fn(&str) -> f64 {
        let left = (self.points - self.case_points.values().sum::<f64>()).max(0.0);
        let even = left / self.case_count.saturating_sub(self.case_points.len()).max(1) as f64;
        move |case| self.case_points.get(case).copied().unwrap_or(even)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The points are shared between the cases.
    #[default]
    Each,
    /// The worst case decides: all or nothing, unless a checker gives partial credit.
    #[serde(alias = "min")]
    All,
    /// The best case decides.
    Max,
}
