//! Makes a failure smaller, by putting the shrinker's candidates to the oracle.

use std::time::Duration;

use super::answers::in_memory;
use super::deadline::Deadline;
use super::oracle::{FailingInput, Oracle, Trial};
use super::outcome::Exploration;
use super::shrink::{Candidates, OracleAnswer, shrink};
use super::variety::{Part, Variety, given_bytes};
use crate::model::{CaseResult, Verdict};
use crate::run::Worker;
use crate::support::error::Error;
use crate::support::units::{ByteSize, display_duration, millis, plural};

/// A larger input is not edited.
const LARGEST_INPUT: ByteSize = ByteSize::mib(16);

/// A run that is less than this many times too slow might pass the next time.
const CLEARLY_TOO_SLOW: f64 = 1.25;

/// A failure that is being made smaller.
pub struct Reduction<'a> {
    oracle: &'a Oracle<'a>,
    /// Set if the input is one of the problem's own, varied. It can then be edited without a validator.
    variety: Option<&'a Variety>,
    best: FailingInput,
    deadline: Deadline,
    /// What was done so far, with a line for each stage.
    account: Vec<String>,
    /// Whether time ran out, or a signal came, with candidates left to try.
    is_stopped: bool,
    tries: usize,
    /// The first failure of the judge's side on a candidate.
    fault: Option<Error>,
}

impl<'a> Reduction<'a> {
    pub fn new(oracle: &'a Oracle<'a>, failure: FailingInput, time: Duration) -> Self {
        Self {
            oracle,
            variety: None,
            best: failure,
            deadline: Deadline::after(Some(time)),
            account: Vec::new(),
            is_stopped: false,
            tries: 0,
            fault: None,
        }
    }

    pub fn within(self, variety: &'a Variety) -> Self {
        Self { variety: Some(variety), ..self }
    }

    fn input(&self) -> &[u8] {
        in_memory(self.best.case.input())
    }

    /// Adds a line to the account of what was done.
    pub fn note(&mut self, line: String) {
        self.account.push(line);
    }

    pub fn can_edit(&self) -> bool {
        self.knows_valid_inputs() && self.input().len() as u64 <= LARGEST_INPUT.0
    }

    fn knows_valid_inputs(&self) -> bool {
        self.variety.is_some() || !self.oracle.tools.validators.is_empty()
    }

    /// Tries candidates until one can replace the best failure, and gives that one's index.
    pub fn take_first_better<C: Send>(
        &mut self,
        candidates: impl Iterator<Item = C> + Send,
        try_one: impl Fn(&mut Worker, C) -> Trial + Sync,
    ) -> Option<usize> {
        let runner = self.oracle.runner;
        let size = describe_size(self.input());
        let mut was_cut_short = false;
        let in_time = candidates.zip(self.tries + 1..).map_while(|(candidate, number)| {
            (self.oracle.status)(format!("shrinking: {size}, try {number}"));
            was_cut_short = self.deadline.has_passed() || runner.is_interrupted();
            if was_cut_short { None } else { Some(candidate) }
        });
        let attempts = runner.map_until(
            in_time,
            |worker, candidate| self.assess(try_one(worker, candidate)),
            |attempt| matches!(attempt, CandidateResult::Better(_)),
        );
        self.tries += attempts.len();
        self.is_stopped = was_cut_short || runner.is_interrupted();
        for (index, attempt) in attempts.into_iter().enumerate() {
            match attempt {
                CandidateResult::Better(failure) => {
                    self.best = *failure;
                    return Some(index);
                }
                CandidateResult::Fault(cause) if !runner.is_interrupted() => {
                    self.fault.get_or_insert(cause);
                }
                CandidateResult::Fault(_) | CandidateResult::NoBetter => {}
            }
        }
        None
    }

    fn assess(&self, trial: Trial) -> CandidateResult {
        match trial {
            Trial::Failed(failure)
                if given_bytes(&failure.case) <= given_bytes(&self.best.case)
                    && self.fails_as_best_does(&failure.result) =>
            {
                CandidateResult::Better(failure)
            }
            Trial::Fault(cause) => CandidateResult::Fault(cause),
            Trial::Failed(_) | Trial::Passed(_) | Trial::Invalid(_) => CandidateResult::NoBetter,
        }
    }

    fn fails_as_best_does(&self, result: &CaseResult) -> bool {
        let best = &self.best.result;
        if result.verdict != best.verdict {
            return false;
        }
        match result.verdict {
            Verdict::RuntimeError => result.how_it_crashed() == best.how_it_crashed(),
            Verdict::TimeLimit => {
                let limit_ms = millis(self.oracle.tools.problem.limits_of(&result.name).time)
                    * self.oracle.submission.language.running.time_factor.0;
                let best_was_idle = best.used.cpu_ms() <= limit_ms;
                if best_was_idle {
                    result.used.cpu_ms() <= limit_ms
                } else {
                    result.used.cpu_ms() >= CLEARLY_TOO_SLOW * limit_ms
                }
            }
            _ => true,
        }
    }

    /// Edits the input as far as is allowed, and checks that the result fails again.
    pub fn finish(mut self) -> Exploration {
        let edited = self.edit();
        self.note(edited);
        if self.oracle.runner.is_interrupted() {
            self.note("interrupted: a smaller input may fail too".to_owned());
        } else if self.is_stopped {
            let time = display_duration(self.deadline.elapsed());
            self.note(format!("stopped after {time}; more --shrink-time may shrink it further"));
        }
        let mut warnings = Vec::new();
        if let Some(cause) = &self.fault {
            warnings.push(format!(
                "a smaller input was passed over, as the judge's side failed on it: {cause}"
            ));
        }
        if self.passes_on_second_run() {
            warnings
                .push("the program passed this input on a second run: its verdict varies".into());
        }
        Exploration {
            verdict: self.best.result.verdict,
            failure: Some(self.best),
            slowest_pass: None,
            account: self.account,
            warnings,
        }
    }

    fn passes_on_second_run(&self) -> bool {
        let FailingInput { case, result } = &self.best;
        // A second run of an input that is too slow would cost as much again.
        if result.verdict == Verdict::TimeLimit {
            return false;
        }
        matches!(self.oracle.single_trial(case), Trial::Passed(_))
    }

    /// Runs the shrinker, if that can be done. Gives the line for the account.
    fn edit(&mut self) -> String {
        if !self.knows_valid_inputs() {
            return "not edited: only a validator can tell which smaller inputs are allowed; \
                    see --validator"
                .to_owned();
        }
        if !self.can_edit() {
            return format!("not edited: the input is larger than {LARGEST_INPUT}");
        }
        let original = self.input().to_vec();
        if let Some(variety) = self.variety {
            for part in Part::ALL {
                let case = self.best.case.clone();
                variety.shrink(&case, part, |candidates| self.choose(part, candidates));
            }
        } else {
            shrink(original.clone(), |candidates| self.choose(Part::Input, candidates));
        }
        let smallest = self.input();
        let before = describe_size(&original);
        let after = describe_size(smallest);
        let tries = plural(self.tries, "candidate");
        if smallest == original {
            format!("kept at {before}, after {tries}")
        } else if before == after {
            format!("simplified, still {after}, after {tries}")
        } else {
            format!("shrunk from {before} to {after}, after {tries}")
        }
    }

    fn choose(&mut self, part: Part, candidates: Candidates) -> OracleAnswer {
        let oracle = self.oracle;
        let case = self.best.case.clone();
        let try_one = |worker: &mut Worker, text| oracle.trial(worker, part.replaced(&case, text));
        match self.take_first_better(candidates, try_one) {
            Some(index) => OracleAnswer::Accepted { index, input: part.of(&self.best.case) },
            None if self.is_stopped => OracleAnswer::Stop,
            None => OracleAnswer::NoneAccepted,
        }
    }
}

/// What one candidate came to.
enum CandidateResult {
    /// No longer than the best failure, and fails in the same way.
    Better(Box<FailingInput>),
    NoBetter,
    Fault(Error),
}

fn describe_size(input: &[u8]) -> String {
    let lines = input.split_inclusive(|&byte| byte == b'\n').count();
    format!("{} ({})", plural(lines, "line"), ByteSize(input.len() as u64))
}
