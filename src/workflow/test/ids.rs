//! The names by which programs and cases are matched between two runs.

use crate::model::SubmissionResult;
use crate::run::plan::entry::PlanEntry;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProgramId {
    pub problem: String,
    pub submission: String,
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
        self.problem == result.problem && self.submission == result.submission
    }

    pub fn case(&self, name: &str) -> CaseId {
        CaseId { program: self.clone(), name: name.to_owned() }
    }
}
