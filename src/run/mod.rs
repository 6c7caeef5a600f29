//! Spreads work over rayon's threads. Prints nothing: it tells an observer what happens.

mod attempt;
mod case;
mod checker;
mod dialogue;
mod interactive;
pub mod journal;
pub mod plan;
mod read_ahead;
mod schedule;
pub mod shard;
pub mod store;
mod tool;
mod worker;

use std::sync::{Arc, Mutex, PoisonError, RwLock};

pub use attempt::open_input;
pub use case::Referee;
pub use tool::ToolFailure;
pub use worker::Worker;

use crate::model::{BuildInfo, CaseResult, Isolation};
use crate::program::access::Access;
use crate::program::build::{Builder, NotBuilt};
use crate::program::cache::Cache;
use crate::program::language::{Languages, Pattern};
use crate::program::submission::Program;
use crate::sandbox::Sandbox;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::sync::{Once, lock};
use worker::Cells;

/// What a run has come to. Events come from any thread.
pub enum Event<'a> {
    /// So many programs are about to be built, or found in the cache.
    Building(usize),
    /// `entry` is a place in the plan.
    Built { entry: usize, failure: Option<&'a NotBuilt> },
    /// So many cases are about to be run.
    Judging(usize),
    /// `case` is a place among the entry's cases.
    Judged { entry: usize, case: usize, result: &'a CaseResult },
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

pub struct Runner {
    sandbox: Arc<Sandbox>,
    builder: Builder,
    pool: rayon::ThreadPool,
    /// One for each of the pool's threads.
    cells: Vec<Mutex<Cells>>,
    /// Held for reading by every run, and for writing by one that is repeated alone.
    company: RwLock<()>,
    /// An uncaught exception, in any language.
    crash: Pattern,
    /// By language: why even its empty program does not run.
    runtime_faults: Once<String, Option<String>>,
}

impl Runner {
    /// Without `jobs`, one for each core that this process may use.
    pub fn new(
        jobs: Option<usize>,
        sandbox: Arc<Sandbox>,
        languages: Languages,
        access: Access,
        cache: Cache,
    ) -> Result<Self> {
        let jobs =
            jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|cause| {
            Error::judge(format!("cannot start {jobs} threads: {cause}")).fix("use fewer --jobs")
        })?;
        // A shell that cannot follow its script exits with codes that checkers use too.
        let of_shell = r"(?m)^\S+: (?:line )?\d+: (?:[Ss]yntax error|.*not found$)";
        let of_shell = Pattern::from(of_shell.to_owned());
        let crashes = languages.iter().filter_map(|language| language.crash.as_ref());
        Ok(Self {
            crash: crashes.chain([&of_shell]).collect(),
            builder: Builder::new(languages, sandbox.clone(), access, cache),
            sandbox,
            cells: (0..pool.current_num_threads()).map(|_| Mutex::default()).collect(),
            pool,
            company: RwLock::default(),
            runtime_faults: Once::new(),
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

    /// A digest of all that decides how a program builds and runs, found without building it.
    pub fn identify(&self, program: &Program) -> Option<(Digest, BuildInfo)> {
        let Program::Source(source) = program else { return None };
        let (recipe, language) = (self.builder.recipe(source).ok()?, &source.language);
        let mut hasher = Hasher::new();
        hasher.digest(recipe.key).text(&language.time_factor.0.to_string());
        hasher.text(&format!("{:?}", language.build_time_limit.0));
        for pattern in language.patterns() {
            hasher.text(pattern.text());
        }
        Some((hasher.finish(), recipe.info()))
    }

    /// Ends every run, as Ctrl-C does.
    pub fn interrupt(&self) {
        self.sandbox.cancel();
    }

    pub fn is_interrupted(&self) -> bool {
        self.sandbox.is_cancelled()
    }

    /// Waits for a run's turn, which lasts as long as the value. Nothing runs beside one that is `alone`.
    fn turn(&self, alone: bool) -> impl Sized {
        let company = &self.company;
        (
            alone.then(|| company.write().unwrap_or_else(PoisonError::into_inner)),
            (!alone).then(|| company.read().unwrap_or_else(PoisonError::into_inner)),
        )
    }

    /// Does `work` for each item, starting them in order, and gives the results in that order.
    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&mut Worker, &I) -> T + Sync,
    ) -> Vec<T> {
        self.map_until(items.iter(), work, |_| false)
    }

    /// As [`Self::map`], up to and including the first result that `is_last`. Items are drawn
    /// only as threads come free, and the results are the same for any number of threads.
    pub fn map_until<I, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(&mut Worker, I) -> T + Sync,
        is_last: impl Fn(&T) -> bool + Sync,
    ) -> Vec<T> {
        let waiting = Mutex::new(Some(items.enumerate().fuse()));
        let next = || lock(&waiting).as_mut()?.next();
        let by_thread = self.pool.broadcast(|thread| {
            let mut cells = lock(&self.cells[thread.index()]);
            let mut worker = Worker::new(self, &mut cells);
            let mut results = Vec::new();
            while let Some((place, item)) = next() {
                let result = work(&mut worker, item);
                if is_last(&result) {
                    *lock(&waiting) = None;
                }
                results.push((place, result));
            }
            results
        });
        let mut results: Vec<_> = by_thread.into_iter().flatten().collect();
        results.sort_by_key(|(place, _)| *place);
        let last = results.iter().position(|(_, result)| is_last(result));
        results.truncate(last.map_or(usize::MAX, |last| last + 1));
        results.into_iter().map(|(_, result)| result).collect()
    }
}
