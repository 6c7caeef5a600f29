//! `ojudge report`

use std::path::PathBuf;

use super::test::regression::parse_loss;
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::report::terminal;
use crate::report::terminal::{class_summary, findings};
use crate::support::error::Result;
use crate::support::files::glob::PathGlob;
use crate::workflow::render::{Merged, RenderRequest};

/// Merge saved JSON reports, and render them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge report results.json --report junit=junit.xml
  ojudge report shard-*.json                       # shards of a test
  ojudge report grades/shards/*.json --out grades  # shards of a class

The exit code is that of the run.")]
pub struct Args {
    /// Files written by --report json: all shards of one run, or runs of different programs
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Compare with this JSON report, and fail only if something got worse
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    baseline: Option<PathBuf>,
    /// Let an objective's total get worse by this much, such as 0.5% [default: 0]
    #[arg(long, value_name = "PERCENT", requires = "baseline", value_parser = parse_loss)]
    max_loss: Option<f64>,
    /// Let these solvers, problems or cases be gone, or be checked less than before; repeatable
    #[arg(long, value_name = "GLOB", requires = "baseline", value_parser = PathGlob::new)]
    allow_unchecked: Vec<PathGlob>,
    /// Write a class's grades and feedback into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn run(mut args: Args, console: &Console) -> Result<Exit> {
    args.reports.declare(console)?;
    let request = RenderRequest {
        results: &args.results,
        baseline: args.baseline.as_deref(),
        max_loss: args.max_loss,
        allow_unchecked: &args.allow_unchecked,
        out: args.out.as_deref(),
    };
    let report = match request.run(console)? {
        Merged::Report(report) => report,
        Merged::GradesFolder(outcome) => {
            return super::grade::deliver(&outcome, &args.reports, console);
        }
    };
    args.reports.spare_baseline(args.baseline.as_deref(), &report, console);
    let verbosity = console.verbosity();
    args.reports.deliver(&report, console, |out| match &report.class {
        Some(class) => {
            class_summary::render(&report, class, verbosity, out)?;
            writeln!(out, "\n--out DIR writes the grades and the feedback")
        }
        None if report.findings.is_empty() => terminal::render(&report, verbosity, out),
        None => findings::render(&report, verbosity, out),
    })?;
    Ok(Exit::of_report(&report))
}
