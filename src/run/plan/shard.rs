//! Splits a run into parts that need no coordination: each shard works out its own.
//! `ojudge report` puts the parts together again.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::Plan;
use super::basis::Basis;
use super::entry::PlanEntry;
use crate::model::{DealtPrograms, Shard};
use crate::program::language::Languages;
use crate::program::submission::Program;
use crate::support::digest::Hasher;
use crate::support::error::Result;

const MOST_SHARDS: usize = 100_000;

/// The `index`-th of `count` shards, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub index: usize,
    pub count: usize,
}

impl Part {
    pub fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MOST_SHARDS
    }

    /// Whether the thing at this place in the whole run, from 0, is dealt to this shard.
    pub fn is_dealt(self, place: usize) -> bool {
        place % self.count == self.index - 1
    }

    /// How many of `total` things are dealt to this shard.
    pub fn size(self, total: usize) -> usize {
        total / self.count + usize::from(self.index <= total % self.count)
    }

    /// What a report records of this shard. `total` counts the things of the whole run.
    pub fn to_shard(self, total: usize, basis: Basis) -> Shard {
        Shard {
            index: self.index,
            count: self.count,
            total,
            basis: basis.into_stored(),
            programs: None,
            files: BTreeMap::new(),
        }
    }

    /// Leaves in `plan` what is dealt to this shard, and gives what the report records of this shard.
    pub fn narrow_plan(
        self,
        plan: &mut Plan,
        mut basis: Basis,
        languages: &Languages,
    ) -> Result<Shard> {
        basis.add_programs_and_cases(plan, languages)?;
        let total = case_count(plan);
        let mut shard = self.to_shard(total, basis);
        shard.programs = self.deal(plan);
        Ok(shard)
    }

    /// Leaves in `plan` what is dealt to this shard. `None` if one program's cases were dealt.
    pub fn deal(self, plan: &mut Plan) -> Option<DealtPrograms> {
        if plan.entries.len() > 1 {
            return Some(self.deal_programs(plan));
        }
        self.deal_cases(plan);
        None
    }

    /// So each program is built by one shard, and stays there as others come and go.
    fn deal_programs(self, plan: &mut Plan) -> DealtPrograms {
        let mut places = Vec::new();
        for (place, entry) in std::mem::take(&mut plan.entries).into_iter().enumerate() {
            if self.owns(&entry) {
                places.push(place);
                plan.entries.push(entry);
            }
        }
        DealtPrograms { places, cases: case_count(plan) }
    }

    fn owns(self, entry: &PlanEntry) -> bool {
        // All references may be called `solution.py`.
        let name = match entry.submission.program {
            Program::Solver(_) => &entry.submission.name,
            _ => entry.problem.id(),
        };
        let number = u128::from(Hasher::new().text(name).finish());
        self.is_dealt((number % self.count as u128) as usize)
    }

    /// An entry without cases goes to the first shard.
    fn deal_cases(self, plan: &mut Plan) {
        let mut dealt = 0;
        plan.keep_cases(|_, _| {
            let is_own = self.is_dealt(dealt);
            dealt += 1;
            is_own
        });
        if self.index != 1 {
            plan.entries.retain(|entry| !entry.cases.is_empty());
        }
    }

    /// Reads `K/N`, whether or not that is valid.
    fn parse(text: &str) -> Option<Self> {
        let (index, count) = text.split_once('/')?;
        Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    }
}

fn case_count(plan: &Plan) -> usize {
    plan.entries.iter().map(|entry| entry.cases.len()).sum()
}

impl From<&Shard> for Part {
    fn from(shard: &Shard) -> Self {
        Self { index: shard.index, count: shard.count }
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Self::parse(text) {
            Some(part) if part.is_valid() => Ok(part),
            _ => Err(format!(
                "write K/N, as in 2/8: K is from 1 to N, and N is at most {MOST_SHARDS}"
            )),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_is_in_one_shard_and_sizes_differ_by_one_at_most() {
        for (total, count) in [(0, 3), (2, 5), (7, 1), (12, 4), (13, 4)] {
            let parts = || (1..=count).map(|index| Part { index, count });
            assert!(
                (0..total).all(|place| parts().filter(|part| part.is_dealt(place)).count() == 1)
            );
            for part in parts() {
                assert_eq!(
                    part.size(total),
                    (0..total).filter(|&place| part.is_dealt(place)).count()
                );
                assert!(part.size(total).abs_diff(total / count) <= 1);
            }
        }
    }

    #[test]
    fn a_shard_outside_its_count_is_refused() {
        assert_eq!("2/8".parse(), Ok(Part { index: 2, count: 8 }));
        for text in ["0/3", "4/3", "1/0", "3", "/3", "-1/3", "1/2/3", "a/b", "1/999999999999"] {
            assert!(text.parse::<Part>().is_err(), "{text}");
        }
    }
}
