//! A report as suites of tests, for JUnit, Markdown and GitHub's annotations. Names are escaped.

use std::collections::HashSet;

use crate::model::{
    BrokenRule, CaseResult, Change, ChangeKind, Finding, Report, Status, SubmissionResult, Verdict,
};
use crate::report::attention::EXCUSED;
use crate::report::terminal;
use crate::report::wording::broken_rule::place_of_rule;
use crate::support::text::{visible, visible_lines};

/// The name of the suite of [`SuiteKind::Regressions`].
pub const BASELINE: &str = "baseline";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SuiteKind {
    /// One program's cases.
    Program,
    /// One problem's findings.
    Findings,
    /// The regressions that are not a failed case, such as a case that is gone.
    Regressions,
    /// What is wrong with the run as a whole.
    Run,
}

pub struct SuiteView<'a> {
    pub kind: SuiteKind,
    pub name: String,
    pub tests: Vec<TestView<'a>>,
}

#[derive(Default)]
pub struct TestView<'a> {
    pub name: String,
    pub status: TestStatus,
    /// Only for a test of a program or of a case.
    pub verdict: Option<Verdict>,
    /// Such as `WA`, `fault` or `slower`.
    pub label: &'static str,
    pub message: &'a str,
    /// The line of the message that sums it up, if that may not be the first.
    cause: Option<&'a str>,
    /// The program that the test is about.
    pub result: Option<&'a SubmissionResult>,
    pub case: Option<&'a CaseResult>,
    /// The failure is no worse than in the baseline.
    pub known: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestStatus {
    /// The judge's side failed, or the run did not end.
    Error,
    Failed,
    Warning,
    #[default]
    Skipped,
    Passed,
}

impl TestStatus {
    fn of_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Passed,
            Verdict::Skipped => Self::Skipped,
            Verdict::JudgeError => Self::Error,
            _ => Self::Failed,
        }
    }

    pub fn is_bad(self) -> bool {
        self <= Self::Failed
    }
}

impl TestView<'_> {
    /// One line of the message, escaped.
    pub fn summary(&self) -> String {
        visible(self.cause.or(self.message.lines().next()).unwrap_or_default().as_bytes())
    }

    /// The message, the evidence and the command that runs the case again, escaped.
    pub fn explanation(&self) -> String {
        let Some(case) = self.case else { return visible_lines(self.message.as_bytes()) };
        let mut text = terminal::case::plain_failure(case);
        if let Some(command) = self.result.and_then(|result| result.rerun_command(case)) {
            text += &format!("\nagain: {command}");
        }
        // A saved report may hold any text. `visible_lines` would also trim a program's spaces.
        text.lines().map(|line| visible(line.as_bytes())).collect::<Vec<_>>().join("\n")
    }
}

pub fn of_report(report: &Report) -> Vec<SuiteView<'_>> {
    // In `verify` a wrong submission is meant to fail, so only the findings count.
    let mut suites = if report.findings.is_empty() {
        of_results(report)
    } else {
        let by_problem = report.findings.chunk_by(|one, next| one.problem == next.problem);
        by_problem.map(|findings| of_findings(report, findings)).collect()
    };
    if report.interrupted {
        let test = TestView {
            name: "(run)".to_owned(),
            status: TestStatus::Error,
            label: "interrupted",
            message: "the run was stopped, and the remaining cases were skipped",
            ..TestView::default()
        };
        suites.push(SuiteView {
            kind: SuiteKind::Run,
            name: "ojudge".to_owned(),
            tests: vec![test],
        });
    }
    suites
}

/// `PROBLEM · SUBMISSION`, or in a class `PROBLEM · STUDENT NAME`. Escaped.
fn title(result: &SubmissionResult) -> String {
    let who = match &result.student {
        Some(id) => format!("{id} {}", result.name.as_deref().unwrap_or_default()),
        None => result.submission.clone(),
    };
    visible(format!("{} · {}", result.problem, who.trim_end()).as_bytes())
}

fn of_results(report: &Report) -> Vec<SuiteView<'_>> {
    let regressions = || report.changes().filter(|change| change.worse);
    // A place is removed once a failed test stands for its regression.
    let mut unshown: HashSet<Place> = regressions().map(place_of).collect();
    let mut suites = Vec::new();
    let students = report.class.iter().flat_map(|class| &class.students);
    let excused: HashSet<_> =
        students.filter(|student| student.excused).map(|student| &student.id).collect();
    for result in &report.results {
        let mut tests: Vec<_> =
            of_program(result).into_iter().chain(result.cases.iter().map(of_case)).collect();
        let is_excused = result.student.as_ref().is_some_and(|id| excused.contains(id));
        if is_excused && result.verdict == Verdict::Missing {
            tests = vec![TestView {
                name: "(program)".to_owned(),
                status: TestStatus::Skipped,
                label: EXCUSED,
                message: EXCUSED,
                ..TestView::default()
            }];
        }
        for test in &mut tests {
            test.result = Some(result);
            if report.baseline.is_some() && test.status.is_bad() {
                let mut is_regression = false;
                for place in places_of_test(result, test.case) {
                    is_regression |= unshown.remove(&place);
                }
                test.known = !is_regression && test.status == TestStatus::Failed;
            }
        }
        tests.extend(result.broken_rules.iter().map(|rule| of_rule(result, rule)));
        suites.push(SuiteView { kind: SuiteKind::Program, name: title(result), tests });
    }
    let tests: Vec<_> = regressions()
        .filter(|change| unshown.contains(&place_of(change)))
        .map(|change| of_change(report, change))
        .collect();
    if !tests.is_empty() {
        suites.push(SuiteView { kind: SuiteKind::Regressions, name: BASELINE.to_owned(), tests });
    }
    suites
}

/// Where a change is: at one case of a program, or at its cases together.
#[derive(PartialEq, Eq, Hash)]
struct Place<'a> {
    problem: &'a str,
    submission: &'a str,
    case: Option<&'a str>,
}

fn place_of(change: &Change) -> Place<'_> {
    Place { problem: &change.problem, submission: &change.submission, case: change.case.as_deref() }
}

/// A test without a `case`, such as a failed build, stands for all of its program's places.
fn places_of_test<'a>(
    result: &'a SubmissionResult,
    case: Option<&'a CaseResult>,
) -> Vec<Place<'a>> {
    let place = |case| Place { problem: &result.problem, submission: &result.submission, case };
    match case {
        Some(case) => vec![place(Some(&case.name))],
        None => {
            result.cases.iter().map(|case| place(Some(&case.name))).chain([place(None)]).collect()
        }
    }
}

/// A test for a failure that no case shows, such as `CE`. Skipped cases alone would pass in CI.
fn of_program(result: &SubmissionResult) -> Option<TestView<'_>> {
    let verdict = result.verdict;
    let status = TestStatus::of_verdict(verdict);
    if !status.is_bad() || result.count(verdict) > 0 {
        return None;
    }
    Some(TestView {
        name: if verdict == Verdict::CompileError { "(build)" } else { "(program)" }.to_owned(),
        status,
        verdict: Some(verdict),
        label: verdict.code(),
        message: if result.message.is_empty() { verdict.meaning() } else { &result.message },
        cause: Some(result.summary_line()),
        ..TestView::default()
    })
}

fn of_rule<'a>(result: &'a SubmissionResult, rule: &'a BrokenRule) -> TestView<'a> {
    TestView {
        name: format!("(rule) {}", place_of_rule(rule)),
        status: TestStatus::Failed,
        label: "RULE",
        message: &rule.message,
        result: Some(result),
        ..TestView::default()
    }
}

fn of_case(case: &CaseResult) -> TestView<'_> {
    TestView {
        name: visible(case.name.as_bytes()),
        status: TestStatus::of_verdict(case.verdict),
        verdict: Some(case.verdict),
        label: case.verdict.code(),
        message: if case.message.is_empty() { case.verdict.meaning() } else { &case.message },
        case: Some(case),
        ..TestView::default()
    }
}

pub fn of_change<'a>(report: &'a Report, change: &'a Change) -> TestView<'a> {
    let is_own = |result: &&SubmissionResult| {
        result.problem == change.problem && result.submission == change.submission
    };
    let mut place = vec![change.problem.as_str(), change.submission.as_str()];
    place.extend(change.case.as_deref());
    TestView {
        name: visible(place.join(" · ").as_bytes()),
        status: match change.kind {
            _ if change.worse => TestStatus::Failed,
            ChangeKind::Gone
            | ChangeKind::LessChecked
            | ChangeKind::Slower
            | ChangeKind::Larger
            | ChangeKind::WorseTotal
            | ChangeKind::Undecided => TestStatus::Warning,
            _ => TestStatus::Passed,
        },
        label: change.kind.label(),
        message: &change.message,
        result: report.results.iter().find(is_own),
        ..TestView::default()
    }
}

fn of_findings<'a>(report: &'a Report, findings: &'a [Finding]) -> SuiteView<'a> {
    let test = |finding: &'a Finding| TestView {
        name: visible(finding.subject.as_bytes()),
        status: match finding.status {
            Status::Passed => TestStatus::Passed,
            Status::Skipped => TestStatus::Skipped,
            Status::Warning => TestStatus::Warning,
            Status::Fault => TestStatus::Failed,
            Status::JudgeError => TestStatus::Error,
        },
        label: finding.status.label(),
        message: &finding.message,
        // The reference is the first of its problem's programs.
        result: report.results.iter().find(|result| {
            result.problem == finding.problem
                && [&result.submission, Finding::REFERENCE].contains(&&*finding.subject)
        }),
        ..TestView::default()
    };
    SuiteView {
        kind: SuiteKind::Findings,
        name: visible(findings[0].problem.as_bytes()),
        tests: findings.iter().map(test).collect(),
    }
}
