//! What can be said of a case or a submission.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The judgement of one case, or of a whole submission.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Verdict {
    /// The output is right.
    #[serde(rename = "AC")]
    Accepted,
    /// The output is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// Too much CPU time, or idle for too long.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// Too much resident memory.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// Too much output.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// A crash, or an exit code that the case does not expect.
    #[serde(rename = "RE")]
    RuntimeError,
    /// The source does not compile.
    #[serde(rename = "CE")]
    CompileError,
    /// The judge's side failed, so nothing is known about the program.
    #[serde(rename = "JE")]
    JudgeError,
    /// Not run.
    #[default]
    #[serde(rename = "SKIPPED")]
    Skipped,
    /// A student handed in nothing.
    #[serde(rename = "MISSING")]
    Missing,
    /// Something was handed in, but no one program can be found in it.
    #[serde(rename = "UNCLEAR")]
    Unclear,
}

impl Verdict {
    /// As in reports and settings.
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Skipped => "SKIPPED",
            Self::Missing => "MISSING",
            Self::Unclear => "UNCLEAR",
        }
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong answer",
            Self::TimeLimit => "time limit exceeded",
            Self::MemoryLimit => "memory limit exceeded",
            Self::OutputLimit => "output limit exceeded",
            Self::RuntimeError => "run-time error",
            Self::CompileError => "compile error",
            Self::JudgeError => "judge error",
            Self::Skipped => "not run",
            Self::Missing => "nothing handed in",
            Self::Unclear => "no one program found",
        }
    }

    /// Whether the program is at fault.
    pub(crate) fn is_failure(self) -> bool {
        use Verdict::*;
        matches!(
            self,
            WrongAnswer | TimeLimit | MemoryLimit | OutputLimit | RuntimeError | CompileError
        )
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
