//! What a checker or an interactor replied, and the ways in which one fails.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckerRole {
    Checker,
    Interactor,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CheckerReply {
    /// A pass or a rejection, with a message.
    Said(CheckerMessage),
    /// A rejection without a message.
    Rejected(CheckerRole),
    /// `credit` is from 0 to 1.
    PartialCredit { credit: f64, message: Option<CheckerMessage> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum CheckerMessage {
    /// The checker's own words. Never empty.
    Text(String),
    /// CMS's `translate:success`.
    CmsSuccess,
    /// CMS's `translate:partial`.
    CmsPartial,
    /// CMS's `translate:wrong`.
    CmsWrong,
    /// Under Hydro's protocol: the checker exited as if it accepted, but printed no `ok`.
    HydroWithoutOk { printed: String },
}

/// Why a checker's reply holds no usable verdict.
#[derive(Clone, Debug, PartialEq)]
pub enum CheckerFault {
    /// The checker printed the trace of an uncaught exception.
    UncaughtException,
    Signal(i32),
    /// The sandbox ended the checker.
    Stopped,
    DeletedFromCache,
    /// testlib's `_fail`: the checker blames the answer or the input.
    BlamesJudge,
    UnknownExitCode(i32),
    /// The exit code has a meaning under the named protocol, but none under the checker's own.
    OtherProtocol {
        code: i32,
        protocol: &'static str,
    },
    /// Under Hydro's protocol: an exit code other than 0, and no message.
    NoVerdict {
        code: i32,
    },
    NoScorePrinted,
    NoScoreFile,
    /// Under Kattis's protocol: both a score and a multiplier.
    TwoScoreFiles,
    /// A bad score, in a unit that the protocol fixes.
    Score(ScoreFault),
    /// A bad score, in a unit that the problem's `score` setting chooses.
    ScoreInChosenUnit(ScoreFault),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScoreFault {
    /// Not a finite number from 0 up.
    Invalid {
        score: String,
    },
    TooHigh {
        score: String,
        full: f64,
    },
}

impl From<ScoreFault> for CheckerFault {
    fn from(fault: ScoreFault) -> Self {
        Self::Score(fault)
    }
}
