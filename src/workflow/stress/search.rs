//! Feeds generated inputs of growing size to a submission, until one fails or the budget ends.

use std::collections::HashSet;
use std::time::Duration;

use super::bench::{Cost, Trial};
use super::reduce::Reduction;
use super::rounds::Draw;
use super::{Bench, Deadline, Outcome};
use crate::model::{CaseResult, Verdict};
use crate::run::Worker;
use crate::support::digest::{Digest, Hasher};
use crate::support::files::read_at_most;
use crate::support::text::{shell_words, visible};
use crate::support::units::{display_duration, plural};

/// When the size is lowered, so many sizes are tried at a time, each with so many seeds.
const SIZES_AT_A_TIME: u64 = 12;
const SEEDS_FOR_A_SIZE: u64 = 4;

pub struct Search {
    /// The generator's arguments, with `{seed}` and `{size}`.
    pub arguments: Vec<String>,
    /// What an input is judged as, which decides the limits and arguments that apply.
    pub case_name: String,
    pub seed: u64,
    pub largest_size: u64,
    pub budget: Budget,
    pub shrink_time: Duration,
}

/// Whichever runs out first ends the search. One round is always run.
pub struct Budget {
    pub time: Option<Duration>,
    pub rounds: Option<u64>,
}

struct Round {
    draw: Draw,
    /// Of the input, if the generator gave one.
    digest: Option<Digest>,
    trial: Trial,
}

impl Search {
    /// A failure of the problem's own programs is a `JE`.
    pub fn run(&self, bench: &Bench) -> Outcome {
        let deadline = Deadline::after(self.budget.time);
        let draws = (0..self.budget.rounds.unwrap_or(u64::MAX))
            .take_while(|&round| round == 0 || !deadline.has_passed())
            .inspect(|round| (bench.status)(format!("searching: round {}", round + 1)))
            .map(|round| Draw::of_round(self.seed, round, self.largest_size));
        let mut rounds = bench.runner.map_until(
            draws,
            |worker, draw| self.play(bench, worker, draw),
            |round| !matches!(round.trial, Trial::Passed(_)),
        );
        let last = rounds.pop().expect("one round is always run");
        let (draw, earlier) = (last.draw, rounds.len());
        let place = format!("round {} of seed {}: {}", earlier + 1, self.seed, self.call(draw));
        let fault = |cause: String| {
            let fix = "correct that program, or call the generator otherwise: --generator-args \
                       sets its arguments, and --max-size keeps its inputs small";
            Outcome::without_failure(
                Verdict::JudgeError,
                format!("{cause}\nin {place}\nfix: {fix}"),
            )
        };
        let failure = match last.trial {
            Trial::Failed(failure) => *failure,
            _ if bench.runner.is_interrupted() => {
                let account = format!("interrupted after {}", plural(earlier, "round"));
                return Outcome::without_failure(Verdict::Skipped, account);
            }
            Trial::Passed(_) => {
                rounds.push(last);
                return self.passed(&rounds, deadline.start.elapsed());
            }
            Trial::Invalid(said) => {
                return fault(format!("the validator refuses the generator's input: {said}"));
            }
            Trial::Fault(cause) => return fault(cause),
        };
        let mut reduction = Reduction::of(bench, failure, self.shrink_time);
        reduction.account.push(format!("found in {place}"));
        if !reduction.can_edit() {
            self.lower_size(bench, draw, &mut reduction);
        }
        reduction.finish()
    }

    fn generate(&self, bench: &Bench, worker: &mut Worker, draw: Draw) -> Result<Vec<u8>, String> {
        let generator = bench.generator.as_ref().expect("a search is given a generator");
        let file = worker.generate(generator, &draw.arguments(&self.arguments));
        read_at_most(file.map_err(|failure| failure.to_string())?, u64::MAX)
            .map_err(|cause| format!("the generator's output cannot be read: {cause}"))
    }

    fn play(&self, bench: &Bench, worker: &mut Worker, draw: Draw) -> Round {
        match self.generate(bench, worker, draw) {
            Ok(input) => {
                let digest = Some(Hasher::new().bytes(&input).finish());
                Round { draw, digest, trial: bench.trial(worker, &self.case_name, input) }
            }
            Err(cause) => Round { draw, digest: None, trial: Trial::Fault(cause) },
        }
    }

    fn call(&self, draw: Draw) -> String {
        let words = ["generator".to_owned()].into_iter().chain(draw.arguments(&self.arguments));
        visible(shell_words(words).as_bytes())
    }

    fn passed(&self, rounds: &[Round], time: Duration) -> Outcome {
        let distinct = rounds.iter().map(|round| round.digest).collect::<HashSet<_>>().len();
        let largest = rounds.iter().map(|round| round.draw.size).max().unwrap_or_default();
        let account = format!(
            "{} of seed {} in {}: {}, of sizes up to {largest}",
            plural(rounds.len(), "round"),
            self.seed,
            display_duration(time),
            plural(distinct, "distinct input"),
        );
        let costs = rounds.iter().filter_map(|round| match round.trial {
            Trial::Passed(cost) => Some(cost),
            _ => None,
        });
        let slowest = costs.max_by(|one, other| one.cpu_ms.total_cmp(&other.cpu_ms));
        let mut outcome = Outcome::without_failure(Verdict::Accepted, account);
        outcome.slowest_pass = slowest.map(|Cost { cpu_ms, wall_ms, memory_kib }| CaseResult {
            name: self.case_name.clone(),
            verdict: Verdict::Accepted,
            cpu_ms,
            wall_ms,
            memory_kib,
            ..CaseResult::default()
        });
        if distinct == 1 && rounds.len() > 1 {
            outcome.warnings.push(format!(
                "the generator printed the same input every time; does it read its arguments, `{}`?",
                visible(self.arguments.join(" ").as_bytes())
            ));
        }
        outcome
    }

    /// Narrows down the least size at which the generator gives the same failure.
    fn lower_size(&self, bench: &Bench, found: Draw, reduction: &mut Reduction) {
        if !self.arguments.iter().any(|word| word.contains("{size}")) {
            return;
        }
        let (mut passing, mut failing) = (0, found);
        while passing + 1 < failing.size {
            let stride = (failing.size - 1 - passing).div_ceil(SIZES_AT_A_TIME) as usize;
            let mut sizes: Vec<_> = (passing + 1..failing.size).rev().step_by(stride).collect();
            sizes.reverse();
            let draws: Vec<_> = (sizes.iter())
                .flat_map(|&size| (0..SEEDS_FOR_A_SIZE).map(move |seed| found.resized(size, seed)))
                .collect();
            let play = |worker: &mut Worker, &draw: &Draw| self.play(bench, worker, draw).trial;
            let Some(place) = reduction.first_standing(draws.iter(), play) else { break };
            failing = draws[place];
            passing = sizes.into_iter().rfind(|&size| size < failing.size).unwrap_or(passing);
        }
        if failing != found {
            let call = self.call(failing);
            reduction.account.push(format!("size lowered to {}: {call}", failing.size));
        }
    }
}
