//! Why a submission, or one of a problem's own programs, gave nothing to run.

use std::path::PathBuf;

use crate::model::{Cause, Doubt, OnlyStarter, UnclearCause};
use crate::support::error::Error;
use crate::support::units::ByteSize;

/// `said` is always the output of the compiler, or of the build's command.
#[derive(Clone, Debug, PartialEq)]
pub enum BuildFailure {
    /// The user stopped ojudge.
    Interrupted,
    /// The text of an error on the judge's side.
    Error(String),
    Unclear(UnclearCause),
    OnlyStarter(OnlyStarter),
    /// A compile error that its message explains in full.
    Messages {
        said: String,
    },
    /// The way in which the process ended says more than its output does.
    Ended {
        step: BuildStep,
        ending: BuildEnding,
        said: String,
    },
    /// A project's build failed for want of something.
    Lacks {
        lack: Lack,
        said: String,
    },
    SandboxFailed {
        error: String,
    },
    SourcesTooLarge {
        limit: ByteSize,
    },
    SuppliedFileChanged,
    /// The submission is a command, which is not on `PATH`.
    NoSuchCommand {
        name: String,
    },
    /// The shell could not start a part of a solver's `build` command.
    SolverBuildLacksTool {
        said: String,
    },
    /// A solver's `build` command runs in the user's folder, yet isolation is required.
    SolverBuildUnconfined,
    TooManyProducts {
        most: usize,
    },
    UnreadableProducts {
        error: String,
    },
    /// A project's build made this native file without the sanitizers.
    NotSanitized {
        file: String,
    },
    /// A project without a build lacks the file that `run` starts.
    ProgramNotHandedIn {
        file: String,
    },
    /// A project's build did not make the file that `run` starts.
    ProgramNotMade {
        file: String,
    },
    /// Even an empty program of this language gives `failure`.
    BrokenCompiler {
        language: String,
        failure: Box<Self>,
    },
    /// `failure` says nothing of the program, which the compiler alone could never build.
    NeedsBuildTool {
        need: BuildToolNeed,
        failure: Box<Self>,
    },
    /// A compile error of a problem's own program, which has no result that could hold its doubts.
    WithDoubts {
        failure: Box<Self>,
        doubts: Vec<Doubt>,
    },
    /// One of a problem's own programs has a compile error.
    ToolDoesNotCompile {
        tool: String,
        failure: Box<Self>,
    },
    /// One of a problem's own programs could not be built for another reason.
    ToolNotBuilt {
        tool: String,
        failure: Box<Self>,
    },
}

/// A submission's build `file` has dependencies, which `tool` fetches and the `compiler` does not.
#[derive(Clone, Debug, PartialEq)]
pub struct BuildToolNeed {
    pub file: PathBuf,
    pub tool: BuildTool,
    pub compiler: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildTool {
    Dotnet,
    Maven,
    Gradle,
    GoModules,
}

/// What was run to build a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildStep {
    Compiler,
    ProjectBuild,
}

/// What happened to a compiler's or a build's process.
#[derive(Clone, Debug, PartialEq)]
pub enum BuildEnding {
    Interrupted,
    /// The process crashed, or exited with an error and printed nothing.
    Crashed(Box<Cause>),
    BrokeLimit(Box<Cause>),
    /// The machine could not start the process, or disturbed its run.
    MachineFailed(Box<Cause>),
    /// By a signal that ojudge did not send.
    Killed,
    /// The process ran out of the memory that `ulimit` allows by this flag.
    Ulimit {
        flag: char,
    },
    DiskFull,
    /// The sandbox was seen to refuse it something.
    Withheld(Box<Doubt>),
    /// The process could not get a process or a file, and said so in these words.
    Shortage {
        sign: String,
    },
}

/// What a project's build, or a suite's command, needs and does not get.
#[derive(Clone, Debug, PartialEq)]
pub enum Lack {
    Tool {
        name: String,
    },
    /// A package, a version or a library. `sign` is how the build said so.
    Dependency {
        sign: String,
    },
}

impl BuildFailure {
    /// The text from outside that a failure quotes, in which files may go by the build's own names.
    pub fn quoted_text_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Messages { said } | Self::Ended { said, .. } | Self::Lacks { said, .. } => {
                Some(said)
            }
            Self::Error(error)
            | Self::SandboxFailed { error }
            | Self::UnreadableProducts { error } => Some(error),
            Self::BrokenCompiler { failure, .. } => failure.quoted_text_mut(),
            _ => None,
        }
    }
}

impl From<Error> for BuildFailure {
    fn from(error: Error) -> Self {
        Self::Error(error.to_string())
    }
}
