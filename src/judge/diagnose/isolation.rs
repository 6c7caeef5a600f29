//! Recognises a program that may have failed on something that the sandbox or the machine refused.

use std::time::Duration;

use crate::model::{CaseResult, Doubt, DoubtCause, Isolation, Verdict};
use crate::sandbox::{self, Execution, Termination};
use crate::support::units::ByteSize;

/// Daemons and people kill a program for its size or its length, so not one below both of these.
const NOTICEABLE_MEMORY: ByteSize = ByteSize::mib(64);
const NOTICEABLE_TIME: Duration = Duration::from_secs(1);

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
    if termination.is_kill() && may_draw_a_kill(execution) {
        return Some(DoubtCause::KilledFromOutside.into());
    }
    if let Some(said) = sandbox::shortage(&execution.stderr.text()) {
        return Some(DoubtCause::ProgramShortage { said }.into());
    }

    // This is a guess, and gives way to a doubt that is sure.
    if result.doubt.is_some() {
        return None;
    }
    if matches!(termination, Termination::Exited(0) | Termination::WallTime { .. }) {
        return None;
    }
    let flag = sandbox::ulimit_on_reserved_memory()?;
    Some(DoubtCause::Ulimit { flag }.into())
}

/// Whether a run that was killed for the second time may not have killed itself.
fn may_draw_a_kill(execution: &Execution) -> bool {
    let time = execution.used.wall_time.saturating_sub(execution.kept_waiting);
    // macOS kills a program as it starts, if it distrusts the file's signature.
    !cfg!(target_os = "linux")
        || execution.used.memory() >= NOTICEABLE_MEMORY
        || time >= NOTICEABLE_TIME
}

/// The first thing that the sandbox was seen to keep from a run.
pub fn withheld(execution: &Execution, level: Isolation) -> Option<Doubt> {
    let refusal = execution.refusals.first()?.clone();
    Some(DoubtCause::Withheld { level, refusal }.into())
}

/// For a checker that rejected an output: a script that fails may exit just as if it did.
pub fn checker_doubt(execution: &Execution) -> Option<Doubt> {
    let said = sandbox::shortage(&execution.stderr.text())?;
    Some(DoubtCause::CheckerShortage { said }.into())
}
