//! JUnit XML, which CI systems show as a list of tests.

use std::io::{self, Write};
use std::time::Duration;

use maud::{Markup, PreEscaped, html};

use super::suites;
use super::suites::{Suite, Test, TestStatus};
use crate::model::{Report, SubmissionResult};
use crate::support::text::visible_lines;
use crate::support::units::decimal;

type Property = (&'static str, String);

pub fn render(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let suites = suites::of_report(report);
    let tests: Vec<_> = suites.iter().flat_map(|suite| &suite.tests).collect();
    let xml = html! {
        (PreEscaped(r#"<?xml version="1.0" encoding="UTF-8"?>"#)) (line(0))
        testsuites name="ojudge" tests=(tests.len()) skipped=(count(&tests, TestStatus::Skipped))
            failures=(count(&tests, TestStatus::Failed)) errors=(count(&tests, TestStatus::Error))
            time=(seconds(&tests))
        {
            @for one in &suites { (line(1)) (suite(report, one)) }
            (line(0))
        }
        (line(0))
    };
    out.write_all(xml.0.as_bytes())
}

fn suite(report: &Report, suite: &Suite) -> Markup {
    let tests: Vec<_> = suite.tests.iter().collect();
    let result = tests.iter().find_map(|test| test.case.and(test.result));
    html! {
        testsuite name=(suite.name) tests=(tests.len()) skipped=(count(&tests, TestStatus::Skipped))
            errors=(count(&tests, TestStatus::Error)) failures=(count(&tests, TestStatus::Failed))
            time=(seconds(&tests))
        {
            @if let Some(result) = result { (properties(2, &properties_of(report, result))) }
            @for one in &tests { (line(2)) (test(&suite.name, one)) }
            @if let Some(account) = result.and_then(SubmissionResult::account) {
                (line(2)) system-out { (visible_lines(account.as_bytes())) }
            }
            (line(1))
        }
    }
}

fn properties_of(report: &Report, result: &SubmissionResult) -> Vec<Property> {
    let mut all = vec![("verdict", result.verdict.code().to_owned())];
    all.extend(result.score.map(|score| ("score", decimal(score, 2))));
    all.push(("max_score", decimal(result.max_score, 2)));
    all.extend(result.total().map(|total| ("objective", total.to_string())));
    let program = (&result.problem, &result.submission, None);
    for change in report.changes() {
        if (&change.problem, &change.submission, change.case.as_ref()) == program {
            all.push((change.kind.label(), visible_lines(change.message.as_bytes())));
        }
    }
    all
}

fn test(suite: &str, test: &Test) -> Markup {
    let known = if test.known { " (known failure)" } else { "" };
    let message = || format!("{}{known}: {}", test.label, test.summary());
    let content = html! {
        @if let Some(value) = test.case.and_then(|case| case.value()) {
            (properties(3, &[("objective", value.to_string())]))
        }
        @match test.status {
            TestStatus::Passed => {}
            TestStatus::Warning => { (line(3)) system-out { (test.label) ": " (test.explanation()) } }
            TestStatus::Skipped => { (line(3)) skipped message=(test.summary()) {} }
            TestStatus::Failed => {
                (line(3)) failure message=(message()) type=(test.label) { (test.explanation()) }
            }
            TestStatus::Error => {
                (line(3)) error message=(message()) type=(test.label) { (test.explanation()) }
            }
        }
    };
    html! {
        // Jenkins takes what follows the last dot for the class, and the rest for its package.
        testcase name=(test.name) classname=(suite.replace('.', "_")) time=(seconds(&[test])) {
            @if !content.0.is_empty() { (content) (line(2)) }
        }
    }
}

fn properties(depth: usize, all: &[Property]) -> Markup {
    html! {
        (line(depth))
        properties {
            @for (name, value) in all { (line(depth + 1)) property name=(name) value=(value) {} }
            (line(depth))
        }
    }
}

/// Starts a new line, indented.
fn line(depth: usize) -> String {
    format!("\n{}", "    ".repeat(depth))
}

fn count(tests: &[&Test], status: TestStatus) -> usize {
    tests.iter().filter(|test| test.status == status).count()
}

fn seconds(tests: &[&Test]) -> String {
    let times = tests.iter().filter_map(|test| test.case).map(|case| case.used.wall_time);
    // A saved report may hold any number.
    format!("{:.3}", times.fold(Duration::ZERO, Duration::saturating_add).as_secs_f64())
}
