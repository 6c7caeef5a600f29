//! `ojudge verify`

use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::{JudgeOptions, RunOptions};
use crate::cli::session;
use crate::report::terminal::findings;
use crate::support::error::Result;
use crate::workflow::session::Author;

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
    args.reports.check()?;
    let mut session = session::open_all(&args.problems, &args.judging, console)?;
    let runner = session.runner(&args.running.settings(Author::Anyone, Vec::new()))?;
    console.errors(&session.generate_cases_or_drop(&runner));
    if session.set.problems.is_empty() {
        return Ok(Exit::of_errors(&session.set.unreadable));
    }
    session.check_encodings();
    session.find_tests(&runner)?.iter().for_each(|warning| console.warn(warning));
    let progress = console.progress();
    let report = crate::workflow::verify::verify(&runner, &session.set.problems, &|event| {
        progress.observe(event)
    })?;
    drop(progress);
    args.reports
        .deliver(&report, console, |out| findings::render(&report, console.verbosity(), out))?;
    Ok(Exit::of_report(&report).max(Exit::of_errors(&session.set.unreadable)))
}
