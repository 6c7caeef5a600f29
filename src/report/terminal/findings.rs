//! What `verify` found, as a person reads it.

use std::io::{self, Write};

use super::style::{BAD, DOUBTFUL, FAINT, GOOD, JUDGES, STRONG, aligned, paint, write_indented};
use crate::model::{Finding, Report, Status};
use crate::report::Verbosity;
use crate::support::text::visible;
use crate::support::units::plural;

pub fn render(report: &Report, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    let least = if verbosity == Verbosity::Quiet { Status::Warning } else { Status::Passed };
    for problem in &report.problems {
        let own = report.findings.iter().filter(|found| found.problem == problem.id);
        let findings: Vec<_> = own.filter(|found| found.status >= least).collect();
        if findings.is_empty() {
            continue;
        }
        let origin = problem.origin();
        let title = paint(STRONG, format!("{}{origin}", visible(problem.id.as_bytes())));
        writeln!(out, "{title} · {}", plural(problem.case_count, "case"))?;
        let rows: Vec<_> = findings.iter().map(|finding| row(finding)).collect();
        for (finding, line) in findings.iter().zip(aligned(&rows)) {
            writeln!(out, "  {} {line}", label(finding.status))?;
            let (_, details) = finding.parts();
            write_indented(details, "          ", out)?;
        }
        writeln!(out)?;
    }
    writeln!(out, "{}: {}", plural(report.problems.len(), "problem"), summary(report))
}

fn row(finding: &Finding) -> [String; 2] {
    let (first_line, _) = finding.parts();
    [visible(finding.subject.as_bytes()), visible(first_line.as_bytes())]
}

/// `5 checks passed, 1 fault, 2 not made`.
fn summary(report: &Report) -> String {
    let mut parts =
        vec![format!("{} passed", plural(report.count_findings(Status::Passed), "check"))];
    for (status, noun) in [
        (Status::Warning, "warning"),
        (Status::Fault, "fault"),
        (Status::JudgeError, "judge error"),
    ] {
        let count = report.count_findings(status);
        if count > 0 {
            parts.push(plural(count, noun));
        }
    }
    let skipped = report.count_findings(Status::Skipped);
    if skipped > 0 {
        parts.push(format!("{skipped} not made"));
    }
    if report.interrupted {
        parts.push("interrupted".to_owned());
    }
    parts.join(", ")
}

fn label(status: Status) -> String {
    let (style, word) = match status {
        Status::Passed => (GOOD, "ok"),
        Status::Skipped => (FAINT, "-"),
        Status::Warning => (DOUBTFUL.bold(), "warn"),
        Status::Fault => (BAD.bold(), "FAULT"),
        Status::JudgeError => (JUDGES.bold(), "JE"),
    };
    paint(style, format!("{word:<5}"))
}
