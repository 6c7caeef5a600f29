//! The keys under which results are stored.
//!
//! A key is made from the content of all that can change a verdict: the program, its toolchain and
//! its sandbox, the problem's limits and checker, and the case. Points, groups, hints and visibility
//! change no verdict, so they are left out, and applied afresh to a stored result.

use std::path::PathBuf;
use std::time::Duration;

use crate::problem::Case;
use crate::program::build::Builder;
use crate::program::cache::memo::DigestMemo;
use crate::run::execute::case_run::input_extension;
use crate::run::plan::entry::PlanEntry;
use crate::support::digest::{Digest, Hasher};
use crate::support::threads::OnceMap;

/// All that the results of one entry of a plan depend on, apart from their cases.
#[derive(Clone, PartialEq)]
pub struct EntryKey {
    /// `None` if the program or the checker cannot be identified, as with a confined command that
    /// may read anything. Its results are then good for this command only.
    pub(super) content: Option<Content>,
    /// The time limit in force. The rules lack one that was inferred.
    pub(super) time_limit: Duration,
    pub(super) problem_id: String,
    pub(super) submission_name: String,
    /// The folder against which the paths that the program reads are resolved.
    pub(super) workspace: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Content {
    /// The program, how it is built and run, and whose it is.
    pub program: Digest,
    /// The problem's checker, comparison and stated limits.
    pub rules: Digest,
}

/// All that the result of one run depends on.
pub struct RunKey<'a> {
    pub entry: &'a EntryKey,
    pub case: Digest,
    /// Which of the case's runs this is, from 0.
    pub repeat: usize,
    /// The run was added to measure the case again, so no earlier command's result will do.
    pub is_remeasurement: bool,
}

/// Makes entries' keys, and reads each problem's checker only once for them.
pub struct KeyMaker<'a> {
    builder: &'a Builder,
    rules_by_problem: OnceMap<String, Option<Digest>>,
}

impl<'a> KeyMaker<'a> {
    pub fn new(builder: &'a Builder) -> Self {
        Self { builder, rules_by_problem: OnceMap::new() }
    }

    pub fn key_of(&self, entry: &PlanEntry) -> EntryKey {
        EntryKey {
            content: self.content_of(entry),
            time_limit: entry.problem.limits.time,
            problem_id: entry.problem.id().to_owned(),
            submission_name: entry.submission.name.clone(),
            workspace: entry.workspace(),
        }
    }

    fn content_of(&self, entry: &PlanEntry) -> Option<Content> {
        let program = self.builder.identify(&entry.submission.program)?;
        let rules = self.rules_by_problem.get(entry.problem.id().to_owned(), || {
            entry.problem.rules_digest(|tool| self.builder.identify(tool))
        })?;
        Some(Content { program: Hasher::new().text(entry.owner).digest(program).finish(), rules })
    }
}

impl EntryKey {
    /// The same in any command that builds this program.
    pub(super) fn build_digest(&self) -> Option<Digest> {
        Some(self.content?.program)
    }

    /// The same in any command that judges this program by these rules and this time limit.
    pub(super) fn digest(&self) -> Option<Digest> {
        let Content { program, rules } = self.content?;
        Some(Hasher::new().digest(program).digest(rules).json(&self.time_limit).finish())
    }
}

impl RunKey<'_> {
    /// The same in any command that makes this run.
    pub(super) fn digest(&self) -> Option<Digest> {
        let entry = self.entry.digest()?;
        Some(Hasher::new().digest(entry).digest(self.case).json(&self.repeat).finish())
    }
}

/// `None` if one of the case's files cannot be read.
pub(super) fn case_digest(case: &Case, memo: &DigestMemo) -> Option<Digest> {
    let content = case.digest(memo).ok()?;
    // A program that is given its input's path sees the extension, which `Case::digest` leaves out.
    Some(Hasher::new().text(&input_extension(case)).digest(content).finish())
}
