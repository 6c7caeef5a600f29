//! `[objective]`: where a run's value is found, and whether less or more is better.

use serde::Deserialize;

use crate::model::{Direction, TotalRule};
use crate::support::text::pattern::Pattern;

/// With it, cases need no answers, and a valid output is accepted whatever its value.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Objective {
    pub direction: Direction,
    /// A regular expression, whose last match (its first group, if it has one) is the value. It is
    /// sought in the checker's words; with no checker, in the output, then in standard error.
    #[cfg_attr(test, schemars(with = "String"))]
    pub pattern: Pattern,
    #[serde(default)]
    pub total: TotalRule,
}
