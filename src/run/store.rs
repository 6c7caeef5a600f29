//! The result store: the runner looks each run up here before it starts, and adds it once it ends.
//!
//! A key covers all that can change a verdict, and nothing else: points, groups, hints and publicity
//! are applied afresh. A result whose files were edited meanwhile is not stored, nor is a `JE`, nor
//! one that the machine or the sandbox may have caused.

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::journal::Journal;
use crate::model::{BuildInfo, CaseResult, DoubtKind, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::Builder;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;
use crate::support::stamp::Stamp;
use crate::support::sync::Once;
use crate::support::units::tidy;

pub struct Store {
    journal: Journal,
    /// It outlives the command. Otherwise names serve as keys, and every verdict is kept.
    pub(super) is_lasting: bool,
    /// By problem and case: the digest of its content, and the stamp that its files had then.
    cases: Once<(String, String), Option<(Digest, Stamp)>>,
}

/// Where one entry's results are stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Keys {
    build: Digest,
    runs: Digest,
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
        Self { journal, is_lasting: true, cases: Once::new() }
    }

    /// For a command that carries out several plans, of which the later build on the earlier.
    pub fn temporary() -> Result<Self> {
        Ok(Self { is_lasting: false, ..Self::lasting(Journal::temporary()?) })
    }

    /// After a whole run: drops what is no longer used, once that is most of a large file.
    pub fn tidy(self) -> Result<()> {
        self.journal.tidy()
    }

    /// `None` if a program cannot be identified, which its build will explain.
    pub(super) fn keys(&self, entry: &Entry, builder: &Builder, rules: &Rules) -> Option<Keys> {
        let Entry { problem, submission, owner, .. } = entry;
        if !self.is_lasting {
            let key = Hasher::new().text(problem.id()).text(&submission.name).finish();
            return Some(Keys { build: key, runs: key });
        }
        let build =
            Hasher::new().text(owner).digest(builder.identify(&submission.program)?).finish();
        let rules =
            rules.get(problem.id().to_owned(), || problem.rules_digest(|it| builder.identify(it)));
        let runs = Hasher::new().digest(build).digest(rules?).json(&problem.limits.time).finish();
        Some(Keys { build, runs })
    }

    pub(super) fn build(&self, keys: Keys) -> Option<StoredBuild> {
        self.journal.get(keys.build)
    }

    pub(super) fn put_build(&self, keys: Keys, build: &StoredBuild) -> Result<()> {
        if self.is_lasting { self.journal.put(keys.build, build) } else { Ok(()) }
    }

    /// The `nth` run on a case, from 0. While the plan `has_secrets`, a run that was made in secret
    /// does not serve a case that is now public: it may have learnt of the secret runs beside it.
    pub(super) fn run(
        &self,
        keys: Keys,
        problem: &Problem,
        case: &Case,
        nth: usize,
        has_secrets: bool,
    ) -> Option<CaseResult> {
        let key = run_key(keys, self.identify(problem, case)?.0, nth);
        let StoredRun::<CaseResult> { worth, result } = self.journal.get(key)?;
        let CaseResult { name, group, public, .. } = problem.unjudged(case);
        let applies = result.credit.is_none() || tidy(worth) == tidy(problem.worth(case));
        let may_leak = has_secrets && public && !result.public;
        let hint = case.hint_for(result.verdict);
        (applies && !may_leak).then_some(CaseResult { name, group, public, hint, ..result })
    }

    pub(super) fn put_run(
        &self,
        keys: Keys,
        problem: &Problem,
        case: &Case,
        nth: usize,
        result: &CaseResult,
    ) -> Result<()> {
        let is_hindered = result.doubt.as_ref().is_some_and(|it| it.kind == DoubtKind::Isolation);
        let is_final = result.verdict != Verdict::JudgeError && !is_hindered || !self.is_lasting;
        match self.identify(problem, case) {
            Some((content, stamp)) if is_final && stamp == case.stamp() => {
                let stored = StoredRun { worth: problem.worth(case), result };
                self.journal.put(run_key(keys, content, nth), &stored)
            }
            _ => Ok(()),
        }
    }

    /// Undoes [`Self::put_run`].
    pub(super) fn forget_run(
        &self,
        keys: Keys,
        problem: &Problem,
        case: &Case,
        nth: usize,
    ) -> Result<()> {
        let known = self.identify(problem, case).filter(|_| self.is_lasting);
        known.map_or(Ok(()), |(content, _)| self.journal.put(run_key(keys, content, nth), &()))
    }

    /// `None` if the case cannot be read, which its run will explain.
    pub(super) fn identify(&self, problem: &Problem, case: &Case) -> Option<(Digest, Stamp)> {
        self.cases.get((problem.id().to_owned(), case.name.clone()), || {
            let stamp = case.stamp();
            let name = || Hasher::new().text(&case.name).finish();
            Some((if self.is_lasting { case.digest().ok()? } else { name() }, stamp))
        })
    }
}

fn run_key(keys: Keys, case: Digest, nth: usize) -> Digest {
    Hasher::new().digest(keys.runs).digest(case).bytes(&(nth as u64).to_le_bytes()).finish()
}
