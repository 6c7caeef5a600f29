//! `ojudge stress`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::search::SearchOptions;
use crate::cli::options::shrink::ShrinkOptions;
use crate::cli::options::{JudgeOptions, RunOptions};
use crate::report::terminal;
use crate::support::error::{Error, Result};
use crate::workflow::explore::ExploreSettings;
use crate::workflow::explore::stress::{StressRequest, Tested};
use crate::workflow::session::Author;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Search for an input on which a program fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge stress matchsticks main.py --save small.in
  ojudge stress matchsticks --time 60s -- uv run solver.py
  ojudge stress main.cpp --generator gen.py --reference brute.py \\
      --validator valid.py

The search takes 10s, unless --time or --rounds is given.

Exit codes: 0 no failing input was found, 1 one was, 2 the call or a file is wrong, 3 the generator, \
the validator, the reference or the checker failed.")]
pub struct Args {
    /// A problem's folder, or the id of a workspace's or a bundled problem; it may be left out
    /// with --generator and --reference
    problem: Option<PathBuf>,
    /// A source file, a folder of sources or an executable
    submission: Option<PathBuf>,
    /// Your own command, in place of a submission; it is not passed through a shell
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    #[command(flatten)]
    searching: SearchOptions,
    /// The largest {size} that the generator is given
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    max_size: u64,
    /// A program that prints one input [default: the problem's generator.*, or else its cases, varied]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// The generator's arguments [default: `generate` under [stress], or "{seed} {size}"]
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    generator_args: Option<String>,
    #[command(flatten)]
    shrinking: ShrinkOptions,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    args.reports.declare(console)?;
    let conclusion = args.request()?.run(console)?;
    for warning in &conclusion.warnings {
        console.warn(warning);
    }
    let report = &conclusion.shown;
    args.reports.deliver(report, console, |out| {
        terminal::stress::render(report, console.verbosity(), out)
    })?;
    conclusion.kept?;
    Ok(Exit::of_report(report))
}

impl Args {
    fn request(&self) -> Result<StressRequest<'_>> {
        let (problem, tested) = self.problem_and_program()?;
        let hidden = self.shrinking.reference.iter().cloned().collect();
        Ok(StressRequest {
            problem,
            tested,
            overrides: self.judging.overrides(),
            running: self.running.settings(Author::Anyone, hidden),
            settings: ExploreSettings {
                generator: self.generator.as_deref(),
                ..self.shrinking.settings()
            },
            generator_arguments: self.generator_args.as_deref().map(split_words).transpose()?,
            seed: self.searching.seed,
            largest_size: self.max_size,
            budget: self.searching.budget(DEFAULT_TIME),
        })
    }

    /// With a generator and a reference, no problem is needed, and a single path is the submission.
    fn problem_and_program(&self) -> Result<(Option<&Path>, Tested<'_>)> {
        let needs_problem = self.generator.is_none() || self.shrinking.reference.is_none();
        match (self.problem.as_deref(), self.submission.as_deref(), &self.command[..]) {
            (Some(problem), Some(path), _) => Ok((Some(problem), Tested::Submission(path))),
            (Some(problem), None, words @ [_, ..]) => Ok((Some(problem), Tested::Command(words))),
            (Some(path), None, []) if !needs_problem => Ok((None, Tested::Submission(path))),
            (None, _, words @ [_, ..]) if !needs_problem => Ok((None, Tested::Command(words))),
            _ => Err(Error::input("stress needs a problem and a program").fix(
                "write ojudge stress PROBLEM SUBMISSION, or with no problem \
                 ojudge stress SUBMISSION --generator FILE --reference FILE",
            )),
        }
    }
}

fn split_words(generator_args: &str) -> Result<Vec<String>> {
    shlex::split(generator_args).ok_or_else(|| {
        Error::input("--generator-args has a quote that is not closed").fix("close it")
    })
}
