//! What `ojudge test --list` prints: the programs and the cases that would run.

use std::io::{self, Write};

use super::program::title;
use super::style::{STRONG, paint, write_indented};
use crate::model::Report;
use crate::report::Verbosity;
use crate::support::text::{first_few, visible};
use crate::support::units::plural;

pub fn render(report: &Report, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    for result in &report.results {
        let cases = plural(result.cases.len(), "case");
        writeln!(out, "{} · {cases}", paint(STRONG, title(report, result)))?;
        if verbosity != Verbosity::Quiet {
            for case in &result.cases {
                writeln!(out, "  {}", visible(case.name.as_bytes()))?;
            }
        }
        write_indented(&result.message, "  ", out)?;
    }
    let cases = report.results.iter().map(|result| result.cases.len()).sum();
    writeln!(out, "\n{}, {}", plural(report.results.len(), "program"), plural(cases, "case"))?;
    render_skipped_solvers(report, verbosity, out)
}

/// One line for all the solvers that `no_cases = "skip"` left out.
pub fn render_skipped_solvers(
    report: &Report,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let skipped = &report.without_cases;
    if skipped.is_empty() {
        return Ok(());
    }
    let names = skipped.iter().map(|name| visible(name.as_bytes()));
    let names = match verbosity {
        Verbosity::Verbose => names.collect::<Vec<_>>().join(", "),
        _ => first_few(names),
    };
    writeln!(out, "skipped {} without cases: {names}", plural(skipped.len(), "solver"))
}
