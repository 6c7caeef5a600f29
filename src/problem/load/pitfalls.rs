//! Warns of settings that are valid, but most likely not what their author meant.

use crate::problem::Problem;
use crate::support::text::visible;

pub fn warnings(problem: &Problem) -> Vec<String> {
    let id = visible(problem.id().as_bytes());
    let found = [unused_flags(problem)];
    found.into_iter().flatten().map(|warning| format!("{id}: {warning}")).collect()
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
