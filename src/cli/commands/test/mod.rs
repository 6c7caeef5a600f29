//! `ojudge test`

pub mod regression;
pub mod shrink_case;
pub mod target;

use std::io::IsTerminal;
use std::path::Path;

use clap::ArgMatches;
use regression::RegressionOptions;
use shrink_case::ShrinkRequest;
use target::Target;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::{JudgeOptions, RunOptions, typed_flags};
use crate::problem::load::native::Cases;
use crate::problem::workspace::locate::ProblemSet;
use crate::problem::workspace::settings::Unanswered;
use crate::program::cache::Cache;
use crate::report::terminal::style::{FAINT, paint};
use crate::report::{Format, terminal};
use crate::run::Runner;
use crate::run::plan::{Plan, Stop};
use crate::run::store::Store;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;
use crate::support::text::display_path;
use crate::support::units::plural;
use crate::workflow::session::Session;
use crate::workflow::test::watch::{self, Watcher};
use crate::workflow::test::{accept, workspace};

/// Judge a program on a problem's cases, or a workspace's solvers on theirs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge test tests/ main.cpp       # a folder of .in and .out files
  ojudge test sol.py --watch        # a solver, on the cases in its folder
  ojudge test --reuse               # all solvers and references of the workspace
  ojudge test matchsticks -- ./run  # your own command, not confined
  ojudge test matchsticks main.py --case sample
  ojudge test matchsticks main.py --baseline old.json")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Run only the cases with this name, in this folder, or matching this glob; repeatable
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Take from the cache each passing result whose program, dependencies, case, limits and
    /// checker are unchanged
    #[arg(long)]
    reuse: bool,
    /// Run again whenever a file that matters changes, the last failures first
    #[arg(long, conflicts_with_all = ["accept", "shard"])]
    watch: bool,
    /// First write the output of each run that ends cleanly as the answer, where that is absent or
    /// differs
    #[arg(long, conflicts_with_all = ["shard", "rerun_failed"])]
    accept: bool,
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
    args.target.check()?;
    args.reports.check()?;
    let flags = [typed_flags(matches), args.regression.typed_flags()].concat();
    if args.accept && args.accept_outputs(console)? == Exit::Interrupted {
        return Ok(Exit::Interrupted);
    }
    if args.watch { args.keep_judging(&flags, console) } else { args.judge(&flags, None, console) }
}

impl Args {
    fn load(&self, cache: &Cache) -> Result<ProblemSet> {
        let cases = if self.cases.is_empty() { Cases::Required } else { Cases::Chosen };
        let mut overrides = self.judging.overrides();
        let unanswered = &mut overrides.inputs.unanswered;
        *unanswered = unanswered.or(self.accept.then_some(Unanswered::Run));
        self.target.load(&overrides, cache, cases)
    }

    fn start(&self, session: &mut Session) -> Result<Runner> {
        let hidden = Vec::from_iter(self.shrinking.options.reference.clone());
        let settings = self.running.settings(self.target.author(&session.set), hidden);
        session.start(&settings)
    }

    fn judge(
        &self,
        flags: &[String],
        mut watcher: Option<&mut Watcher>,
        console: &Console,
    ) -> Result<Exit> {
        let mut session = Session::load(console, |cache| self.load(cache))?;
        let has_program = self.target.is_one_program(&session.set);
        self.shrinking.check(&session.set.problems, has_program)?;
        let submissions = self.target.submissions(&session.set)?;
        let runner = self.start(&mut session)?;
        runner.builder.dependencies.leave_unlisted(self.reports.files());

        // A watcher learns from the store which files the programs read.
        let store =
            (self.reuse || self.watch).then(|| Store::reusing(&runner.builder)).transpose()?;
        let (set, is_saved) = (&session.set, self.reports.has(Format::Json));
        let mut entries = self.target.entries(set, submissions, flags);
        entries.iter_mut().for_each(|entry| entry.fresh = self.watch && !self.reuse);
        let stop = if self.fail_fast { Stop::AtFirstFailure } else { Stop::Never };
        let mut plan = Plan { stop, store: store.as_ref(), ..Plan::new(entries) };
        let request = self.regression.request(&self.cases, self.target.workspace(), is_saved);
        let regression = request.prepare(&mut plan, set, &|warning| console.warn(warning))?;
        if let Some(watcher) = &mut watcher {
            watcher.begin(set, &mut plan, &runner.builder.dependencies)?;
        }
        let progress = console.progress();
        let mut report = regression.run(&runner, &plan, &|event| progress.observe(event))?;
        drop(progress);
        session.check_encodings_of_failures(&report);
        watcher.into_iter().for_each(|watcher| watcher.note_failures(&report));
        if let Some(unkept @ 1..) = store.as_ref().filter(|_| self.reuse).map(Store::unkept) {
            console.warn(format!(
                "{} cannot be reused: a file changed while it was read, or it is not known which \
                 files were read",
                plural(unkept, "passing result")
            ));
        }
        self.shrinking.offer(&mut report, &plan, has_program);
        self.reports
            .deliver(&report, console, |out| terminal::render(&report, console.verbosity(), out))?;
        let shrunk = self.shrinking.run(&runner, &plan, &report, &self.reports, console)?;
        Ok(Exit::of_report(&report).max(shrunk))
    }

    /// The run that follows tries the new answers, and so shows a program whose output varies.
    fn accept_outputs(&self, console: &Console) -> Result<Exit> {
        accept::refuse_in_ci()?;
        let mut session = Session::load(console, |cache| self.load(cache))?;
        let submissions = self.target.submissions(&session.set)?;
        let runner = self.start(&mut session)?;
        let mut plan = Plan::new(self.target.entries(&session.set, submissions, &[]));
        plan.choose_cases(&self.cases)?;
        let progress = console.progress();
        let accepted = accept::accept(&runner, &plan, &|event| progress.observe(event))?;
        drop(progress);
        accepted.warnings.iter().for_each(|warning| console.warn(warning));
        self.reports.tell(|out| {
            for (path, is_new) in &accepted.written {
                writeln!(
                    out,
                    "{} {}",
                    if *is_new { "wrote" } else { "replaced" },
                    display_path(path)
                )?;
            }
            writeln!(out, "accepted {}\n", plural(accepted.written.len(), "answer"))
        })?;
        Ok(if runner.is_interrupted() { Exit::Interrupted } else { Exit::Success })
    }

    /// Until Ctrl-C. Only the first run's error ends it: a later one may be of a file half written.
    fn keep_judging(&self, flags: &[String], console: &Console) -> Result<Exit> {
        let (mut watcher, mut is_first) = (Watcher::new(self.reports.files())?, true);
        let root = self.target.paths().next().is_none().then(workspace::root).transpose()?;
        for path in self.target.paths().chain(root.as_deref()).filter(|it| Path::is_dir(it)) {
            watcher.add(path, true)?;
        }
        loop {
            let before = self.fingerprint();
            match self.judge(flags, Some(&mut watcher), console) {
                Ok(Exit::Interrupted) => return Ok(Exit::Interrupted),
                Err(error) if is_first => return Err(error),
                Err(error) => console.error(&error),
                Ok(_) => {}
            }
            is_first = false;
            let waiting = paint(FAINT, "watching for changes; Ctrl-C stops");
            self.reports.tell(|out| writeln!(out, "\n{waiting}"))?;
            watcher.wait(|| self.fingerprint() != before)?;
            // Moves the last run up, out of sight, and keeps it in the scrollback.
            let is_screen = std::io::stdout().is_terminal();
            self.reports
                .tell(|out| write!(out, "{}", if is_screen { "\x1b[H\x1b[2J" } else { "\n" }))?;
        }
    }

    fn fingerprint(&self) -> Digest {
        let of_set = |set: ProblemSet| {
            let entries = self.target.entries(&set, self.target.submissions(&set)?, &[]);
            Ok(watch::fingerprint(&set, &entries))
        };
        let found = Cache::open().and_then(|cache| self.load(&cache)).and_then(of_set);
        found.unwrap_or_else(|error| Hasher::new().text(&error.to_string()).finish())
    }
}
