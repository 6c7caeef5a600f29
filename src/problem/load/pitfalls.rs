//! Warns of settings that are valid, but most likely not what their author meant.

use crate::model::Comparison;
use crate::problem::{Check, Problem};
use crate::support::text::visible;

pub fn warnings(problem: &Problem) -> Vec<String> {
    let id = visible(problem.id().as_bytes());
    let found = [wide_tolerance(problem), unused_flags(problem)];
    found.into_iter().flatten().map(|warning| format!("{id}: {warning}")).collect()
}

/// Finds a tolerance such as `1e6` in place of `1e-6`, or a count of digits.
fn wide_tolerance(problem: &Problem) -> Option<String> {
    let Check::Compare(usual) = &problem.check else { return None };
    let of_cases = problem.case_setup.settings.values().filter_map(|own| own.comparison.as_ref());
    let tolerance = [usual].into_iter().chain(of_cases).find_map(too_wide)?;
    Some(format!(
        "a tolerance of {tolerance} accepts numbers that are far off; it is the error that is \
         allowed, as in 1e-6 for six digits"
    ))
}

fn too_wide(comparison: &Comparison) -> Option<f64> {
    let relative = comparison.relative_tolerance.filter(|&tolerance| tolerance >= 1.0);
    let absolute = comparison.absolute_tolerance.filter(|&tolerance| tolerance > 1.0);
    relative.or(absolute)
}

fn unused_flags(problem: &Problem) -> Option<String> {
    let mut tables = problem.submission.rules.language_tables.values();
    if problem.submission.project.is_none() || !tables.any(|table| table.contains_key("flags")) {
        return None;
    }
    let warning = "`flags` under [languages] do not reach a project; put them into its `build`, \
                   as in \"make CFLAGS=-ansi\", or into a supplied makefile";
    Some(warning.to_owned())
}
