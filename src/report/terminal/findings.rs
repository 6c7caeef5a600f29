//! What `verify` found, as a person reads it.

use std::io::{self, Write};

use super::indented;
use super::style::{BAD, DOUBTFUL, FAINT, GOOD, JUDGES, STRONG, aligned, paint};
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
        let row =
            |found: &&Finding| [&found.subject, found.parts().0].map(|it| visible(it.as_bytes()));
        let rows: Vec<_> = findings.iter().map(row).collect();
        for (finding, line) in findings.iter().zip(aligned(&rows)) {
            writeln!(out, "  {} {line}", label(finding.status))?;
            indented(finding.parts().1, "          ", out)?;
        }
        writeln!(out)?;
    }
    let count = |status| report.count_findings(status);
    let mut parts = vec![format!("{} passed", plural(count(Status::Passed), "check"))];
    for (status, noun) in [
        (Status::Warning, "warning"),
        (Status::Fault, "fault"),
        (Status::JudgeError, "judge error"),
    ] {
        parts.extend((count(status) > 0).then(|| plural(count(status), noun)));
    }
    parts.extend(
        (count(Status::Skipped) > 0).then(|| format!("{} not made", count(Status::Skipped))),
    );
    parts.extend(report.interrupted.then(|| "interrupted".to_owned()));
    writeln!(out, "{}: {}", plural(report.problems.len(), "problem"), parts.join(", "))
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
