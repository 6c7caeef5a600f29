//! Why a case or a run got its verdict, as facts. `report/wording/` puts them into words.
//!
//! A `String` in a cause is data: a name, a quotation, or what another program said. Control
//! characters in such text are already escaped.

mod build;
mod call;
mod checker;
mod crash;
mod difference;
mod limit;
mod no_program;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::build::*;
pub use self::call::*;
pub use self::checker::*;
pub use self::crash::*;
pub use self::difference::*;
pub use self::limit::*;
pub use self::no_program::*;
use super::{Doubt, Verdict};

/// The reason for a verdict.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// There is nothing to explain, as when the output is right.
    None,
    /// The main cause first, and then the causes that add to it. Never empty.
    Several(Vec<Cause>),
    /// The user stopped ojudge.
    Interrupted,
    Limit(BrokenLimit),
    Crash(Crash),
    /// The case names the exit codes that it allows, and this is none of them.
    WrongExitCode {
        code: i32,
        allowed: Vec<u8>,
    },
    /// Adds to an exit code other than 0: nothing else was wrong.
    OutputWasRight,
    /// A built-in comparison rejects an output. The case's main output has no `label`.
    WrongOutput {
        label: Option<String>,
        difference: Difference,
        remarks: Vec<Remark>,
    },
    /// Under `[function]`. `call` quotes the case's input.
    Call {
        call: String,
        fault: CallFault,
    },
    /// `printed_instead`: the file is the main output, and standard output is not empty.
    FileNotWritten {
        name: String,
        printed_instead: bool,
    },
    /// The case is to have `output_files`, and the reference changed no file.
    NoFileWritten,
    /// The case passes whatever the output, since it has no answer.
    Unanswered,
    /// What a checker or an interactor replied.
    Checker(CheckerReply),
    /// Adds to an interactive run that timed out: both sides were waiting to read.
    Deadlock,
    /// Adds to an interactor's failure: the program had already ended.
    ProgramEndedFirst,
    /// A suite's test failed. `said` is the framework's message, and may be empty.
    TestFailed {
        said: String,
    },
    TestSkipped,
    /// A suite's test passed, and set its own score below its weight.
    TestGavePartOfPoints,
    /// A suite's test uses a name that the submission does not define.
    TestNeedsName {
        name: String,
    },
    /// A suite's test does not compile where it uses this name of the submission's.
    TestsDoNotCompileWithout {
        name: String,
    },
    /// `said` is the line's text, and what it raised if that may be shown.
    FailsOnImport {
        failure: ImportFailure,
        said: String,
    },
    /// A suite's run ended normally, and did not report the test.
    TestAbsent,
    /// A suite's tests do not compile together with the submission.
    TestsDoNotCompile(BuildFailure),
    /// As `TestsDoNotCompile`, for one who may not see the compiler's messages.
    TestsDoNotFit,
    /// A suite's tests could not be built for another reason.
    TestsNotBuilt(BuildFailure),
    /// Repeated runs of one case got different verdicts. `worst` is the worst run's stored message.
    VerdictVaries {
        counts: BTreeMap<Verdict, usize>,
        worst: String,
    },
    /// Adds to a failure what may explain it, without the remedy, which is the teacher's.
    Suspected(Box<Doubt>),
    Judge(JudgeFault),
}

impl Cause {
    /// Adds a further cause after this one.
    pub fn and(self, further: Self) -> Self {
        match (self, further) {
            (only, Self::None) | (Self::None, only) => only,
            (Self::Several(mut causes), further) => {
                causes.push(further);
                Self::Several(causes)
            }
            (first, further) => Self::Several(vec![first, further]),
        }
    }

    /// The cause that decided the verdict, without those that add to it.
    pub fn main(&self) -> &Self {
        match self {
            Self::Several(causes) => causes[0].main(),
            cause => cause,
        }
    }

    pub fn main_mut(&mut self) -> &mut Self {
        match self {
            Self::Several(causes) => causes[0].main_mut(),
            cause => cause,
        }
    }

    /// For the cause of an `RE`: what tells this crash from another.
    pub fn crash(&self) -> Option<Crash> {
        match self.main() {
            Self::Crash(crash) => Some(crash.clone()),
            Self::WrongExitCode { code, .. } => Some(Crash::ExitCode { code: *code }),
            Self::Call { fault: CallFault::Raised { exception: name, .. }, .. }
            | Self::Call { fault: CallFault::NeedsName { name }, .. } => {
                Some(Crash::Reported { summary: name.clone() })
            }
            Self::TestFailed { said } => {
                let summary = said.lines().next().unwrap_or_default().to_owned();
                Some(Crash::Reported { summary })
            }
            Self::FailsOnImport { said, .. } => {
                let summary = said.lines().last().unwrap_or_default().to_owned();
                Some(Crash::Reported { summary })
            }
            _ => None,
        }
    }
}

/// A line of a student's file that failed as a suite imported the file.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportFailure {
    pub file: PathBuf,
    pub line: usize,
    /// The line read input or ended the process, as a program's main part does.
    pub is_main_program: bool,
}

/// A failure on the judge's side, which says nothing about the program.
#[derive(Clone, Debug, PartialEq)]
pub enum JudgeFault {
    /// The text of an error that kept the case from being judged.
    Error(String),
    /// The kernel refused to start the program.
    NotStarted {
        errno: i32,
    },
    /// The run failed, and the machine may have made it fail.
    Machine {
        failure: Box<Cause>,
        fault: MachineFault,
    },
    /// The run reached its wall time while it waited for a core.
    Starved {
        cpu_time: Duration,
        wall_time: Duration,
    },
    InteractorStarved,
    /// The case's command calls a tool that is not installed.
    MissingTool {
        tool: String,
    },
    /// The program's files left the cache while it ran.
    CacheDamaged,
    CaseFilesChanged,
    /// Even an empty program of this language fails, with the message `said`.
    BrokenRuntime {
        language: String,
        said: String,
    },
    /// Under `[function]`: the problem's `setup` fails, or the input is no expression.
    BrokenCall {
        said: String,
    },
    BrokenSanitizer {
        said: String,
    },
    /// The submission is a command, so a suite has no files to build its tests with.
    SuiteWithoutFiles,
    FrameworkDidNotStart {
        said: String,
    },
    /// A suite's command needs something that the machine lacks.
    TestCommandFailed {
        lack: Lack,
    },
    /// A checker or an interactor gave no usable verdict.
    Checker {
        role: CheckerRole,
        fault: CheckerFault,
        said: String,
    },
    /// A checker or an interactor broke one of its own limits, or could not be run.
    CheckerRun {
        role: CheckerRole,
        failure: Box<Cause>,
        said: String,
    },
    /// All that students are told when a checker or an interactor fails.
    CheckerUndisclosed {
        role: CheckerRole,
    },
    /// A run passed, but the objective's pattern gives it no value.
    NoObjectiveValue {
        pattern: String,
        found: ObjectiveMatch,
    },
}

/// What was wrong with the machine while a program ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MachineFault {
    OutOfMemory,
    /// The hard limit that `ulimit` sets by this flag is below the run's own limits.
    Ulimit {
        flag: char,
    },
}

/// What an objective's pattern found in place of a number.
#[derive(Clone, Debug, PartialEq)]
pub enum ObjectiveMatch {
    NotANumber(String),
    NothingFromChecker,
    NothingFromProgram,
}

impl From<BrokenLimit> for Cause {
    fn from(limit: BrokenLimit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Crash> for Cause {
    fn from(crash: Crash) -> Self {
        Self::Crash(crash)
    }
}

impl From<JudgeFault> for Cause {
    fn from(fault: JudgeFault) -> Self {
        Self::Judge(fault)
    }
}
