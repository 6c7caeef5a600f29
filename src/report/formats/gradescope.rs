//! Gradescope's `results.json`. Students read all of it, so it holds nothing secret.

use std::io::{self, Write};

use serde::Serialize;

use crate::model::{CaseResult, Report, Student, SubmissionResult, Verdict};
use crate::report::disclosure::disclosed;
use crate::report::terminal;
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
    let why_no_score = why_no_score(report);
    let results: Vec<_> =
        report.results.iter().filter(|_| why_no_score.is_none()).map(disclosed).collect();
    let student = report.class.as_ref().and_then(|class| class.students.first());
    // The format needs a score. Work that is not found gets 0, as the student can hand in again;
    // a failure of the judge's gets none, which Gradescope shows as the autograder's.
    let or_zero = |points: Option<f64>, result: &SubmissionResult| {
        points.or(is_not_found(result).then_some(0.0))
    };
    let score = match student {
        _ if results.is_empty() => None,
        Some(student) if student.total.is_some() => student.total,
        Some(student) => {
            let points =
                student.marks.iter().zip(&results).map(|(mark, it)| or_zero(mark.points, it));
            points.sum::<Option<f64>>().map(tidy)
        }
        None => results.iter().map(|it| or_zero(it.score, it)).sum::<Option<f64>>().map(tidy),
    };
    let mut paragraphs: Vec<_> =
        why_no_score.into_iter().chain(results.iter().map(overview)).collect();
    paragraphs.extend(student.filter(|_| !results.is_empty()).into_iter().flat_map(adjustments));
    let test = |(result, case): (&SubmissionResult, &CaseResult)| {
        let problem = if results.len() > 1 { format!("{}: ", result.problem) } else { "".into() };
        Test {
            name: visible(format!("{problem}{}", case.name).as_bytes()),
            // Without a total, Gradescope would add up the cases and take the rest for zeros.
            score: score.and(or_zero(case.score, result)),
            max_score: case.max_score,
            status: if case.verdict == Verdict::Accepted { "passed" } else { "failed" },
            output: feedback(case, score.is_some()),
            visibility: "visible",
        }
    };
    let cases =
        results.iter().flat_map(|result| result.cases.iter().map(move |case| (result, case)));
    let wall_ms: f64 = cases.clone().map(|(_, case)| case.used.wall_ms()).sum();
    let results = Results {
        score,
        execution_time: (wall_ms / 1000.0).ceil() as u64,
        output: paragraphs.join("\n\n"),
        output_format: TEXT,
        test_output_format: TEXT,
        test_name_format: TEXT,
        visibility: "visible",
        stdout_visibility: "hidden",
        tests: cases.map(test).collect(),
    };
    serde_json::to_writer_pretty(&mut *out, &results)?;
    writeln!(out)
}

fn is_not_found(result: &SubmissionResult) -> bool {
    matches!(result.verdict, Verdict::Unclear | Verdict::Missing)
}

fn overview(result: &SubmissionResult) -> String {
    let passed = result.count(Verdict::Accepted);
    let rest = match (result.verdict, result.score) {
        (Verdict::JudgeError, _) => {
            format!("{} There is no score: tell your teacher.", result.message)
        }
        _ if is_not_found(result) => format!(
            "{}\nNothing was judged, so this counts 0. Hand in again: the source of one program, with its main file named {}, plus its language's extension.",
            visible_lines(result.message.as_bytes()),
            visible(result.problem.as_bytes())
        ),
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
    format!("{}: {}\n{rest}{total}", visible(result.problem.as_bytes()), spelled(result.verdict))
}

/// Why the total is not the sum of the cases.
fn adjustments(student: &Student) -> Vec<String> {
    let set = student.marks.iter().filter(|mark| mark.overridden).filter_map(|mark| {
        Some(format!("{}: the teacher gave {} points", mark.problem, decimal(mark.points?, 2)))
    });
    let manual = student.manual.iter().map(|(name, points)| match points {
        Some(points) => format!("{name}: the teacher gave {} points", decimal(*points, 2)),
        None => format!("{name}: not marked yet"),
    });
    let penalty =
        (student.penalty > 0.0).then(|| format!("Penalty: {} points", decimal(student.penalty, 2)));
    let comment = Some(student.comment.clone()).filter(|comment| !comment.is_empty());
    set.chain(manual)
        .chain(penalty)
        .chain(comment)
        .map(|text| visible_lines(text.as_bytes()))
        .collect::<Vec<_>>()
}

fn feedback(case: &CaseResult, is_scored: bool) -> String {
    let more = match case.verdict {
        Verdict::Accepted if is_scored && case.passes_in_vain() => {
            "It earns no points, as they depend on another case as well.".to_owned()
        }
        _ if let Some(value) = case.value() => format!("Objective: {value}"),
        Verdict::Accepted | Verdict::Skipped | Verdict::JudgeError => return spelled(case.verdict),
        _ if case.public => terminal::plain_failure(case),
        _ => {
            let hint =
                case.hint.iter().map(|it| format!("\nhint: {}", visible_lines(it.as_bytes())));
            format!("This case is secret, so its details are not shown.{}", String::from_iter(hint))
        }
    };
    format!("{}\n{more}", spelled(case.verdict))
}

fn spelled(verdict: Verdict) -> String {
    format!("{verdict} ({})", verdict.meaning())
}
