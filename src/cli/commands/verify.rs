//! `ojudge verify`

use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::{JudgeOptions, RunOptions};
use crate::report::terminal::findings;
use crate::support::error::Result;
use crate::workflow::session::Author;
use crate::workflow::verify::VerifyRequest;

/// Check that problems are sound: inputs, answers, generator, reference and listed submissions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge verify              # every problem of the workspace
  ojudge verify matchsticks
  ojudge verify contest/     # every package in a folder")]
pub struct Args {
    /// The problems [default: every problem of the workspace]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    args.reports.declare(console)?;
    let request = VerifyRequest {
        problems: &args.problems,
        overrides: args.judging.overrides(),
        running: args.running.settings(Author::Anyone, Vec::new()),
    };
    let mut exit = Exit::Success;
    let report = request.run(console, &mut |error| {
        console.error(error);
        exit = exit.max(Exit::of_error(error));
    })?;
    let Some(report) = report else { return Ok(exit) };
    args.reports
        .deliver(&report, console, |out| findings::render(&report, console.verbosity(), out))?;
    Ok(exit.max(Exit::of_report(&report)))
}
