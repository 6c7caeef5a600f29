//! What `stress` and `test --shrink` share: which programs stand in for the problem's own, and
//! what becomes of a failing input.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::SearchResult;
use super::keep::NewCaseFolder;
use crate::judge::evidence::excerpt::excerpt_of_lines;
use crate::model::SubmissionResult;
use crate::problem::{Problem, ValidatorProtocol};
use crate::support::error::{AtPath, Result};
use crate::support::files::{check_writable, write_atomically};
use crate::support::text::display_path;

/// So many lines of a failing input are shown, and of its answer.
const SHOWN_LINES: usize = 30;

pub struct StressSettings<'a> {
    pub reference: Option<&'a Path>,
    pub validator: Option<&'a Path>,
    pub generator: Option<&'a Path>,
    pub shrink_time: Duration,
    pub save: Option<&'a Path>,
    pub add_case: bool,
    pub group: Option<&'a str>,
}

pub struct Conclusion<T> {
    pub shown: T,
    pub warnings: Vec<String>,
    /// Whether the failing input could be written. It is shown either way.
    pub kept: Result<()>,
}

impl StressSettings<'_> {
    /// The problem with the named programs in place of its own. Refuses now what would fail later.
    pub fn applied_to(&self, problem: &Problem) -> Result<Problem> {
        // Absolute, so that the files beside it can be found.
        let existing =
            |path: &Path| path.metadata().and_then(|_| std::path::absolute(path)).at(path);
        problem.require_plain_answer("")?;
        let mut changed = problem.clone();
        if let Some(path) = self.reference {
            changed.authoring.solutions = vec![existing(path)?];
        }
        if let Some(path) = self.validator {
            changed.authoring.validators = vec![existing(path)?];
            changed.authoring.validator_protocol = ValidatorProtocol::default();
        }
        if let Some(path) = self.generator {
            changed.authoring.generators = vec![existing(path)?];
            // The arguments under `[stress]` are meant for the problem's own generator.
            let is_it = |own: &PathBuf| own.canonicalize().ok() == path.canonicalize().ok();
            let own = &problem.authoring.generators;
            changed.authoring.stress.take_if(|_| !own.is_empty() && !own.iter().any(is_it));
        }
        self.destination(problem, None)?;
        self.save.map_or(Ok(()), check_writable).map(|()| changed)
    }

    /// Where `--add-case` puts the input: in `usual_group` unless `--group` names another.
    pub(super) fn destination<'a>(
        &self,
        problem: &'a Problem,
        usual_group: Option<&str>,
    ) -> Result<Option<NewCaseFolder<'a>>> {
        self.add_case.then(|| NewCaseFolder::of(problem, self.group.or(usual_group))).transpose()
    }

    /// Writes the failing input where the settings ask for it.
    pub(super) fn conclude(
        &self,
        searched: SearchResult,
        destination: Option<NewCaseFolder>,
    ) -> Conclusion<SubmissionResult> {
        let SearchResult { verdict, failure, slowest_pass, mut account, warnings } = searched;
        let (mut cases, mut kept) = (Vec::from_iter(slowest_pass), Ok(()));
        if let Some(mut failure) = failure {
            let saved = self.save.map(|path| {
                write_atomically(path, &failure.input)
                    .map(|()| format!("saved as {}", display_path(path)))
            });
            for written in
                saved.into_iter().chain(destination.map(|destination| destination.add(&failure)))
            {
                kept = kept.and(written.map(|line| account.push(line)));
            }
            let shown = |bytes: &[u8]| excerpt_of_lines(bytes, bytes.len() as u64, SHOWN_LINES);
            let detail = failure.result.detail.get_or_insert_default();
            detail.input = Some(shown(&failure.input));
            detail.answer = (detail.diff.is_none() && !failure.answer.is_empty())
                .then(|| shown(&failure.answer));
            cases.push(failure.result);
        }
        let shown =
            SubmissionResult { verdict, message: account.join("\n"), cases, ..Default::default() };
        Conclusion { shown, warnings, kept }
    }
}
