//! Changes that a caller makes to a problem's own settings.

use std::path::PathBuf;
use std::time::Duration;

use crate::model::{CompareMode, Comparison};
use crate::problem::workspace::settings::Inputs;
use crate::problem::{Check, Checker, ExitCodes, Problem, Protocol};
use crate::program::language::Languages;
use crate::support::error::{Error, Result};
use crate::support::text::pattern::Pattern;
use crate::support::text::{display_path, visible};
use crate::support::units::ByteSize;

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<ByteSize>,
    pub output_limit: Option<ByteSize>,
    pub comparison: ComparisonChange,
    pub sanitize: bool,
    pub lenient: bool,
    pub checker: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub exit_code: Option<ExitCodes>,
    /// Not applied here: the loaders need it, and get it in their settings.
    pub inputs: Inputs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ComparisonChange {
    pub mode: Option<CompareMode>,
    pub ignore_case: bool,
    pub tolerance: Option<f64>,
    pub extract: Option<Pattern>,
}

impl ComparisonChange {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn apply(&self, mut comparison: Comparison) -> Result<Comparison, &'static str> {
        comparison.ignore_case |= self.ignore_case;
        comparison.folds_only_ascii &= !self.ignore_case;
        comparison.extract = self.extract.clone().or(comparison.extract);
        if let Some(mode) = self.mode {
            comparison.mode = mode;
            comparison.space_sensitive &= mode == CompareMode::Tokens && self.tolerance.is_some();
            if !mode.takes_tolerance() {
                comparison.absolute_tolerance = None;
                comparison.relative_tolerance = None;
            }
        }
        let Some(tolerance) = self.tolerance else { return Ok(comparison) };
        // A tolerance turns lines into tokens, unless the caller asked for lines too.
        let becomes_tokens = self.mode.is_none()
            && matches!(comparison.mode, CompareMode::Lines | CompareMode::Exact);
        if !comparison.mode.takes_tolerance() && !becomes_tokens {
            return Err("a float tolerance works only when tokens are compared");
        }
        Ok(comparison.with_tolerance(tolerance))
    }
}

impl Overrides {
    /// The last step of loading a problem.
    pub fn apply(&self, mut problem: Problem, languages: &Languages) -> Result<Problem> {
        self.apply_limits(&mut problem);
        self.apply_file_names(&mut problem);
        if let Some(codes) = &self.exit_code {
            set_exit_code(&mut problem, codes)?;
        }
        problem.submission.rules.sanitize |= self.sanitize;
        problem.case_setup.is_lenient |= self.lenient;
        for settings in problem.case_setup.settings.values_mut() {
            if self.checker.is_some() {
                settings.checker_args = None;
            }
            if let Some(own) = settings.comparison.take() {
                settings.comparison = Some(self.changed(own)?);
            }
        }
        if problem.check.is_interactive() {
            self.refuse_for_interactive(&problem)?;
        } else {
            self.apply_check(&mut problem, languages)?;
        }
        Ok(problem)
    }

    /// A caller's limit also replaces those of single cases.
    fn apply_limits(&self, problem: &mut Problem) {
        if let Some(time) = self.time_limit {
            problem.limits.time = time;
            problem.timing.inferred = false;
            for settings in problem.case_setup.settings.values_mut() {
                settings.time_limit = None;
            }
        }
        if let Some(memory) = self.memory_limit {
            problem.limits.memory = memory;
            for settings in problem.case_setup.settings.values_mut() {
                settings.memory_limit = None;
            }
        }
        problem.limits.output = self.output_limit.or(problem.limits.output);
    }

    fn apply_file_names(&self, problem: &mut Problem) {
        let setup = &mut problem.case_setup;
        setup.input_file = self.input_file.clone().or(setup.input_file.take());
        setup.output_file = self.output_file.clone().or(setup.output_file.take());
        for case in &mut problem.cases {
            case.given.input_file.clone_from(&setup.input_file);
            case.expected.output_file.clone_from(&setup.output_file);
        }
    }

    fn apply_check(&self, problem: &mut Problem, languages: &Languages) -> Result<()> {
        if let Some(path) = &self.checker {
            problem.check = Check::Checker(Checker::at(path, Protocol::default(), languages)?);
        } else if !self.comparison.is_empty() {
            for checker in problem.check.programs() {
                let path = display_path(&checker.path);
                problem
                    .warnings
                    .push(format!("{path} is not used, since a flag sets a comparison"));
            }
            let own = match &problem.check {
                Check::Compare(comparison) => comparison.clone(),
                _ if problem.function().is_some() => {
                    Comparison { mode: CompareMode::Value, ..Comparison::default() }
                }
                _ => Comparison::default(),
            };
            problem.check = Check::Compare(self.changed(own)?);
        }
        let Some(protocol) = self.protocol else { return Ok(()) };
        let Check::Checker(checker) = &mut problem.check else {
            let cause = "has no checker for --checker-protocol to apply to";
            return Err(
                Error::file(&problem.folders.root, cause).fix("name one with --checker FILE")
            );
        };
        checker.protocol = protocol;
        Ok(())
    }

    fn changed(&self, own: Comparison) -> Result<Comparison> {
        let flag = if self.comparison.mode.is_some() { "--compare" } else { "--float-tolerance" };
        let wrong = |cause| Error::input(cause).fix(format!("leave out {flag}"));
        self.comparison.apply(own).map_err(wrong)
    }

    /// An interactor is more than a way to check: without it there is no input.
    fn refuse_for_interactive(&self, problem: &Problem) -> Result<()> {
        let checks =
            self.checker.is_some() || self.protocol.is_some() || !self.comparison.is_empty();
        if checks || self.input_file.is_some() || self.output_file.is_some() {
            return Err(Error::file(
                &problem.folders.root,
                "is interactive, so its interactor decides",
            )
            .fix("leave out the flags for comparing, for a checker and for named files"));
        }
        Ok(())
    }
}

fn set_exit_code(problem: &mut Problem, codes: &ExitCodes) -> Result<()> {
    problem.case_setup.tables.set_exit_code(codes);
    for case in &mut problem.cases {
        let has_no_check = case.answers().next().is_none() && !problem.check.is_interactive();
        if *codes == ExitCodes::Any && has_no_check && !case.expected.is_unanswered {
            let name = visible(case.name.as_bytes());
            let cause = format!("the case {name} expects only an exit code, so any would pass it");
            return Err(Error::file(&problem.folders.root, cause).fix("leave out --exit-code any"));
        }
        case.expected.exit_code = Some(codes.clone());
    }
    Ok(())
}
