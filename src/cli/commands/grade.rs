//! `ojudge grade`

use std::io::{self, Write};
use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::{JudgeOptions, RunOptions};
use crate::model::Layout;
use crate::report::Verbosity;
use crate::report::terminal::class_summary;
use crate::run::plan::shard::Part;
use crate::support::error::Result;
use crate::support::text::{display_path, shell_words, visible};
use crate::workflow::grade::{self, Fresh, GradeOutcome, GradeRequest, Saved};
use crate::workflow::session::Author;

/// Judge a class, and write its grades and feedback
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge grade class.zip --problem matchsticks --roster gradebook.csv
  ojudge grade class/              # every problem of the workspace
  ojudge grade class/ --fresh ana  # run one student's programs again

The same command again runs only what has changed.")]
pub struct Args {
    /// A platform's download, or a folder or zip with a file or a folder for each student
    submissions: PathBuf,
    /// A problem to grade; repeatable [default: every problem of the workspace]
    #[arg(long = "problem", value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// How the files are named for their students [default: as recognised]
    #[arg(long)]
    layout: Option<Layout>,
    /// A Canvas gradebook, a Moodle worksheet, or a CSV file with the columns `student` and `name`
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The assignment of a Canvas gradebook to fill in, if it has several
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
    /// Penalties, teams, manual marks and overrides, in TOML [default: the file last named for these
    /// problems, or adjustments.toml in the grades folder]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// A CSV file with the column `student`, and any of the manual marks, `days_late` and `comment`
    /// [default: the file last named for these problems]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// Give 0, not an empty grade, for what was not handed in
    #[arg(long)]
    missing_zero: bool,
    /// Reuse no saved result, or none of this student's; repeatable
    #[arg(long, value_name = "STUDENT", num_args = 0..=1)]
    fresh: Option<Vec<String>>,
    /// Judge the K-th of N even parts of the class; `ojudge report --out` merges them
    #[arg(long, value_name = "K/N")]
    shard: Option<Part>,
    /// The grades folder
    #[arg(long, value_name = "DIR", default_value = "grades")]
    out: PathBuf,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    args.reports.declare(console)?;
    let fresh = match args.fresh {
        None => Fresh::Nobody,
        Some(ids) if ids.is_empty() => Fresh::Everyone,
        Some(ids) => Fresh::Students(ids),
    };
    let request = GradeRequest {
        submissions: args.submissions,
        problems: args.problems,
        overrides: args.judging.overrides(),
        layout: args.layout,
        roster: args.roster,
        column: args.column,
        adjustments: args.adjustments,
        marks: args.marks,
        missing_zero: args.missing_zero,
        fresh,
        shard: args.shard,
        out: args.out,
    };
    let settings = args.running.settings(Author::Students, Vec::new());
    let outcome = grade::run(&request, settings, console)?;
    deliver(&outcome, &args.reports, console)
}

/// Writes the reports and the summary.
pub fn deliver(outcome: &GradeOutcome, reports: &ReportOptions, console: &Console) -> Result<Exit> {
    reports
        .deliver(&outcome.report, console, |out| summarize(outcome, console.verbosity(), out))?;
    if outcome.is_interrupted() {
        return Ok(Exit::Interrupted);
    }
    Ok(Exit::of_report(&outcome.report))
}

fn summarize(outcome: &GradeOutcome, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    let folder = display_path(&outcome.folder);
    let last_line = match &outcome.saved {
        Saved::Nothing => {
            return writeln!(
                out,
                "interrupted: the files in {folder} are as they were, and the same command goes on \
                 from here"
            );
        }
        Saved::Shard { part, path } => format!(
            "shard {part} is in {}; once all have ended: ojudge report SHARDS... --out DIR",
            display_path(path)
        ),
        Saved::Class { names } => format!("in {folder}: {}", names.join(", ")),
    };
    if let Some(class) = &outcome.report.class {
        class_summary::render(&outcome.report, class, verbosity, out)?;
        writeln!(out)?;
    }
    if let (Some(command), Saved::Class { .. }) = (&outcome.audit_command, &outcome.saved)
        && verbosity != Verbosity::Quiet
    {
        let command = visible(shell_words(command).as_bytes());
        writeln!(out, "to look for wrong programs among the accepted: {command}")?;
    }
    for file in &outcome.adjusted_by {
        writeln!(out, "adjusted by {}", display_path(file))?;
    }
    writeln!(out, "{last_line}")
}
