//! What `stress` and `test --shrink` share: their flags, and what becomes of a failing input.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output::Console;
use crate::judge::excerpt::excerpt_of_lines;
use crate::model::{Excerpt, SubmissionResult};
use crate::problem::{Problem, ValidatorProtocol};
use crate::support::error::{AtPath, Result};
use crate::support::files::{check_writable, write_atomically};
use crate::support::text::display_path;
use crate::support::units::parse_duration;
use crate::workflow::stress::Outcome;
use crate::workflow::stress::keep::Shelf;

/// So many lines of a failing input are shown, and of its answer.
const SHOWN_LINES: usize = 30;

#[derive(clap::Args)]
#[command(next_help_heading = "Shrinking")]
pub struct ShrinkOptions {
    /// The solver that gives the answers [default: the problem's solution.*]
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// A program that reads an input and exits 0 if it is valid [default: the problem's validator.*]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Stop shrinking after this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "30s")]
    pub shrink_time: Duration,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Add the failing input to the problem's cases, with the reference's answer
    #[arg(long)]
    pub add_case: bool,
    /// The group that --add-case adds to [default: the shrunk case's own, or else the last]
    #[arg(long, value_name = "NAME", requires = "add_case")]
    group: Option<String>,
}

/// An outcome, ready to be shown.
pub struct Conclusion {
    pub result: SubmissionResult,
    pub answer: Option<Excerpt>,
    /// Whether the input could be written. It is shown either way.
    pub kept: Result<()>,
}

impl ShrinkOptions {
    /// Puts the named programs in place of the problem's, and refuses now what would fail later.
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        if let Some(path) = &self.reference {
            problem.solutions = vec![existing(path)?];
        }
        if let Some(path) = &self.validator {
            problem.validators = vec![existing(path)?];
            problem.validator_protocol = ValidatorProtocol::default();
        }
        self.shelf(problem, None)?;
        self.save.as_deref().map_or(Ok(()), check_writable)
    }

    /// Where `--add-case` puts the input: in `usual_group` unless `--group` names another.
    pub fn shelf<'a>(
        &self,
        problem: &'a Problem,
        usual_group: Option<&str>,
    ) -> Result<Option<Shelf<'a>>> {
        self.add_case.then(|| Shelf::of(problem, self.group.as_deref().or(usual_group))).transpose()
    }

    /// Warns, and writes the failing input where the flags ask for it.
    pub fn conclude(
        &self,
        outcome: Outcome,
        shelf: Option<Shelf>,
        console: &Console,
    ) -> Conclusion {
        let Outcome { verdict, failure, slowest_pass, mut account, warnings } = outcome;
        warnings.iter().for_each(|warning| console.warn(warning));
        let (mut cases, mut answer, mut kept) = (Vec::from_iter(slowest_pass), None, Ok(()));
        if let Some(mut failure) = failure {
            let saved = self.save.as_deref().map(|path| {
                write_atomically(path, &failure.input)
                    .map(|()| format!("saved as {}", display_path(path)))
            });
            for written in saved.into_iter().chain(shelf.map(|shelf| shelf.add(&failure))) {
                kept = kept.and(written.map(|line| account.push(line)));
            }
            let shown = |bytes: &[u8]| excerpt_of_lines(bytes, bytes.len() as u64, SHOWN_LINES);
            failure.result.detail.get_or_insert_default().input = Some(shown(&failure.input));
            answer = (!failure.answer.is_empty()).then(|| shown(&failure.answer));
            cases.push(failure.result);
        }
        let message = account.join("\n");
        let result = SubmissionResult { verdict, message, cases, ..SubmissionResult::default() };
        Conclusion { result, answer, kept }
    }
}

/// Absolute, so that the files beside it can be found.
pub fn existing(path: &Path) -> Result<PathBuf> {
    path.metadata().and_then(|_| std::path::absolute(path)).at(path)
}
