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

/// What the group's points depend on. `None` if each case simply earns its own points.
fn rule(group: &Group, groups: &[Group], result: &SubmissionResult) -> Option<String> {
    let own_cases = result.cases.iter().filter(|case| case.group == group.name);
    let own_names = first_few(own_cases.map(|case| case.name.clone()));
    let mut needs = Vec::new();
    match group.scoring {
        _ if group.case_count < 2 => {}
        Scoring::Each => {}
        Scoring::All => needs.push(format!("all of its cases together ({own_names})")),
        Scoring::Max => needs.push(format!("the best of its cases ({own_names})")),
    }
    let required = required(group, groups);
    if !required.is_empty() {
        let names: Vec<_> = required.iter().copied().collect();
        needs.push(format!("every case of {}", names.join(", ")));
    }
    if !group.requires_any.is_empty() {
        needs.push(format!("every case of one of {}", group.requires_any.join(", ")));
    }
    if needs.is_empty() {
        return None;
    }
    let of = if group.name.is_empty() { String::new() } else { format!(" of {}", group.name) };
    let mut rule = format!("The points{of} depend on {}.", needs.join(", and on "));

    let mut must_pass = required;
    if group.scoring == Scoring::All {
        must_pass.insert(&group.name);
    }
    let unpassed: Vec<_> = result
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Accepted && must_pass.contains(case.group.as_str()))
        .map(|case| case.name.clone())
        .collect();
    if !unpassed.is_empty() {
        rule += &format!(" Not passed: {}.", first_few(unpassed));
    }
    Some(rule)
}

/// The groups that `group` requires, directly or not.
fn required<'a>(group: &'a Group, groups: &'a [Group]) -> BTreeSet<&'a str> {
    let mut found = BTreeSet::new();
    let mut next: Vec<_> = group.requires.iter().collect();
    while let Some(name) = next.pop() {
        if found.insert(name.as_str()) {
            next.extend(
                groups.iter().filter(|other| other.name == *name).flat_map(|other| &other.requires),
            );
        }
    }
    found
}
