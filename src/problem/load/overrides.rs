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
    pub checker: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub exit_code: Option<ExitCodes>,
    /// These reach the loaders in their settings.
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
        comparison.extract = self.extract.clone().or(comparison.extract);
        if let Some(mode) = self.mode {
            comparison.mode = mode;
            comparison.space_sensitive &= mode == CompareMode::Tokens && self.tolerance.is_some();
            comparison.absolute_tolerance.take_if(|_| !mode.compares_tokens());
            comparison.relative_tolerance.take_if(|_| !mode.compares_tokens());
        }
        let is_whole = matches!(comparison.mode, CompareMode::Lines | CompareMode::Exact);
        match self.tolerance {
            None => Ok(comparison),
            Some(tolerance)
                if comparison.mode.compares_tokens() || is_whole && self.mode.is_none() =>
            {
                Ok(comparison.with_tolerance(tolerance))
            }
            Some(_) => Err("a float tolerance works only when tokens are compared"),
        }
    }
}

impl Overrides {
    /// The last step of loading a problem.
    pub fn apply(&self, mut problem: Problem, languages: &Languages) -> Result<Problem> {
        let limits = &mut problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.output = self.output_limit.or(limits.output);
        problem.case_setup.input_file =
            self.input_file.clone().or(problem.case_setup.input_file.take());
        problem.case_setup.output_file =
            self.output_file.clone().or(problem.case_setup.output_file.take());
        let (input, output) =
            (problem.case_setup.input_file.as_deref(), problem.case_setup.output_file.as_deref());
        problem.cases =
            problem.cases.into_iter().map(|it| it.in_files(input, output)).collect::<Vec<_>>();
        if let Some(codes) = &self.exit_code {
            set_exit_code(&mut problem, codes)?;
        }

        problem.submission.rules.sanitize |= self.sanitize;
        problem.timing.inferred &= self.time_limit.is_none();
        for settings in problem.case_setup.settings.values_mut() {
            settings.time_limit.take_if(|_| self.time_limit.is_some());
            settings.memory_limit.take_if(|_| self.memory_limit.is_some());
            settings.checker_args.take_if(|_| self.checker.is_some());
            settings.comparison =
                settings.comparison.take().map(|own| self.changed(own)).transpose()?;
        }

        if problem.check.is_interactive() {
            return self.refuse_for_interactive(&problem).map(|()| problem);
        } else if let Some(path) = &self.checker {
            problem.check = Check::Checker(Checker::at(path, Protocol::default(), languages)?);
        } else if !self.comparison.is_empty() {
            problem.warnings.extend(problem.check.programs().iter().map(|checker| {
                let path = display_path(&checker.path);
                format!("{path} is not used, since a flag sets a comparison")
            }));
            let own = match &problem.check {
                Check::Compare(comparison) => comparison.clone(),
                _ => Comparison::default(),
            };
            problem.check = Check::Compare(self.changed(own)?);
        }
        match (&mut problem.check, self.protocol) {
            (Check::Checker(checker), Some(protocol)) => checker.protocol = protocol,
            (_, Some(_)) => {
                return Err(Error::file(
                    &problem.folders.root,
                    "has no checker for --checker-protocol to apply to",
                )
                .fix("name one with --checker FILE"));
            }
            (_, None) => {}
        }
        Ok(problem)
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
