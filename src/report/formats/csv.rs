//! Tables for spreadsheets: a class's grades, `verify`'s findings, or one row for each case.

use std::collections::HashMap;
use std::io::{self, Write};

use crate::model::{CaseResult, Change, Class, Report, SubmissionResult, Verdict};
use crate::support::text::{spreadsheet_text, visible};
use crate::support::units::decimal;

/// Without this mark, Excel reads a CSV file in the system's old encoding.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Enough for the cases' shares to add up to the score.
const SHARE_DECIMALS: usize = 6;

const CASE_COLUMNS: [&str; 10] = [
    "problem",
    "submission",
    "case",
    "verdict",
    "score",
    "max_score",
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "message",
];

type Row = Vec<String>;

pub fn render(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let rows = match &report.class {
        Some(class) => grades(report, class),
        None if report.findings.is_empty() => cases(report),
        None => findings(report),
    };
    out.write_all(&table(BYTE_ORDER_MARK, b',', rows)?)
}

/// The bytes of a CSV file that opens with `start`.
pub fn table(
    start: &str,
    delimiter: u8,
    rows: impl IntoIterator<Item = Row>,
) -> io::Result<Vec<u8>> {
    let mut format = csv::WriterBuilder::new();
    format.delimiter(delimiter).terminator(csv::Terminator::CRLF);
    let mut writer = format.from_writer(start.as_bytes().to_vec());
    for row in rows {
        writer.write_record(row)?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

fn grades(report: &Report, class: &Class) -> Vec<Row> {
    let mut header = vec!["student", "name"];
    header.extend(report.problems.iter().map(|problem| problem.id.as_str()));
    header.extend(class.manual.iter().map(|mark| mark.name.as_str()));
    header.extend(["total", "notes"]);
    // The school's id comes last, so that the other columns are where they are in any class.
    let has_school_ids = class.students.iter().any(|student| student.school_id.is_some());
    if has_school_ids {
        header.push("school_id");
    }

    let mut rows: Vec<Row> = vec![header.into_iter().map(spreadsheet_text).collect()];
    for student in &class.students {
        let mut row = vec![spreadsheet_text(&student.id), spreadsheet_text(&student.name)];
        row.extend(student.marks.iter().map(|mark| number(mark.points, 2)));
        row.extend(class.manual.iter().map(|mark| number(student.manual_points(mark), 2)));
        row.extend([number(student.total, 2), spreadsheet_text(&student.notes.join("; "))]);
        if has_school_ids {
            row.push(spreadsheet_text(student.school_id.as_deref().unwrap_or_default()));
        }
        rows.push(row);
    }
    rows
}

fn findings(report: &Report) -> Vec<Row> {
    let mut rows = vec![text_row(&["problem", "subject", "status", "message"])];
    for finding in &report.findings {
        rows.push(text_row(&[
            &finding.problem,
            &finding.subject,
            finding.status.label(),
            &finding.message,
        ]));
    }
    rows
}

fn cases(report: &Report) -> Vec<Row> {
    let has_objective = report.results.iter().any(|result| result.objective.is_some());
    let mut header = text_row(&CASE_COLUMNS);
    if has_objective {
        header.extend(text_row(&["objective", "objective_total"]));
    }
    let mut rows = vec![header];
    for result in &report.results {
        let mut add = |mut row: Row, value: Option<f64>| {
            if has_objective {
                row.extend([exact_number(value), exact_number(result.total())]);
            }
            rows.push(row);
        };
        // A doubt may have taken the grade from cases that were all judged.
        if result.verdict != Verdict::Skipped && result.count(result.verdict) == 0 {
            add(caseless_row(result, result.verdict.code(), result.summary_line()), None);
        }
        for rule in &result.broken_rules {
            add(caseless_row(result, "RULE", &rule.to_string()), None);
        }
        for case in &result.cases {
            add(case_row(result, case), case.value());
        }
    }
    if let Some(baseline) = &report.baseline {
        add_changes(&mut rows, &baseline.changes);
    }
    rows
}

fn text_row(cells: &[&str]) -> Row {
    cells.iter().map(|cell| text(cell)).collect()
}

fn caseless_row(result: &SubmissionResult, verdict: &str, message: &str) -> Row {
    let mut row = text_row(&[&result.problem, &result.submission, "", verdict]);
    row.resize(CASE_COLUMNS.len() - 1, String::new());
    row.push(text(message));
    row
}

fn case_row(result: &SubmissionResult, case: &CaseResult) -> Row {
    let measured =
        |value| if case.verdict == Verdict::Skipped { String::new() } else { decimal(value, 3) };
    let mut row = text_row(&[&result.problem, &result.submission, &case.name]);
    row.extend([
        case.verdict.to_string(),
        number(case.score, SHARE_DECIMALS),
        decimal(case.max_score, SHARE_DECIMALS),
        measured(case.used.cpu_ms()),
        measured(case.used.wall_ms()),
        measured(case.used.memory_kib as f64),
        text(&case.message),
    ]);
    row
}

/// Adds the column `change`, and a row for each change that has none, such as a case that is gone.
fn add_changes(rows: &mut Vec<Row>, changes: &[Change]) {
    // A row is known by its first three cells: the problem, the submission and the case.
    let mut row_numbers: HashMap<Row, usize> =
        rows.iter().enumerate().skip(1).map(|(number, row)| (row[..3].to_vec(), number)).collect();
    let mut cells = HashMap::from([(0, vec!["change".to_owned()])]);
    for change in changes {
        let case = change.case.as_deref().unwrap_or_default();
        let key = text_row(&[&change.problem, &change.submission, case]);
        let number = *row_numbers.entry(key.clone()).or_insert_with(|| {
            rows.push(key);
            rows.len() - 1
        });
        let worse = if change.worse { " (worse)" } else { "" };
        cells.entry(number).or_default().push(format!(
            "{}{worse}: {}",
            change.kind.label(),
            change.message
        ));
    }
    let width = rows[0].len();
    for (number, row) in rows.iter_mut().enumerate() {
        row.resize(width, String::new());
        row.push(text(&cells.remove(&number).unwrap_or_default().join("; ")));
    }
}

/// A name, or a message's first line.
fn text(text: &str) -> String {
    spreadsheet_text(&visible(text.lines().next().unwrap_or_default().as_bytes()))
}

/// What is not known stays empty, and is never 0.
fn number(value: Option<f64>, places: usize) -> String {
    value.map_or_else(String::new, |value| decimal(value, places))
}

fn exact_number(value: Option<f64>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}
