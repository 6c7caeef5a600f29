//! How checkers and interactors are called, and what their answers mean.

mod hydro;

use super::credit::credit;
use crate::judge::verdict::execution::Ruling;
use crate::model::Verdict;
use crate::problem::{Protocol, ScoreUnit};
use crate::sandbox::Termination;
use crate::support::error::{Error, Result};
use crate::support::units::decimal;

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

/// One call of a checker or an interactor.
#[derive(Clone, Copy)]
pub struct CheckerCall {
    pub protocol: Protocol,
    pub unit: ScoreUnit,
    /// The points that full credit stands for.
    pub worth: f64,
    /// `checker` or `interactor`.
    pub role: &'static str,
}

/// What it printed and wrote, in a run that kept within its limits.
pub struct Reply<'a> {
    pub termination: &'a Termination,
    /// The start of each. An interactor's standard output is the program's, so it has none here.
    pub stderr: String,
    pub stdout: String,
    /// It printed the trace of an uncaught exception, whose exit code a protocol may also use.
    pub crashed: bool,
    /// Those of [`CheckerCall::reply_files`] that are there, with their contents.
    pub files: Vec<(&'static str, String)>,
}

/// The verdict and any partial credit, or what the checker did wrong.
type Reading = Result<(Verdict, Option<f64>)>;

const ACCEPTED: Reading = Ok((Verdict::Accepted, None));
const REJECTED: Reading = Ok((Verdict::WrongAnswer, None));

impl CheckerCall {
    pub fn arguments(&self) -> Vec<String> {
        let full_score = self.full_score().to_string();
        let words: &[&str] = match self.protocol {
            Protocol::Testlib | Protocol::Hydro => &[INPUT, OUTPUT, ANSWER],
            Protocol::Kattis => &[INPUT, ANSWER, FEEDBACK],
            Protocol::Hustoj | Protocol::Cms => &[INPUT, ANSWER, OUTPUT],
            Protocol::Lemon => &[INPUT, OUTPUT, ANSWER, &full_score, SCORE, JUDGE_MESSAGE],
        };
        words.iter().map(|word| word.to_string()).collect::<Vec<_>>()
    }

    /// Lemon's checkers read it as a whole number.
    fn full_score(&self) -> f64 {
        if self.worth >= 1.0 && self.worth.fract() == 0.0 { self.worth } else { 100.0 }
    }

    pub fn takes_output_on_stdin(&self) -> bool {
        self.protocol == Protocol::Kattis
    }

    /// The files that it may write. The first is made beforehand, and with it their folder.
    pub fn reply_files(&self) -> &'static [&'static str] {
        match self.protocol {
            Protocol::Testlib | Protocol::Hustoj | Protocol::Cms | Protocol::Hydro => &[],
            Protocol::Kattis => &[JUDGE_MESSAGE, TEAM_MESSAGE, JUDGE_ERROR, SCORE, MULTIPLIER],
            Protocol::Lemon => &[JUDGE_MESSAGE, SCORE],
        }
    }

    pub fn rule(&self, reply: &Reply) -> Ruling {
        let reading = match (self.protocol, reply.termination) {
            (Protocol::Testlib, &Termination::Exited(code)) => self.testlib(code, reply),
            (Protocol::Kattis, &Termination::Exited(code)) => self.kattis(code, reply),
            (Protocol::Hustoj, &Termination::Exited(code)) => hustoj(code, reply),
            (Protocol::Lemon, &Termination::Exited(code)) => self.lemon(code, reply),
            (Protocol::Cms, &Termination::Exited(code)) => cms(code, reply),
            (Protocol::Hydro, &Termination::Exited(code)) => hydro::read(code, reply, self.worth),
            (_, termination) => Err(Error::tool(termination)),
        };
        let mut written: Vec<_> =
            [TEAM_MESSAGE, JUDGE_MESSAGE, JUDGE_ERROR].map(|name| reply.file(name)).to_vec();
        written.dedup();
        let written = lines(written.into_iter().flatten());
        let printed = reply.printed();
        let (verdict, credit) = match reading {
            Ok(reading) => reading,
            Err(fault) => {
                return self.failure(&fault.to_string(), &lines([&*written, &printed]));
            }
        };
        let printed =
            if self.protocol == Protocol::Cms { cms_message(&reply.stderr) } else { &printed };
        let written = match self.protocol {
            Protocol::Hydro => hydro::remark(reply).unwrap_or_default(),
            _ => written,
        };
        let rejection = format!("the {} rejects the output", self.role);
        let is_partial =
            |credit: &f64| *credit < 1.0 && (*credit > 0.0 || verdict == Verdict::Accepted);
        let message = |said: &str| match credit.filter(is_partial) {
            Some(credit) => lines([&*format!("{}% credit", decimal(credit * 100.0, 2)), said])
                .replacen('\n', ": ", 1),
            None if said.is_empty() && verdict != Verdict::Accepted => rejection.clone(),
            None => said.to_owned(),
        };
        Ruling {
            message: message(if written.is_empty() { printed } else { &written }),
            student_message: (self.protocol == Protocol::Kattis)
                .then(|| message(reply.file(TEAM_MESSAGE).unwrap_or_default())),
            credit,
            ..Ruling::new(verdict, "")
        }
    }

    /// Its own failure, with what it said.
    pub fn failure(&self, fault: &str, said: &str) -> Ruling {
        Ruling {
            student_message: (self.protocol == Protocol::Kattis)
                .then(|| format!("the {} failed", self.role)),
            ..Ruling::judge_error(lines([&*format!("the {} {fault}", self.role), said]))
        }
    }

    fn testlib(&self, code: i32, reply: &Reply) -> Reading {
        let printed = reply.printed();
        let after = |mark| printed.lines().find_map(|line| line.strip_prefix(mark));
        let percent = after("partially correct (").and_then(|rest| Some(rest.split_once(')')?.0));
        let is_own_code = |percent: &&str| {
            percent.parse().is_ok_and(|n: i32| n == code || n == code - PARTIAL_EXIT_BASE)
        };
        if let Some(percent) = percent.filter(is_own_code) {
            return graded(credit(percent, ScoreUnit::Percent, self.worth)?);
        }
        match code {
            0 => ACCEPTED,
            1 | 2 | 4 | 8 if reply.crashed => Err(Error::tool("crashed")),
            // Also for a wrong format, text after the end, and an output that ends too soon.
            1 | 2 | 4 | 8 => REJECTED,
            3 => Err(Error::tool("found a fault on the judge's side")),
            7 => graded(self.scaled(after("points ").unwrap_or(&printed), self.unit)?),
            42 | 43 => Err(other_protocol(code, "kattis")),
            _ => Err(unknown_code(code)),
        }
    }

    fn kattis(&self, code: i32, reply: &Reply) -> Reading {
        let credit = match (code, reply.file(SCORE), reply.file(MULTIPLIER)) {
            (43, ..) => return REJECTED,
            (42, ..) if self.unit == ScoreUnit::Ignored => None,
            (42, None, None) => None,
            (42, Some(score), None) if self.unit == ScoreUnit::Auto => {
                Some(self.scaled(score, ScoreUnit::Points)?)
            }
            (42, Some(score), None) => Some(self.scaled(score, self.unit)?),
            (42, None, Some(multiplier)) => Some(credit(multiplier, ScoreUnit::Points, 1.0)?),
            (42, ..) => return Err(Error::tool("wrote both score.txt and score_multiplier.txt")),
            _ if reply.crashed => return Err(Error::tool("crashed")),
            (0, ..) => return Err(other_protocol(code, "testlib")),
            _ => return Err(unknown_code(code)),
        };
        Ok((Verdict::Accepted, credit))
    }

    fn lemon(&self, code: i32, reply: &Reply) -> Reading {
        match (code, reply.file(SCORE)) {
            (0, Some(score)) => graded(credit(score, ScoreUnit::Points, self.full_score())?),
            (0, None) => Err(Error::tool("wrote no score file")),
            _ if reply.crashed => Err(Error::tool("crashed")),
            _ => Err(unknown_code(code)),
        }
    }

    fn scaled(&self, score: &str, unit: ScoreUnit) -> Result<f64> {
        credit(score, unit, self.worth).map_err(|fault| {
            Error::tool(format!("{fault}; `score` under [check] says what its numbers mean"))
        })
    }
}

impl Reply<'_> {
    /// Standard error comes first, since that is where testlib's score is looked for.
    pub fn printed(&self) -> String {
        lines([&*self.stderr, &self.stdout])
    }

    fn file(&self, name: &str) -> Option<&str> {
        self.files.iter().find(|(found, _)| *found == name).map(|(_, text)| text.as_str())
    }
}

fn hustoj(code: i32, reply: &Reply) -> Reading {
    match code {
        0 => ACCEPTED,
        _ if reply.crashed => Err(Error::tool("crashed")),
        _ => REJECTED,
    }
}

fn cms(code: i32, reply: &Reply) -> Reading {
    match code {
        0 if reply.stdout.is_empty() => Err(Error::tool("printed no score on standard output")),
        0 => graded(credit(&reply.stdout, ScoreUnit::Points, 1.0)?),
        _ if reply.crashed => Err(Error::tool("crashed")),
        _ => Err(unknown_code(code)),
    }
}

/// Three messages are names, which CMS replaces by words of its own.
fn cms_message(stderr: &str) -> &str {
    match stderr.trim().strip_prefix("translate:").map(str::trim) {
        Some("success") => "the output is right",
        Some("partial") => "the output is partly right",
        Some("wrong") => "the output is wrong",
        _ => stderr,
    }
}

/// Only full credit is accepted.
fn graded(credit: f64) -> Reading {
    Ok((if credit < 1.0 { Verdict::WrongAnswer } else { Verdict::Accepted }, Some(credit)))
}

fn unknown_code(code: i32) -> Error {
    Error::tool(format!("exited with code {code}, which its protocol does not know"))
}

fn other_protocol(code: i32, name: &str) -> Error {
    Error::tool(format!("exited with code {code}; is its protocol {name}? See --checker-protocol"))
}

/// Those that are not empty, one below the other.
pub fn lines<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let texts = texts.into_iter().map(|text| text.trim_matches('\n'));
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}
