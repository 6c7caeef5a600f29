//! Hydro's reading of a testlib checker: the message decides, not the exit code.

use std::sync::LazyLock;

use regex::Regex;

use super::{Reading, Reply, lines};
use crate::judge::checker::credit::credit;
use crate::model::Verdict;
use crate::problem::ScoreUnit;
use crate::support::error::Error;

const ACCEPTED_STATUS: &str = "1";
const TESTLIB_FAIL: i32 = 3;

/// The verdict's words, any number among them, and the rest of the message.
static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "ok|wrong answer|wrong output format|unexpected eof|partially correct|points";
    Regex::new(&format!(r"(?s)^({words})(?:\s+(.*))?$")).expect("a valid pattern")
});

/// `score(N)` or `status(N)` at the start of a line, and the rest of that line.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(score|status)\(([0-9]+)\)(.*)$").expect("a valid pattern")
});

pub fn read(code: i32, reply: &Reply, worth: f64) -> Reading {
    let whole = reply.stderr.as_str();
    let (words, rest) = split(whole).unwrap_or_default();
    // Hydro rounds a case's score down.
    let share = |text| {
        let share = credit(text, ScoreUnit::Share, worth)?;
        Ok(if share < 1.0 && worth > 0.0 { (share * worth + 1e-9).floor() / worth } else { share })
    };
    let (mut is_accepted, mut earned, mut message) = match words {
        "" if reply.crashed => return Err(Error::tool("crashed")),
        "" if code == TESTLIB_FAIL => return Err(Error::tool("found a fault on the judge's side")),
        "" if code != 0 && whole.is_empty() => {
            return Err(Error::tool(format!("exited with code {code}, and printed no verdict")));
        }
        "ok" => (true, 1.0, whole),
        "partially correct" => {
            let (number, rest) = rest.trim_start_matches('(').split_once(')').unwrap_or_default();
            (false, share(number)?, rest)
        }
        "points" if share(rest)? == 1.0 => (true, 1.0, rest.split_once(' ').unwrap_or_default().1),
        "points" => (false, share(rest)?, whole),
        "wrong answer" | "wrong output format" => (false, 0.0, rest),
        _ => (false, 0.0, whole),
    };
    while let Some((_, [name, number, rest])) = DIRECTIVE.captures(message).map(|it| it.extract()) {
        match name {
            "status" => is_accepted = number == ACCEPTED_STATUS,
            _ => earned = credit(number, ScoreUnit::Points, worth)?,
        }
        message = rest;
    }
    let (verdict, usual) =
        if is_accepted { (Verdict::Accepted, 1.0) } else { (Verdict::WrongAnswer, 0.0) };
    Ok((verdict, (earned != usual).then_some(earned)))
}

/// The message for a checker that exits as if it accepted, but does not say so.
pub fn remark(reply: &Reply) -> Option<String> {
    let remark =
        "the message does not start with `ok`, so Hydro's protocol takes it for a rejection";
    let is_unclear = *reply.termination == crate::sandbox::Termination::Exited(0)
        && split(&reply.stderr).is_none()
        && !DIRECTIVE.is_match(&reply.stderr);
    is_unclear.then(|| lines([&*reply.printed(), remark]))
}

fn split(message: &str) -> Option<(&str, &str)> {
    let found = MESSAGE.captures(message)?;
    Some((found.get(1)?.as_str(), found.get(2).map_or("", |rest| rest.as_str())))
}
