//! The output validator's arguments: passed on to a package's own, or read as the default one does.

use std::path::Path;

use crate::model::{CompareMode, Comparison};
use crate::problem::import::config::{self, quoted};
use crate::problem::{CaseSettings, Check};
use crate::support::error::{Error, Result};

/// `path` is the file that has the flags.
pub fn apply(check: &mut Check, path: &Path, flags: &[String]) -> Result<()> {
    match check {
        Check::Compare(own) => *own = comparison(path, flags)?,
        Check::Checker(program) | Check::Interactive { interactor: program, .. } => {
            program.args = flags.to_vec();
        }
    }
    Ok(())
}

pub fn case_settings(check: &Check, path: &Path, flags: Vec<String>) -> Result<CaseSettings> {
    let mut settings = CaseSettings::default();
    match check {
        Check::Compare(_) => settings.comparison = Some(comparison(path, &flags)?),
        Check::Checker(_) | Check::Interactive { .. } => settings.checker_args = Some(flags),
    }
    Ok(settings)
}

fn comparison(path: &Path, flags: &[String]) -> Result<Comparison> {
    let mut how = Comparison {
        mode: CompareMode::Tokens,
        ignore_case: true,
        folds_only_ascii: true,
        ..Comparison::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let lacking = || config::wrong_value(path, format!("`{flag}` needs a number after it"));
            config::amount(path, flags.next().ok_or_else(lacking)?).map(Some)
        };
        match flag.as_str() {
            "case_sensitive" => how.ignore_case = false,
            "space_change_sensitive" => how.space_sensitive = true,
            "float_absolute_tolerance" => how.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => how.relative_tolerance = tolerance()?,
            "float_tolerance" => {
                how.absolute_tolerance = tolerance()?;
                how.relative_tolerance = how.absolute_tolerance;
            }
            other => {
                let cause = format!("the default validator has no flag {}", quoted(other));
                return Err(Error::file(path, cause).fix(
                    "use case_sensitive, space_change_sensitive, float_tolerance, \
                     float_absolute_tolerance or float_relative_tolerance",
                ));
            }
        }
    }
    Ok(how)
}
