//! JUnit XML, which CI systems show as a list of tests.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::suites::{self, Suite, Test, TestStatus};
use crate::model::Report;
use crate::support::text::visible_lines;
use crate::support::units::decimal;

pub fn render(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut xml = quick_junit::Report::new("ojudge");
    xml.add_test_suites(suites::of_report(report).iter().map(|one| suite(report, one)));
    xml.set_time(xml.test_suites.iter().filter_map(|suite| suite.time).sum());
    // Not straight into `out`: the library would hide the kind of an error, such as a closed pipe.
    out.write_all(xml.to_string().map_err(io::Error::other)?.as_bytes())
}

fn suite(report: &Report, suite: &Suite) -> TestSuite {
    let mut xml = TestSuite::new(&suite.name);
    xml.add_test_cases(suite.tests.iter().map(|one| test(&suite.name, one)));
    xml.set_time(xml.test_cases.iter().filter_map(|test| test.time).sum());
    if let Some(result) = suite.tests.iter().find_map(|test| test.case.and(test.result)) {
        xml.add_property(("verdict", result.verdict.code()));
        if let Some(score) = result.score {
            xml.add_property(("score", &*decimal(score, 2)));
        }
        xml.add_property(("max_score", &*decimal(result.max_score, 2)));
        if let Some(total) = result.total() {
            xml.add_property(("objective", &*total.to_string()));
        }
        let program = (&result.problem, &result.submission, None);
        for change in report.changes() {
            if (&change.problem, &change.submission, change.case.as_ref()) == program {
                xml.add_property((change.kind.label(), &*visible_lines(change.message.as_bytes())));
            }
        }
        if let Some(account) = result.account() {
            xml.set_system_out(visible_lines(account.as_bytes()));
        }
    }
    xml
}

fn test(suite: &str, test: &Test) -> TestCase {
    let mut outcome = match test.status {
        TestStatus::Passed | TestStatus::Warning => TestCaseStatus::success(),
        TestStatus::Skipped => TestCaseStatus::skipped(),
        TestStatus::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        TestStatus::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    if test.status.is_bad() {
        let known = if test.known { " (known failure)" } else { "" };
        outcome.set_message(format!("{}{known}: {}", test.label, test.summary()));
        outcome.set_type(test.label).set_description(test.explanation());
    } else {
        outcome.set_message(test.summary());
    }
    let mut xml = TestCase::new(&test.name, outcome);
    // Jenkins takes what follows the last dot for the class, and the rest for its package.
    xml.set_classname(suite.replace('.', "_"));
    // A saved report may hold any number, and the times are summed.
    xml.set_time(test.case.map_or(Duration::ZERO, |case| case.used.wall_time));
    if let Some(value) = test.case.and_then(|case| case.value()) {
        xml.add_property(("objective", &*value.to_string()));
    }
    if test.status == TestStatus::Warning {
        xml.set_system_out(format!("{}: {}", test.label, test.explanation()));
    }
    xml
}
