//! Refuses a tolerance such as `1e6` in place of `1e-6`, or a count of digits.

use crate::model::Comparison;
use crate::problem::{Check, Problem};
use crate::support::error::{Error, Result};

pub fn require_narrow(problem: &Problem) -> Result<()> {
    let Check::Compare(usual) = &problem.check else { return Ok(()) };
    let of_cases = problem.case_setup.settings.values().filter_map(|own| own.comparison.as_ref());
    match [usual].into_iter().chain(of_cases).find_map(too_wide) {
        Some(tolerance) if !problem.case_setup.is_lenient => {
            let cause = format!("a tolerance of {tolerance} accepts numbers that are far off");
            Err(Error::file(&problem.folders.root, cause).fix(
                "write the error that is allowed, as in 1e-6 for six digits; if this one is meant, \
                 pass --lenient, or set `lenient = true` under [check]",
            ))
        }
        _ => Ok(()),
    }
}

fn too_wide(comparison: &Comparison) -> Option<f64> {
    let relative = comparison.relative_tolerance.filter(|&tolerance| tolerance >= 1.0);
    let absolute = comparison.absolute_tolerance.filter(|&tolerance| tolerance > 1.0);
    relative.or(absolute)
}
