//! Which seed and size each round gives the generator.

use crate::problem::Problem;
use crate::run::tools::generator;
use crate::run::{Tools, Worker};
use crate::support::command::Template;
use crate::support::digest::Hasher;
use crate::support::error::{AtPath, Result};
use crate::support::files::read_at_most;

/// The sizes go from 1 to the largest in so many rounds, and then start again.
const SWEEP: u64 = 100;

/// The arguments of the problem's generator, with `{seed}` and `{size}`.
pub fn generator_arguments(problem: &Problem) -> Vec<String> {
    match &problem.authoring.stress {
        Some(arguments) => arguments.clone(),
        None => vec!["{seed}".to_owned(), "{size}".to_owned()],
    }
}

/// What the generator is given for one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeneratorCall {
    pub seed: u32,
    pub size: u64,
}

impl GeneratorCall {
    /// `round` counts from 0. Every second sweep grows only geometrically, and so lingers on small
    /// sizes, which are quick.
    pub fn of_round(seed: u64, round: u64, largest: u64) -> Self {
        let step = round % SWEEP;
        let geometric = (largest as f64).powf(step as f64 / (SWEEP - 1) as f64).round() as u64;
        let linear = 1 + step * largest.min(SWEEP) / SWEEP;
        let size =
            if (round / SWEEP).is_multiple_of(2) { linear.max(geometric) } else { geometric };
        Self { seed: derived_seed(seed, round), size: size.min(largest) }
    }

    /// The same seed for `attempt` 0, and another for each later one.
    pub fn resized(self, size: u64, attempt: u64) -> Self {
        let seed = if attempt == 0 { self.seed } else { derived_seed(self.seed.into(), attempt) };
        Self { seed, size }
    }

    /// The input that the problem's generator prints for this call.
    pub fn generate(
        self,
        worker: &mut Worker,
        tools: &Tools,
        template: &[String],
    ) -> Result<Vec<u8>> {
        let output = generator::generate(worker, tools, &self.arguments(template))?;
        read_at_most(output, u64::MAX).at("the generator's output")
    }

    pub fn arguments(self, template: &[String]) -> Vec<String> {
        let seed = self.seed.to_string();
        let size = self.size.to_string();
        template
            .iter()
            .map(|word| Template::new(word).fill_with(&[("seed", &seed), ("size", &size)]))
            .collect()
    }
}

/// From 1 to 2³¹ - 1, which suits `atoi` and every language's `int`.
fn derived_seed(seed: u64, round: u64) -> u32 {
    let digest = Hasher::new().bytes(&seed.to_le_bytes()).bytes(&round.to_le_bytes()).finish();
    1 + (u128::from(digest) % i32::MAX as u128) as u32
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_sweep_grows_from_one_to_the_largest_size() {
        for largest in [1, 7, 100, 1_000_000] {
            for rounds in [0..100, 100..200] {
                let sizes: Vec<_> =
                    rounds.map(|round| GeneratorCall::of_round(1, round, largest).size).collect();
                assert!(sizes.is_sorted());
                assert_eq!((sizes[0], sizes[99]), (1, largest));
            }
        }
        assert_eq!(GeneratorCall::of_round(1, 36, 100).size, 37);
    }

    #[test]
    fn neighbouring_seeds_share_no_rounds_and_all_fit_an_int() {
        let all = (0..4).flat_map(|seed| (0..500).map(move |round| derived_seed(seed, round)));
        let seeds: HashSet<_> = all.collect();
        assert_eq!(seeds.len(), 2000);
        assert!(seeds.iter().all(|&seed| seed > 0 && i32::try_from(seed).is_ok()));
    }
}
