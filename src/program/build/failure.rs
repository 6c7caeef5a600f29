//! Why a build gave nothing to run, and whose fault that is.

use std::io;

use crate::model::{BuildInfo, Isolation, Limits, Verdict};
use crate::sandbox::{self, Execution, FailureKind, Termination};
use crate::support::error::Error;
use crate::support::signs::Sign;
use crate::support::units::ByteSize;

/// Why there is nothing to run: the submission's verdict, and its cause.
#[derive(Clone, Debug)]
pub struct NotBuilt {
    pub verdict: Verdict,
    pub message: String,
    pub info: Option<Box<BuildInfo>>,
}

impl NotBuilt {
    pub fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self { verdict, message: message.to_string(), info: None }
    }

    pub(super) fn judge(message: impl ToString) -> Self {
        Self::new(Verdict::JudgeError, message)
    }

    pub(super) fn sandbox_failed(cause: io::Error) -> Self {
        Self::judge(format!("the sandbox failed while compiling: {cause}"))
    }

    pub(super) fn is_compile_error(&self) -> bool {
        self.verdict == Verdict::CompileError
    }

    pub(super) fn with_info(self, info: BuildInfo) -> Self {
        Self { info: Some(Box::new(info)), ..self }
    }

    /// The failure of one of a problem's own programs, which is never a submission's fault.
    pub fn of_tool(self, tool: &str) -> Self {
        match self.verdict {
            Verdict::Skipped => self,
            Verdict::CompileError => {
                Self::judge(format!("{tool} does not compile:\n{}", self.message))
            }
            _ => Self::judge(format!("{tool} cannot be built: {}", self.message)),
        }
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
    /// What happened to the process, as in "was stopped: ...". `None` if its own messages say all.
    ending: Option<String>,
    messages: String,
}

impl FailedCompile {
    /// `None` if the run succeeded.
    pub fn of(execution: &Execution, limits: &Limits, isolation: Isolation) -> Option<Self> {
        if execution.termination == Termination::Exited(0) {
            return None;
        }
        let failure = execution.failure(limits, ByteSize(0), 0)?;
        let cause = failure.cause.to_string();
        let messages = execution.stderr.message();
        let has_exited = matches!(execution.termination, Termination::Exited(_));
        let (verdict, ending) = match failure.kind {
            FailureKind::Cancelled => (Verdict::Skipped, Some(cause)),
            FailureKind::Machine => (Verdict::JudgeError, Some(format!("failed: {cause}"))),
            FailureKind::Crash => match fault_of_machine(execution, &messages, isolation) {
                Some(fault) => (Verdict::JudgeError, Some(fault)),
                None if has_exited && !messages.is_empty() => (Verdict::CompileError, None),
                None => (Verdict::CompileError, Some(cause)),
            },
            _ => (Verdict::CompileError, Some(format!("was stopped: {cause}"))),
        };
        Some(Self { verdict, ending, messages })
    }

    /// The failure, with `subject` as the message's name for what ran.
    pub fn told_of(self, subject: &str) -> NotBuilt {
        let message = match self.ending {
            Some(ending) => format!("{subject} {ending}\n{}", self.messages),
            None => self.messages,
        };
        NotBuilt::new(self.verdict, message.trim_end())
    }
}

impl From<FailedCompile> for NotBuilt {
    fn from(failed: FailedCompile) -> Self {
        failed.told_of("the compiler")
    }
}

/// Why a compiler that failed was not given a fair chance, if it was not.
fn fault_of_machine(execution: &Execution, messages: &str, isolation: Isolation) -> Option<String> {
    if execution.termination.is_kill() {
        return Some("was killed from outside: is the machine short of memory?".to_owned());
    }
    if Sign::CompilerOutOfMemory.is_in(messages)
        && let Some(flag) = sandbox::ulimit_on_reserved_memory()
    {
        return Some(format!("needs more than `ulimit -{flag}` allows:"));
    }
    // Only under full isolation is the scratch folder's space the submission's own.
    if isolation < Isolation::Full && Sign::CompilerDiskFull.is_in(messages) {
        return Some("failed, as the disk is full:".to_owned());
    }
    let sign = sandbox::shortage(messages)?;
    Some(format!("was hindered by the machine (\"{sign}\"):"))
}
