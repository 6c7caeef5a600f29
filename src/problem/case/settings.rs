//! Settings that hold for some of a problem's cases only.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use crate::model::{CompareMode, Comparison, ProblemLimits};
use crate::problem::{Case, Channel, Check, Checker, Problem};
use crate::support::units::ByteSize;

/// Each field that is set replaces the setting of the folder above, or of the problem.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseSettings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<ByteSize>,
    /// Where the problem has no checker.
    pub comparison: Option<Comparison>,
    /// For the checker and the interactor.
    pub checker_args: Option<Vec<String>>,
    pub validator_args: Option<ValidatorArgs>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum ValidatorArgs {
    All(Vec<String>),
    /// By a validator's name, with or without its extension. The others get none.
    ByName(BTreeMap<String, Vec<String>>),
}

/// The names that stand for a case: its own, its folders' from the inside out, and the empty one.
pub fn names_for(case: &str) -> Vec<&str> {
    let mut names = vec![case];
    names.extend(case.rmatch_indices('/').map(|(at, _)| &case[..at]));
    names.push("");
    names
}

impl Problem {
    /// The setting nearest to the case with this name.
    fn setting<'a, T>(
        &'a self,
        case: &str,
        pick: impl Fn(&'a CaseSettings) -> Option<T>,
    ) -> Option<T> {
        names_for(case).into_iter().find_map(|name| pick(self.case_setup.settings.get(name)?))
    }

    /// The limits that are in force. The empty name gives those of a case with none of its own.
    pub fn limits_of(&self, case: &str) -> ProblemLimits {
        ProblemLimits {
            time: self.setting(case, |own| own.time_limit).unwrap_or(self.limits.time),
            memory: self.setting(case, |own| own.memory_limit).unwrap_or(self.limits.memory),
            output: self.limits.output,
        }
    }

    /// How the case's outputs are compared, where no checker decides.
    pub fn comparison_of(&self, case: &str) -> Comparison {
        let usual = if let Check::Compare(how) = &self.check { Some(how) } else { None };
        self.setting(case, |own| own.comparison.as_ref()).or(usual).cloned().unwrap_or_default()
    }

    /// How one of the case's outputs is compared. Only the main one can be a value.
    pub fn comparison_on(&self, case: &Case, channel: Channel) -> Comparison {
        let how = self.comparison_of(&case.name);
        if how.mode == CompareMode::Value && channel != case.output_channel() {
            return Comparison::default();
        }
        how
    }

    pub fn checker_args<'a>(&'a self, checker: &'a Checker, case: &str) -> &'a [String] {
        self.setting(case, |own| own.checker_args.as_ref()).unwrap_or(&checker.args)
    }

    pub fn validator_args(&self, validator: &Path, case: &str) -> &[String] {
        match self.setting(case, |own| own.validator_args.as_ref()) {
            None => &[],
            Some(ValidatorArgs::All(args)) => args,
            Some(ValidatorArgs::ByName(args)) => [validator.file_name(), validator.file_stem()]
                .into_iter()
                .find_map(|name| args.get(name?.to_str()?))
                .map_or(&[], Vec::as_slice),
        }
    }
}
