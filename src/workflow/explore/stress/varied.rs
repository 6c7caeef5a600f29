//! Feeds a submission the problem's own cases, varied, where there is no generator.

use std::iter;
use std::time::Duration;

use crate::model::Verdict;
use crate::support::error::{ErrorKind, Result};
use crate::support::units::{display_duration, plural};
use crate::workflow::explore::deadline::{Budget, Deadline};
use crate::workflow::explore::draws::Draws;
use crate::workflow::explore::keep::CASE_NAME;
use crate::workflow::explore::oracle::{Oracle, Trial};
use crate::workflow::explore::outcome::Exploration;
use crate::workflow::explore::reduce::Reduction;
use crate::workflow::explore::reference_code::ReferenceCode;
use crate::workflow::explore::rejected::Rejected;
use crate::workflow::explore::variety::{self, Variety};

pub fn search(
    oracle: &Oracle,
    seed: u64,
    budget: Budget,
    shrink_time: Duration,
) -> Result<Exploration> {
    let problem = oracle.tools.problem;
    let origins = variety::origins(problem).map_err(|error| {
        error.fix("name a generator with --generator FILE, or add generator.* to the problem")
    })?;
    let constants = ReferenceCode::read(problem, oracle.runner.languages())?.constants();
    let variety = Variety::learn(problem, origins, constants);
    let rejected = Rejected::read(problem, &variety)?;

    let deadline = Deadline::after(budget.time);
    let mut draws = Draws::new(&variety, seed);
    let cases = (0..budget.rounds.unwrap_or(u64::MAX))
        .take_while(|&round| round == 0 || !deadline.has_passed())
        .inspect(|round| (oracle.status)(format!("searching: round {}", round + 1)))
        .zip(iter::from_fn(|| draws.next(&[], |case| !rejected.is_like(case))));
    let mut trials =
        oracle.runner.map_until(cases, |worker, (_, case)| oracle.trial(worker, case), ends_search);

    let rounds = plural(trials.len(), "round");
    Ok(match trials.pop_if(|last| ends_search(last)) {
        Some(Trial::Failed(failure)) => {
            let mut reduction = Reduction::new(oracle, *failure, shrink_time).within(&variety);
            let round = trials.len() + 1;
            reduction.note(format!("found in round {round} of seed {seed}, by varying the cases"));
            with_unlike(reduction.finish(), &variety)
        }
        _ if oracle.runner.is_interrupted() => {
            Exploration::without_failure(Verdict::Skipped, format!("interrupted after {rounds}"))
        }
        Some(Trial::Fault(cause)) => {
            Exploration::without_failure(Verdict::JudgeError, cause.to_string())
        }
        _ => all_passed(&trials, seed, deadline.elapsed()),
    })
}

/// A varied input may be one that the reference need not solve.
fn ends_search(trial: &Trial) -> bool {
    match trial {
        Trial::Failed(_) => true,
        Trial::Fault(error) => error.kind != ErrorKind::Tool,
        Trial::Passed(_) | Trial::Invalid(_) => false,
    }
}

fn with_unlike(mut outcome: Exploration, variety: &Variety) -> Exploration {
    let unlike = outcome.failure.iter().flat_map(|failure| variety.unlike(&failure.case));
    let unlike: Vec<String> = unlike.map(|one| one.to_string()).collect();
    if !unlike.is_empty() {
        let ways = unlike.join("; ");
        outcome.account.push(format!("unlike your cases, so check that it is allowed: {ways}"));
    }
    outcome
}

fn all_passed(trials: &[Trial], seed: u64, time: Duration) -> Exploration {
    let Some(slowest) = Trial::slowest_pass(CASE_NAME, trials.iter()) else {
        let cause = "no variation of the cases is valid, and solved by the reference\n\
                     fix: name a generator with --generator FILE";
        return Exploration::without_failure(Verdict::JudgeError, cause);
    };
    let passed = trials.iter().filter(|trial| matches!(trial, Trial::Passed(_))).count();
    let account = format!(
        "{} of seed {seed} in {}: {}, made by varying the cases",
        plural(trials.len(), "round"),
        display_duration(time),
        plural(passed, "distinct input"),
    );
    Exploration {
        slowest_pass: Some(slowest),
        ..Exploration::without_failure(Verdict::Accepted, account)
    }
}
