//! The words for what a checker or an interactor replied, and for its faults.

use std::fmt::{self, Display, Formatter};

use crate::model::{CheckerFault, CheckerMessage, CheckerReply, CheckerRole, Crash, ScoreFault};
use crate::support::units::decimal;

impl Display for CheckerRole {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
    }
}

impl Display for CheckerReply {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Said(message) => message.fmt(f),
            Self::Rejected(role) => write!(f, "the {role} rejects the output"),
            Self::PartialCredit { credit, message } => {
                write!(f, "{}% credit", decimal(credit * 100.0, 2))?;
                if let Some(message) = message {
                    write!(f, ": {}", message.to_string().trim_matches('\n'))?;
                }
                Ok(())
            }
        }
    }
}

impl Display for CheckerMessage {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::CmsSuccess => f.write_str("the output is right"),
            Self::CmsPartial => f.write_str("the output is partly right"),
            Self::CmsWrong => f.write_str("the output is wrong"),
            Self::HydroWithoutOk { printed } => {
                if !printed.is_empty() {
                    writeln!(f, "{printed}")?;
                }
                f.write_str(
                    "the message does not start with `ok`, so Hydro's protocol takes it for a \
                     rejection",
                )
            }
        }
    }
}

/// Completes a sentence that starts with "the checker".
impl Display for CheckerFault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::UncaughtException => f.write_str("crashed"),
            Self::Signal(signal) => Crash::Signal { signal: *signal }.fmt(f),
            Self::Stopped => f.write_str("was stopped"),
            Self::DeletedFromCache => f.write_str("was deleted from the cache during the run"),
            Self::BlamesJudge => f.write_str("found a fault on the judge's side"),
            Self::UnknownExitCode(code) => {
                write!(f, "exited with code {code}, which its protocol does not know")
            }
            Self::OtherProtocol { code, protocol } => write!(
                f,
                "exited with code {code}; is its protocol {protocol}? See --checker-protocol"
            ),
            Self::NoVerdict { code } => {
                write!(f, "exited with code {code}, and printed no verdict")
            }
            Self::NoScorePrinted => f.write_str("printed no score on standard output"),
            Self::NoScoreFile => f.write_str("wrote no score file"),
            Self::TwoScoreFiles => f.write_str("wrote both score.txt and score_multiplier.txt"),
            Self::Score(fault) => fault.fmt(f),
            Self::ScoreInChosenUnit(fault) => {
                write!(f, "{fault}; `score` under [check] says what its numbers mean")
            }
        }
    }
}

impl Display for ScoreFault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Invalid { score } => {
                write!(f, "gave the score `{score}`, which is no number from 0 up")
            }
            Self::TooHigh { score, full } => {
                write!(f, "gave the score {score}, out of {}", decimal(*full, 6))
            }
        }
    }
}
