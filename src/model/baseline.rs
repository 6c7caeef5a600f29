//! How a run differs from a saved one.

use serde::{Deserialize, Serialize};

use super::{Total, Verdict};

/// The comparison with a baseline. Where a report has one, it decides the exit code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Changes {
    /// The baseline's file, or what `--against` names.
    pub file: String,
    /// Under `--against`: the old program was run now, in turns with the new one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub against: bool,
    /// CPU time may grow by this factor. If absent, slowness fails nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_slowdown: Option<f64>,
    /// An objective's total may get worse by this share of itself. If absent, by nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_loss: Option<f64>,
    /// How many cases fail now as they did then, or in another way that is no worse.
    pub known_failures: usize,
    /// How many of the baseline's cases were not chosen to be run.
    pub left_out: usize,
    /// Under `--against`: how many programs were not timed, since nothing that they use has changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unchanged: Option<usize>,
    /// The changes that fail the run come first.
    pub changes: Vec<Change>,
    /// For each program that has an objective, or was timed in turns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub totals: Vec<Total>,
}

/// One way in which one case differs from the baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Change {
    pub kind: ChangeKind,
    /// This change fails the run.
    pub worse: bool,
    pub problem: String,
    pub submission: String,
    /// Absent for a change about the cases together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// The verdict in the baseline, unless the case is new.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Verdict>,
    /// The verdict now, unless the case is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Verdict>,
    /// One line, such as `was AC, now WA`.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    NewlyFails,
    /// The case earns a smaller part of its points.
    LessCredit,
    Gone,
    /// The case demands less than it did, or something else.
    LessChecked,
    /// The case was skipped, or the judge's side failed.
    NotJudged,
    New,
    Slower,
    Larger,
    FailsDifferently,
    NewlyPasses,
    /// One case's objective got worse. That alone never fails the run.
    WorseValue,
    /// One case's objective got better.
    BetterValue,
    WorseTotal,
    BetterTotal,
    SameTotal,
    /// The interval of the ratio of CPU time does not settle the question.
    Undecided,
    Faster,
    SimilarSpeed,
}

impl ChangeKind {
    /// Whether a change of this kind is no cause for concern, unless it fails the run.
    pub fn is_good(self) -> bool {
        use ChangeKind::*;
        matches!(
            self,
            New | NewlyPasses | BetterValue | BetterTotal | SameTotal | Faster | SimilarSpeed
        )
    }
}

impl Change {
    /// Whether the change says that something cannot be compared with the older run any more.
    pub fn is_about_unchecked(&self) -> bool {
        match self.kind {
            ChangeKind::Gone | ChangeKind::LessChecked => true,
            // The older run has no numbers to compare with.
            ChangeKind::NotJudged => self.case.is_none(),
            _ => false,
        }
    }
}

impl Changes {
    pub fn is_worse(&self) -> bool {
        self.changes.iter().any(|change| change.worse)
    }

    /// Whether the run fails for something that is no longer checked, which may be meant.
    pub fn fails_for_unchecked(&self) -> bool {
        self.changes.iter().any(|change| change.worse && change.is_about_unchecked())
    }

    /// Whether there are totals, but no change about a program's cases together, as in one shard.
    pub fn has_uncompared_totals(&self) -> bool {
        let is_about_total = |change: &Change| change.case.is_none() && change.after.is_some();
        !self.totals.is_empty() && !self.changes.iter().any(is_about_total)
    }
}
