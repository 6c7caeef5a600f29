//! The names by which programs and cases are matched between two runs.

use std::hash::{Hash, Hasher};

use crate::model::SubmissionResult;
use crate::problem::workspace::solvers::place::stable_id;
use crate::run::plan::entry::PlanEntry;

/// Two are equal if they have the same program, and problems with the same [`stable_id`].
#[derive(Clone, Debug, Eq)]
pub struct ProgramId {
    pub problem: String,
    pub submission: String,
}

impl PartialEq for ProgramId {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Hash for ProgramId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// One program's run on one case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CaseId {
    pub program: ProgramId,
    pub name: String,
}

impl ProgramId {
    pub fn of_entry(entry: &PlanEntry) -> Self {
        Self { problem: entry.problem.id().to_owned(), submission: entry.submission.name.clone() }
    }

    pub fn of_result(result: &SubmissionResult) -> Self {
        Self { problem: result.problem.clone(), submission: result.submission.clone() }
    }

    pub fn has_result(&self, result: &SubmissionResult) -> bool {
        self.key() == (stable_id(&result.problem), result.submission.as_str())
    }

    fn key(&self) -> (&str, &str) {
        (stable_id(&self.problem), &self.submission)
    }

    pub fn case(&self, name: &str) -> CaseId {
        CaseId { program: self.clone(), name: name.to_owned() }
    }
}
