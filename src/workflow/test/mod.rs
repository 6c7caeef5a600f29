//! `ojudge test`: judges a program, or a workspace's solvers, once or whenever a file changes.
//!
//! `target` says which programs and problems are meant, `selection` which of their cases run, and
//! `gate` what the run is compared with. This file takes those steps in order.

pub mod accept;
mod against;
pub mod baseline;
mod fetch;
pub mod gate;
pub mod ids;
mod list;
pub mod selection;
mod shard_files;
mod shrink;
pub mod target;
mod watch;
mod workspace;

use std::path::PathBuf;

use accept::{Scope, WrittenAnswer};
use against::{Against, OldLoader, Revision};
use baseline::checks;
use fetch::Fetcher;
use gate::{Gate, GateSettings};
use selection::{Selection, SelectionSettings};
use target::Target;
use watch::Watcher;

use super::explore::ExploreSettings;
use super::session::{Frontend, RunSettings, Session, WithoutWarnings, inputs};
use crate::model::{Report, SubmissionResult};
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate::ProblemSet;
use crate::problem::workspace::settings::Unanswered;
use crate::problem::workspace::solvers::download::Download;
use crate::problem::workspace::solvers::place;
use crate::program::cache::Cache;
use crate::program::submission::Submission;
use crate::run::Runner;
use crate::run::plan::entry::PlanEntry;
use crate::run::plan::{Plan, Stop, problems_of};
use crate::run::store::keys::KeyMaker;
use crate::run::store::{RecordingStore, ReuseStore, Store};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::files::user::{Role, UserFiles};
use crate::support::units::plural;

/// All that the user has asked for.
pub struct TestRequest<'a> {
    pub target: Target<'a>,
    pub overrides: Overrides,
    /// How programs are run. The `author` in these settings is set once the target is loaded.
    pub running: RunSettings,
    pub selection: SelectionSettings<'a>,
    pub gate: GateSettings<'a>,
    pub stop: Stop,
    pub reuse: bool,
    pub watch: bool,
    pub accept: bool,
    /// Only say what would run.
    pub list: bool,
    pub shrink: Option<ExploreSettings<'a>>,
    /// The flags that a command needs to show a failure again.
    pub rerun_flags: Vec<String>,
    /// The files that the reports go to. No program depends on them.
    pub report_files: Vec<PathBuf>,
    /// The report is saved as JSON, so it needs the digests by which reports are merged.
    pub is_saved: bool,
}

/// What there is to show, in the order in which it happens.
pub enum TestEvent<'a> {
    Accepted(&'a [WrittenAnswer]),
    Judged(&'a Report),
    Listed(&'a Report),
    Shrunk {
        case: &'a str,
        result: &'a SubmissionResult,
    },
    /// Under `--watch`, a run could not be made, and the next change starts another.
    RunFailed(&'a Error),
    WaitingForChanges,
    FilesChanged,
}

pub type OnEvent<'a> = &'a mut dyn FnMut(TestEvent) -> Result<()>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Interrupted,
}

impl Ending {
    fn of(runner: &Runner) -> Self {
        if runner.is_interrupted() { Self::Interrupted } else { Self::Finished }
    }
}

impl TestRequest<'_> {
    pub fn run(&self, frontend: &dyn Frontend, on_event: OnEvent) -> Result<Ending> {
        self.declare_files(frontend.user_files())?;
        if self.list {
            on_event(TestEvent::Listed(&self.list(frontend)?))?;
            return Ok(Ending::Finished);
        }
        if self.accept && self.accept_outputs(frontend, on_event)? == Ending::Interrupted {
            return Ok(Ending::Interrupted);
        }
        if self.watch {
            self.judge_until_interrupted(frontend, on_event)
        } else {
            self.judge(frontend, None, on_event)
        }
    }

    /// The files that the command line names. The session declares the problems' files.
    fn declare_files(&self, files: &UserFiles) -> Result<()> {
        if let Some(settings) = &self.shrink {
            settings.declare_files(files)?;
        }
        if let Target::Submission { submission, .. } = self.target {
            files.reads(Role::Program, [submission])?;
        }
        files.reads(Role::Program, self.gate.against)?;
        files.reads(Role::EarlierRun, self.gate.baseline)?;
        files.reads(Role::EarlierRun, self.selection.rerun_failed)
    }

    fn submissions(&self, set: &ProblemSet, files: &UserFiles) -> Result<Vec<Submission>> {
        let submissions = self.target.submissions(set)?;
        for submission in &submissions {
            inputs::declare_program(files, &submission.program)?;
        }
        Ok(submissions)
    }

    fn load(&self, cache: &Cache) -> Result<ProblemSet> {
        let cases =
            if self.selection.patterns.is_empty() { Cases::Required } else { Cases::Chosen };
        self.target.load(&self.loading_overrides(), cache, cases)
    }

    fn loading_overrides(&self) -> Overrides {
        let mut overrides = self.overrides.clone();
        if self.accept {
            overrides.inputs.unanswered.get_or_insert(Unanswered::Run);
        }
        overrides
    }

    fn start(&self, session: &mut Session) -> Result<Runner> {
        let author = self.target.author(&session.set);
        session.start(&RunSettings { author, ..self.running.clone() })
    }

    /// Starts no program, not even a `fetch` command.
    fn list(&self, frontend: &dyn Frontend) -> Result<Report> {
        let set = Session::load(frontend, |cache| self.load(cache))?.set;
        let submissions = self.submissions(&set, frontend.user_files())?;
        let mut plan = Plan::new(self.target.entries(&set, submissions, &self.rerun_flags));
        if let Some(path) = self.gate.against {
            let loader = OldLoader {
                path,
                target: &self.target,
                overrides: &self.overrides,
                set: &set,
                entries: &plan.entries,
                cache: &Cache::open()?,
            };
            Revision::require_known(path, &loader.folder_of_programs()?)?;
        }
        let selection = Selection::apply(self.selection, &self.target, &mut plan, &set, frontend)?;
        if let Some(part) = self.gate.shard {
            part.deal(&mut plan);
        }
        if self.reuse || self.gate.against.is_some() {
            frontend
                .warn("--list ignores --against and --reuse, so a run may judge less than this");
        }
        let mut report = list::report(&plan, &set);
        selection.count_solver_cases(&mut report);
        report.without_cases = skipped_solvers(&set);
        Ok(report)
    }

    fn judge(
        &self,
        frontend: &dyn Frontend,
        mut watcher: Option<&mut Watcher>,
        on_event: OnEvent,
    ) -> Result<Ending> {
        let mut fetcher = Fetcher::new(frontend, self.running.confinement);
        let mut session =
            Session::load(frontend, |cache| fetcher.load(cache, || self.load(cache)))?;
        if let Some(settings) = &self.shrink {
            shrink::require_shrinkable(settings, &self.target, &session.set)?;
        }
        if session.set.programs.is_empty() && !session.set.without_cases.is_empty() {
            frontend.warn("nothing is judged: no solver has cases");
        }
        let submissions = self.submissions(&session.set, frontend.user_files())?;
        let runner = self.start(&mut session)?;
        let set = &session.set;
        runner.builder.dependencies.leave_unlisted(self.report_files.clone());

        let mut entries = self.target.entries(set, submissions, &self.rerun_flags);
        let against = self.load_old_side(set, &entries, &runner, &mut fetcher, frontend)?;
        let reuses = self.reuse || against.as_ref().is_some_and(Against::is_revision);
        // A watcher needs the store too: it learns from it which files the programs read.
        let store =
            if reuses || self.watch { Some(ReuseStore::new(&runner.builder)?) } else { None };
        for entry in &mut entries {
            entry.fresh = self.watch && !reuses;
        }
        let mut plan = Plan::new(entries);
        plan.stop = self.stop;
        plan.store = store.as_ref().map(|store| store as &dyn Store);
        // Shards are merged only if the files that their programs read were the same, and an old
        // checkout's program is run only if they are not.
        let recording_store;
        if self.gate.shard.is_some() || against.as_ref().is_some_and(Against::is_checkout) {
            recording_store = RecordingStore::new(&runner.builder)?;
            plan.store.get_or_insert(&recording_store);
        }
        if self.gate.shard.is_some() {
            runner.builder.build_commands.start_recording();
        }

        let selection = Selection::apply(self.selection, &self.target, &mut plan, set, frontend)?;
        let mut problems = Vec::new();
        for problem in problems_of(&plan.entries) {
            problems.push(if self.is_saved {
                problem.info_with_digest(&set.settings.languages, &runner.case_digests)
            } else {
                problem.info.clone()
            });
        }
        let gate =
            Gate::prepare(self.gate, against, &selection, &mut plan, set, &runner, frontend)?;
        if let Some(watcher) = &mut watcher {
            watcher.begin(set, &mut plan, &runner.builder)?;
        }

        let mut report =
            frontend.with_progress(|observe| gate.run(&selection, &runner, &plan, observe))?;
        // A gate has recorded them already.
        if self.is_saved && report.baseline.is_none() {
            checks::record(&mut report.results, &plan.entries, &runner);
        }
        if let Some(shard) = &mut report.shard {
            shard.files = shard_files::files_read(set, &runner.builder)?;
        }
        report.problems = problems;
        report.without_cases = skipped_solvers(set);
        selection.count_solver_cases(&mut report);
        if let Some(watcher) = watcher {
            watcher.finish(&report, &runner.builder);
        }
        session.check_encodings_of_failures(&report);
        if reuses && let Some(store) = &store {
            explain_reruns(store, &plan, &mut report, &runner);
            if self.reuse {
                warn_of_unkept_results(store, frontend);
            }
        }
        if self.shrink.is_none() && self.target.is_one_program(set) {
            shrink::mark_shrinkable(&mut report, &plan);
        }
        on_event(TestEvent::Judged(&report))?;
        if let Some(settings) = &self.shrink {
            shrink::first_failure(settings, &runner, &plan, &report, frontend, on_event)?;
        }
        Ok(Ending::of(&runner))
    }

    fn load_old_side(
        &self,
        set: &ProblemSet,
        entries: &[PlanEntry],
        runner: &Runner,
        fetcher: &mut Fetcher,
        frontend: &dyn Frontend,
    ) -> Result<Option<Against<'_>>> {
        let Some(path) = self.gate.against else { return Ok(None) };
        let overrides = self.loading_overrides();
        let loader = OldLoader {
            path,
            target: &self.target,
            overrides: &overrides,
            set,
            entries,
            cache: runner.cache(),
        };
        let revision = Revision::check_out(path, &loader.folder_of_programs()?, frontend)?;
        Against::load(path, revision, &loader, runner, fetcher, frontend).map(Some)
    }

    /// The run that follows tries the new answers, and so shows a program whose output varies.
    fn accept_outputs(&self, frontend: &dyn Frontend, on_event: OnEvent) -> Result<Ending> {
        accept::refuse_in_ci()?;
        // That run also gives the warnings about the problems.
        let without_warnings = WithoutWarnings(frontend);
        let mut session = Session::load(&without_warnings, |cache| self.load(cache))?;
        let submissions = self.submissions(&session.set, frontend.user_files())?;
        let runner = self.start(&mut session)?;
        let mut plan = Plan::new(self.target.entries(&session.set, submissions, &[]));
        // An answer that is written into the cache would be lost.
        let fetched = runner.cache().root().join(Download::CACHE_KIND);
        let planned = plan.entries.len();
        plan.entries.retain(|entry| !entry.problem.folders.cases.starts_with(&fetched));
        if plan.entries.len() < planned {
            frontend.warn("--accept leaves fetched cases as they are");
        }
        plan.choose_cases(self.selection.patterns)?;
        let scope = if self.selection.patterns.is_empty() { Scope::AllCases } else { Scope::Named };
        let files = frontend.user_files();
        let accepted = frontend
            .with_progress(|observe| accept::accept(&runner, &plan, scope, files, observe))?;
        frontend.warn_of_all(&accepted.warnings);
        on_event(TestEvent::Accepted(&accepted.written))?;
        Ok(Ending::of(&runner))
    }

    fn judge_until_interrupted(
        &self,
        frontend: &dyn Frontend,
        on_event: OnEvent,
    ) -> Result<Ending> {
        let mut watcher = Watcher::new(self.report_files.clone())?;
        for folder in self.target.folders()? {
            watcher.watch_tree(&folder)?;
        }
        let mut is_first_run = true;
        loop {
            let before = self.fingerprint();
            match self.judge(frontend, Some(&mut watcher), on_event) {
                Ok(Ending::Interrupted) => return Ok(Ending::Interrupted),
                Ok(Ending::Finished) => {}
                Err(error) if is_first_run => return Err(error),
                // A later error may come from a file that is half written.
                Err(error) => on_event(TestEvent::RunFailed(&error))?,
            }
            is_first_run = false;
            on_event(TestEvent::WaitingForChanges)?;
            watcher.wait(|| self.fingerprint() != before)?;
            on_event(TestEvent::FilesChanged)?;
        }
    }

    /// Changes with anything that would be judged. What cannot be loaded is known by its error.
    fn fingerprint(&self) -> Digest {
        self.try_fingerprint()
            .unwrap_or_else(|error| Hasher::new().text(&error.to_string()).finish())
    }

    fn try_fingerprint(&self) -> Result<Digest> {
        let set = self.load(&Cache::open()?)?;
        let entries = self.target.entries(&set, self.target.submissions(&set)?, &[]);
        Ok(watch::fingerprint(&set, &entries))
    }
}

fn skipped_solvers(set: &ProblemSet) -> Vec<String> {
    set.without_cases.iter().map(|path| place::name(path)).collect()
}

/// `report` is the result of `plan`.
fn explain_reruns(store: &ReuseStore, plan: &Plan, report: &mut Report, runner: &Runner) {
    let keys = KeyMaker::new(&runner.builder);
    let judged: Vec<_> = plan.entries.iter().zip(&report.results).collect();
    let causes = runner.map(&judged, |_, (entry, result)| {
        store.explain(entry, result, &keys, &runner.case_digests)
    });
    for (result, causes) in report.results.iter_mut().zip(causes) {
        result.ran_again = causes;
    }
}

fn warn_of_unkept_results(store: &ReuseStore, frontend: &dyn Frontend) {
    let unkept = store.unkept();
    if unkept > 0 {
        frontend.warn(&format!(
            "{} cannot be reused: a file changed while it was read, or it is not known which files \
             were read",
            plural(unkept, "passing result")
        ));
    }
}
