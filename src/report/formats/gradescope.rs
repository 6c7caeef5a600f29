//! Gradescope's `results.json`. Students read all of it, so it holds nothing secret.

use std::io::{self, Write};

use serde::Serialize;

use crate::model::{CaseResult, Report, Student, SubmissionResult, Verdict};
use crate::report::disclosure::disclosed;
use crate::report::{sum, terminal};
use crate::support::text::{visible, visible_lines};
use crate::support::units::{decimal, plural, tidy};

/// Gradescope is told to show every text as it is, and never as HTML.
const TEXT: &str = "text";

#[derive(Serialize)]
struct Results {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    /// In seconds, and of the public cases only.
    execution_time: u64,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    visibility: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    max_score: f64,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

/// Why the report cannot be one student's results, if it cannot.
pub fn why_no_score(report: &Report) -> Option<String> {
    let holds = match &report.class {
        Some(class) if class.students.len() != 1 => plural(class.students.len(), "student"),
        None if !report.findings.is_empty() => "the findings of `ojudge verify`".to_owned(),
        _ => return None,
    };
    Some(format!(
        "the gradescope report has no score: it is for one student's work, and this run has {holds}"
    ))
}

pub fn render(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let student = report.class.as_ref().and_then(|class| class.students.first());
    let mut results = Vec::new();
    let mut paragraphs = Vec::new();
    match why_no_score(report) {
        Some(reason) => paragraphs.push(reason),
        None => results.extend(report.results.iter().map(disclosed)),
    }
    paragraphs.extend(results.iter().map(overview));
    if !results.is_empty()
        && let Some(class) = &report.class
    {
        paragraphs.extend(adjustments(report, &class.students[0]));
    }

    let score = total(student, &results);
    let mut tests = Vec::new();
    let mut wall_ms = 0.0;
    for result in &results {
        let prefix =
            if results.len() > 1 { format!("{}: ", result.problem) } else { String::new() };
        for case in &result.cases {
            wall_ms += case.used.wall_ms();
            tests.push(Test {
                name: visible(format!("{prefix}{}", case.name).as_bytes()),
                // Without a total, Gradescope would add up the cases and take the rest for zeros.
                score: score.and(or_zero_if_missing(case.score, result)),
                max_score: case.max_score,
                status: if case.verdict == Verdict::Accepted { "passed" } else { "failed" },
                output: feedback(case, score),
                visibility: "visible",
            });
        }
    }
    let results = Results {
        score,
        execution_time: (wall_ms / 1000.0_f64).ceil() as u64,
        output: paragraphs.join("\n\n"),
        output_format: TEXT,
        test_output_format: TEXT,
        test_name_format: TEXT,
        visibility: "visible",
        stdout_visibility: "hidden",
        tests,
    };
    serde_json::to_writer_pretty(&mut *out, &results)?;
    writeln!(out)
}

/// `None` if there is no grade. Gradescope's format has no other way to say so.
fn total(student: Option<&Student>, results: &[SubmissionResult]) -> Option<f64> {
    if results.is_empty() {
        return None;
    }
    if let Some(total) = student.and_then(|student| student.total) {
        return Some(total);
    }
    let points: Vec<_> = match student {
        Some(student) => student.marks.iter().map(|mark| mark.points).collect(),
        None => results.iter().map(|result| result.score).collect(),
    };
    let mut sum = 0.0;
    for (points, result) in points.into_iter().zip(results) {
        sum += or_zero_if_missing(points, result)?;
    }
    Some(tidy(sum))
}

/// An upload that holds no work gets 0. Work that is `UNCLEAR` may be right, and gets no score.
fn or_zero_if_missing(points: Option<f64>, result: &SubmissionResult) -> Option<f64> {
    if result.verdict == Verdict::Missing { points.or(Some(0.0)) } else { points }
}

fn overview(result: &SubmissionResult) -> String {
    let passed = result.count(Verdict::Accepted);
    let rest = match (result.verdict, result.score) {
        (Verdict::JudgeError, _) => {
            format!("{} There is no score: tell your teacher.", result.message)
        }
        (Verdict::Unclear | Verdict::Missing, _) if result.unrun().is_some() => format!(
            "{}\nNothing was judged, so {}. Hand in again: the source of one program, with its main file named {}, plus its language's extension.",
            visible_lines(result.message.as_bytes()),
            if result.verdict == Verdict::Missing { "this counts 0" } else { "there is no score" },
            visible(result.problem.as_bytes())
        ),
        (Verdict::Unclear, _) => {
            let cause = visible_lines(result.message.as_bytes());
            format!(
                "{cause}\nThere is no score: hand in only the work that counts, or tell your teacher."
            )
        }
        _ if result.unrun().is_some() => visible_lines(result.message.as_bytes()),
        (_, Some(score)) => format!(
            "{passed} of {} passed, {} of {} points",
            plural(result.cases.len(), "case"),
            decimal(score, 2),
            decimal(result.max_score, 2)
        ),
        (_, None) => "Not all cases were run, so there is no score.".to_owned(),
    };
    let total = result.total().map(|total| format!("\nObjective: {total}")).unwrap_or_default();
    let rules: String = result.broken_rules.iter().map(|rule| format!("\n{rule}")).collect();
    format!(
        "{}: {}\n{rest}{total}{rules}",
        visible(result.problem.as_bytes()),
        with_meaning(result.verdict)
    )
}

/// Why the total is not the sum of the cases.
fn adjustments(report: &Report, student: &Student) -> Vec<String> {
    let given =
        |name: &str, points: f64| format!("{name}: the teacher gave {} points", decimal(points, 2));
    let mut lines = Vec::new();
    for mark in &student.marks {
        if mark.overridden
            && let Some(points) = mark.points
        {
            lines.push(given(&mark.problem, points));
        }
    }
    for (name, points) in &student.manual {
        lines.push(match points {
            Some(points) => given(name, *points),
            None => format!("{name}: not marked yet"),
        });
    }
    if let Some(sum) = sum::of_total(report, student) {
        lines.push(format!("Total: {sum}"));
    }
    if !student.comment.is_empty() {
        lines.push(student.comment.clone());
    }
    lines.iter().map(|line| visible_lines(line.as_bytes())).collect()
}

/// Without a `total`, nothing is said of a case's points.
fn feedback(case: &CaseResult, total: Option<f64>) -> String {
    let more = match case.verdict {
        _ if case.free => "This case counts as passed for everyone.".to_owned(),
        Verdict::Accepted if total.is_some() && case.passes_in_vain() => {
            "It earns no points, as they depend on another case as well.".to_owned()
        }
        _ if let Some(value) = case.value() => format!("Objective: {value}"),
        Verdict::Accepted | Verdict::Skipped | Verdict::JudgeError => {
            return with_meaning(case.verdict);
        }
        _ if case.public => terminal::case::plain_failure(case),
        _ => {
            let mut text = "This case is secret, so its details are not shown.".to_owned();
            // Of a secret case, `disclosed` has left only the message that is open to students.
            if !case.message.is_empty() {
                text += &format!("\n{}", visible_lines(case.message.as_bytes()));
            }
            if let Some(hint) = &case.hint {
                text += &format!("\nhint: {}", visible_lines(hint.as_bytes()));
            }
            text
        }
    };
    format!("{}\n{more}", with_meaning(case.verdict))
}

fn with_meaning(verdict: Verdict) -> String {
    format!("{verdict} ({})", verdict.meaning())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_case_shows_only_its_open_message() {
        let case = CaseResult {
            verdict: Verdict::RuntimeError,
            message: "f(4711) failed".to_owned(),
            open_message: Some("work.py lacks f".to_owned()),
            ..CaseResult::default()
        };
        let result = disclosed(&SubmissionResult { cases: vec![case], ..Default::default() });
        let text = feedback(&result.cases[0], None);
        assert!(text.ends_with("\nwork.py lacks f") && !text.contains("4711"), "{text}");
    }
}
