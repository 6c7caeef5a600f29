//! One of a problem's `[[rules]]`.

use regex::Regex;

use crate::support::settings::deduction::Deduction;

#[derive(Clone, Debug)]
pub struct SourceRule {
    pub demand: Demand,
    pub pattern: Regex,
    pub message: String,
    pub penalty: Deduction,
}

#[derive(Clone, Copy, Debug)]
pub enum Demand {
    Forbid,
    Require,
}

impl Demand {
    /// As in `problem.toml`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Forbid => "forbid",
            Self::Require => "require",
        }
    }
}
