//! What `stress` and `test --shrink` share: which programs stand in for the problem's own, and
//! what becomes of a failing input.

use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use super::answers::in_memory;
use super::keep::{CASE_NAME, NewCaseFolder};
use super::oracle::FailingInput;
use super::outcome::{Conclusion, Exploration};
use crate::judge::evidence::excerpt::excerpt_of_lines;
use crate::model::{CaseResult, SubmissionResult};
use crate::problem::{Problem, ValidatorProtocol};
use crate::program::language::Languages;
use crate::program::submission::Submission;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::check_writable;
use crate::support::files::user::{Output, Role, UserFiles};
use crate::support::text::display_path;

/// So many lines of a failing input are shown, and of its answer.
const SHOWN_LINES: usize = 30;

pub struct ExploreSettings<'a> {
    pub reference: Option<&'a Path>,
    pub validator: Option<&'a Path>,
    pub generator: Option<&'a Path>,
    pub shrink_time: Duration,
    pub save: Option<&'a Path>,
    pub add_case: bool,
    pub group: Option<&'a str>,
}

impl ExploreSettings<'_> {
    /// The problem with the named programs in place of its own. Refuses now what would fail later.
    pub fn applied_to(&self, problem: &Problem) -> Result<Problem> {
        require_inputs(problem)?;
        problem.require_plain_answer("")?;
        let mut changed = with_programs(problem, self.reference, self.validator)?;
        let authoring = &mut changed.authoring;
        if let Some(path) = self.generator {
            authoring.generators = vec![existing_absolute(path)?];
            // The arguments under `[stress]` are meant for the problem's own generator.
            if replaces_own_generator(problem, path) {
                authoring.stress = None;
            }
        }
        self.destination(problem, None)?;
        Ok(changed)
    }

    /// Declares the named programs as inputs, and the file of `--save` as an output.
    pub fn declare_files(&self, files: &UserFiles) -> Result<()> {
        let programs = [self.reference, self.validator, self.generator];
        files.reads(Role::Program, programs.into_iter().flatten())?;
        let Some(path) = self.save else { return Ok(()) };
        check_writable(path)?;
        files.will_write([Output {
            path: path.to_owned(),
            writer: "--save".to_owned(),
            updates: &[],
            is_of_own_kind: path.extension().is_some_and(|end| end == "in" || end == "txt"),
        }])
    }

    /// Where `--add-case` puts the input: in `usual_group` unless `--group` names another.
    pub(super) fn destination<'a>(
        &self,
        problem: &'a Problem,
        usual_group: Option<&str>,
    ) -> Result<Option<NewCaseFolder<'a>>> {
        if !self.add_case {
            return Ok(None);
        }
        NewCaseFolder::of(problem, self.group.or(usual_group)).map(Some)
    }

    /// Writes the failing input where the settings ask for it, and puts the outcome into `result`.
    pub(super) fn conclude(
        &self,
        outcome: Exploration,
        destination: Option<NewCaseFolder>,
        files: &UserFiles,
        mut result: SubmissionResult,
    ) -> Conclusion<SubmissionResult> {
        let Exploration { verdict, failure, slowest_pass, mut account, warnings } = outcome;
        let mut kept = Ok(());
        if let Some(passed) = slowest_pass {
            result.cases.push(passed);
        }
        if let Some(failure) = failure {
            // Both are tried, even if the first fails.
            let saved = self.save.map(|path| save(files, path, in_memory(failure.case.input())));
            let added = destination.map(|folder| {
                Ok(folder.add(CASE_NAME, slice::from_ref(&failure.case), files)?.concat())
            });
            for written in [saved, added].into_iter().flatten() {
                match written {
                    Ok(line) => account.push(line),
                    Err(error) if kept.is_ok() => kept = Err(error),
                    // Only the first error is reported.
                    Err(_) => {}
                }
            }
            result.cases.push(with_excerpts(failure));
        }
        result.verdict = verdict;
        result.message = account.join("\n");
        Conclusion { shown: result, warnings, kept }
    }
}

/// The problem with these programs in place of its own.
pub fn with_programs(
    problem: &Problem,
    reference: Option<&Path>,
    validator: Option<&Path>,
) -> Result<Problem> {
    let mut changed = problem.clone();
    let authoring = &mut changed.authoring;
    if let Some(path) = reference {
        authoring.solutions = vec![existing_absolute(path)?];
    }
    if let Some(path) = validator {
        authoring.validators = vec![existing_absolute(path)?];
        authoring.validator_protocol = ValidatorProtocol::default();
    }
    Ok(changed)
}

/// Fails if only suites judge the problem, so that there is no program to give an input to.
pub fn require_inputs(problem: &Problem) -> Result<()> {
    let Some(project) = &problem.submission.project else { return Ok(()) };
    if project.frameworks.is_empty() || project.run.is_some() || !project.case_commands.is_empty() {
        return Ok(());
    }
    let cause = "is judged only by unit tests, which take no input to search for or to shrink";
    Err(Error::file(&problem.folders.root, cause)
        .fix("put random or property tests into the suite, or add a group with inputs and answers"))
}

/// A program's path is made absolute, so that the files beside it can be found.
fn existing_absolute(path: &Path) -> Result<PathBuf> {
    path.metadata().at(path)?;
    std::path::absolute(path).at(path)
}

fn replaces_own_generator(problem: &Problem, generator: &Path) -> bool {
    let own = &problem.authoring.generators;
    let real_path = generator.canonicalize().ok();
    !own.is_empty() && own.iter().all(|path| path.canonicalize().ok() != real_path)
}

/// Gives a line that says what was done.
fn save(files: &UserFiles, path: &Path, input: &[u8]) -> Result<String> {
    files.write(path, |out| out.write_all(input))?;
    Ok(format!("saved as {}", display_path(path)))
}

/// The failure's result, showing the input, and the answer unless a diff already does.
fn with_excerpts(failure: FailingInput) -> CaseResult {
    let FailingInput { case, mut result } = failure;
    let answer = in_memory(case.answer());
    let excerpt = |bytes: &[u8]| excerpt_of_lines(bytes, bytes.len() as u64, SHOWN_LINES);
    let detail = result.detail.get_or_insert_default();
    detail.input = Some(excerpt(in_memory(case.input())));
    if !answer.is_empty() {
        detail.answer = Some(excerpt(answer));
    }
    result
}

pub fn require_reference(problem: &Problem, languages: &Languages) -> Result<Submission> {
    problem.reference(languages)?.ok_or_else(|| {
        Error::input("there is no reference solver to give the answers")
            .fix("name one with --reference FILE, or add solution.* to the problem")
    })
}
