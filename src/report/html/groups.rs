//! What each group of cases earned, and what its points depend on.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::widgets::{out_of, text};
use crate::model::{Group, ProblemInfo, Scoring, SubmissionResult, Verdict};
use crate::support::text::first_few;

pub fn render(result: &SubmissionResult, problem: Option<&ProblemInfo>) -> Markup {
    let groups = problem.map_or(&[][..], |problem| &problem.groups);
    let counting = groups.iter().filter(|group| group.points > 0.0 && !result.groups.is_empty());
    html! {
        @if result.groups.len() > 1 {
            ul.groups aria-label="Points by group" {
                @for group in result.groups.iter().filter(|group| group.max_score > 0.0) {
                    li.short[group.score < group.max_score] {
                        (text(&group.name)) " " (out_of(Some(group.score), group.max_score))
                    }
                }
            }
        }
        ul.rules.faint {
            @for rule in counting.filter_map(|group| rule(group, groups, result)) { li { (text(&rule)) } }
        }
    }
}

/// `None` if each case simply earns its own points.
fn rule(group: &Group, groups: &[Group], result: &SubmissionResult) -> Option<String> {
    let required = required(group, groups);
    let its_cases = result.cases.iter().filter(|case| case.group == group.name);
    let its_cases = first_few(its_cases.map(|case| case.name.clone()));
    let own = match group.scoring {
        _ if group.case_count < 2 => None,
        Scoring::Each => None,
        Scoring::All => Some(format!("all of its cases together ({its_cases})")),
        Scoring::Max => Some(format!("the best of its cases ({its_cases})")),
    };
    let others = (!required.is_empty())
        .then(|| format!("every case of {}", Vec::from_iter(required.clone()).join(", ")));
    let needs = Some(own.into_iter().chain(others).collect::<Vec<_>>());
    let needs = needs.filter(|needs| !needs.is_empty())?.join(", and on ");
    let counts =
        |name: &str| required.contains(name) || name == group.name && group.scoring == Scoring::All;
    let failed =
        result.cases.iter().filter(|it| it.verdict != Verdict::Accepted && counts(&it.group));
    let failed = match first_few(failed.map(|case| case.name.clone())).as_str() {
        "" => String::new(),
        names => format!(" Not passed: {names}."),
    };
    let of = if group.name.is_empty() { String::new() } else { format!(" of {}", group.name) };
    Some(format!("The points{of} depend on {needs}.{failed}"))
}

/// The groups that `group` requires, directly or not.
fn required<'a>(group: &'a Group, groups: &'a [Group]) -> BTreeSet<&'a str> {
    let (mut found, mut next) = (BTreeSet::new(), Vec::from_iter(&group.requires));
    while let Some(name) = next.pop() {
        if found.insert(name.as_str()) {
            next.extend(groups.iter().filter(|it| it.name == *name).flat_map(|it| &it.requires));
        }
    }
    found
}
