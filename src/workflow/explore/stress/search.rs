//! Feeds generated inputs of growing size to a submission, until one fails or the budget ends.

use std::collections::HashSet;
use std::time::Duration;

use super::reduce::Reduction;
use super::rounds::Draw;
use super::{Deadline, SearchResult, Tester};
use crate::model::{CaseResult, Verdict};
use crate::run::Worker;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::AtPath;
use crate::support::files::read_at_most;
use crate::support::text::{shell_words, visible};
use crate::support::units::{display_duration, plural};
use crate::workflow::explore::oracle::Trial;

/// When the size is lowered, so many sizes are tried at a time, each with so many seeds.
const SIZES_AT_A_TIME: u64 = 12;
const SEEDS_FOR_A_SIZE: u64 = 4;

pub struct Search {
    /// The generator's arguments, with `{seed}` and `{size}`.
    pub arguments: Vec<String>,
    pub seed: u64,
    pub largest_size: u64,
    pub budget: Budget,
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
    /// A failure of the problem's own programs is a `JE`. An input is judged as the case `name`,
    /// which decides the limits and arguments that apply.
    pub(super) fn run(&self, tester: &Tester, name: &str, shrink_time: Duration) -> SearchResult {
        let deadline = Deadline::after(self.budget.time);
        let draws = (0..self.budget.rounds.unwrap_or(u64::MAX))
            .take_while(|&round| round == 0 || !deadline.has_passed())
            .inspect(|round| (tester.status)(format!("searching: round {}", round + 1)))
            .map(|round| Draw::of_round(self.seed, round, self.largest_size));
        let mut rounds = tester.runner.map_until(
            draws,
            |worker, draw| self.play(tester, worker, name, draw),
            |round| !matches!(round.trial, Trial::Passed(_)),
        );
        let last = rounds.pop().expect("one round is always run");
        let (draw, earlier) = (last.draw, rounds.len());
        let place = format!("round {} of seed {}: {}", earlier + 1, self.seed, self.call(draw));
        let fault = |cause: String| {
            let fix = "correct that program, or call the generator otherwise: --generator-args \
                       sets its arguments, and --max-size keeps its inputs small";
            SearchResult::without_failure(
                Verdict::JudgeError,
                format!("{cause}\nin {place}\nfix: {fix}"),
            )
        };
        let failure = match last.trial {
            Trial::Failed(failure) => *failure,
            _ if tester.runner.is_interrupted() => {
                let account = format!("interrupted after {}", plural(earlier, "round"));
                return SearchResult::without_failure(Verdict::Skipped, account);
            }
            Trial::Passed(_) => {
                rounds.push(last);
                return self.passed(name, &rounds, deadline.start.elapsed());
            }
            Trial::Invalid(said) => {
                return fault(format!("the validator refuses the generator's input: {said}"));
            }
            Trial::Fault(cause) => return fault(cause.to_string()),
        };
        let mut reduction = Reduction::of(tester, failure, shrink_time);
        reduction.account.push(format!("found in {place}"));
        if !reduction.can_edit() {
            self.lower_size(tester, name, draw, &mut reduction);
        }
        reduction.finish()
    }

    fn play(&self, tester: &Tester, worker: &mut Worker, name: &str, draw: Draw) -> Round {
        let printed = worker.generate(&tester.tools, &draw.arguments(&self.arguments));
        match printed.and_then(|file| read_at_most(file, u64::MAX).at("the generator's output")) {
            Ok(input) => {
                let digest = Some(Hasher::new().bytes(&input).finish());
                Round { draw, digest, trial: tester.trial(worker, name, input) }
            }
            Err(cause) => Round { draw, digest: None, trial: Trial::Fault(cause) },
        }
    }

    fn call(&self, draw: Draw) -> String {
        let words = ["generator".to_owned()].into_iter().chain(draw.arguments(&self.arguments));
        visible(shell_words(words).as_bytes())
    }

    fn passed(&self, name: &str, rounds: &[Round], time: Duration) -> SearchResult {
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
        let mut searched = SearchResult::without_failure(Verdict::Accepted, account);
        searched.slowest_pass = costs.max_by_key(|used| used.cpu_time).map(|used| CaseResult {
            name: name.to_owned(),
            verdict: Verdict::Accepted,
            used,
            ..CaseResult::default()
        });
        if distinct == 1 && rounds.len() > 1 {
            searched.warnings.push(format!(
                "the generator printed the same input every time; does it read its arguments, `{}`?",
                visible(self.arguments.join(" ").as_bytes())
            ));
        }
        searched
    }

    /// Narrows down the least size at which the generator gives the same failure.
    fn lower_size(&self, tester: &Tester, name: &str, found: Draw, reduction: &mut Reduction) {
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
            let play =
                |worker: &mut Worker, &draw: &Draw| self.play(tester, worker, name, draw).trial;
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
