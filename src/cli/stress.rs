//! `ojudge stress`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::exit::Exit;
use super::options::{JudgeOptions, RunOptions};
use super::output::{Console, ReportOptions};
use super::shrink::{Conclusion, ShrinkOptions, existing};
use crate::model::{CaseResult, Isolation, ProblemInfo, Report, SubmissionResult};
use crate::problem::Problem;
use crate::problem::native::Cases;
use crate::program::submission::Submission;
use crate::report::stress;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::temporary_folder;
use crate::support::text::display_path;
use crate::support::units::parse_duration;
use crate::workflow::session::{Needs, Session};
use crate::workflow::stress::{Bench, Budget, CASE_NAME, Outcome, Search};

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
    let mut session = Session::open(&[place], &args.judging, Cases::ForTiming, console)?;
    args.shrinking.apply(&mut session.set.problems[0])?;
    args.replace_generator(&mut session.set.problems[0])?;
    let (problem, languages) = (&session.set.problems[0], &session.set.settings.languages);
    let submission = match submission {
        Some(path) => Submission::at(path, problem.assignment(), languages)?,
        None => Submission::command(args.command.clone())?,
    };
    let generator = problem.generator(languages)?.ok_or_else(|| {
        Error::file(&problem.folder, "has no generator to make the inputs")
            .fix("name one with --generator FILE, or add generator.* to the problem")
    })?;
    let shelf = args.shrinking.shelf(problem, None)?;
    let case_name = shelf.as_ref().map_or(CASE_NAME.to_owned(), |shelf| shelf.case_name());
    let search = args.search(problem, case_name)?;

    let hidden =
        args.shrinking.reference.iter().cloned().chain([stage.path().to_owned()]).collect();
    let needs = Needs { hidden, own_command: !args.command.is_empty(), ..Needs::default() };
    let runner = session.runner(&args.running, needs)?;
    let progress = console.progress();
    let status = |line| progress.say(line);
    let program = &submission.program;
    let bench = Bench::build(&runner, problem, program, Some(&generator), stage.path(), &status)?;
    let (outcome, build, is_confined) = match bench {
        Ok(bench) => {
            let built = bench.submission();
            (search.run(&bench), Some(built.info.clone()), built.view.is_some())
        }
        Err(unbuilt) => {
            let outcome = Outcome::without_failure(unbuilt.verdict, unbuilt.message);
            (outcome, unbuilt.info.map(|info| *info), true)
        }
    };
    drop(progress);

    let Conclusion { mut result, answer, kept } = args.shrinking.conclude(outcome, shelf, console);
    if result.cases.is_empty() {
        result.cases.push(CaseResult { name: search.case_name, ..CaseResult::default() });
    }
    let result = SubmissionResult {
        problem: problem.id().to_owned(),
        file: submission.entry_point().map(display_path),
        submission: submission.name,
        build,
        ..result
    };
    let isolation = if is_confined { runner.isolation() } else { Isolation::None };
    let report = Report {
        interrupted: runner.is_interrupted(),
        // The search is its one case, and none of the problem's was passed over.
        problems: vec![ProblemInfo { case_count: 1, ..problem.info.clone() }],
        ..Report::new(isolation, vec![result])
    };
    args.reports.deliver(&report, console, |out| {
        stress::render(&report, answer.as_ref(), console.verbosity(), out)
    })?;
    kept.map(|()| Exit::of_report(&report))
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

    /// The arguments under `[stress]` are meant for the problem's own generator.
    fn replace_generator(&self, problem: &mut Problem) -> Result<()> {
        let Some(path) = &self.generator else { return Ok(()) };
        let path = existing(path)?;
        let is_it = |own: &PathBuf| own.canonicalize().ok() == path.canonicalize().ok();
        if !problem.generators.is_empty() && !problem.generators.iter().any(is_it) {
            problem.stress = None;
        }
        problem.generators = vec![path];
        Ok(())
    }

    fn search(&self, problem: &Problem, case_name: String) -> Result<Search> {
        let arguments = match (&self.generator_args, &problem.stress) {
            (Some(line), _) => shlex::split(line).ok_or_else(|| {
                Error::input("--generator-args has a quote that is not closed").fix("close it")
            })?,
            (None, Some(words)) => words.clone(),
            (None, None) => ["{seed}", "{size}"].map(str::to_owned).into(),
        };
        let time = self.time.or(self.rounds.is_none().then_some(DEFAULT_TIME));
        Ok(Search {
            arguments,
            case_name,
            seed: self.seed,
            largest_size: self.max_size,
            budget: Budget { time, rounds: self.rounds },
            shrink_time: self.shrinking.shrink_time,
        })
    }
}
