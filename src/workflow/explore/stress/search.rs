//! Feeds generated inputs of growing size to a submission, until one fails or the budget ends.

use std::collections::HashSet;
use std::time::Duration;

use crate::model::Verdict;
use crate::problem::Case;
use crate::run::Worker;
use crate::support::command::Template;
use crate::support::digest::{Digest, Hasher};
use crate::support::text::{shell_words, visible};
use crate::support::units::{display_duration, plural};
use crate::workflow::explore::deadline::{Budget, Deadline};
use crate::workflow::explore::oracle::{Oracle, Trial};
use crate::workflow::explore::outcome::Exploration;
use crate::workflow::explore::reduce::Reduction;
use crate::workflow::explore::rounds::GeneratorCall;
use crate::workflow::explore::variety::Part;

/// When the size is lowered, so many sizes are tried at a time.
const SIZES_AT_A_TIME: u64 = 12;
/// Each of those sizes is tried with so many seeds.
const SEEDS_FOR_A_SIZE: u64 = 4;

pub struct Search<'a> {
    pub oracle: &'a Oracle<'a>,
    /// Each input is judged as this case's.
    pub case: &'a Case,
    /// The generator's arguments, with `{seed}` and `{size}`.
    pub arguments: Vec<String>,
    pub seed: u64,
    pub largest_size: u64,
}

struct Round {
    call: GeneratorCall,
    /// The digest of the input, if the generator gave one.
    digest: Option<Digest>,
    trial: Trial,
}

impl Search<'_> {
    /// A failure of the problem's own programs is a `JE`.
    pub fn run(&self, budget: Budget, shrink_time: Duration) -> Exploration {
        let deadline = Deadline::after(budget.time);
        let calls = (0..budget.rounds.unwrap_or(u64::MAX))
            .take_while(|&round| round == 0 || !deadline.has_passed())
            .inspect(|round| (self.oracle.status)(format!("searching: round {}", round + 1)))
            .map(|round| GeneratorCall::of_round(self.seed, round, self.largest_size));
        let mut rounds = self.oracle.runner.map_until(
            calls,
            |worker, call| self.play_round(worker, call),
            |round| !matches!(round.trial, Trial::Passed(_)),
        );

        let round_count = rounds.len();
        let last = rounds.pop().expect("one round is always run");
        let place =
            format!("round {round_count} of seed {}: {}", self.seed, self.command_line(last.call));
        match last.trial {
            Trial::Failed(failure) => {
                let mut reduction = Reduction::new(self.oracle, *failure, shrink_time);
                reduction.note(format!("found in {place}"));
                if !reduction.can_edit() {
                    self.lower_size(last.call, &mut reduction);
                }
                reduction.finish()
            }
            _ if self.oracle.runner.is_interrupted() => {
                let account = format!("interrupted after {}", plural(round_count - 1, "round"));
                Exploration::without_failure(Verdict::Skipped, account)
            }
            Trial::Passed(_) => {
                rounds.push(last);
                self.all_passed(&rounds, deadline.elapsed())
            }
            Trial::Invalid(complaint) => {
                let cause = format!("the validator refuses the generator's input: {complaint}");
                judge_error(&cause, &place)
            }
            Trial::Fault(cause) => judge_error(&cause.to_string(), &place),
        }
    }

    fn play_round(&self, worker: &mut Worker, call: GeneratorCall) -> Round {
        match call.generate(worker, &self.oracle.tools, &self.arguments) {
            Ok(input) => {
                let digest = Some(Hasher::new().bytes(&input).finish());
                let case = Part::Input.replaced(self.case, input);
                Round { call, digest, trial: self.oracle.trial(worker, case) }
            }
            Err(cause) => Round { call, digest: None, trial: Trial::Fault(cause) },
        }
    }

    fn command_line(&self, call: GeneratorCall) -> String {
        let mut words = vec!["generator".to_owned()];
        words.extend(call.arguments(&self.arguments));
        visible(shell_words(words).as_bytes())
    }

    fn all_passed(&self, rounds: &[Round], time: Duration) -> Exploration {
        let distinct: HashSet<_> = rounds.iter().map(|round| round.digest).collect();
        let largest = rounds.iter().map(|round| round.call.size).max().unwrap_or_default();
        let account = format!(
            "{} of seed {} in {}: {}, of sizes up to {largest}",
            plural(rounds.len(), "round"),
            self.seed,
            display_duration(time),
            plural(distinct.len(), "distinct input"),
        );
        let mut outcome = Exploration::without_failure(Verdict::Accepted, account);
        outcome.slowest_pass =
            Trial::slowest_pass(&self.case.name, rounds.iter().map(|round| &round.trial));
        if distinct.len() == 1 && rounds.len() > 1 {
            outcome.warnings.push(format!(
                "the generator printed the same input every time; does it read its arguments, `{}`?",
                visible(self.arguments.join(" ").as_bytes())
            ));
        }
        outcome
    }

    /// Narrows down the least size at which the generator gives the same failure.
    fn lower_size(&self, found: GeneratorCall, reduction: &mut Reduction) {
        if !self.arguments.iter().any(|word| Template::new(word).holds("size")) {
            return;
        }
        let mut passing_size = 0;
        let mut failing = found;
        while passing_size + 1 < failing.size {
            let sizes = sizes_between(passing_size, failing.size);
            let mut calls = Vec::new();
            for &size in &sizes {
                calls.extend((0..SEEDS_FOR_A_SIZE).map(|attempt| found.resized(size, attempt)));
            }
            let better = reduction.take_first_better(calls.iter(), |worker, &call| {
                self.play_round(worker, call).trial
            });
            let Some(index) = better else { break };
            failing = calls[index];
            if let Some(size) = sizes.into_iter().rfind(|&size| size < failing.size) {
                passing_size = size;
            }
        }
        if failing != found {
            let command_line = self.command_line(failing);
            reduction.note(format!("size lowered to {}: {command_line}", failing.size));
        }
    }
}

/// Evenly spaced sizes above `low` and below `high`, rising to `high - 1`.
fn sizes_between(low: u64, high: u64) -> Vec<u64> {
    let stride = (high - 1 - low).div_ceil(SIZES_AT_A_TIME) as usize;
    let mut sizes: Vec<u64> = (low + 1..high).rev().step_by(stride).collect();
    sizes.reverse();
    sizes
}

fn judge_error(cause: &str, place: &str) -> Exploration {
    let fix = "correct that program, or call the generator otherwise: --generator-args sets its \
               arguments, and --max-size keeps its inputs small";
    Exploration::without_failure(Verdict::JudgeError, format!("{cause}\nin {place}\nfix: {fix}"))
}
