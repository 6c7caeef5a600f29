//! Draws varied cases one after another, and favours those that are new in kind. The same seed gives
//! the same cases.

use fastrand::Rng;

use super::variety::{Variety, given_digest};
use crate::model::plausibility;
use crate::problem::Case;
use crate::support::digest::Digest;

/// So many cases are remembered. A later one may push an earlier one out, so memory stays bounded.
const REMEMBERED: usize = 1 << 16;
/// After so many draws that give nothing new, there is taken to be nothing left.
const MOST_IDLE_DRAWS: usize = 300;
/// So many draws are spent on finding a case with a new outline.
const CHOOSY_DRAWS: usize = 20;

pub struct Draws<'a> {
    variety: &'a Variety,
    rng: Rng,
    count: usize,
    cases: Recent,
    outlines: Recent,
}

/// Some of the digests that were met.
struct Recent(Vec<Option<Digest>>);

impl<'a> Draws<'a> {
    pub fn new(variety: &'a Variety, seed: u64) -> Self {
        let rng = Rng::with_seed(seed);
        let mut draws =
            Self { variety, rng, count: 0, cases: Recent::new(), outlines: Recent::new() };
        for origin in &variety.origins {
            draws.remember(origin);
        }
        draws
    }

    /// A case that has not been drawn yet, made from an origin or from one of the `promising` cases.
    pub fn next(&mut self, promising: &[&Case], is_wanted: impl Fn(&Case) -> bool) -> Option<Case> {
        for draw in 0..MOST_IDLE_DRAWS {
            let parent = match self.rng.choice(promising) {
                Some(parent) if self.rng.f64() < 0.25 => parent,
                _ => self.variety.some_origin(&mut self.rng),
            };
            let Some(case) = self.variety.varied(parent, &mut self.rng) else { continue };
            // Time is best spent on inputs that the statement is likely to allow.
            let is_too_odd = self.rng.f64() > 2.0 * plausibility(&self.variety.unlike(&case));
            let mut outlines = self.variety.outlines(&case);
            // Every second case looks for a new order, as ties find the most.
            if self.count.is_multiple_of(2) && draw < CHOOSY_DRAWS / 2 {
                outlines.truncate(1);
            }
            let is_known = self.cases.has(given_digest(&case))
                || (draw < CHOOSY_DRAWS
                    && outlines.iter().all(|&outline| self.outlines.has(outline)));
            if !is_too_odd && !is_known && is_wanted(&case) {
                self.count += 1;
                self.remember(&case);
                return Some(case);
            }
        }
        None
    }

    fn remember(&mut self, case: &Case) {
        self.cases.add(given_digest(case));
        for outline in self.variety.outlines(case) {
            self.outlines.add(outline);
        }
    }
}

impl Recent {
    fn new() -> Self {
        Self(vec![None; REMEMBERED])
    }

    fn slot(digest: Digest) -> usize {
        (u128::from(digest) % REMEMBERED as u128) as usize
    }

    fn has(&self, digest: Digest) -> bool {
        self.0[Self::slot(digest)] == Some(digest)
    }

    fn add(&mut self, digest: Digest) {
        self.0[Self::slot(digest)] = Some(digest);
    }
}
