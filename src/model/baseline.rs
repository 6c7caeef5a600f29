//! How a run differs from a saved one.

use serde::{Deserialize, Serialize};

use super::{Total, Verdict};
use crate::support::groups::counted;
use crate::support::units::plural;

/// The comparison with a baseline. Where a report has one, it decides the exit code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Changes {
    /// The baseline's file, or what `--against` names.
    pub file: String,
    /// Under `--against`: the old program was run now, in turns with the new one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub against: bool,
    /// CPU time may grow by this factor. Without it, slowness fails nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_slowdown: Option<f64>,
    /// An objective's total may get worse by this share of itself. Without it, by nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_loss: Option<f64>,
    /// How many cases fail now as they did then, or in another way that is no worse.
    pub known_failures: usize,
    /// How many of the baseline's cases were not chosen to be run.
    pub left_out: usize,
    /// Those that are worse come first.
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
    /// It fails the run.
    pub worse: bool,
    pub problem: String,
    pub submission: String,
    /// Absent where it is about the cases together.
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
    /// It earns a smaller part of its points.
    LessCredit,
    Gone,
    /// It was skipped, or the judge's side failed.
    NotJudged,
    New,
    Slower,
    Larger,
    FailsDifferently,
    NewlyPasses,
    /// These two are of one case's objective, and never fail the run.
    WorseValue,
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
    /// Unless it fails the run, it is no cause for concern.
    pub fn is_good(self) -> bool {
        use ChangeKind::*;
        matches!(
            self,
            New | NewlyPasses | BetterValue | BetterTotal | SameTotal | Faster | SimilarSpeed
        )
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::NewlyFails => "newly fails",
            Self::LessCredit => "less credit",
            Self::Gone => "gone",
            Self::NotJudged => "not judged",
            Self::New => "new",
            Self::Slower => "slower",
            Self::Larger => "larger",
            Self::FailsDifferently => "fails differently",
            Self::NewlyPasses => "newly passes",
            Self::WorseValue => "worse value",
            Self::BetterValue => "better value",
            Self::WorseTotal => "worse total",
            Self::BetterTotal => "better total",
            Self::SameTotal => "same total",
            Self::Undecided => "undecided",
            Self::Faster => "faster",
            Self::SimilarSpeed => "similar speed",
        }
    }
}

impl Changes {
    pub fn is_worse(&self) -> bool {
        self.changes.iter().any(|change| change.worse)
    }

    /// `worse: 2 newly fails, 1 gone; 3 known failures`.
    pub fn summary(&self) -> String {
        let kinds = counted(self.changes.iter().filter(|it| it.worse).map(|it| it.kind));
        let count = |(kind, count): (ChangeKind, usize)| match kind {
            ChangeKind::NewlyFails => format!("{count} newly failing"),
            ChangeKind::LessCredit => format!("{count} with less credit"),
            ChangeKind::New => format!("{count} new and failing"),
            ChangeKind::WorseTotal => format!("{count} with a worse total"),
            kind => format!("{count} {}", kind.label()),
        };
        let worse: Vec<_> = kinds.into_iter().map(count).collect();
        let mut parts = vec![match worse.is_empty() {
            true => "nothing got worse".to_owned(),
            false => format!("worse: {}", worse.join(", ")),
        }];
        let undecided = self.changes.iter().filter(|it| it.kind == ChangeKind::Undecided).count();
        parts.extend((undecided > 0).then(|| format!("{undecided} undecided")));
        let has_gated = self.changes.iter().any(|it| it.case.is_none() && it.after.is_some());
        if !self.totals.is_empty() && !has_gated {
            parts.push("totals are compared when the shards are merged".to_owned());
        }
        parts.extend(
            (self.known_failures > 0).then(|| plural(self.known_failures, "known failure")),
        );
        parts.extend(
            (self.left_out > 0).then(|| format!("{} left out", plural(self.left_out, "case"))),
        );
        parts.join("; ")
    }
}
