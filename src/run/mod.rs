//! Carries out a plan: builds programs, runs them on a pool of threads, and has each run judged.
//! Prints nothing: it tells an observer what happens.
//!
//! A [`plan`] says what is to be judged. The [`schedule`] asks the [`store`] what is known already,
//! has [`tools`] build the rest, and gives each run to [`execute`]. A [`trial`] runs a case again
//! where its verdict may be our doing. A [`Runner`] holds what they share.

mod exclusion;
pub mod execute;
pub mod plan;
pub mod schedule;
pub mod store;
pub mod tools;
pub mod trial;

use std::sync::Arc;

use exclusion::Exclusion;
use execute::worker::WorkDirs;
pub use execute::worker::Worker;
use parking_lot::Mutex;
use plan::Plan;
use plan::entry::PlanEntry;
pub use tools::build::{Tool, Tools};

use crate::model::{Isolation, Report, Verdict};
use crate::problem::Problem;
use crate::program::access::Access;
use crate::program::build::{Artifact, Builder, NotBuilt};
use crate::program::cache::Cache;
use crate::program::cache::memo::DigestMemo;
use crate::program::language::{Languages, Pattern};
use crate::program::submission::{Program, Role};
use crate::program::warm::Hooks;
use crate::sandbox::{InputPool, Sandbox};
use crate::support::error::Result;
use crate::support::threads::OnceMap;
use crate::support::threads::{Threads, cores};

/// How far a plan has come. Events come from any thread.
pub enum Event {
    /// So many programs are about to be built, or found in the cache.
    Building(usize),
    Built,
    /// So many cases are about to be run.
    Judging(usize),
    /// As `Judging`, for the problem's wrong examples that a class is compared with.
    JudgingMistakes(usize),
    /// So many cases are about to be generated. Each then counts as judged.
    Generating(usize),
    Judged(Verdict),
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

/// The sandbox, the builder and the threads that all plans of one command share.
pub struct Runner {
    sandbox: Arc<Sandbox>,
    pub builder: Builder,
    /// The digests of the cases' files, so that the command reads each only once for that.
    pub case_digests: DigestMemo,
    hooks: Hooks,
    inputs: InputPool,
    threads: Threads,
    /// One for each thread.
    work_dirs: Vec<Mutex<WorkDirs>>,
    exclusion: Exclusion,
    /// Matches the trace of an uncaught exception, in any language.
    any_crash: Pattern,
    /// By language: why even its empty program does not run.
    runtime_faults: OnceMap<String, Option<String>>,
}

impl Runner {
    /// Without `jobs`, there is one thread for each core that this process may use.
    pub fn new(
        jobs: Option<usize>,
        sandbox: Arc<Sandbox>,
        languages: Languages,
        access: Access,
        cache: Cache,
    ) -> Result<Self> {
        let threads = Threads::new(jobs.unwrap_or_else(cores))?;
        let crashes = languages.iter().filter_map(|language| language.running.crash.as_ref());
        Ok(Self {
            any_crash: crashes.collect(),
            case_digests: DigestMemo::new(cache.clone()),
            hooks: Hooks::new(sandbox.clone(), cache.clone()),
            builder: Builder::new(languages, sandbox.clone(), access, cache),
            sandbox,
            work_dirs: (0..threads.count()).map(|_| Mutex::default()).collect(),
            threads,
            inputs: InputPool::default(),
            exclusion: Exclusion::default(),
            runtime_faults: OnceMap::new(),
        })
    }

    pub fn languages(&self) -> &Languages {
        &self.builder.languages
    }

    pub fn cache(&self) -> &Cache {
        &self.builder.cache
    }

    pub fn isolation(&self) -> Isolation {
        self.sandbox.level()
    }

    fn thread_count(&self) -> usize {
        self.threads.count()
    }

    /// Ends every run, as Ctrl-C does.
    pub fn interrupt(&self) {
        self.sandbox.cancel();
    }

    pub fn is_interrupted(&self) -> bool {
        self.sandbox.is_cancelled()
    }

    /// Judges all that `plan` lists. Fails only if a result cannot be stored.
    pub fn run(&self, plan: &Plan, observe: Observer) -> Result<Report> {
        schedule::carry_out(self, plan, observe)
    }

    /// Runs the build commands of the plan's solvers, as [`Self::run`] does first.
    pub fn run_build_commands(&self, plan: &Plan, observe: Observer) {
        schedule::run_build_commands(self, plan, observe);
    }

    /// Builds one program, or finds it in the cache.
    pub fn build(&self, program: &Program, role: Role) -> Result<Arc<Artifact>, NotBuilt> {
        tools::build::build_program(self, program, role, tools::build::Runs::Many)
    }

    /// Builds the entries' programs. The problems' `wanted` tools are built beside them, so that a
    /// later [`Self::build_tools`] does not wait.
    pub fn build_all(
        &self,
        problems: &[&Problem],
        wanted: &[Tool],
        entries: &[&PlanEntry],
        observe: Observer,
    ) -> Vec<Result<Arc<Artifact>, NotBuilt>> {
        tools::build::build_all(self, problems, wanted, entries, observe)
    }

    /// A tool that does not compile is the judge's failure.
    pub fn build_tools<'a>(&self, problem: &'a Problem, wanted: &[Tool]) -> Result<Tools<'a>> {
        tools::build::build_tools(self, problem, wanted)
    }

    /// Fails if the problem's checker accepts an output that cannot be right.
    pub fn try_checker(&self, problem: &Problem) -> Result<()> {
        tools::checker_trial::try_checker(self, problem)
    }

    /// Does `work` on one of the pool's threads.
    pub fn with_worker<T: Send>(&self, work: impl Fn(&mut Worker) -> T + Sync) -> T {
        self.map(&[()], |worker, _| work(worker)).remove(0)
    }

    /// Does `work` for each item, starting them in order, and gives the results in that order.
    pub fn map<'i, I: Sync, T: Send>(
        &self,
        items: &'i [I],
        work: impl Fn(&mut Worker, &'i I) -> T + Sync,
    ) -> Vec<T> {
        self.map_until(items.iter(), work, |_| false)
    }

    /// As [`Self::map`], up to and including the first result that `is_last`.
    pub fn map_until<I: Send, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(&mut Worker, I) -> T + Sync,
        is_last: impl Fn(&T) -> bool + Sync,
    ) -> Vec<T> {
        let work = |thread: usize, item| {
            let work_dirs = &mut self.work_dirs[thread].lock();
            work(&mut Worker::new(self, work_dirs), item)
        };
        self.threads.map_until(items, work, is_last)
    }
}
