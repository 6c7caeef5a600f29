//! Signs that lost points may not be the program's fault. They are for the teacher, and change no grade.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Doubt {
    pub kind: DoubtKind,
    /// What was seen, in one line.
    pub cause: String,
    /// What the teacher can do about it.
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum DoubtKind {
    /// The program failed on something that this level of isolation does not give.
    Isolation,
    /// Something that was handed in was left out, or not opened.
    LeftOut,
    /// A file was chosen among several.
    Chosen,
    /// The program's language bypasses the supplied driver.
    Language,
    /// The student's files clash with the supplied driver.
    Driver,
    /// A source is not UTF-8.
    Encoding,
    /// An `#include` differs from a file only in letter case, or names one that is out of reach.
    Include,
    /// The program needs a library that is not installed.
    Library,
    /// A source tests a macro that the problem does not define.
    Macro,
    /// The interpreter that a `#!` line asks for is not installed.
    Interpreter,
    /// The output was right, and only the exit code was not.
    ExitCode,
    /// The program printed nothing, but wrote a file.
    OutputFile,
    /// A kinder built-in comparison would pass the output. The remedy is that setting.
    Comparison,
    /// A regrade gave the same program another verdict.
    Unstable,
    /// Nobody's program builds, or nobody passes a case.
    Problem,
}

impl DoubtKind {
    /// A word or two, for a count of students.
    pub fn label(self) -> &'static str {
        match self {
            Self::Isolation => "hindered by the sandbox",
            Self::LeftOut => "file left out",
            Self::Chosen => "one file of several",
            Self::Language => "driver bypassed",
            Self::Driver => "clash with the driver",
            Self::Encoding => "source not in UTF-8",
            Self::Include => "include not found",
            Self::Library => "library not installed",
            Self::Macro => "macro not defined",
            Self::Interpreter => "interpreter not installed",
            Self::OutputFile => "output in a file",
            Self::ExitCode => "right output, wrong exit code",
            Self::Comparison => "strict comparison",
            Self::Unstable => "verdict varies",
            Self::Problem => "suspect problem",
        }
    }
}

impl Doubt {
    pub fn new(kind: DoubtKind, cause: impl ToString, remedy: impl ToString) -> Self {
        Self { kind, cause: cause.to_string(), remedy: remedy.to_string() }
    }
}

impl std::fmt::Display for Doubt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.cause, self.remedy)
    }
}
