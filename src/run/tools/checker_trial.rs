//! Tries a checker on outputs that cannot be right. One that is called by the wrong protocol may
//! accept everything, and no verdict would show it.

use std::time::{Duration, Instant};

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::checker::BuiltChecker;
use crate::model::Verdict;
use crate::problem::{Case, Checker, Problem, Protocol, ReadAs};
use crate::run::{Runner, Tool, Worker};
use crate::sandbox;
use crate::support::digest::Hasher;
use crate::support::error::{Error, Result};
use crate::support::files::read_at_most;
use crate::support::text::visible;

const CACHE_KIND: &str = "checker-trials-2";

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

/// A kind of output that a checker must not accept.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum WrongOutput {
    Nonsense,
    Empty,
    OtherNumbers,
}

/// Fails if the problem's checker or interactor accepts a wrong output, unless the problem says that
/// this is meant. One that fails itself gives no error here: the real run will report that.
pub fn try_checker(runner: &Runner, problem: &Problem) -> Result<()> {
    let Some((checker, case, accepted)) = accepted_wrong_output(runner, problem) else {
        return Ok(());
    };
    let accepted = match accepted {
        WrongOutput::Nonsense => "a line of nonsense",
        WrongOutput::Empty => "an empty output",
        WrongOutput::OtherNumbers => "the answer with 987654321 for each number",
    };
    let case = visible(case.name.as_bytes());
    let cause = format!("accepts {accepted} on the case {case}, so wrong programs would pass");
    Err(Error::file(&checker.path, cause).fix(format!(
        "it is called by the protocol {}; if it follows another ({}), say so with \
         --checker-protocol, or `protocol` under [check]. If it is meant to accept that, pass \
         --lenient, or set `lenient = true` there",
        checker.protocol.name(),
        Protocol::ALL.map(Protocol::name).join(", ")
    )))
}

fn accepted_wrong_output<'a>(
    runner: &Runner,
    problem: &'a Problem,
) -> Option<(&'a Checker, &'a Case, WrongOutput)> {
    // An interactor that leaves the verdict to a checker may accept anything.
    let [checker] = problem.check.programs()[..] else { return None };
    if problem.case_setup.is_lenient {
        return None;
    }
    let tools = runner.build_tools(problem, Tool::CHECKERS).ok()?;
    let built = tools.checker.or(tools.interactor)?;
    let hurried = Checker { time_limit: checker.time_limit.min(TIME_LIMIT), ..checker.clone() };
    let try_on = |case| {
        let checker = BuiltChecker { checker: &hurried, artifact: built.artifact.clone(), ..built };
        CheckerTrial { checker, case, answer: start_of_answer(case) }.recall_or_run(runner)
    };
    let cases = cases_to_try(problem);
    let (&first, others) = cases.split_first()?;
    let accepted = try_on(first)?;
    // Such an output may do for some cases, as where all but `YES` is read as `NO`.
    let is_wrong = others.iter().all(|case| try_on(case).is_some());
    is_wrong.then_some((checker, first, accepted))
}

/// The first case whose answer is not blank, and the last with another such answer. Without one, the
/// first case that is checked.
fn cases_to_try(problem: &Problem) -> Vec<&Case> {
    let needs_no_answer = problem.check.is_interactive() || problem.objective.is_some();
    let is_checked =
        |case: &&Case| case.test.is_none() && (case.expected.output.is_some() || needs_no_answer);
    let checked = problem.cases.iter().filter(is_checked);
    let mut answered = checked.clone().filter(|case| !start_of_answer(case).is_empty());
    let Some(first) = answered.next() else { return checked.take(1).collect() };
    let first_answer = start_of_answer(first);
    let other = answered.rfind(|case| start_of_answer(case) != first_answer);
    [first].into_iter().chain(other).collect()
}

/// Empty if the answer is blank.
fn start_of_answer(case: &Case) -> Vec<u8> {
    let content = case.answer().open(ReadAs::Text);
    let start = content.and_then(|content| read_at_most(content, ANSWER_BYTES)).unwrap_or_default();
    if start.trim_ascii().is_empty() { Vec::new() } else { start }
}

impl CheckerTrial<'_> {
    /// As [`Self::run`]. The outcome is cached, so that a command which reuses all of its results
    /// starts no program.
    fn recall_or_run(&self, runner: &Runner) -> Option<WrongOutput> {
        let rules = self.checker.problem.rules_digest(|program| runner.builder.identify(program));
        let case = self.case.digest(&runner.case_digests).ok();
        let key = Hasher::new().json(&(rules, case)).finish();
        if let Some(outcome) = runner.cache().recall(CACHE_KIND, key) {
            return outcome;
        }
        let started = Instant::now();
        let outcome = runner.with_worker(|worker| self.run(worker));
        // A checker that ran out of time may answer on a machine that is less busy.
        let was_in_time = started.elapsed() < self.checker.limits().time;
        if was_in_time && rules.is_some() && !runner.is_interrupted() {
            runner.cache().remember(CACHE_KIND, key, &outcome);
        }
        outcome
    }

    /// The first wrong output that the checker accepts.
    fn run(&self, worker: &mut Worker) -> Option<WrongOutput> {
        let to_nonsense = self.response_to(worker, NONSENSE);
        if to_nonsense == Response::Accepts {
            return Some(WrongOutput::Nonsense);
        }
        // Under an objective, doing nothing may be valid, and only worth little.
        let problem = self.checker.problem;
        if self.answer.is_empty() || problem.objective.is_some() || problem.check.is_interactive() {
            return None;
        }
        let to_nothing = self.response_to(worker, b"");
        if to_nothing == Response::Accepts {
            return Some(WrongOutput::Empty);
        }
        // Other numbers might be right, so they are tried only if the checker has rejected nothing.
        if to_nonsense == Response::Rejects || to_nothing == Response::Rejects {
            return None;
        }
        let numbers = Regex::new("[0-9]+").expect("the pattern is valid");
        let altered = numbers.replace_all(&self.answer, b"987654321".as_slice());
        if *altered != *self.answer && self.response_to(worker, &altered) == Response::Accepts {
            return Some(WrongOutput::OtherNumbers);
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
