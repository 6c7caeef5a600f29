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
use crate::problem::native::Cases;
use crate::problem::{Problem, locate, solvers};
use crate::program::language::Languages;
use crate::program::submission::Submission;
use crate::report::{Format, terminal};
use crate::run::entry::Entry;
use crate::run::plan::{Plan, Stop};
use crate::support::error::{Error, Result};
use crate::support::glob::PathGlob;
use crate::support::text::display_path;
use crate::workflow::session::{Author, Session};
use crate::workflow::test::workspace;

/// Judge one program on a problem's cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge test tests/ main.cpp       # a folder of .in and .out files
  ojudge test sol.py                # a solver, on the cases in its folder
  ojudge test                       # all solvers and references of the workspace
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
    /// Run only the cases with this name, in this folder, or matching this glob; repeatable
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Judge only the solvers with this path below the workspace, in this folder, or matching this
    /// glob; repeatable
    #[arg(long, value_name = "GLOB", value_parser = PathGlob::new, conflicts_with = "problem")]
    only: Vec<PathGlob>,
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
    let mut session = args.open(console)?;
    let is_listed = !session.set.programs.is_empty();
    let has_program = args.submission.is_some()
        || !args.command.is_empty()
        || is_listed && args.problem.is_some();
    args.shrinking.check(&session.set.problems, has_program)?;
    let named = session.set.problems.iter().filter(|_| !is_listed);
    let submission = |problem| args.submission(problem, &session.set.settings.languages);
    let submissions = named.map(submission).collect::<Result<Vec<_>>>()?;
    let are_solvers = is_listed && session.set.programs.iter().all(|it| it.solver().is_some());
    let author =
        if args.command.is_empty() && !are_solvers { Author::Anyone } else { Author::User };
    let hidden = Vec::from_iter(args.shrinking.options.reference.clone());
    let runner = session::start(&mut session, &args.running.settings(author, hidden), console)?;

    let set = &session.set;
    let entries =
        set.problems.iter().zip(&set.names).zip(submissions).map(|((problem, name), it)| Entry {
            rerun: args.rerun(name, matches),
            ..Entry::new(problem, it)
        });
    let listed = workspace::entries(set).into_iter().zip(&set.programs).map(|(entry, listed)| {
        let file = listed.solver().map(|solver| PathBuf::from(display_path(&solver.file)));
        Entry {
            rerun: args.rerun(file.as_ref().unwrap_or(&set.names[listed.problem]), matches),
            ..entry
        }
    });
    let stop = if args.fail_fast { Stop::AtFirstFailure } else { Stop::Never };
    let mut plan = Plan { stop, ..Plan::new(entries.chain(listed).collect()) };
    let is_saved = args.reports.has(Format::Json);
    let is_whole = args.problem.is_none() && args.only.is_empty();
    let request = args.regression.request(&args.cases, is_whole, is_saved);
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
    fn open<'a>(&self, console: &'a Console) -> Result<Session<'a>> {
        let cases = if self.cases.is_empty() { Cases::Required } else { Cases::Chosen };
        let overrides = self.judging.overrides();
        let is_alone = self.submission.is_none() && self.command.is_empty();
        session::open_with(console, |cache| match &self.problem {
            None => workspace::load(&self.only, &overrides, cache, cases),
            Some(file) if is_alone && solvers::is_solver(file)? => {
                workspace::load_solver(file, &overrides, cache, cases)
            }
            Some(_) => locate::load(self.problem.as_slice(), &overrides, cache, cases),
        })
    }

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
