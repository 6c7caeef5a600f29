//! Hydro's reading of a testlib checker: the message decides, not the exit code.

use std::sync::LazyLock;

use regex::Regex;

use super::{CheckerVerdict, Reply};
use crate::judge::checker::credit::credit;
use crate::model::{CheckerFault, ScoreFault, Verdict};
use crate::problem::ScoreUnit;
use crate::sandbox::Termination;

const ACCEPTED_STATUS: &str = "1";
const TESTLIB_FAIL: i32 = 3;

/// The verdict's words, and the rest of the message.
static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "ok|wrong answer|wrong output format|unexpected eof|partially correct|points";
    Regex::new(&format!(r"(?s)^({words})(?:\s+(.*))?$")).expect("a valid pattern")
});

/// `score(N)` or `status(N)` at the start of a line, and the rest of that line.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(score|status)\(([0-9]+)\)(.*)$").expect("a valid pattern")
});

/// What the start of a message says.
struct Opening<'a> {
    is_accepted: bool,
    credit: f64,
    /// The text in which directives may follow.
    rest: &'a str,
}

pub fn read(code: i32, reply: &Reply, worth: f64) -> Result<CheckerVerdict, CheckerFault> {
    let message = reply.stderr.as_str();
    if !MESSAGE.is_match(message) {
        if reply.crashed {
            return Err(CheckerFault::UncaughtException);
        }
        if code == TESTLIB_FAIL {
            return Err(CheckerFault::BlamesJudge);
        }
        if code != 0 && message.is_empty() {
            return Err(CheckerFault::NoVerdict { code });
        }
    }

    let Opening { mut is_accepted, credit: mut earned, mut rest } = opening(message, worth)?;
    while let Some(directive) = DIRECTIVE.captures(rest) {
        let (_, [name, number, after]) = directive.extract();
        if name == "status" {
            is_accepted = number == ACCEPTED_STATUS;
        } else {
            earned = credit(number, ScoreUnit::Points, worth)?;
        }
        rest = after;
    }
    let verdict = if is_accepted { Verdict::Accepted } else { Verdict::WrongAnswer };
    let usual_credit = if is_accepted { 1.0 } else { 0.0 };
    Ok(CheckerVerdict { verdict, credit: (earned != usual_credit).then_some(earned) })
}

/// Whether the checker exits as if it accepted, but does not say so.
pub fn lacks_ok(reply: &Reply) -> bool {
    *reply.termination == Termination::Exited(0)
        && !MESSAGE.is_match(&reply.stderr)
        && !DIRECTIVE.is_match(&reply.stderr)
}

fn opening(message: &str, worth: f64) -> Result<Opening<'_>, ScoreFault> {
    let rejected = |credit, rest| Opening { is_accepted: false, credit, rest };
    let accepted = |rest| Opening { is_accepted: true, credit: 1.0, rest };
    let Some(found) = MESSAGE.captures(message) else { return Ok(rejected(0.0, message)) };
    let rest = found.get(2).map_or("", |rest| rest.as_str());
    Ok(match &found[1] {
        "ok" => accepted(message),
        "partially correct" => {
            let (number, rest) = rest.trim_start_matches('(').split_once(')').unwrap_or_default();
            rejected(share(number, worth)?, rest)
        }
        "points" => match share(rest, worth)? {
            1.0 => accepted(rest.split_once(' ').map_or("", |(_number, rest)| rest)),
            share => rejected(share, message),
        },
        "wrong answer" | "wrong output format" => rejected(0.0, rest),
        _ => rejected(0.0, message),
    })
}

/// The credit for a score. Hydro rounds a case's points down to a whole number.
fn share(score: &str, worth: f64) -> Result<f64, ScoreFault> {
    let share = credit(score, ScoreUnit::Share, worth)?;
    if share < 1.0 && worth > 0.0 { Ok((share * worth + 1e-9).floor() / worth) } else { Ok(share) }
}
