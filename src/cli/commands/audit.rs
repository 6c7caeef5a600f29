//! `ojudge audit`

use std::path::PathBuf;
use std::time::Duration;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::search::SearchOptions;
use crate::cli::options::{JudgeOptions, RunOptions};
use crate::model::Layout;
use crate::report::terminal;
use crate::support::error::Result;
use crate::support::text::display_path;
use crate::workflow::explore::audit::decide::Decisions;
use crate::workflow::explore::audit::{AuditRequest, AuditedProblem};
use crate::workflow::session::Author;

const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// Find wrong programs that pass the cases, and new cases that stop them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge audit largest class.zip                # which accepted programs are wrong?
  ojudge audit largest                          # which slips in the reference would pass?
  ojudge audit largest --add audit/1.in audit/3.in
  ojudge audit largest --reject audit/2.in      # this one breaks the statement

The search takes 30s, unless --time or --rounds is given.

Exit codes: 0 nothing was found, 1 there are proposals, 2 the call or a file is wrong, 3 the judge's \
side failed.")]
pub struct Args {
    /// A problem's folder, or the id of a workspace's or a bundled problem
    problem: PathBuf,
    /// A class, as for `grade` [default: mutants of the reference]
    submissions: Option<PathBuf>,
    /// How the files are named for their students [default: as recognised]
    #[arg(long, requires = "submissions")]
    layout: Option<Layout>,
    /// The folder that gets the proposals, and a page about them
    #[arg(long, value_name = "DIR", default_value = "audit")]
    out: PathBuf,
    /// Make cases of these proposals, and do not search
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "submissions")]
    add: Vec<PathBuf>,
    /// The group that --add adds to [default: the last secret one that has points]
    #[arg(long, value_name = "NAME", requires = "add")]
    group: Option<String>,
    /// Offer nothing like these proposals again, and do not search
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "submissions")]
    reject: Vec<PathBuf>,
    /// The solver that gives the answers [default: the problem's solution.*]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that reads an input and exits 0 if it is valid [default: the problem's validator.*]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    #[command(flatten)]
    searching: SearchOptions,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    if !args.add.is_empty() || !args.reject.is_empty() {
        return decide(&args, console);
    }
    args.reports.declare(console)?;
    let request = AuditRequest {
        problem: args.audited_problem(),
        submissions: args.submissions.as_deref(),
        layout: args.layout,
        out: &args.out,
        seed: args.searching.seed,
        budget: args.searching.budget(DEFAULT_TIME),
        command: args.command_for_adding(),
    };
    let report = request.run(console)?;
    args.reports.deliver(&report, console, |out| match &report.audit {
        Some(audit) => terminal::audit::render(&report, audit, console.verbosity(), out),
        None => writeln!(out, "interrupted: {} is as it was", display_path(&args.out)),
    })?;
    Ok(Exit::of_report(&report))
}

fn decide(args: &Args, console: &Console) -> Result<Exit> {
    let decisions = Decisions {
        problem: args.audited_problem(),
        add: &args.add,
        group: args.group.as_deref(),
        reject: &args.reject,
    };
    let mut lines = Vec::new();
    let outcome = decisions.carry_out(console, &mut |line| lines.push(line));
    args.reports.tell(|out| lines.iter().try_for_each(|line| writeln!(out, "{line}")))?;
    outcome.map(|()| Exit::Success)
}

impl Args {
    fn audited_problem(&self) -> AuditedProblem<'_> {
        AuditedProblem {
            named: &self.problem,
            overrides: self.judging.overrides(),
            reference: self.reference.as_deref(),
            validator: self.validator.as_deref(),
            running: self
                .running
                .settings(Author::Anyone, self.reference.iter().cloned().collect()),
        }
    }

    fn command_for_adding(&self) -> Vec<String> {
        let word = |path: &PathBuf| path.to_string_lossy().into_owned();
        let mut words = vec!["ojudge".to_owned(), "audit".to_owned(), word(&self.problem)];
        if let Some(reference) = &self.reference {
            words.extend(["--reference".to_owned(), word(reference)]);
        }
        words
    }
}
