//! Which results each variation may explain, and how much may be spent on finding out.

use crate::model::{CaseResult, Variation};

/// Grounds for a trial.
pub struct Suspicion {
    pub subject: Subject,
    /// The variation is given up after so many trials that change nothing.
    pub patience: usize,
}

/// What a trial runs.
pub enum Subject {
    /// The usual program, in a run that `CaseRunOptions::variation` changes.
    VariedRun,
    /// The program that `Source::varied` gives. If there is none, there is no trial.
    VariedProgram,
}

/// `None` if the variation cannot explain the result.
pub fn of(variation: Variation, result: &CaseResult) -> Option<Suspicion> {
    match variation {
        // Only a compile error calls for these.
        Variation::Cpp20 | Variation::FittedToDriver | Variation::FilesThatLinkerNeeds => None,
        Variation::OnlineJudge if result.verdict.is_failure() => {
            Some(Suspicion { subject: Subject::VariedProgram, patience: 2 })
        }
        Variation::OnlineJudge => None,
    }
}
