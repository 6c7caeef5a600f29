//! `ojudge test`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ArgMatches;

use super::exit::Exit;
use super::options::{JudgeOptions, RunOptions, typed_flags};
use super::output::{Console, ReportOptions};
use super::regression::RegressionOptions;
use super::session;
use super::shrink_case::ShrinkRequest;
use crate::problem::Problem;
use crate::problem::native::Cases;
use crate::program::language::Languages;
use crate::program::submission::Submission;
use crate::report::{Format, terminal};
use crate::run::entry::Entry;
use crate::run::plan::{Plan, Stop};
use crate::support::error::{Error, Result};
use crate::workflow::session::Author;

/// Judge one program on a problem's cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge test tests/ main.cpp       # a folder of .in and .out files
  ojudge test                       # all references of the workspace
  ojudge test matchsticks -- ./run  # your own command, not confined
  ojudge test matchsticks main.py --case sample
  ojudge test matchsticks main.py --baseline old.json")]
pub struct Args {
    /// A problem's folder, a folder of cases, another system's package, a zip of one of these, or
    /// the id of a workspace's or a bundled problem
    /// [default: every problem of the workspace]
    problem: Option<PathBuf>,
    /// A source file, a folder of sources or an executable [default: the reference solver]
    submission: Option<PathBuf>,
    /// Your own command, in place of a submission; it is not passed through a shell
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    /// Run only the cases with this name, in this folder, or matching this glob; repeatable
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    regression: RegressionOptions,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    shrinking: ShrinkRequest,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn run(args: Args, matches: &ArgMatches, console: &Console) -> Result<Exit> {
    if args.problem.is_none() && !args.command.is_empty() {
        return Err(Error::input("a command needs a problem to be judged on")
            .fix("name it first: ojudge test PROBLEM -- COMMAND"));
    }
    args.reports.check()?;
    let cases = if args.cases.is_empty() { Cases::Required } else { Cases::Chosen };
    let mut session = session::open(args.problem.as_slice(), &args.judging, cases, console)?;
    let has_program = args.submission.is_some() || !args.command.is_empty();
    args.shrinking.check(&session.set.problems, has_program)?;
    let submission = |problem| args.submission(problem, &session.set.settings.languages);
    let submissions = session.set.problems.iter().map(submission).collect::<Result<Vec<_>>>()?;
    let author = if args.command.is_empty() { Author::Anyone } else { Author::User };
    let hidden = Vec::from_iter(args.shrinking.options.reference.clone());
    let runner = session::start(&mut session, &args.running.settings(author, hidden), console)?;

    let set = &session.set;
    let entries =
        set.problems.iter().zip(&set.names).zip(submissions).map(|((problem, name), it)| Entry {
            rerun: args.rerun(name, matches),
            ..Entry::new(problem, it)
        });
    let stop = if args.fail_fast { Stop::AtFirstFailure } else { Stop::Never };
    let mut plan = Plan { stop, ..Plan::new(entries.collect()) };
    let is_saved = args.reports.has(Format::Json);
    let request = args.regression.request(&args.cases, args.problem.is_none(), is_saved);
    let regression = request.prepare(&mut plan, set, &|warning| console.warn(warning))?;
    let progress = console.progress();
    let mut report = regression.run(&runner, &plan, &|event| progress.observe(event))?;
    drop(progress);
    args.shrinking.offer(&mut report, &plan, has_program);
    args.reports
        .deliver(&report, console, |out| terminal::render(&report, console.verbosity(), out))?;
    let shrunk = args.shrinking.run(&runner, &plan, &report, &args.reports, console)?;
    Ok(Exit::of_report(&report).max(shrunk))
}

impl Args {
    fn submission(&self, problem: &Problem, languages: &Languages) -> Result<Submission> {
        if !self.command.is_empty() {
            return Submission::command(self.command.clone());
        }
        match &self.submission {
            Some(path) => Submission::at(path, problem.assignment(), languages),
            None => problem.reference(languages)?.ok_or_else(|| {
                Error::file(&problem.folder, "has no reference solver to judge")
                    .fix("name a submission after the problem, or add solution.* to it")
            }),
        }
    }

    fn rerun(&self, problem: &Path, matches: &ArgMatches) -> Vec<String> {
        let paths = [Some(problem), self.submission.as_deref()].into_iter().flatten();
        let paths = paths.map(|path| match path.to_string_lossy() {
            text if text.starts_with('-') => format!("./{text}"),
            text => text.into_owned(),
        });
        let mut words: Vec<_> = ["ojudge", "test"]
            .map(str::to_owned)
            .into_iter()
            .chain(paths)
            .chain(typed_flags(matches))
            .chain(self.regression.typed_flags())
            .collect();
        if !self.command.is_empty() {
            words.push("--".to_owned());
            words.extend(self.command.iter().map(|word| word.to_string_lossy().into_owned()));
        }
        words
    }
}
