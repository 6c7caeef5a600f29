//! Why a build gave nothing to run, and whose fault that is.

use std::io;

use super::aliases::Aliases;
use crate::model::{
    BuildEnding, BuildFailure, BuildInfo, BuildStep, Doubt, DoubtCause, Isolation, Limits, Verdict,
};
use crate::sandbox::{self, Execution, FailureKind, Termination};
use crate::support::error::Error;
use crate::support::signs::Sign;
use crate::support::units::ByteSize;

/// Why there is nothing to run: the submission's verdict, and its cause.
#[derive(Clone, Debug)]
pub struct NotBuilt {
    pub verdict: Verdict,
    pub cause: BuildFailure,
    pub info: Option<Box<BuildInfo>>,
    /// What a trial proved of a compile error.
    pub doubt: Option<Box<Doubt>>,
}

impl NotBuilt {
    pub fn new(verdict: Verdict, cause: impl Into<BuildFailure>) -> Self {
        Self { verdict, cause: cause.into(), info: None, doubt: None }
    }

    pub(super) fn judge(cause: impl Into<BuildFailure>) -> Self {
        Self::new(Verdict::JudgeError, cause)
    }

    pub(super) fn sandbox_failed(error: io::Error) -> Self {
        Self::judge(BuildFailure::SandboxFailed { error: error.to_string() })
    }

    pub(super) fn is_compile_error(&self) -> bool {
        self.verdict == Verdict::CompileError
    }

    pub(super) fn with_info(self, info: BuildInfo) -> Self {
        Self { info: Some(Box::new(info)), ..self }
    }

    /// Gives files their authors' names in what the compiler said.
    pub(super) fn renamed(mut self, aliases: &Aliases) -> Self {
        if let Some(text) = self.cause.quoted_text_mut() {
            *text = aliases.apply(text);
        }
        self
    }

    /// The failure of one of a problem's own programs, which is never a submission's fault.
    pub fn of_tool(self, tool: &str) -> Self {
        if self.verdict == Verdict::Skipped {
            return self;
        }
        let tool = tool.to_owned();
        let failure = Box::new(self.cause);
        Self::judge(match self.verdict {
            Verdict::CompileError => BuildFailure::ToolDoesNotCompile { tool, failure },
            _ => BuildFailure::ToolNotBuilt { tool, failure },
        })
    }
}

impl From<Error> for NotBuilt {
    fn from(error: Error) -> Self {
        Self::judge(error)
    }
}

/// A run of a compiler or of a build command that did not succeed.
pub struct FailedCompile {
    pub verdict: Verdict,
    /// What happened to the process. `None` if its own messages say all.
    ending: Option<BuildEnding>,
    messages: String,
}

impl FailedCompile {
    /// `None` if the run succeeded.
    pub fn of(execution: &Execution, limits: &Limits, isolation: Isolation) -> Option<Self> {
        if execution.termination == Termination::Exited(0) {
            return None;
        }
        let failure = execution.failure(limits, ByteSize(0))?;
        let cause = Box::new(failure.cause);
        let messages = execution.stderr.message();
        let has_exited = matches!(execution.termination, Termination::Exited(_));
        let (verdict, ending) = match failure.kind {
            FailureKind::Cancelled => (Verdict::Skipped, Some(BuildEnding::Interrupted)),
            FailureKind::Machine => (Verdict::JudgeError, Some(BuildEnding::MachineFailed(cause))),
            FailureKind::Crash => match fault_of_machine(execution, &messages, isolation) {
                Some(fault) => (Verdict::JudgeError, Some(fault)),
                None if has_exited && !messages.is_empty() => (Verdict::CompileError, None),
                None => (Verdict::CompileError, Some(BuildEnding::Crashed(cause))),
            },
            _ => (Verdict::CompileError, Some(BuildEnding::BrokeLimit(cause))),
        };
        Some(Self { verdict, ending, messages })
    }

    /// The failure, where `step` is what ran.
    pub fn in_step(self, step: BuildStep) -> NotBuilt {
        let said = self.messages.trim_end().to_owned();
        let cause = match self.ending {
            Some(ending) => BuildFailure::Ended { step, ending, said },
            None => BuildFailure::Messages { said },
        };
        NotBuilt::new(self.verdict, cause)
    }
}

impl From<FailedCompile> for NotBuilt {
    fn from(failed: FailedCompile) -> Self {
        failed.in_step(BuildStep::Compiler)
    }
}

/// Why a compiler that failed was not given a fair chance, if it was not.
fn fault_of_machine(
    execution: &Execution,
    messages: &str,
    isolation: Isolation,
) -> Option<BuildEnding> {
    if let Some(refusal) = execution.refusals.first() {
        let doubt = DoubtCause::Withheld { level: isolation, refusal: refusal.clone() };
        return Some(BuildEnding::Withheld(Box::new(doubt.into())));
    }
    if execution.termination.is_kill() {
        return Some(BuildEnding::Killed);
    }
    if Sign::CompilerOutOfMemory.is_in(messages)
        && let Some(flag) = sandbox::ulimit_on_reserved_memory()
    {
        return Some(BuildEnding::Ulimit { flag });
    }
    // Only under full isolation is the scratch folder's space the submission's own.
    if isolation < Isolation::Full && Sign::DiskFull.is_in(messages) {
        return Some(BuildEnding::DiskFull);
    }
    let sign = sandbox::shortage(messages)?;
    Some(BuildEnding::Shortage { sign })
}
