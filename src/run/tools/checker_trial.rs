//! Tries a checker on outputs that cannot be right. One that is called by the wrong protocol may
//! accept everything, and no verdict would show it.

use std::time::{Duration, Instant};

use regex::bytes::Regex;

use super::checker::BuiltChecker;
use crate::model::Verdict;
use crate::problem::{Case, Check, Checker, Problem, Protocol};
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

impl Runner {
    /// A warning, if the problem's checker accepts one. Its failures are for the real run to report.
    pub fn try_checker(&self, problem: &Problem) -> Option<String> {
        let Check::Checker(checker) = &problem.check else { return None };
        let cases = || problem.cases.iter().filter(|case| case.expected.output.is_some());
        let mut with_answers = cases().filter_map(|case| {
            let answer = read_at_most(case.answer().open(false).ok()?, ANSWER_BYTES).ok()?;
            (!answer.trim_ascii().is_empty()).then_some((case, answer))
        });
        let (case, answer) = with_answers.next().or(Some((cases().next()?, Vec::new())))?;
        let hurried = Checker { time_limit: checker.time_limit.min(TIME_LIMIT), ..checker.clone() };
        let built = self.build_tools(problem, &[Tool::Checker]).ok()?.checker?;
        let built = BuiltChecker { checker: &hurried, ..built };
        let tried = |worker: &mut Worker, _: &()| worker.accepted(&built, problem, case, &answer);
        // The outcome is kept, so that a run which reuses all of its results starts no program.
        let rules = problem.rules_digest(|it| self.builder.identify(it));
        let key = Hasher::new().json(&(rules, case.digest().ok())).finish();
        let accepted = self.cache().recall(CACHE_KIND, key).unwrap_or_else(|| {
            let started = Instant::now();
            let accepted = self.map(&[()], tried).pop()?.map(str::to_owned);
            if started.elapsed() < hurried.time_limit && rules.is_some() && !self.is_interrupted() {
                self.cache().remember(CACHE_KIND, key, &accepted);
            }
            accepted
        })?;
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
}

impl Worker<'_> {
    /// Describes the first wrong output that the checker accepts.
    fn accepted(
        &mut self,
        checker: &BuiltChecker,
        problem: &Problem,
        case: &Case,
        answer: &[u8],
    ) -> Option<&'static str> {
        // `None` if the checker fails on it.
        let mut accepts = |mut output: &[u8]| {
            let output = sandbox::input_file(&mut output).ok()?;
            let ruling = self.ask_checker(checker, problem, case, None, &output).ok()?;
            let passes =
                ruling.verdict == Verdict::Accepted && ruling.credit.is_none_or(|it| it == 1.0);
            matches!(ruling.verdict, Verdict::Accepted | Verdict::WrongAnswer).then_some(passes)
        };
        let nonsense = accepts(NONSENSE);
        if nonsense == Some(true) {
            return Some("a line of nonsense");
        }
        let nothing = if answer.is_empty() { None } else { accepts(b"") };
        if nothing == Some(true) {
            return Some("an empty output");
        }
        // Other numbers might be right, so they are tried only if the checker has rejected nothing.
        let altered = Regex::new("[0-9]+").ok()?.replace_all(answer, &b"987654321"[..]);
        (nonsense.or(nothing).is_none() && altered != answer && accepts(&altered)?)
            .then_some("the answer with 987654321 for each number")
    }
}
