//! How a run differs from a saved one.

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::support::units::plural;

/// The comparison with a baseline. Where a report has one, it decides the exit code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Changes {
    /// The baseline's file.
    pub file: String,
    /// A case may take this many times its former CPU time. Without it, slowness fails nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_slowdown: Option<f64>,
    /// How many cases fail now as they did then, or in another way that is no worse.
    pub known_failures: usize,
    /// How many of the baseline's cases were not chosen to be run.
    pub left_out: usize,
    /// Those that are worse come first.
    pub changes: Vec<Change>,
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
}

impl ChangeKind {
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
        }
    }
}

impl Changes {
    pub fn is_worse(&self) -> bool {
        self.changes.iter().any(|change| change.worse)
    }

    /// `worse: 2 newly fails, 1 gone; 3 known failures`.
    pub fn summary(&self) -> String {
        let mut kinds = std::collections::BTreeMap::<_, usize>::new();
        for change in self.changes.iter().filter(|change| change.worse) {
            *kinds.entry(change.kind).or_default() += 1;
        }
        let count = |(kind, count): (ChangeKind, usize)| match kind {
            ChangeKind::NewlyFails => format!("{count} newly failing"),
            ChangeKind::LessCredit => format!("{count} with less credit"),
            ChangeKind::New => format!("{count} new and failing"),
            kind => format!("{count} {}", kind.label()),
        };
        let worse: Vec<_> = kinds.into_iter().map(count).collect();
        let mut parts = vec![match worse.is_empty() {
            true => "nothing got worse".to_owned(),
            false => format!("worse: {}", worse.join(", ")),
        }];
        parts.extend(
            (self.known_failures > 0).then(|| plural(self.known_failures, "known failure")),
        );
        parts.extend(
            (self.left_out > 0).then(|| format!("{} left out", plural(self.left_out, "case"))),
        );
        parts.join("; ")
    }
}
