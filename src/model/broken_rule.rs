//! One of a problem's `[[rules]]` that a program's source does not keep.

use serde::{Deserialize, Serialize};

use crate::support::settings::deduction::Deduction;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct BrokenRule {
    /// The teacher's words for the rule.
    pub message: String,
    pub penalty: Deduction,
    /// The first file with what is forbidden. For what is required and absent, the main file.
    pub file: String,
    /// From 1. Only for what is forbidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}
