//! Tries a checker on outputs that cannot be right. One that is called by the wrong protocol may
//! accept everything, and no verdict would show it.

use std::time::{Duration, Instant};

use regex::bytes::Regex;

use super::checker::BuiltChecker;
use crate::model::Verdict;
use crate::problem::{Case, Check, Checker, Problem, Protocol, ReadAs};
use crate::run::{Runner, Tool, Worker};
use crate::sandbox;
use crate::support::digest::Hasher;
use crate::support::files::read_at_most;
use crate::support::text::{display_path, visible};

const CACHE_KIND: &str = "checker-trials";

const NONSENSE: &[u8] = b"?! this output is wrong on purpose !?\n";
/// So much of an answer is read.
const ANSWER_BYTES: u64 = 1 << 20;
/// A checker may well loop for ever on such outputs.
const TIME_LIMIT: Duration = Duration::from_secs(1);

struct CheckerTrial<'a> {
    checker: BuiltChecker<'a>,
    case: &'a Case,
    /// The start of the case's answer. Empty if the answer is blank.
    answer: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Response {
    /// With full credit.
    Accepts,
    Rejects,
    Fails,
}

/// A warning, if the problem's checker accepts a wrong output. A checker that fails gives none:
/// the real run will report that.
pub fn try_checker(runner: &Runner, problem: &Problem) -> Option<String> {
    let Check::Checker(checker) = &problem.check else { return None };
    let (case, answer) = case_to_try(problem)?;
    let hurried = Checker { time_limit: checker.time_limit.min(TIME_LIMIT), ..checker.clone() };
    let built = runner.build_tools(problem, &[Tool::Checker]).ok()?.checker?;
    let trial = CheckerTrial { checker: BuiltChecker { checker: &hurried, ..built }, case, answer };
    let accepted = trial.recall_or_run(runner)?;
    Some(format!(
        "{}: accepts {accepted} on the case {}, so wrong programs may pass. It is called by the \
         protocol {}; if it follows another ({}), say so with --checker-protocol, or `protocol` \
         under [check]",
        display_path(&checker.path),
        visible(case.name.as_bytes()),
        checker.protocol.name(),
        Protocol::ALL.map(Protocol::name).join(", ")
    ))
}

/// The first case whose answer is not blank, with that answer's start, or else the first that has an answer.
fn case_to_try(problem: &Problem) -> Option<(&Case, Vec<u8>)> {
    let mut answered = problem.cases.iter().filter(|case| case.expected.output.is_some());
    for case in answered.clone() {
        if let Ok(content) = case.answer().open(ReadAs::Text)
            && let Ok(answer) = read_at_most(content, ANSWER_BYTES)
            && !answer.trim_ascii().is_empty()
        {
            return Some((case, answer));
        }
    }
    Some((answered.next()?, Vec::new()))
}

impl CheckerTrial<'_> {
    /// As [`Self::run`]. The outcome is cached, so that a command which reuses all of its results
    /// starts no program.
    fn recall_or_run(&self, runner: &Runner) -> Option<String> {
        let rules = self.checker.problem.rules_digest(|program| runner.builder.identify(program));
        let case = self.case.digest(&runner.case_digests).ok();
        let key = Hasher::new().json(&(rules, case)).finish();
        if let Some(outcome) = runner.cache().recall(CACHE_KIND, key) {
            return outcome;
        }
        let started = Instant::now();
        let outcome = runner.with_worker(|worker| self.run(worker)).map(str::to_owned);
        // A checker that ran out of time may answer on a machine that is less busy.
        let was_in_time = started.elapsed() < self.checker.limits().time;
        if was_in_time && rules.is_some() && !runner.is_interrupted() {
            runner.cache().remember(CACHE_KIND, key, &outcome);
        }
        outcome
    }

    /// Describes the first wrong output that the checker accepts.
    fn run(&self, worker: &mut Worker) -> Option<&'static str> {
        let to_nonsense = self.response_to(worker, NONSENSE);
        if to_nonsense == Response::Accepts {
            return Some("a line of nonsense");
        }
        if self.answer.is_empty() {
            return None;
        }
        let to_nothing = self.response_to(worker, b"");
        if to_nothing == Response::Accepts {
            return Some("an empty output");
        }
        // Other numbers might be right, so they are tried only if the checker has rejected nothing.
        if to_nonsense == Response::Rejects || to_nothing == Response::Rejects {
            return None;
        }
        let numbers = Regex::new("[0-9]+").expect("the pattern is valid");
        let altered = numbers.replace_all(&self.answer, b"987654321".as_slice());
        if *altered != *self.answer && self.response_to(worker, &altered) == Response::Accepts {
            return Some("the answer with 987654321 for each number");
        }
        None
    }

    fn response_to(&self, worker: &mut Worker, mut output: &[u8]) -> Response {
        let Ok(output) = sandbox::input_file(&mut output) else { return Response::Fails };
        let Ok(ruling) = self.checker.check(worker, self.case, None, &output) else {
            return Response::Fails;
        };
        let has_full_credit = ruling.credit.is_none_or(|credit| credit == 1.0);
        match ruling.verdict {
            Verdict::Accepted if has_full_credit => Response::Accepts,
            Verdict::Accepted | Verdict::WrongAnswer => Response::Rejects,
            _ => Response::Fails,
        }
    }
}
