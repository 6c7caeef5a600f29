//! Recognises a program that may have failed on something that the sandbox or the machine refused.

use std::time::Duration;

use crate::model::{CaseResult, Doubt, DoubtCause, Isolation, Verdict};
use crate::problem::Case;
use crate::sandbox::{self, Execution, Termination};
use crate::support::files::read_start;
use crate::support::text::decode;
use crate::support::units::ByteSize;

/// Daemons and people kill a program for its size or its length, so not one below both of these.
const NOTICEABLE_MEMORY: ByteSize = ByteSize::mib(64);
const NOTICEABLE_TIME: Duration = Duration::from_secs(1);
/// So much of each file of tests is searched.
const SEARCHED_BYTES: u64 = 1 << 20;

/// Why the sandbox or the machine may have caused the `result` of a run at this `level`.
pub fn doubt(result: &CaseResult, execution: &Execution, level: Isolation) -> Option<Doubt> {
    let termination = &execution.termination;
    if !may_be_hindered(result.verdict, termination) {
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

/// Why the machine may have caused the `result` of a suite's test, whose framework catches errors
/// that would end a plain program.
pub fn test_doubt(result: &CaseResult, case: &Case, execution: &Execution) -> Option<Doubt> {
    if !may_be_hindered(result.verdict, &execution.termination) {
        return None;
    }
    if execution.termination.is_kill() && may_draw_a_kill(execution) {
        return Some(DoubtCause::KilledFromOutside.into());
    }
    let errors = execution.stderr.text();
    let mut texts = vec![result.message.as_str(), &errors];
    if let Some(detail) = &result.detail {
        texts.extend(detail.stderr.iter().chain(&detail.output).map(|excerpt| &*excerpt.text));
    }
    let mut shortages = texts.into_iter().filter_map(sandbox::shortage);
    if let Some(said) = shortages.find(|said| !is_in_tests(said, case)) {
        return Some(DoubtCause::ProgramShortage { said }.into());
    }
    let has_crashed = matches!(result.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
    if !has_crashed || result.doubt.is_some() {
        return None;
    }
    let flag = sandbox::ulimit_on_reserved_memory()?;
    Some(DoubtCause::Ulimit { flag }.into())
}

/// Tests may raise such an error themselves, or expect its words.
fn is_in_tests(words: &str, case: &Case) -> bool {
    let mut files = case.test.iter().flat_map(|test| &test.suite.tests);
    files.any(|file| {
        let text = decode(&read_start(&file.path, SEARCHED_BYTES).unwrap_or_default());
        text.to_lowercase().contains(words)
    })
}

fn may_be_hindered(verdict: Verdict, termination: &Termination) -> bool {
    match verdict {
        Verdict::WrongAnswer | Verdict::RuntimeError => true,
        Verdict::TimeLimit => matches!(termination, Termination::WallTime { .. }),
        Verdict::MemoryLimit => *termination != Termination::Memory,
        _ => false,
    }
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
