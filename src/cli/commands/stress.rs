//! `ojudge stress`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::shrink::ShrinkOptions;
use crate::cli::options::{JudgeOptions, RunOptions};
use crate::cli::session;
use crate::problem::Problem;
use crate::problem::load::native::Cases;
use crate::program::submission::Submission;
use crate::report::terminal;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::temporary_folder;
use crate::support::units::parse_duration;
use crate::workflow::explore::stress;
use crate::workflow::explore::stress::{Budget, Search, StressSettings};
use crate::workflow::session::Author;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// What the report calls the problem, where there is none.
const LOOSE_ID: &str = "loose files";

/// Search for an input on which a program fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge stress matchsticks main.py --save small.in
  ojudge stress matchsticks --time 60s -- uv run solver.py
  ojudge stress main.cpp --generator gen.py --reference brute.py \\
      --validator valid.py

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
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Search for this long [default: 10s, or no limit with --rounds]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Try at most this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    rounds: Option<u64>,
    /// The largest {size} that the generator is given
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    max_size: u64,
    /// A program that prints one input [default: the problem's generator.*]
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
    args.reports.check()?;
    let stage = temporary_folder()?;
    let (named, submission) = args.positions()?;
    let place = match named {
        Some(name) => name.to_owned(),
        None => args.empty_problem(stage.path())?,
    };
    let mut session = session::open(&[place], &args.judging, Cases::ForTiming, console)?;
    let settings =
        StressSettings { generator: args.generator.as_deref(), ..args.shrinking.settings() };
    let (problem, languages) =
        (settings.applied_to(&session.set.problems[0])?, &session.set.settings.languages);
    let submission = match submission {
        Some(path) => Submission::at(path, problem.assignment(), languages)?,
        None => Submission::command(args.command.clone())?,
    };
    if problem.generator(languages)?.is_none() {
        return Err(Error::file(&problem.folders.root, "has no generator to make the inputs")
            .fix("name one with --generator FILE, or add generator.* to the problem"));
    } else if problem.reference(languages)?.is_none() {
        return Err(Error::input("there is no reference solver to give the answers")
            .fix("name one with --reference FILE, or add solution.* to the problem"));
    }
    let search = args.search(&problem)?;

    let author = if args.command.is_empty() { Author::Anyone } else { Author::User };
    let hidden = Vec::from_iter(args.shrinking.reference.clone());
    let runner = session.start(&args.running.settings(author, hidden))?;
    // The time limit comes from the problem's own programs, not from those that stand in for them.
    let problem = problem.with_time_limit(session.set.problems[0].limits.time);
    let progress = console.progress();
    let found =
        stress::search(&runner, &problem, submission, &settings, &search, &|it| progress.say(it))?;
    drop(progress);
    found.warnings.iter().for_each(|warning| console.warn(warning));
    let report = &found.shown;
    args.reports.deliver(report, console, |out| {
        terminal::stress::render(report, console.verbosity(), out)
    })?;
    found.kept.map(|()| Exit::of_report(report))
}

impl Args {
    /// The problem and the submission. With loose files, a single path is the submission.
    fn positions(&self) -> Result<(Option<&Path>, Option<&Path>)> {
        let (first, second) = (self.problem.as_deref(), self.submission.as_deref());
        let is_loose = self.generator.is_some() && self.shrinking.reference.is_some();
        match (first, second.is_some() || !self.command.is_empty()) {
            (Some(_), true) => Ok((first, second)),
            (None, true) if is_loose => Ok((None, None)),
            (Some(_), false) if is_loose => Ok((None, first)),
            _ => Err(Error::input("stress needs a problem and a program").fix(
                "write ojudge stress PROBLEM SUBMISSION, or with no problem \
                 ojudge stress SUBMISSION --generator FILE --reference FILE",
            )),
        }
    }

    /// A folder with nothing in it is a problem with every default.
    fn empty_problem(&self, stage: &Path) -> Result<PathBuf> {
        if self.shrinking.add_case {
            return Err(Error::input("--add-case needs a problem to add to")
                .fix("name a folder of cases before the submission, or use --save FILE"));
        }
        let folder = stage.join(LOOSE_ID);
        std::fs::create_dir(&folder).at(&folder).map(|()| folder)
    }

    fn search(&self, problem: &Problem) -> Result<Search> {
        let arguments = match (&self.generator_args, &problem.authoring.stress) {
            (Some(line), _) => shlex::split(line).ok_or_else(|| {
                Error::input("--generator-args has a quote that is not closed").fix("close it")
            })?,
            (None, Some(words)) => words.clone(),
            (None, None) => ["{seed}", "{size}"].map(str::to_owned).into(),
        };
        let time = self.time.or(self.rounds.is_none().then_some(DEFAULT_TIME));
        Ok(Search {
            arguments,
            seed: self.seed,
            largest_size: self.max_size,
            budget: Budget { time, rounds: self.rounds },
        })
    }
}
