//! `free_cases`: the cases that count as passed for everyone who has a score.

use toml::Spanned;

use super::adjustments::Adjustments;
use crate::problem::Problem;
use crate::support::error::Result;
use crate::support::text::nearest;

/// Notes in each of the `problems` which of its cases are free. `other_problems` are the ids of
/// those that are not graded now.
pub fn set(
    adjustments: &Adjustments,
    problems: &mut [Problem],
    other_problems: &[String],
) -> Result<()> {
    let is_only_problem = problems.len() == 1;
    for written in &adjustments.free_cases {
        let name = written.get_ref();
        let mut is_known = other_problems.iter().any(|id| below(id, name).is_some());
        for problem in problems.iter_mut() {
            let own_name = below(problem.id(), name);
            let found = problem.cases.iter().find(|case| {
                own_name == Some(&case.name) || (is_only_problem && case.name == *name)
            });
            if let Some(case) = found {
                problem.info.free_cases.push(case.name.clone());
                is_known = true;
            }
        }
        if !is_known {
            let error = adjustments.error_at(written, &format!("there is no case `{name}`"));
            return Err(error.fix(advice(written, problems)));
        }
    }
    Ok(())
}

/// `secret/7`, from `maze/secret/7`.
fn below<'a>(problem: &str, name: &'a str) -> Option<&'a str> {
    name.strip_prefix(problem)?.strip_prefix('/')
}

fn advice(written: &Spanned<String>, problems: &[Problem]) -> String {
    let [only] = problems else {
        return format!("start with the problem's id, as in \"{}/secret/7\"", problems[0].id());
    };
    match nearest(written.get_ref(), only.cases.iter().map(|case| case.name.as_str())) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "write the name as the class page has it".to_owned(),
    }
}
