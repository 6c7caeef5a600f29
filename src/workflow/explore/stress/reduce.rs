//! Shrinks a failure, by putting the shrinker's candidates to the problem's programs.

use std::time::Duration;

use super::{Deadline, Failure, SearchResult, Tester};
use crate::model::{CaseResult, Verdict};
use crate::problem::Case;
use crate::run::Worker;
use crate::support::error::{Error, Result};
use crate::support::text::visible;
use crate::support::units::{ByteSize, display_duration, millis, plural};
use crate::workflow::explore::oracle::Trial;
use crate::workflow::explore::shrink::{Choice, shrink};

/// A larger input is not edited.
const LARGEST_INPUT: ByteSize = ByteSize::mib(16);

/// A run that is less than this many times too slow might pass the next time.
const CLEARLY_TOO_SLOW: f64 = 1.25;

/// A failure on its way down.
pub(super) struct Reduction<'a> {
    pub account: Vec<String>,
    tester: &'a Tester<'a>,
    best: Failure,
    deadline: Deadline,
    /// Time ran out, or a signal came, with candidates left to try.
    stopped: bool,
    tries: usize,
    /// The first failure of the judge's side on a candidate.
    fault: Option<Error>,
}

impl Tester<'_> {
    /// Shrinks the input of a case that has failed.
    pub(super) fn shrink_case(&self, case: &Case, time: Duration) -> Result<SearchResult> {
        let (data, exact) = (case.input(), self.tools.problem.keeps_bytes());
        let input = data.read(exact)?;
        let name = visible(case.name.as_bytes());
        let cannot = |cause: &str| format!("{name} cannot be shrunk: {cause}");
        match self.trial_alone(&case.name, input) {
            Trial::Failed(failure) => Ok(Reduction::of(self, *failure, time).finish()),
            _ if self.runner.is_interrupted() => {
                Ok(SearchResult::without_failure(Verdict::Skipped, "interrupted"))
            }
            Trial::Passed(_) => Ok(SearchResult::without_failure(
                Verdict::Accepted,
                cannot(
                    "the program passes it against the reference's answer; either its verdict \
                     varies, or the stored answer is not the reference's: see `ojudge verify`",
                ),
            )),
            Trial::Invalid(said) => {
                let cause = cannot(&format!("the validator refuses it: {said}"));
                Err(Error::file(data.place(), cause).fix("correct the input or the validator"))
            }
            Trial::Fault(cause) => Err(Error::judge(cannot(&cause.to_string()))),
        }
    }

    fn trial_alone(&self, name: &str, input: Vec<u8>) -> Trial {
        self.runner.map(&[input], |worker, input| self.trial(worker, name, input.clone())).remove(0)
    }

    fn fails_alike(&self, one: &CaseResult, other: &CaseResult) -> bool {
        let limit = millis(self.tools.problem.limits_of(&one.name).time)
            * self.submission.language.running.time_factor.0;
        let is_idle = |result: &CaseResult| result.used.cpu_ms() <= limit;
        one.verdict == other.verdict
            && match one.verdict {
                Verdict::RuntimeError => one.how_it_crashed() == other.how_it_crashed(),
                Verdict::TimeLimit if is_idle(other) => is_idle(one),
                Verdict::TimeLimit => one.used.cpu_ms() >= CLEARLY_TOO_SLOW * limit,
                _ => true,
            }
    }
}

impl<'a> Reduction<'a> {
    pub fn of(tester: &'a Tester<'a>, best: Failure, time: Duration) -> Self {
        let deadline = Deadline::after(Some(time));
        Self { account: Vec::new(), tester, best, deadline, stopped: false, tries: 0, fault: None }
    }

    pub fn can_edit(&self) -> bool {
        !self.tester.tools.validators.is_empty() && self.best.input.len() as u64 <= LARGEST_INPUT.0
    }

    /// The place of the first candidate that is no longer than the best, and fails as it does.
    /// It becomes the best.
    pub fn first_standing<C: Send>(
        &mut self,
        candidates: impl Iterator<Item = C> + Send,
        try_one: impl Fn(&mut Worker, C) -> Trial + Sync,
    ) -> Option<usize> {
        let (tester, best, mut stopped) = (self.tester, &self.best, false);
        let size = describe(&best.input);
        let candidates = candidates.zip(self.tries + 1..).map_while(|(candidate, number)| {
            (tester.status)(format!("shrinking: {size}, try {number}"));
            stopped = self.deadline.has_passed() || tester.runner.is_interrupted();
            (!stopped).then_some(candidate)
        });
        let try_one = |worker: &mut Worker, candidate| match try_one(worker, candidate) {
            Trial::Failed(found)
                if found.input.len() > best.input.len()
                    || !tester.fails_alike(&found.result, &best.result) =>
            {
                Trial::Passed(Default::default())
            }
            trial => trial,
        };
        let stands = |trial: &Trial| matches!(trial, Trial::Failed(_));
        let trials = tester.runner.map_until(candidates, try_one, stands);
        self.tries += trials.len();
        self.stopped = stopped || tester.runner.is_interrupted();
        for (place, trial) in trials.into_iter().enumerate() {
            match trial {
                Trial::Failed(failure) => {
                    self.best = *failure;
                    return Some(place);
                }
                Trial::Fault(cause) if !tester.runner.is_interrupted() => {
                    self.fault.get_or_insert(cause);
                }
                _ => {}
            }
        }
        None
    }

    /// Edits the input as far as it may, and checks that the result fails again.
    pub fn finish(mut self) -> SearchResult {
        let (tester, mut warnings) = (self.tester, Vec::new());
        let line = if tester.tools.validators.is_empty() {
            "not edited: only a validator can tell which smaller inputs are allowed; see --validator"
                .to_owned()
        } else if !self.can_edit() {
            format!("not edited: the input is larger than {LARGEST_INPUT}")
        } else {
            self.edit()
        };
        self.account.push(line);
        if tester.runner.is_interrupted() {
            self.account.push("interrupted: a smaller input may fail too".to_owned());
        } else if self.stopped {
            let time = display_duration(self.deadline.start.elapsed());
            self.account
                .push(format!("stopped after {time}; more --shrink-time may shrink it further"));
        }
        warnings.extend(self.fault.map(|cause| {
            format!("a smaller input was passed over, as the judge's side failed on it: {cause}")
        }));
        let Failure { input, result, .. } = &self.best;
        // A second run of an input that is too slow would cost as much again.
        if result.verdict != Verdict::TimeLimit
            && matches!(tester.trial_alone(&result.name, input.clone()), Trial::Passed(_))
        {
            warnings
                .push("the program passed this input on a second run: its verdict varies".into());
        }
        SearchResult {
            verdict: result.verdict,
            failure: Some(self.best),
            slowest_pass: None,
            account: self.account,
            warnings,
        }
    }

    fn edit(&mut self) -> String {
        let (tester, name) = (self.tester, self.best.result.name.clone());
        let original = self.best.input.clone();
        let smallest = shrink(original.clone(), |candidates| {
            match self
                .first_standing(candidates, |worker, input| tester.trial(worker, &name, input))
            {
                Some(index) => Choice::Accepted { index, input: self.best.input.clone() },
                None if self.stopped => Choice::Stop,
                None => Choice::NoneAccepted,
            }
        });
        let (before, after) = (describe(&original), describe(&smallest));
        let tries = plural(self.tries, "candidate");
        match smallest == original {
            true => format!("kept at {before}, after {tries}"),
            false if before == after => format!("simplified, still {after}, after {tries}"),
            false => format!("shrunk from {before} to {after}, after {tries}"),
        }
    }
}

fn describe(input: &[u8]) -> String {
    let lines = input.split_inclusive(|&byte| byte == b'\n').count();
    format!("{} ({})", plural(lines, "line"), ByteSize(input.len() as u64))
}
