//! What a stress test found, as a person reads it.

use std::io::{self, Write};

use super::case::{case_line, failure};
use super::program::title;
use super::style::{STRONG, of_verdict, paint, write_indented};
use crate::model::{Report, SubmissionResult, Verdict};
use crate::report::Verbosity;
use crate::support::text::visible;

/// The report has one result. Its message tells what was done, and its case holds a failing input.
pub fn render(report: &Report, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    for result in &report.results {
        let outcome = match result.verdict {
            Verdict::Accepted => "no failing input found",
            _ if result.cases.iter().any(|case| case.verdict.is_failure()) => {
                "a failing input was found"
            }
            Verdict::Skipped => "the search did not end",
            verdict => verdict.meaning(),
        };
        let summary = format!("{}  {outcome}", paint(of_verdict(result.verdict), result.verdict));
        if verbosity == Verbosity::Quiet {
            writeln!(out, "{summary}  ({})", title(report, result))?;
            if matches!(result.verdict, Verdict::JudgeError | Verdict::Unclear) {
                write_indented(&result.message, "  ", out)?;
            }
            continue;
        }
        writeln!(out, "{}", paint(STRONG, title(report, result)))?;
        details(result, out)?;
        writeln!(out, "\n{summary}")?;
    }
    Ok(())
}

/// What became of a case under `test --shrink`.
pub fn render_shrunk(case: &str, result: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n{}", paint(STRONG, format!("shrinking {}", visible(case.as_bytes()))))?;
    details(result, out)
}

/// The account and the failing input.
fn details(result: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
    write_indented(&result.message, "  ", out)?;
    for case in result.cases.iter().filter(|case| case.verdict.is_failure()) {
        writeln!(out, "\n{}", case_line(case, 0))?;
        failure(case, out)?;
    }
    Ok(())
}
