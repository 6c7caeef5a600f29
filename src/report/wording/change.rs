//! The words for how a run differs from its baseline.

use crate::model::{ChangeKind, Changes};
use crate::support::groups::counted;
use crate::support::units::plural;

impl ChangeKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::NewlyFails => "newly fails",
            Self::LessCredit => "less credit",
            Self::Gone => "gone",
            Self::LessChecked => "less checked",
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
    /// One line, such as `worse: 2 newly failing, 1 gone; 3 known failures`.
    pub fn summary(&self) -> String {
        let mut parts = vec![what_got_worse(self)];
        let undecided = self.changes.iter().filter(|change| change.kind == ChangeKind::Undecided);
        match undecided.count() {
            0 => {}
            count => parts.push(format!("{count} undecided")),
        }
        if self.has_uncompared_totals() {
            parts.push("totals are compared when the shards are merged".to_owned());
        }
        if self.known_failures > 0 {
            parts.push(plural(self.known_failures, "known failure"));
        }
        if let Some(unchanged) = self.unchanged {
            parts.push(format!("{} not timed", plural(unchanged, "unchanged program")));
        }
        if self.left_out > 0 {
            parts.push(format!("{} left out", plural(self.left_out, "case")));
        }
        parts.join("; ")
    }
}

fn what_got_worse(changes: &Changes) -> String {
    if !changes.is_worse() {
        return "nothing got worse".to_owned();
    }
    let worse = changes.changes.iter().filter(|change| change.worse);
    let mut counts = Vec::new();
    for (kind, count) in counted(worse.map(|change| change.kind)) {
        counts.push(format!("{count} {}", label_after_count(kind)));
    }
    format!("worse: {}", counts.join(", "))
}

fn label_after_count(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::NewlyFails => "newly failing",
        ChangeKind::LessCredit => "with less credit",
        ChangeKind::New => "new and failing",
        ChangeKind::WorseTotal => "with a worse total",
        kind => kind.label(),
    }
}
