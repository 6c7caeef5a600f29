//! A report as suites of tests, for JUnit, Markdown and GitHub's annotations. Names are escaped.

use std::collections::HashMap;

use crate::model::{
    CaseResult, Change, ChangeKind, Finding, Report, Status, SubmissionResult, Verdict,
};
use crate::report::terminal;
use crate::support::text::{visible, visible_lines};

/// The suite for regressions that are not a failed case, such as a case that is gone.
pub const BASELINE: &str = "baseline";

/// One program's cases, one problem's findings, or what is wrong with the run as a whole.
pub struct Suite<'a> {
    pub name: String,
    pub tests: Vec<Test<'a>>,
}

#[derive(Default)]
pub struct Test<'a> {
    pub name: String,
    pub status: TestStatus,
    /// Such as `WA`, `fault` or `slower`.
    pub label: &'static str,
    pub message: &'a str,
    /// The line of the message that sums it up, if that may not be the first.
    cause: Option<&'a str>,
    /// The program that it is about.
    pub result: Option<&'a SubmissionResult>,
    pub case: Option<&'a CaseResult>,
    /// It is no worse than in the baseline.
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

impl Test<'_> {
    /// One line of the message, escaped.
    pub fn summary(&self) -> String {
        visible(self.cause.or(self.message.lines().next()).unwrap_or_default().as_bytes())
    }

    /// The message, the evidence and the command that runs it again, escaped.
    pub fn explanation(&self) -> String {
        let Some(case) = self.case else { return visible_lines(self.message.as_bytes()) };
        let again = self.result.and_then(|result| result.again(case));
        let again = again.map(|command| format!("\nagain: {command}")).unwrap_or_default();
        // A saved report may hold any text. `visible_lines` would also trim a program's spaces.
        let text = terminal::plain_failure(case) + &again;
        text.lines().map(|line| visible(line.as_bytes())).collect::<Vec<_>>().join("\n")
    }
}

pub fn of_report(report: &Report) -> Vec<Suite<'_>> {
    let mut suites: Vec<_> = match report.findings.is_empty() {
        true => of_results(report),
        // In `verify` a wrong submission is meant to fail, so only the findings count.
        false => {
            let by_problem = report.findings.chunk_by(|one, next| one.problem == next.problem);
            by_problem.map(|findings| of_findings(report, findings)).collect::<Vec<_>>()
        }
    };
    if report.interrupted {
        let test = Test {
            name: "(run)".to_owned(),
            status: TestStatus::Error,
            label: "interrupted",
            message: "the run was stopped, and the remaining cases were skipped",
            ..Test::default()
        };
        suites.push(Suite { name: "ojudge".to_owned(), tests: vec![test] });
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

fn of_results(report: &Report) -> Vec<Suite<'_>> {
    // Regressions are removed from this map as failed tests account for them.
    let mut worse = HashMap::<_, Vec<&Change>>::new();
    for change in report.changes().filter(|change| change.worse) {
        worse.entry(place(change)).or_default().push(change);
    }
    let mut suites = Vec::new();
    for result in &report.results {
        let mut tests: Vec<_> =
            of_program(result).into_iter().chain(result.cases.iter().map(of_case)).collect();
        for test in &mut tests {
            test.result = Some(result);
            if report.baseline.is_none() || !test.status.is_bad() {
                continue;
            }
            let cases = match test.case {
                Some(case) => vec![Some(case.name.as_str())],
                None => result
                    .cases
                    .iter()
                    .map(|case| Some(&*case.name))
                    .chain([None])
                    .collect::<Vec<_>>(),
            };
            let own = |case| worse.remove(&(&*result.problem, &*result.submission, case));
            let worsened = cases.into_iter().filter_map(own).count();
            test.known = worsened == 0 && test.status == TestStatus::Failed;
        }
        suites.push(Suite { name: title(result), tests });
    }
    let rest = report.changes().filter(|change| change.worse && worse.contains_key(&place(change)));
    let tests: Vec<_> = rest.map(|change| of_change(report, change)).collect();
    suites.extend((!tests.is_empty()).then(|| Suite { name: BASELINE.to_owned(), tests }));
    suites
}

fn place(change: &Change) -> (&str, &str, Option<&str>) {
    (&change.problem, &change.submission, change.case.as_deref())
}

/// A test for a failure that no case shows, such as `CE`. Skipped cases alone would pass in CI.
fn of_program(result: &SubmissionResult) -> Option<Test<'_>> {
    let (verdict, status) = (result.verdict, TestStatus::of_verdict(result.verdict));
    (status.is_bad() && result.count(verdict) == 0).then(|| Test {
        name: if verdict == Verdict::CompileError { "(build)" } else { "(program)" }.to_owned(),
        status,
        label: verdict.code(),
        message: if result.message.is_empty() { verdict.meaning() } else { &result.message },
        cause: Some(result.cause()),
        ..Test::default()
    })
}

fn of_case(case: &CaseResult) -> Test<'_> {
    Test {
        name: visible(case.name.as_bytes()),
        status: TestStatus::of_verdict(case.verdict),
        label: case.verdict.code(),
        message: if case.message.is_empty() { case.verdict.meaning() } else { &case.message },
        case: Some(case),
        ..Test::default()
    }
}

pub fn of_change<'a>(report: &'a Report, change: &'a Change) -> Test<'a> {
    let is_own = |result: &&SubmissionResult| {
        result.problem == change.problem && result.submission == change.submission
    };
    let place = [Some(&change.problem), Some(&change.submission), change.case.as_ref()];
    let place: Vec<_> = place.into_iter().flatten().map(String::as_str).collect();
    Test {
        name: visible(place.join(" · ").as_bytes()),
        status: match change.kind {
            _ if change.worse => TestStatus::Failed,
            ChangeKind::Slower
            | ChangeKind::Larger
            | ChangeKind::WorseTotal
            | ChangeKind::Undecided => TestStatus::Warning,
            _ => TestStatus::Passed,
        },
        label: change.kind.label(),
        message: &change.message,
        result: report.results.iter().find(is_own),
        ..Test::default()
    }
}

fn of_findings<'a>(report: &'a Report, findings: &'a [Finding]) -> Suite<'a> {
    let test = |finding: &'a Finding| Test {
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
        ..Test::default()
    };
    Suite {
        name: visible(findings[0].problem.as_bytes()),
        tests: findings.iter().map(test).collect(),
    }
}
