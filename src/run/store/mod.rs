//! The result store: the runner looks each run up here before it starts, and adds it once it ends.
//!
//! A key covers all that can change a verdict, and nothing else: points, groups, hints and publicity
//! are applied afresh. A result whose files were edited meanwhile is not stored, nor is a `JE`, nor
//! one that the machine or the sandbox may have caused.

pub mod journal;
pub mod reuse;

use std::sync::atomic::Ordering;

use journal::Journal;
use reuse::Reuse;
use serde::{Deserialize, Serialize};

use super::plan::entry::PlanEntry;
use crate::model::{BuildInfo, CaseResult, DoubtKind, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::{Artifact, Builder};
use crate::sandbox::Reads;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;
use crate::support::files::stamp::Stamp;
use crate::support::threads::once::Once;
use crate::support::units::tidy;

pub struct Store {
    journal: Journal,
    /// It outlives the command. Otherwise names serve as keys, and every verdict is kept.
    pub(super) is_lasting: bool,
    /// Behind a temporary journal: passing results, by content, which outlive the command.
    reuse: Option<Reuse>,
    /// By problem and case: the digest of its content, and the stamp that its files had then.
    cases: Once<(String, String), Option<(Digest, Stamp)>>,
}

/// Where one entry's results are stored.
#[derive(Clone, Copy, PartialEq)]
pub struct Keys {
    build: Digest,
    runs: Digest,
    /// In the cache, for its build and its runs.
    reused: Option<Digest>,
}

/// By problem: the digest of its rules.
pub(super) type Rules = Once<String, Option<Digest>>;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBuild {
    pub info: Option<BuildInfo>,
    pub compile_error: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredRun<R> {
    /// A checker may count in points, so its credit holds only while the case is worth as much.
    worth: f64,
    result: R,
}

impl Store {
    pub fn lasting(journal: Journal) -> Self {
        Self { journal, is_lasting: true, reuse: None, cases: Once::new() }
    }

    /// For a command that carries out several plans, of which the later build on the earlier.
    pub fn temporary() -> Result<Self> {
        Ok(Self { is_lasting: false, ..Self::lasting(Journal::temporary()?) })
    }

    /// A temporary one that also takes passing results from the cache, and adds new ones to it.
    pub fn reusing(builder: &Builder) -> Result<Self> {
        let reuse = Reuse { dependencies: builder.dependencies.clone(), unkept: 0.into() };
        Ok(Self { reuse: Some(reuse), ..Self::temporary()? })
    }

    /// Whether it needs to know what each run reads.
    pub(super) fn is_reusing(&self) -> bool {
        self.reuse.is_some()
    }

    /// How many passing results are not in the cache, since it is not known what they depend on.
    pub fn unkept(&self) -> usize {
        self.reuse.as_ref().map_or(0, |reuse| reuse.unkept.load(Ordering::Relaxed))
    }

    /// After a whole run: drops what is no longer used, once that is most of a large file.
    pub fn tidy(self) -> Result<()> {
        self.journal.tidy()
    }

    /// `None` if a program cannot be identified, which its build will explain.
    pub(super) fn keys(&self, entry: &PlanEntry, builder: &Builder, rules: &Rules) -> Option<Keys> {
        if self.is_lasting {
            return keys_by_content(entry, builder, rules);
        }
        let key = Hasher::new().text(entry.problem.id()).text(&entry.submission.name).finish();
        let reused = self.reuse.as_ref().and_then(|_| keys_by_content(entry, builder, rules));
        Some(Keys { build: key, runs: key, reused: reused.map(|keys| keys.runs) })
    }

    pub(super) fn build(&self, keys: Keys) -> Option<StoredBuild> {
        let reused = || self.reuse.as_ref()?.get(keys.reused?, "".as_ref());
        self.journal.get(keys.build).or_else(reused)
    }

    pub(super) fn put_build(&self, keys: Keys, build: &StoredBuild) -> Result<()> {
        if let (Some(reuse), Some(key), None) = (&self.reuse, keys.reused, &build.compile_error) {
            reuse.put(key, Some(Vec::new()), build);
        }
        if self.is_lasting { self.journal.put(keys.build, build) } else { Ok(()) }
    }

    /// The `nth` run on a case, from 0. While the plan `has_secrets`, a run that was made in secret
    /// does not serve a case that is now public: it may have learnt of the secret runs beside it.
    pub(super) fn run(
        &self,
        keys: Keys,
        entry: &PlanEntry,
        case: &Case,
        nth: usize,
        has_secrets: bool,
    ) -> Option<CaseResult> {
        let (problem, content) = (entry.problem, self.identify(entry.problem, case)?.0);
        let reused = || {
            // A run that is added to measure again must be a new one.
            let key = run_key(keys.reused.filter(|_| nth < entry.runs)?, content, nth);
            let stored: StoredRun<CaseResult> =
                self.reuse.as_ref()?.get(key, &entry.workspace())?;
            Some(StoredRun { result: CaseResult { reused: Some(true), ..stored.result }, ..stored })
        };
        let StoredRun { worth, result } =
            self.journal.get(run_key(keys.runs, content, nth)).or_else(reused)?;
        let CaseResult { name, group, public, .. } = problem.unjudged(case);
        let applies = result.credit.is_none() || tidy(worth) == tidy(problem.worth(case));
        let may_leak = has_secrets && public && !result.public;
        let hint = case.hint_for(result.verdict);
        (applies && !may_leak).then_some(CaseResult { name, group, public, hint, ..result })
    }

    /// `read` is the program that made the result, and what each run read for it.
    pub(super) fn put_run(
        &self,
        keys: Keys,
        entry: &PlanEntry,
        (case, nth): (&Case, usize),
        result: &CaseResult,
        read: (&Artifact, &[Option<Reads>]),
    ) -> Result<()> {
        let is_hindered = result.doubt.as_ref().is_some_and(|it| it.kind == DoubtKind::Isolation);
        let is_final = result.verdict != Verdict::JudgeError && !is_hindered || !self.is_lasting;
        let identity = self.identify(entry.problem, case);
        let Some((content, _)) = identity.filter(|(_, stamp)| is_final && *stamp == case.stamp())
        else {
            return Ok(());
        };
        let stored = StoredRun { worth: entry.problem.worth(case), result };
        if let Some(reuse) = &self.reuse {
            let lists = reuse.lists(&entry.workspace(), read.0, read.1);
            match keys.reused.map(|key| run_key(key, content, nth)) {
                Some(key) if result.verdict == Verdict::Accepted => reuse.put(key, lists, &stored),
                key => key.into_iter().for_each(|key| reuse.forget(key)),
            }
        }
        self.journal.put(run_key(keys.runs, content, nth), &stored)
    }

    /// Undoes [`Self::put_run`].
    pub(super) fn forget_run(
        &self,
        keys: Keys,
        problem: &Problem,
        case: &Case,
        nth: usize,
    ) -> Result<()> {
        let known = self.identify(problem, case);
        if let (Some(reuse), Some(key), Some((content, _))) = (&self.reuse, keys.reused, known) {
            reuse.forget(run_key(key, content, nth));
        }
        let known = known.filter(|_| self.is_lasting);
        known.map_or(Ok(()), |(content, _)| self.journal.put(run_key(keys.runs, content, nth), &()))
    }

    /// `None` if the case cannot be read, which its run will explain.
    pub(super) fn identify(&self, problem: &Problem, case: &Case) -> Option<(Digest, Stamp)> {
        self.cases.get((problem.id().to_owned(), case.name.clone()), || {
            let stamp = case.stamp();
            let key = match &self.reuse {
                Some(reuse) if case.given.command.is_some() => {
                    let all = (case.digest().ok()?, &case.given.command);
                    reuse.dependencies.variables.with_settings(&all, &problem.folders.root)?
                }
                None if !self.is_lasting => Hasher::new().text(&case.name).finish(),
                _ => case.digest().ok()?,
            };
            Some((key, stamp))
        })
    }
}

fn keys_by_content(entry: &PlanEntry, builder: &Builder, rules: &Rules) -> Option<Keys> {
    let PlanEntry { problem, submission, owner, .. } = entry;
    let build = Hasher::new().text(owner).digest(builder.identify(&submission.program)?).finish();
    let rules =
        rules.get(problem.id().to_owned(), || problem.rules_digest(|it| builder.identify(it)));
    let runs = Hasher::new().digest(build).digest(rules?).json(&problem.limits.time).finish();
    Some(Keys { build, runs, reused: None })
}

fn run_key(runs: Digest, case: Digest, nth: usize) -> Digest {
    Hasher::new().digest(runs).digest(case).bytes(&(nth as u64).to_le_bytes()).finish()
}
