//! `ojudge test`

pub mod regression;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::ArgMatches;
use regression::RegressionOptions;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::shrink::ShrinkOptions;
use crate::cli::options::{JudgeOptions, RunOptions, typed_flags};
use crate::report::terminal::planned;
use crate::report::terminal::stress::render_shrunk;
use crate::report::terminal::style::{FAINT, paint};
use crate::report::{Format, terminal};
use crate::run::plan::Stop;
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::text::display_path;
use crate::support::units::plural;
use crate::workflow::session::Author;
use crate::workflow::test::accept::WrittenAnswer;
use crate::workflow::test::selection::SelectionSettings;
use crate::workflow::test::target::Target;
use crate::workflow::test::{Ending, TestEvent, TestRequest};

/// Moves the last run up, out of sight, and keeps it in the scrollback.
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// Judge a program on a problem's cases, or a workspace's solvers on theirs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge test tests/ main.cpp       # a folder of .in and .out files
  ojudge test sol.py --watch        # a solver, on the cases in its folder
  ojudge test --reuse               # all solvers and references of the workspace
  ojudge test --against origin/main # fail only if something got worse
  ojudge test matchsticks -- ./run  # your own command, not confined
  ojudge test matchsticks main.py --case sample
  ojudge test matchsticks main.py --baseline old.json")]
pub struct Args {
    /// A problem's folder, a folder of cases, another system's package, a zip of one of these, or
    /// the id of a workspace's or a bundled problem; or a solver's source file alone
    /// [default: every solver and reference of the workspace]
    problem: Option<PathBuf>,
    /// A source file, a folder of sources or an executable [default: the reference solver]
    submission: Option<PathBuf>,
    /// Your own command, in place of a submission; it is not passed through a shell
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    /// Judge only the solvers with this path below the workspace, in this folder, or matching this
    /// glob; repeatable
    #[arg(long, value_name = "GLOB", value_parser = PathGlob::new, conflicts_with = "problem")]
    only: Vec<PathGlob>,
    /// Run only the cases with this name, in this folder, or matching this glob; repeatable
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Show the programs and cases that would run, and run nothing; also as --report json
    #[arg(long, conflicts_with_all = ["watch", "accept", "shrink", "baseline"])]
    list: bool,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Take from the cache each passing result whose program, dependencies, case, limits and
    /// checker are unchanged, and say why the others run again
    #[arg(long)]
    reuse: bool,
    /// Run again whenever a file that matters changes, the last failures first
    #[arg(long, conflicts_with_all = ["accept", "shard"])]
    watch: bool,
    /// First write the output of each run that ends cleanly as the answer, where that is absent;
    /// one that differs is replaced for a reference, or under --case
    #[arg(long, conflicts_with_all = ["shard", "rerun_failed"])]
    accept: bool,
    #[command(flatten)]
    regression: RegressionOptions,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    shrinking: ShrinkArgs,
    #[command(flatten)]
    reports: ReportOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Shrinking", mut_group("ShrinkOptions", |group| group.requires("shrink")))]
struct ShrinkArgs {
    /// Shrink the first failing case's input, as `ojudge stress` does
    #[arg(long)]
    shrink: bool,
    #[command(flatten)]
    options: ShrinkOptions,
}

pub fn run(args: Args, matches: &ArgMatches, console: &Console) -> Result<Exit> {
    let request = args.request(matches)?;
    if args.list
        && Format::ALL.iter().any(|&format| format != Format::Json && args.reports.has(format))
    {
        return Err(Error::input("--list has no results to report")
            .fix("leave out every --report but json"));
    }
    args.reports.declare(console)?;
    let mut exit = Exit::Success;
    let ending = request.run(console, &mut |event| {
        let mut reports = args.reports.clone();
        if let TestEvent::Judged(report) = event {
            exit = Exit::of_report(report);
            reports.spare_baseline(args.regression.baseline.as_deref(), report, console);
        }
        let shown = show(event, &reports, console);
        console.tell_of_kept_files();
        shown
    })?;
    Ok(if ending == Ending::Interrupted { Exit::Interrupted } else { exit })
}

impl Args {
    fn request(&self, matches: &ArgMatches) -> Result<TestRequest<'_>> {
        let hidden = self.shrinking.options.reference.iter().cloned().collect();
        Ok(TestRequest {
            target: self.target()?,
            overrides: self.judging.overrides(),
            running: self.running.settings(Author::Anyone, hidden),
            selection: SelectionSettings {
                patterns: &self.cases,
                rerun_failed: self.regression.rerun_failed.as_deref(),
            },
            gate: self.regression.gate_settings(),
            stop: if self.fail_fast { Stop::AtFirstFailure } else { Stop::Never },
            reuse: self.reuse,
            watch: self.watch,
            accept: self.accept,
            list: self.list,
            shrink: self.shrinking.shrink.then(|| self.shrinking.options.settings()),
            rerun_flags: [typed_flags(matches), self.regression.typed_flags()].concat(),
            report_files: self.reports.files(),
            is_saved: self.reports.has(Format::Json),
        })
    }

    fn target(&self) -> Result<Target<'_>> {
        match (&self.problem, &self.submission, &self.command[..]) {
            (None, _, []) => Ok(Target::Workspace { only: &self.only }),
            (None, _, _) => Err(Error::input("a command needs a problem to be judged on")
                .fix("name it first: ojudge test PROBLEM -- COMMAND")),
            (Some(problem), Some(submission), _) => Ok(Target::Submission { problem, submission }),
            (Some(path), None, []) => Ok(Target::SolverOrProblem(path)),
            (Some(problem), None, words) => Ok(Target::Command { problem, words }),
        }
    }
}

fn show(event: TestEvent, reports: &ReportOptions, console: &Console) -> Result<()> {
    match event {
        TestEvent::Accepted(answers) => reports.tell(|out| list_answers(answers, out)),
        TestEvent::Judged(report) => reports
            .deliver(report, console, |out| terminal::render(report, console.verbosity(), out)),
        TestEvent::Listed(report) => reports
            .deliver(report, console, |out| planned::render(report, console.verbosity(), out)),
        TestEvent::Shrunk { case, result } => reports.tell(|out| render_shrunk(case, result, out)),
        TestEvent::RunFailed(error) => {
            console.error(error);
            Ok(())
        }
        TestEvent::WaitingForChanges => reports
            .tell(|out| writeln!(out, "\n{}", paint(FAINT, "watching for changes; Ctrl-C stops"))),
        TestEvent::FilesChanged => {
            let separator = if io::stdout().is_terminal() { CLEAR_SCREEN } else { "\n" };
            reports.tell(|out| write!(out, "{separator}"))
        }
    }
}

fn list_answers(answers: &[WrittenAnswer], out: &mut dyn Write) -> io::Result<()> {
    for answer in answers {
        let verb = if answer.is_new { "wrote" } else { "replaced" };
        writeln!(out, "{verb} {}", display_path(&answer.path))?;
    }
    writeln!(out, "accepted {}\n", plural(answers.len(), "answer"))
}
