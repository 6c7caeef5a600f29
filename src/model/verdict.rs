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
    pub(crate) fn code(self) -> &'static str {
        self.names().0
    }

    pub(crate) fn meaning(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
            Self::Skipped => ("SKIPPED", "not run"),
            Self::Missing => ("MISSING", "nothing handed in"),
            Self::Unclear => ("UNCLEAR", "no one program found"),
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
