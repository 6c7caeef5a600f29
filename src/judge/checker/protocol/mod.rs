//! How checkers and interactors are called, and what their answers mean.

mod hydro;

use super::credit::credit;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{
    Cause, CheckerFault, CheckerMessage, CheckerReply, CheckerRole, JudgeFault, Verdict,
};
use crate::problem::{Protocol, ScoreUnit};
use crate::sandbox::Termination;

/// The files of a call, in the checker's working folder.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";
/// Under Hydro's protocol, the source of the program that is judged.
pub const USER_CODE: &str = "user_code";
const FEEDBACK: &str = "feedback/";
const TEAM_MESSAGE: &str = "feedback/teammessage.txt";
const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";
const JUDGE_ERROR: &str = "feedback/judgeerror.txt";
const SCORE: &str = "feedback/score.txt";
const MULTIPLIER: &str = "feedback/score_multiplier.txt";

/// testlib's `_pc(n)` exits with `n`, or with this much more, as it was compiled.
const PARTIAL_EXIT_BASE: i32 = 50;
const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_REJECTED: i32 = 43;

/// One call of a checker or an interactor.
#[derive(Clone, Copy)]
pub struct CheckerCall {
    pub protocol: Protocol,
    pub unit: ScoreUnit,
    /// The points that full credit stands for.
    pub worth: f64,
    pub role: CheckerRole,
}

/// What a checker printed and wrote, in a run that kept within its limits.
pub struct Reply<'a> {
    pub termination: &'a Termination,
    /// The start of standard error.
    pub stderr: String,
    /// The start of standard output. Empty for an interactor, whose output goes to the program.
    pub stdout: String,
    /// The checker printed the trace of an uncaught exception, whose exit code a protocol may
    /// also use.
    pub crashed: bool,
    /// The name and content of each of [`CheckerCall::reply_files`] that is there.
    pub files: Vec<(&'static str, String)>,
}

/// A checker's verdict, and any credit that it gave.
struct CheckerVerdict {
    verdict: Verdict,
    credit: Option<f64>,
}

impl CheckerVerdict {
    const ACCEPTED: Self = Self { verdict: Verdict::Accepted, credit: None };
    const REJECTED: Self = Self { verdict: Verdict::WrongAnswer, credit: None };

    /// Only full credit is accepted.
    fn graded(credit: f64) -> Self {
        let verdict = if credit < 1.0 { Verdict::WrongAnswer } else { Verdict::Accepted };
        Self { verdict, credit: Some(credit) }
    }

    /// The credit, unless the verdict alone implies it.
    fn partial_credit(&self) -> Option<f64> {
        let is_accepted = self.verdict == Verdict::Accepted;
        self.credit.filter(|&credit| credit < 1.0 && (credit > 0.0 || is_accepted))
    }
}

impl CheckerCall {
    pub fn arguments(&self) -> Vec<String> {
        let full_score = self.full_score().to_string();
        let words: &[&str] = match self.protocol {
            Protocol::Testlib | Protocol::Hydro => &[INPUT, OUTPUT, ANSWER],
            Protocol::Kattis => &[INPUT, ANSWER, FEEDBACK],
            Protocol::Hustoj | Protocol::Cms => &[INPUT, ANSWER, OUTPUT],
            Protocol::Lemon => &[INPUT, OUTPUT, ANSWER, &full_score, SCORE, JUDGE_MESSAGE],
        };
        words.iter().map(|word| word.to_string()).collect()
    }

    /// Lemon's checkers read the full score as a whole number.
    fn full_score(&self) -> f64 {
        if self.worth >= 1.0 && self.worth.fract() == 0.0 { self.worth } else { 100.0 }
    }

    pub fn takes_output_on_stdin(&self) -> bool {
        self.protocol == Protocol::Kattis
    }

    /// The files that the checker may write. The first is made beforehand, with their folder.
    pub fn reply_files(&self) -> &'static [&'static str] {
        match self.protocol {
            Protocol::Testlib | Protocol::Hustoj | Protocol::Cms | Protocol::Hydro => &[],
            Protocol::Kattis => &[JUDGE_MESSAGE, TEAM_MESSAGE, JUDGE_ERROR, SCORE, MULTIPLIER],
            Protocol::Lemon => &[JUDGE_MESSAGE, SCORE],
        }
    }

    /// What a reply means for the case.
    pub fn rule(&self, reply: &Reply) -> Ruling {
        let outcome = match self.read(reply) {
            Ok(outcome) => outcome,
            Err(fault) => {
                let said = join_lines([reply.written().as_str(), &reply.printed()]);
                return self.failure(JudgeFault::Checker { role: self.role, fault, said });
            }
        };
        let mut ruling = Ruling::new(outcome.verdict, self.cause(&outcome, self.message(reply)));
        ruling.credit = outcome.credit;
        if self.has_team_messages() {
            let message = reply.file(TEAM_MESSAGE).and_then(text_message);
            ruling.student_cause = Some(self.cause(&outcome, message));
        }
        ruling
    }

    /// The ruling on a case whose checker failed.
    pub fn failure(&self, fault: JudgeFault) -> Ruling {
        let mut ruling = Ruling::judge_error(fault);
        if self.has_team_messages() {
            ruling.student_cause = Some(JudgeFault::CheckerUndisclosed { role: self.role }.into());
        }
        ruling
    }

    /// Whether the protocol keeps what is for students apart from what is for the teacher.
    fn has_team_messages(&self) -> bool {
        self.protocol == Protocol::Kattis
    }

    fn cause(&self, outcome: &CheckerVerdict, message: Option<CheckerMessage>) -> Cause {
        Cause::Checker(match (outcome.partial_credit(), message) {
            (Some(credit), message) => CheckerReply::PartialCredit { credit, message },
            (None, Some(message)) => CheckerReply::Said(message),
            (None, None) if outcome.verdict == Verdict::Accepted => return Cause::None,
            (None, None) => CheckerReply::Rejected(self.role),
        })
    }

    /// The message for the teacher.
    fn message(&self, reply: &Reply) -> Option<CheckerMessage> {
        match self.protocol {
            Protocol::Cms => cms_message(&reply.stderr),
            Protocol::Hydro if hydro::lacks_ok(reply) => {
                Some(CheckerMessage::HydroWithoutOk { printed: reply.printed() })
            }
            _ => text_message(&reply.written()).or_else(|| text_message(&reply.printed())),
        }
    }

    fn read(&self, reply: &Reply) -> Result<CheckerVerdict, CheckerFault> {
        let code = match *reply.termination {
            Termination::Exited(code) => code,
            Termination::Signalled(signal) => return Err(CheckerFault::Signal(signal)),
            _ => return Err(CheckerFault::Stopped),
        };
        match self.protocol {
            Protocol::Testlib => self.testlib(code, reply),
            Protocol::Kattis => self.kattis(code, reply),
            Protocol::Hustoj => hustoj(code, reply),
            Protocol::Lemon => self.lemon(code, reply),
            Protocol::Cms => cms(code, reply),
            Protocol::Hydro => hydro::read(code, reply, self.worth),
        }
    }

    fn testlib(&self, code: i32, reply: &Reply) -> Result<CheckerVerdict, CheckerFault> {
        let printed = reply.printed();
        if let Some(percent) = testlib_percent(code, &printed) {
            return Ok(CheckerVerdict::graded(credit(percent, ScoreUnit::Percent, self.worth)?));
        }
        match code {
            0 => Ok(CheckerVerdict::ACCEPTED),
            1 | 2 | 4 | 8 if reply.crashed => Err(CheckerFault::UncaughtException),
            // Also for a wrong format, text after the end, and an output that ends too soon.
            1 | 2 | 4 | 8 => Ok(CheckerVerdict::REJECTED),
            3 => Err(CheckerFault::BlamesJudge),
            7 => {
                let score = line_after(&printed, "points ").unwrap_or(&printed);
                Ok(CheckerVerdict::graded(self.credit_in(self.unit, score)?))
            }
            KATTIS_ACCEPTED | KATTIS_REJECTED => {
                Err(CheckerFault::OtherProtocol { code, protocol: "kattis" })
            }
            _ => Err(CheckerFault::UnknownExitCode(code)),
        }
    }

    fn kattis(&self, code: i32, reply: &Reply) -> Result<CheckerVerdict, CheckerFault> {
        match code {
            KATTIS_ACCEPTED => Ok(CheckerVerdict {
                verdict: Verdict::Accepted,
                credit: self.kattis_credit(reply)?,
            }),
            KATTIS_REJECTED => Ok(CheckerVerdict::REJECTED),
            _ if reply.crashed => Err(CheckerFault::UncaughtException),
            0 => Err(CheckerFault::OtherProtocol { code, protocol: "testlib" }),
            _ => Err(CheckerFault::UnknownExitCode(code)),
        }
    }

    fn kattis_credit(&self, reply: &Reply) -> Result<Option<f64>, CheckerFault> {
        let unit = match self.unit {
            ScoreUnit::Ignored => return Ok(None),
            ScoreUnit::Auto => ScoreUnit::Points,
            unit => unit,
        };
        match (reply.file(SCORE), reply.file(MULTIPLIER)) {
            (None, None) => Ok(None),
            (Some(score), None) => Ok(Some(self.credit_in(unit, score)?)),
            (None, Some(multiplier)) => Ok(Some(credit(multiplier, ScoreUnit::Points, 1.0)?)),
            (Some(_), Some(_)) => Err(CheckerFault::TwoScoreFiles),
        }
    }

    fn lemon(&self, code: i32, reply: &Reply) -> Result<CheckerVerdict, CheckerFault> {
        match code {
            0 => {
                let score = reply.file(SCORE).ok_or(CheckerFault::NoScoreFile)?;
                Ok(CheckerVerdict::graded(credit(score, ScoreUnit::Points, self.full_score())?))
            }
            _ if reply.crashed => Err(CheckerFault::UncaughtException),
            _ => Err(CheckerFault::UnknownExitCode(code)),
        }
    }

    /// The credit for a score whose unit the problem chooses.
    fn credit_in(&self, unit: ScoreUnit, score: &str) -> Result<f64, CheckerFault> {
        credit(score, unit, self.worth).map_err(CheckerFault::ScoreInChosenUnit)
    }
}

impl Reply<'_> {
    /// Standard error comes first, since that is where testlib's score is looked for.
    pub fn printed(&self) -> String {
        join_lines([self.stderr.as_str(), &self.stdout])
    }

    /// The messages that the checker wrote to files, each once.
    fn written(&self) -> String {
        let mut texts =
            vec![self.file(TEAM_MESSAGE), self.file(JUDGE_MESSAGE), self.file(JUDGE_ERROR)];
        texts.dedup();
        join_lines(texts.into_iter().flatten())
    }

    fn file(&self, name: &str) -> Option<&str> {
        self.files.iter().find(|(found, _)| *found == name).map(|(_, text)| text.as_str())
    }
}

/// The `n` of testlib's `partially correct (n)`, if the exit code is the one that goes with it.
fn testlib_percent(code: i32, printed: &str) -> Option<&str> {
    let (percent, _) = line_after(printed, "partially correct (")?.split_once(')')?;
    let number: i32 = percent.parse().ok()?;
    (number == code || number == code - PARTIAL_EXIT_BASE).then_some(percent)
}

fn hustoj(code: i32, reply: &Reply) -> Result<CheckerVerdict, CheckerFault> {
    match code {
        0 => Ok(CheckerVerdict::ACCEPTED),
        _ if reply.crashed => Err(CheckerFault::UncaughtException),
        _ => Ok(CheckerVerdict::REJECTED),
    }
}

fn cms(code: i32, reply: &Reply) -> Result<CheckerVerdict, CheckerFault> {
    match code {
        0 if reply.stdout.is_empty() => Err(CheckerFault::NoScorePrinted),
        0 => Ok(CheckerVerdict::graded(credit(&reply.stdout, ScoreUnit::Points, 1.0)?)),
        _ if reply.crashed => Err(CheckerFault::UncaughtException),
        _ => Err(CheckerFault::UnknownExitCode(code)),
    }
}

/// Three messages are names, which CMS replaces by words of its own.
fn cms_message(stderr: &str) -> Option<CheckerMessage> {
    match stderr.trim().strip_prefix("translate:").map(str::trim) {
        Some("success") => Some(CheckerMessage::CmsSuccess),
        Some("partial") => Some(CheckerMessage::CmsPartial),
        Some("wrong") => Some(CheckerMessage::CmsWrong),
        _ => text_message(stderr),
    }
}

fn text_message(text: &str) -> Option<CheckerMessage> {
    if text.is_empty() { None } else { Some(CheckerMessage::Text(text.to_owned())) }
}

/// The rest of the first line that starts with `prefix`.
fn line_after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(prefix))
}

/// The texts that are not empty, one below the other.
fn join_lines<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let trimmed = texts.into_iter().map(|text| text.trim_matches('\n'));
    let filled: Vec<_> = trimmed.filter(|text| !text.is_empty()).collect();
    filled.join("\n")
}
