//! JUnit XML, which CI systems show as a list of tests.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::suites::{self, SuiteView, TestStatus, TestView};
use crate::model::{Report, SubmissionResult};
use crate::support::text::visible_lines;
use crate::support::units::decimal;

pub fn render(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let suites = suites::of_report(report);
    let mut xml = quick_junit::Report::new("ojudge");
    xml.set_time(wall_time(suites.iter().flat_map(|suite| &suite.tests)));
    xml.add_test_suites(suites.iter().map(|suite| test_suite(report, suite)));
    out.write_all(xml.to_string().map_err(io::Error::other)?.as_bytes())
}

fn test_suite(report: &Report, suite: &SuiteView) -> TestSuite {
    let mut xml = TestSuite::new(&suite.name);
    xml.set_time(wall_time(&suite.tests));
    xml.add_test_cases(suite.tests.iter().map(|test| test_case(&suite.name, test)));
    // A suite of cases is one program's. A suite of findings or of changes is not.
    let first_case = suite.tests.iter().find(|test| test.case.is_some());
    if let Some(result) = first_case.and_then(|test| test.result) {
        add_properties(&mut xml, report, result);
        if let Some(account) = result.account() {
            xml.set_system_out(visible_lines(account.as_bytes()));
        }
    }
    xml
}

fn add_properties(xml: &mut TestSuite, report: &Report, result: &SubmissionResult) {
    xml.add_property(("verdict", result.verdict.code()));
    if let Some(score) = result.score {
        xml.add_property(("score", decimal(score, 2).as_str()));
    }
    xml.add_property(("max_score", decimal(result.max_score, 2).as_str()));
    if let Some(total) = result.total() {
        xml.add_property(("objective", total.to_string().as_str()));
    }
    for change in report.changes() {
        let is_own = change.problem == result.problem && change.submission == result.submission;
        if is_own && change.case.is_none() {
            xml.add_property((
                change.kind.label(),
                visible_lines(change.message.as_bytes()).as_str(),
            ));
        }
    }
}

fn test_case(suite_name: &str, test: &TestView) -> TestCase {
    let mut xml = TestCase::new(&test.name, status(test));
    // Jenkins takes what follows the last dot for the class, and the rest for its package.
    xml.set_classname(suite_name.replace('.', "_"));
    xml.set_time(wall_time([test]));
    if let Some(value) = test.case.and_then(|case| case.value()) {
        xml.add_property(("objective", value.to_string().as_str()));
    }
    if test.status == TestStatus::Warning {
        xml.set_system_out(format!("{}: {}", test.label, test.explanation()));
    }
    xml
}

fn status(test: &TestView) -> TestCaseStatus {
    let kind = match test.status {
        TestStatus::Passed | TestStatus::Warning => return TestCaseStatus::success(),
        TestStatus::Skipped => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(test.summary());
            return status;
        }
        TestStatus::Failed => NonSuccessKind::Failure,
        TestStatus::Error => NonSuccessKind::Error,
    };
    let known = if test.known { " (known failure)" } else { "" };
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_message(format!("{}{known}: {}", test.label, test.summary()))
        .set_type(test.label)
        .set_description(test.explanation());
    status
}

fn wall_time<'a>(tests: impl IntoIterator<Item = &'a TestView<'a>>) -> Duration {
    // A saved report may hold any number, so the sum must not overflow.
    tests
        .into_iter()
        .filter_map(|test| test.case)
        .map(|case| case.used.wall_time)
        .fold(Duration::ZERO, Duration::saturating_add)
}
