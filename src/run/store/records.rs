//! What a store holds of a build and of a run.

use serde::{Deserialize, Serialize};

use crate::model::{BuildFailure, BuildInfo, CaseResult, Doubt, Verdict};
use crate::problem::{Case, Problem};
use crate::program::build::NotBuilt;
use crate::support::units::tidy;

/// A build that succeeded, or that failed through the program's own fault.
#[derive(Serialize, Deserialize)]
pub struct StoredBuild {
    pub info: Option<BuildInfo>,
    pub compile_error: Option<String>,
    /// What a trial proved of the compile error.
    doubt: Option<Box<Doubt>>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredRun {
    /// The points that the case was worth when it was run.
    worth: f64,
    pub(super) result: CaseResult,
}

impl StoredBuild {
    pub fn success(info: &BuildInfo) -> Self {
        Self { info: Some(info.clone()), compile_error: None, doubt: None }
    }

    /// `None` unless the failure is a compile error: any other may be gone next time.
    pub fn failure(failure: &NotBuilt) -> Option<Self> {
        if failure.verdict != Verdict::CompileError {
            return None;
        }
        let info = failure.info.as_deref().cloned();
        Some(Self {
            info,
            compile_error: Some(failure.cause.to_string()),
            doubt: failure.doubt.clone(),
        })
    }

    pub fn into_outcome(self) -> Result<Option<BuildInfo>, NotBuilt> {
        match self.compile_error {
            Some(said) => {
                let cause = BuildFailure::Messages { said };
                let info = self.info.map(Box::new);
                Err(NotBuilt { verdict: Verdict::CompileError, cause, info, doubt: self.doubt })
            }
            None => Ok(self.info),
        }
    }
}

impl StoredRun {
    pub fn new(problem: &Problem, case: &Case, result: CaseResult) -> Self {
        Self { worth: problem.worth(case), result }
    }

    pub fn was_secret(&self) -> bool {
        !self.result.public
    }

    /// The result with the group, visibility and hint that the case has now. `None` if it no longer holds.
    pub fn applied_to(self, problem: &Problem, case: &Case) -> Option<CaseResult> {
        // A checker may count in points, so its credit holds only while the case is worth as much.
        if self.result.credit.is_some() && tidy(self.worth) != tidy(problem.worth(case)) {
            return None;
        }
        let CaseResult { name, group, public, .. } = problem.unjudged(case);
        let hint = case.hint_for(self.result.verdict);
        Some(CaseResult { name, group, public, hint, ..self.result })
    }
}
