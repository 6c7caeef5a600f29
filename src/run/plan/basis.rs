//! What all shards of a run must have in common, so that they may be merged.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Plan;
use crate::model::{DigestMatch, Shard, StoredDigest};
use crate::problem::Problem;
use crate::program::cache::memo::DigestMemo;
use crate::program::language::Languages;
use crate::program::submission::Program;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;

/// How the stored key of every solver starts.
const SOLVER_PREFIX: &str = "the solver ";

/// A digest of each thing that the shards must agree on, by its [stored key](BasisKey::stored).
pub struct Basis(BTreeMap<String, StoredDigest>);

/// One thing that the shards must agree on.
#[derive(Clone, Copy)]
pub enum BasisKey<'a> {
    OjudgeVersion,
    ProblemList,
    ProblemData { problem: &'a str },
    InferredTimeLimit { problem: &'a str },
    SourceRules { problem: &'a str },

    // Only for `ojudge test`.
    Solver { name: &'a str },
    Program { problem: &'a str },
    OldProgram { problem: &'a str, submission: &'a str },
    ChosenCases,
    MaxSlowdown,
    MaxLoss,
    Repeat,

    // Only for `ojudge grade`.
    Submissions,
    Students,
    Adjustments,
    MarksFile,
    MissingZero,
}

impl BasisKey<'_> {
    /// The key in a shard's report. These read like messages, and a refused merge quotes them, but
    /// they are stored, and later versions look them up again. Never reword one.
    fn stored(self) -> String {
        match self {
            Self::OjudgeVersion => "the version of ojudge".to_owned(),
            Self::ProblemList => "the list of problems".to_owned(),
            Self::ProblemData { problem } => {
                format!("the problem data of {problem} (cases, limits, checker)")
            }
            Self::InferredTimeLimit { problem } => {
                format!("the time limit inferred for {problem} (set --time-limit)")
            }
            Self::SourceRules { problem } => format!("the rules on the source for {problem}"),
            Self::Solver { name } => format!("{SOLVER_PREFIX}{name}"),
            Self::Program { problem } => format!("the program for {problem}"),
            Self::OldProgram { problem, submission } => {
                format!("the old {submission} for {problem}")
            }
            Self::ChosenCases => "the choice of cases".to_owned(),
            Self::MaxSlowdown => "--max-slowdown".to_owned(),
            Self::MaxLoss => "--max-loss".to_owned(),
            Self::Repeat => "--repeat".to_owned(),
            Self::Submissions => "the submissions".to_owned(),
            Self::Students => "the list of students".to_owned(),
            Self::Adjustments => "the adjustments".to_owned(),
            Self::MarksFile => "the marks file".to_owned(),
            Self::MissingZero => "--missing-zero".to_owned(),
        }
    }

    /// Whether `stored` is the stored form of a [`Self::Solver`].
    fn is_solver(stored: &str) -> bool {
        stored.starts_with(SOLVER_PREFIX)
    }
}

impl Basis {
    /// Reads all of the problems' cases, also those of other shards.
    pub fn of(problems: &[Problem], languages: &Languages, memo: &DigestMemo) -> Result<Self> {
        let mut basis = Self(BTreeMap::new());
        basis.add_value(BasisKey::OjudgeVersion, env!("CARGO_PKG_VERSION"));
        let ids: Vec<_> = problems.iter().map(Problem::id).collect();
        basis.add_value(BasisKey::ProblemList, ids);
        for problem in problems {
            let id = problem.id();
            let digest = problem.content_digest(languages, memo)?;
            basis.add(BasisKey::ProblemData { problem: id }, digest);
            let rules = &problem.submission.rules.on_source;
            if !rules.is_empty() {
                let settings: Vec<_> = rules
                    .iter()
                    .map(|rule| {
                        (rule.demand.key(), rule.pattern.as_str(), &rule.message, rule.penalty)
                    })
                    .collect();
                basis.add_value(BasisKey::SourceRules { problem: id }, settings);
            }
            if problem.timing.inferred {
                basis.add_value(BasisKey::InferredTimeLimit { problem: id }, problem.limits.time);
            }
        }
        Ok(basis)
    }

    pub(super) fn add_programs_and_cases(
        &mut self,
        plan: &Plan,
        languages: &Languages,
    ) -> Result<()> {
        let mut chosen_cases = Hasher::new();
        for entry in &plan.entries {
            let id = entry.problem.id();
            let key = match entry.submission.program {
                Program::Solver(_) => BasisKey::Solver { name: &entry.submission.name },
                _ => BasisKey::Program { problem: id },
            };
            self.add(key, entry.submission.program.content_digest(languages)?);
            chosen_cases.text(id);
            for case in &entry.cases {
                chosen_cases.text(&case.name);
            }
        }
        self.add(BasisKey::ChosenCases, chosen_cases.finish());
        Ok(())
    }

    pub fn add(&mut self, key: BasisKey, digest: Digest) {
        self.0.insert(key.stored(), digest.into());
    }

    pub fn add_value(&mut self, key: BasisKey, value: impl Serialize) {
        self.add(key, Hasher::new().json(&value).finish());
    }

    pub(super) fn into_stored(self) -> BTreeMap<String, StoredDigest> {
        self.0
    }

    /// Whether a problem of the shard's run may have several programs.
    pub fn has_solvers(shard: &Shard) -> bool {
        shard.basis.keys().any(|stored| BasisKey::is_solver(stored))
    }

    /// Compares `text` with what `shard` was run with under this key.
    pub fn compare_text(shard: &Shard, key: BasisKey, text: &str) -> DigestMatch {
        match shard.basis.get(&key.stored()) {
            Some(stored) => stored.compare(&Hasher::new().json(&text).finish().into()),
            None => DigestMatch::Different,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saved shards hold these texts, so none may change.
    const RELEASED_KEYS: [(BasisKey, &str); 16] = [
        (BasisKey::OjudgeVersion, "the version of ojudge"),
        (BasisKey::ProblemList, "the list of problems"),
        (
            BasisKey::ProblemData { problem: "sum" },
            "the problem data of sum (cases, limits, checker)",
        ),
        (
            BasisKey::InferredTimeLimit { problem: "sum" },
            "the time limit inferred for sum (set --time-limit)",
        ),
        (BasisKey::Solver { name: "fast" }, "the solver fast"),
        (BasisKey::Program { problem: "sum" }, "the program for sum"),
        (BasisKey::OldProgram { problem: "sum", submission: "a.py" }, "the old a.py for sum"),
        (BasisKey::ChosenCases, "the choice of cases"),
        (BasisKey::MaxSlowdown, "--max-slowdown"),
        (BasisKey::MaxLoss, "--max-loss"),
        (BasisKey::Repeat, "--repeat"),
        (BasisKey::Submissions, "the submissions"),
        (BasisKey::Students, "the list of students"),
        (BasisKey::Adjustments, "the adjustments"),
        (BasisKey::MarksFile, "the marks file"),
        (BasisKey::MissingZero, "--missing-zero"),
    ];

    #[test]
    fn every_key_keeps_its_released_spelling() {
        for (key, spelling) in RELEASED_KEYS {
            assert_eq!(key.stored(), spelling);
        }
    }

    #[test]
    fn only_a_solvers_key_is_taken_for_one() {
        for (key, spelling) in RELEASED_KEYS {
            let is_solver = matches!(key, BasisKey::Solver { .. });
            assert_eq!(BasisKey::is_solver(spelling), is_solver, "{spelling}");
        }
    }
}
