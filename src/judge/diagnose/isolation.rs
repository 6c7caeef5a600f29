//! Recognises a program that may have failed on something that the sandbox or the machine refused.

use crate::model::{CaseResult, Doubt, DoubtCause, DoubtKind, Isolation, Verdict};
use crate::sandbox::{self, Execution, Termination};

/// Why the sandbox or the machine may have caused the `result` of a run at this `level`.
pub fn doubt(result: &CaseResult, execution: &Execution, level: Isolation) -> Option<Doubt> {
    let termination = &execution.termination;
    let may_be_hindered = match result.verdict {
        Verdict::WrongAnswer | Verdict::RuntimeError => true,
        Verdict::TimeLimit => matches!(termination, Termination::WallTime { .. }),
        Verdict::MemoryLimit => *termination != Termination::Memory,
        _ => false,
    };
    if !may_be_hindered {
        return None;
    }
    if let Some(doubt) = withheld(execution, level) {
        return Some(doubt);
    }
    if termination.is_kill() {
        return Some(DoubtCause::KilledFromOutside.into());
    }
    if let Some(said) = sandbox::shortage(&execution.stderr.text()) {
        return Some(DoubtCause::ProgramShortage { said }.into());
    }

    // This is a guess, and gives way to a doubt that is sure. One about an output file is not: a
    // program that fails half way may have written any file.
    if result.doubt.as_ref().is_some_and(|doubt| doubt.kind != DoubtKind::OutputFile) {
        return None;
    }
    if matches!(termination, Termination::Exited(0) | Termination::WallTime { .. }) {
        return None;
    }
    let flag = sandbox::ulimit_on_reserved_memory()?;
    Some(DoubtCause::Ulimit { flag }.into())
}

/// The first thing that the sandbox was seen to keep from a run.
pub fn withheld(execution: &Execution, level: Isolation) -> Option<Doubt> {
    let refusal = execution.refusals.first()?.clone();
    Some(DoubtCause::Withheld { level, refusal }.into())
}

/// For a checker that rejected an output: a script that fails may exit just as if it did. Its
/// words may also quote the output, so they are no proof.
pub fn checker_doubt(execution: &Execution) -> Option<Doubt> {
    let said = sandbox::shortage(&execution.stderr.text())?;
    Some(DoubtCause::CheckerShortage { said }.into())
}
