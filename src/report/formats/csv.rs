//! Tables for spreadsheets: a class's grades, `verify`'s findings, or one row for each case.

use std::collections::HashMap;
use std::io::{self, Write};

use crate::model::{CaseResult, Change, Class, Report, SubmissionResult, Verdict};
use crate::support::text::{spreadsheet_text, visible};
use crate::support::units::decimal;

/// Without it, Excel reads a CSV file in the system's old encoding.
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
    let problems = report.problems.iter().map(|problem| problem.id.as_str());
    let manual = class.manual.iter().map(|mark| mark.name.as_str());
    // It comes last, so that the other columns are where they are in any class.
    let has_school_ids = class.students.iter().any(|student| student.school_id.is_some());
    let last = ["total", "notes"].into_iter().chain(has_school_ids.then_some("school_id"));
    let header = ["student", "name"].into_iter().chain(problems).chain(manual).chain(last);
    let rows = class.students.iter().map(|student| {
        let mut row = vec![spreadsheet_text(&student.id), spreadsheet_text(&student.name)];
        row.extend(student.marks.iter().map(|mark| number(mark.points, 2)));
        row.extend(class.manual.iter().map(|mark| number(student.manual_points(mark), 2)));
        row.extend([number(student.total, 2), spreadsheet_text(&student.notes.join("; "))]);
        let school_id = student.school_id.as_deref().unwrap_or_default();
        row.extend(has_school_ids.then(|| spreadsheet_text(school_id)));
        row
    });
    [header.map(spreadsheet_text).collect::<Vec<_>>()].into_iter().chain(rows).collect::<Vec<_>>()
}

fn findings(report: &Report) -> Vec<Row> {
    let rows = report.findings.iter().map(|finding| {
        [&finding.problem, &finding.subject, finding.status.label(), &finding.message]
    });
    let rows = [["problem", "subject", "status", "message"]].into_iter().chain(rows);
    rows.map(|row| row.map(text).into()).collect::<Vec<_>>()
}

fn cases(report: &Report) -> Vec<Row> {
    let mut rows: Vec<Row> = vec![CASE_COLUMNS.map(text).into()];
    let has_objective = report.results.iter().any(|result| result.objective.is_some());
    rows[0]
        .extend(["objective", "objective_total"].map(text).into_iter().filter(|_| has_objective));
    for result in &report.results {
        let with_values = |row: Row, value: Option<f64>| {
            let cells = [value, result.total()].map(|it| it.map(|it| it.to_string()));
            let cells = cells.into_iter().filter(|_| has_objective);
            row.into_iter().chain(cells.map(Option::unwrap_or_default)).collect::<Vec<_>>()
        };
        rows.extend(result.unrun().map(|_| with_values(unrun_row(result), None)));
        rows.extend(result.cases.iter().map(|it| with_values(case_row(result, it), it.value())));
    }
    if let Some(baseline) = &report.baseline {
        add_changes(&mut rows, &baseline.changes);
    }
    rows
}

/// A row that has only the three cells that say what it is about.
fn bare_row(problem: &str, submission: &str, case: &str) -> Row {
    [problem, submission, case].map(text).into()
}

fn unrun_row(result: &SubmissionResult) -> Row {
    let mut row = bare_row(&result.problem, &result.submission, "");
    row.push(result.verdict.to_string());
    row.resize(CASE_COLUMNS.len() - 1, String::new());
    row.push(text(result.cause()));
    row
}

fn case_row(result: &SubmissionResult, case: &CaseResult) -> Row {
    let measured = |value| number(Some(value).filter(|_| case.verdict != Verdict::Skipped), 3);
    let mut row = bare_row(&result.problem, &result.submission, &case.name);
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
    let mut places: HashMap<Row, usize> =
        rows.iter().enumerate().skip(1).map(|(at, row)| (row[..3].to_vec(), at)).collect();
    let mut cells = HashMap::from([(0, vec!["change".to_owned()])]);
    for change in changes {
        let case = change.case.as_deref().unwrap_or_default();
        let bare = bare_row(&change.problem, &change.submission, case);
        let at = *places.entry(bare.clone()).or_insert_with(|| {
            rows.push(bare);
            rows.len() - 1
        });
        let worse = if change.worse { " (worse)" } else { "" };
        let cell = format!("{}{worse}: {}", change.kind.label(), change.message);
        cells.entry(at).or_default().push(cell);
    }
    let width = rows[0].len();
    for (at, row) in rows.iter_mut().enumerate() {
        row.resize(width, String::new());
        row.push(text(&cells.remove(&at).unwrap_or_default().join("; ")));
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
