//! Which results each variation may explain, and how much may be spent on finding out.

use crate::model::{CaseResult, DoubtKind, Variation, Verdict};
use crate::problem::Case;
use crate::program::build::Artifact;

/// The patience for a cause that may show in any one case.
const THOROUGH: usize = 20;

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
    /// The programs that `Source::varied` gives. If there are none, there is no trial.
    VariedProgram,
}

/// `None` if the variation cannot explain the result.
pub fn of(
    variation: Variation,
    program: &Artifact,
    case: &Case,
    result: &CaseResult,
) -> Option<Suspicion> {
    match variation {
        // A program that reads that file only if it is there would pass some cases by luck.
        Variation::WithTrialInputs if result.verdict != Verdict::RuntimeError => None,
        Variation::WithTrialInputs
        | Variation::AsHandedIn
        | Variation::WithForbiddenFiles
        | Variation::WithoutSlip => of_any_failure(result),
        // Only a compile error calls for it.
        Variation::BuiltAsHandedIn => None,
        Variation::WithWithheldFiles => of_withheld_files(case, result),
        Variation::SourcesInUtf8 | Variation::OtherEncoding => of_encoding(result),
        Variation::TestsUnreadable => of_pass(result),
        Variation::FreshProcess => of_leftovers(result),
        // Each trial starts a framework, and most failed tests fail in any company.
        Variation::AfterEarlierTests => of_shared_state(result, 3),
        // One start serves all of a suite's failed tests.
        Variation::TestAlone => of_shared_state(result, usize::MAX),
        Variation::FurtherLineEnds => of_last_pause(result),
        Variation::LineAtATime => of_buffered_input(result),
        Variation::OtherUnsetValues => of_unset_variable(program, result),
    }
}

fn of_any_failure(result: &CaseResult) -> Option<Suspicion> {
    if !result.verdict.is_failure() {
        return None;
    }
    Some(Suspicion { subject: Subject::VariedProgram, patience: patience_for(result, 2) })
}

/// Each case may need another file.
fn of_withheld_files(case: &Case, result: &CaseResult) -> Option<Suspicion> {
    if case.given.withheld_files.is_empty() || !is_wrong_or_crashed(result) {
        return None;
    }
    Some(Suspicion { subject: Subject::VariedRun, patience: THOROUGH })
}

/// Only some cases may show a program's accented letters, and few programs have these trials.
fn of_encoding(result: &CaseResult) -> Option<Suspicion> {
    if !is_wrong_or_crashed(result) {
        return None;
    }
    Some(Suspicion { subject: Subject::VariedProgram, patience: THOROUGH })
}

/// A program that opens its input twice loses all that the first buffer took beyond the first line.
fn of_buffered_input(result: &CaseResult) -> Option<Suspicion> {
    let detail = result.detail.as_ref()?;
    // An input that a report cannot show whole is more than anyone types.
    let can_be_typed =
        detail.input.as_ref().is_some_and(|input| !input.cut && input.text.contains('\n'));
    // An output that is right but for its form shows that the input was read.
    let is_explained = result.doubt.is_some();
    if !result.verdict.is_failure() || !can_be_typed || is_explained || detail.transcript.is_some()
    {
        return None;
    }
    // Most such programs crash, whereas most wrong answers and endless loops have other causes.
    let patience = if result.verdict == Verdict::RuntimeError { 2 } else { 1 };
    Some(Suspicion { subject: Subject::VariedRun, patience })
}

/// A program that has printed its results and then fails may have met the end of its input.
fn of_last_pause(result: &CaseResult) -> Option<Suspicion> {
    let has_results =
        matches!(result.doubt.as_ref()?.kind, DoubtKind::ExitCode | DoubtKind::NearMiss);
    if result.verdict != Verdict::RuntimeError || !has_results {
        return None;
    }
    Some(Suspicion { subject: Subject::VariedRun, patience: 1 })
}

/// A variable may be unset on one path only, and a pass may be as lucky as a failure is unlucky.
fn of_unset_variable(program: &Artifact, result: &CaseResult) -> Option<Suspicion> {
    let is_judged = result.verdict == Verdict::Accepted || result.verdict.is_failure();
    if !is_judged || !program.info.warns_of_unset_variable() {
        return None;
    }
    Some(Suspicion { subject: Subject::VariedProgram, patience: patience_for(result, THOROUGH) })
}

/// A test that breaks a limit ends its process, so there is at most one such trial for each restart.
fn of_leftovers(result: &CaseResult) -> Option<Suspicion> {
    if !matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit) {
        return None;
    }
    Some(Suspicion { subject: Subject::VariedRun, patience: usize::MAX })
}

fn of_shared_state(result: &CaseResult, patience: usize) -> Option<Suspicion> {
    if !is_wrong_or_crashed(result) {
        return None;
    }
    Some(Suspicion { subject: Subject::VariedRun, patience })
}

/// One more run of a suite serves the trials of all its tests.
fn of_pass(result: &CaseResult) -> Option<Suspicion> {
    if result.verdict != Verdict::Accepted || result.doubt.is_some() {
        return None;
    }
    Some(Suspicion { subject: Subject::VariedRun, patience: usize::MAX })
}

fn is_wrong_or_crashed(result: &CaseResult) -> bool {
    matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
}

/// A trial that changes nothing about a broken limit costs the whole limit.
fn patience_for(result: &CaseResult, usual: usize) -> usize {
    if result.verdict == Verdict::Accepted || is_wrong_or_crashed(result) { usual } else { 1 }
}
