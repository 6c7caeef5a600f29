//! Problems: finding them, and loading their settings and cases. Runs nothing.

pub mod case;
mod checks;
pub mod export;
mod fingerprint;
mod import;
pub mod load;
pub mod parts;
pub mod secrets;
pub mod workspace;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use case::answer::Answer;
pub use case::call::{CallResult, Exception};
pub use case::data_folder::files_of;
pub use case::exit_codes::ExitCodes;
pub use case::settings::{CaseSettings, ValidatorArgs, names_for};
pub use case::tables::{AnswerPaths, CaseTables};
pub use case::{Case, Channel, Data, Expected, Given, ReadAs, Test};
use load::numbered;
pub use parts::authoring::{Authoring, GeneratedCase};
pub use parts::checking::{Check, Checker, Protocol, ScoreUnit, ValidatorProtocol};
pub use parts::example::{Example, Expectation};
pub use parts::folders::Folders;
pub use parts::objective::Objective;
pub use parts::origin::{Origin, UnverifiedPart};
pub use parts::setup::{CaseSetup, SubmissionSetup};
pub use parts::suites::{ListedTest, ProblemSuite, ReferenceRun, TestList, TestTraits, Visibility};
pub use parts::timing::Timing;

use crate::model::{CaseResult, CompareMode, ProblemInfo, ProblemLimits};
use crate::program::language::{Function, Languages};
use crate::program::submission::{self, Assignment, Program, Role, Submission, Suite};
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::text::display_path;

/// A problem, in whatever format it came. A loaded problem never changes: a step that would
/// change it gives a new one.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The id, the title and the groups.
    pub info: ProblemInfo,
    pub folders: Folders,
    pub origin: Origin,
    pub limits: ProblemLimits,
    pub timing: Timing,
    pub check: Check,
    pub objective: Option<Objective>,
    pub submission: SubmissionSetup,
    pub authoring: Authoring,
    pub case_setup: CaseSetup,
    /// In the order in which they are reported.
    pub cases: Vec<Case>,
    /// A suite's tests are among the cases only once the reference's run has found them.
    pub suites: Vec<ProblemSuite>,
    /// Empty unless the problem was loaded with [`load::native::Cases::Chosen`].
    pub unanswered: Vec<UnansweredInput>,
    pub warnings: Vec<String>,
}

/// An input that has no answer, and so is not among the cases.
#[derive(Clone, Debug)]
pub struct UnansweredInput {
    pub name: String,
    /// What a run that would include the input fails with.
    pub error: Error,
}

impl Problem {
    pub fn id(&self) -> &str {
        &self.info.id
    }

    /// A case for the reference to answer, set up as the existing case of that name, or else as the
    /// tables under `[cases]` say.
    pub fn new_case(&self, name: &str, input: Option<Data>) -> Result<Case> {
        if let Some(own) = self.cases.iter().find(|case| case.name == name) {
            return Ok(Case { given: Given { input, ..own.given.clone() }, ..own.clone() });
        }
        let case = Case::new(name.to_owned(), input, Some(Data::NOTHING));
        let mut case = self.case_setup.tables.with_given(case)?;
        case.expected.stderr =
            self.case_setup.tables.get(name, |table| table.stderr.as_ref()).map(|_| Data::NOTHING);
        Ok(case.in_files(
            self.case_setup.input_file.as_deref(),
            self.case_setup.output_file.as_deref(),
        ))
    }

    /// Set if each input is a call of the submission's functions, and each answer is its value.
    pub fn function(&self) -> Option<&Function> {
        self.submission.rules.function.as_ref()
    }

    /// Whether each case runs among the files that the one before it left.
    pub fn shares_folder(&self) -> bool {
        self.submission.project.as_ref().is_some_and(|project| project.shared_folder)
    }

    /// Whether one pass gives both cases' results: that of a suite, or that in a shared folder.
    pub fn runs_together(&self, one: &Case, other: &Case) -> bool {
        let are_plain = one.test.is_none() && other.test.is_none();
        one.shares_suite(other) || (are_plain && self.shares_folder())
    }

    /// Whether the cases are numbered shell tests, to which no other kind can be added.
    pub fn has_numbered_tests(&self) -> bool {
        numbered::tests_in(&self.folders.root).is_some()
    }

    pub fn with_time_limit(&self, time: Duration) -> Self {
        Self { limits: ProblemLimits { time, ..self.limits }, ..self.clone() }
    }

    /// The result of a case that has not been run.
    pub fn unjudged(&self, case: &Case) -> CaseResult {
        let group = self.info.groups[case.group].name.clone();
        let student_name = match &case.test {
            Some(test) if !case.public => Some(test.student_name.clone()),
            _ => None,
        };
        CaseResult {
            name: case.name.clone(),
            student_name,
            group,
            public: case.public,
            ..CaseResult::default()
        }
    }

    /// Whether the glob matches the case's name, its input's path below the case folder, or a folder of it.
    pub fn is_covered(&self, case: &Case, glob: &PathGlob) -> bool {
        if !glob.may_cover_part_of(case.name.as_ref())
            && !glob.may_cover_part_of(case.input().place())
        {
            return false;
        }
        let input =
            case.input().file().and_then(|path| path.strip_prefix(&self.folders.cases).ok());
        glob.covers(case.name.as_ref()) || input.is_some_and(|path| glob.is_match(path))
    }

    /// The points that full credit on a case stands for.
    pub fn worth(&self, case: &Case) -> f64 {
        self.info.groups[case.group].worth(&case.name)
    }

    pub fn is_public_suite(&self, suite: &Suite) -> bool {
        self.suites.iter().any(|own| own.suite.group == suite.group && own.is_public)
    }

    pub fn submission_role(&self) -> Role {
        let named_files = self.case_setup.input_file.is_some()
            || self.case_setup.output_file.is_some()
            || self
                .case_setup
                .tables
                .any(|table| table.files.is_some() || table.output_files.is_some())
            || self.cases.iter().any(|case| !case.given.files.is_empty());
        Role::Submission { named_files }
    }

    pub fn assignment(&self) -> Assignment<'_> {
        Assignment {
            id: self.id(),
            supplied: &self.submission.supplied,
            case_files: [
                self.case_setup.input_file.as_deref(),
                self.case_setup.output_file.as_deref(),
            ],
            private: &self.folders.private,
            online_judge: self.submission.online_judge,
            rules: &self.submission.rules,
            project: self.submission.project.as_ref(),
            for_suites: self.submission.for_suites.as_ref(),
        }
    }

    pub fn reference(&self, languages: &Languages) -> Result<Option<Submission>> {
        let path = at_most_one(&self.authoring.solutions)?;
        let mut rules = self.submission.rules.clone();
        if let Some(function) = &mut rules.function {
            function.is_for_reference = true;
        }
        let assignment = Assignment { rules: &rules, ..self.assignment() };
        path.map(|path| Submission::own(path, assignment, languages)).transpose()
    }

    pub fn generator(&self, languages: &Languages) -> Result<Option<Program>> {
        at_most_one(&self.authoring.generators)?
            .map(|path| submission::tool(path, languages))
            .transpose()
    }

    pub fn reads_inputs_as(&self) -> ReadAs {
        if self.keeps_bytes() { ReadAs::Bytes } else { ReadAs::Text }
    }

    /// Whether programs get their input as it is stored, with any Windows marks.
    pub fn keeps_bytes(&self) -> bool {
        matches!(&self.check, Check::Compare(how) if how.mode == CompareMode::Exact)
    }
}

/// Fails if several files have the same role, such as two checkers.
fn at_most_one(candidates: &[PathBuf]) -> Result<Option<&Path>> {
    match candidates {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        [one, other, ..] => {
            Err(Error::file(one, format!("has the same part as {}", display_path(other)))
                .fix("keep one of them, and rename the other"))
        }
    }
}
