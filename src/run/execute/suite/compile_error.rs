//! Tells whether a suite's command failed because the submission does not compile.
//!
//! The command's output may quote a secret test. So the errors that a student always sees come from
//! compiling the file once more, without the tests.

use std::path::Path;
use std::sync::Arc;

use crate::judge::suite::test_run::SuiteRun;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{BuildFailure, Cause, Verdict};
use crate::problem::Problem;
use crate::program::language::Language;
use crate::program::submission::SourceFile;
use crate::run::Runner;
use crate::support::signs::Sign;

/// Of a submission whose files are not named as the reference's are.
const MOST_CHECKED_FILES: usize = 4;

pub struct CompileCheck<'a> {
    pub runner: &'a Runner,
    pub problem: &'a Problem,
    /// The submission's, and those that the problem supplies.
    pub files: &'a [SourceFile],
    /// Those that the command may use.
    pub languages: &'a [Arc<Language>],
}

/// A command's compile error.
pub struct CompileError {
    pub ruling: Ruling,
    /// What may be shown even if the tests are secret.
    pub open_cause: Cause,
}

impl CompileCheck<'_> {
    /// `None` unless a compile error is why `run` left tests without a report.
    pub fn explain(&self, run: &SuiteRun) -> Option<CompileError> {
        // Go writes a whole report even if nothing compiles, so only its exit code tells.
        let has_succeeded = run.ended_in_order && run.failure.is_none();
        if has_succeeded || !run.may_blame_tests() {
            return None;
        }
        let output = run.execution.stderr.text();
        let Some(place) = Sign::SuiteDidNotCompile.find(&output) else {
            return self.explain_by_scripts(run);
        };
        let said = run.execution.stderr.message();
        let cause = Cause::TestsDoNotCompile(BuildFailure::Messages { said });
        let open_cause = match self.own_error_at(place) {
            Some(failure) => Cause::TestsNotBuilt(failure),
            None => Cause::TestsDoNotFit,
        };
        Some(CompileError { ruling: Ruling::new(Verdict::CompileError, cause), open_cause })
    }

    /// An interpreter finds a script's error only as a test loads it, and may not pass it on.
    fn explain_by_scripts(&self, run: &SuiteRun) -> Option<CompileError> {
        if !run.tests.is_empty() {
            return None;
        }
        for file in self.own_files() {
            for language in self.languages {
                if language.interpreted
                    && language.is_source(file)
                    && let Some(failure) = self.error_in(file, language)
                {
                    let cause = Cause::TestsNotBuilt(failure);
                    let ruling = Ruling::new(Verdict::CompileError, cause.clone());
                    return Some(CompileError { ruling, open_cause: cause });
                }
            }
        }
        None
    }

    /// The errors of the file at `place`, a path and a line, if the first is there without the tests
    /// too. Any other may only show that the command's flags or the tests' headers are lacking.
    fn own_error_at(&self, place: &str) -> Option<BuildFailure> {
        let (path, _line) = place.rsplit_once(':')?;
        let file = self.own_files().into_iter().find(|file| Path::new(path).ends_with(file))?;
        let mut languages: Vec<_> =
            self.languages.iter().filter(|language| language.is_code(file)).collect();
        // C++ comes after C in the table, and where both are used a header may need it.
        languages.sort_by_key(|language| language.is_source(file));
        let failure = self.error_in(file, languages.last()?)?;
        let BuildFailure::Messages { said } = &failure else { return None };
        let own_place = Sign::SuiteDidNotCompile.find(said)?;
        (Path::new(own_place).file_name() == Path::new(place).file_name()).then_some(failure)
    }

    /// Few files are checked, since a program that has read a secret test can choose among them.
    fn own_files(&self) -> Vec<&Path> {
        let is_code = |file: &Path| self.languages.iter().any(|language| language.is_code(file));
        let own = self.files.iter().filter(|file| !file.is_supplied && is_code(&file.name));
        let mut own: Vec<_> = own.map(|file| file.name.as_path()).collect();
        let setup = &self.problem.submission;
        let project = setup.project.as_ref().or(setup.for_suites.as_ref());
        let is_known = |file: &&Path| {
            project.is_some_and(|project| project.known_files.iter().any(|known| known == file))
        };
        if own.iter().any(is_known) {
            own.retain(is_known);
        } else {
            own.truncate(MOST_CHECKED_FILES);
        }
        own
    }

    fn error_in(&self, file: &Path, language: &Arc<Language>) -> Option<BuildFailure> {
        let failure = self.runner.builder.check_alone(self.files, file, language)?;
        (failure.verdict == Verdict::CompileError).then_some(failure.cause)
    }
}
