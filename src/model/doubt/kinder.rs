//! A change to a comparison's settings that would accept more outputs.

use serde::{Deserialize, Serialize};

use crate::model::CompareMode;

/// The settings to change. Each is named after its flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct KinderComparison {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compare: Option<CompareMode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub float_tolerance: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
}

/// How an output differs from its answer, where a kinder comparison accepts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum OverlookedDifference {
    CloseNumbers,
    LetterCase,
    LineEnds,
    Prompt,
    PromptAndLetterCase,
    Layout,
    LayoutAndLetterCase,
}

/// The modes that are ever suggested. Each accepts all that those before it accept.
const MODES_BY_KINDNESS: [CompareMode; 3] =
    [CompareMode::Lines, CompareMode::Tokens, CompareMode::Ending];

impl KinderComparison {
    pub const IGNORE_CASE: Self = Self { compare: None, float_tolerance: None, ignore_case: true };

    pub fn mode(mode: CompareMode) -> Self {
        Self { compare: Some(mode), ..Self::default() }
    }

    pub fn tolerance(tolerance: f64) -> Self {
        Self { float_tolerance: Some(tolerance), ..Self::default() }
    }

    pub fn ignoring_case(self) -> Self {
        Self { ignore_case: true, ..self }
    }

    /// Whether it passes over what a program prints before its answer.
    pub fn ignores_prompts(self) -> bool {
        self.compare == Some(CompareMode::Ending)
    }

    pub fn overlooked_difference(self) -> OverlookedDifference {
        if self.float_tolerance.is_some() {
            return OverlookedDifference::CloseNumbers;
        }
        match (self.compare, self.ignore_case) {
            (None, _) => OverlookedDifference::LetterCase,
            (Some(CompareMode::Lines), _) => OverlookedDifference::LineEnds,
            (Some(CompareMode::Ending), false) => OverlookedDifference::Prompt,
            (Some(CompareMode::Ending), true) => OverlookedDifference::PromptAndLetterCase,
            (Some(_), false) => OverlookedDifference::Layout,
            (Some(_), true) => OverlookedDifference::LayoutAndLetterCase,
        }
    }

    /// The settings that accept all that either accepts.
    pub fn merge(self, other: Self) -> Self {
        let modes = [self.compare, other.compare];
        let kindest = MODES_BY_KINDNESS.into_iter().rfind(|&mode| modes.contains(&Some(mode)));
        let tolerances = [self.float_tolerance, other.float_tolerance];
        let mut merged = Self {
            compare: kindest,
            float_tolerance: tolerances.into_iter().flatten().reduce(f64::max),
            ignore_case: self.ignore_case || other.ignore_case,
        };
        // A tolerance compares tokens anyway, so only `ending` adds anything to it.
        if merged.float_tolerance.is_some() && !merged.ignores_prompts() {
            merged.compare = None;
        }
        merged
    }

    /// Whether it accepts all that `other` accepts.
    pub fn covers(self, other: Self) -> bool {
        self.merge(other) == self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_settings_that_cases_need_add_up_to_one_that_can_be_typed() {
        let lines = KinderComparison::mode(CompareMode::Lines);
        let tokens = KinderComparison::mode(CompareMode::Tokens);
        let ending = KinderComparison::mode(CompareMode::Ending);
        let tolerance = KinderComparison::tolerance;
        for (one, other, flags) in [
            (KinderComparison::IGNORE_CASE, tokens, "--compare tokens --ignore-case"),
            (tokens, lines, "--compare tokens"),
            (tokens, ending, "--compare ending"),
            (tolerance(1e-6), tolerance(1e-3), "--float-tolerance 1e-3"),
            (tolerance(1e-4), lines, "--float-tolerance 1e-4"),
            (tolerance(1e-4), ending, "--compare ending --float-tolerance 1e-4"),
        ] {
            let merged = one.merge(other);
            assert_eq!(merged.to_string(), flags);
            assert_eq!(merged, other.merge(one));
            assert!(merged.covers(one) && merged.covers(other));
        }
    }
}
