//! What is set for one student, or for all the members of a team.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::values::{Days, Id, Penalty, Points};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    penalty: Option<Penalty>,
    pub days_late: Option<Days>,
    pub manual: BTreeMap<Spanned<String>, Points>,
    comment: String,
    /// These two stand for the only problem's.
    points: Option<Spanned<Points>>,
    file: Option<Spanned<String>>,
    pub(super) problems: BTreeMap<Spanned<String>, Override>,
    /// These two are a team's alone.
    pub(super) members: Vec<Spanned<Id>>,
    pub(super) work_of: Option<Spanned<Id>>,
    /// A member's team's entry, which holds where their own is silent.
    #[serde(skip)]
    pub(super) team: Option<Arc<Self>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Override {
    points: Option<Spanned<Points>>,
    file: Option<Spanned<String>>,
}

/// What is set for one problem.
pub(super) struct OnProblem<'a> {
    pub points: Option<&'a Spanned<Points>>,
    pub file: Option<&'a Spanned<String>>,
}

impl Adjustment {
    /// The student's own entry, then their team's.
    pub fn and_team(&self) -> impl DoubleEndedIterator<Item = &Self> {
        [self].into_iter().chain(self.team.as_deref())
    }

    pub fn penalty(&self) -> Option<Penalty> {
        self.and_team().find_map(|entry| entry.penalty)
    }

    pub fn comment(&self) -> &str {
        self.comment.trim()
    }

    pub(super) fn on(&self, problem: &str) -> OnProblem<'_> {
        let settings = || {
            self.and_team().map(|entry| match entry.problems.get(problem) {
                Some(Override { points, file }) => (points, file),
                None => (&entry.points, &entry.file),
            })
        };
        OnProblem {
            points: settings().find_map(|(points, _)| points.as_ref()),
            file: settings().find_map(|(_, file)| file.as_ref()),
        }
    }

    /// Where it has `points` or `file` that could be any of several problems'.
    pub(super) fn unplaced(&self, problem_count: usize) -> Option<usize> {
        let span =
            self.points.as_ref().map(Spanned::span).or(self.file.as_ref().map(Spanned::span));
        span.filter(|_| problem_count > 1 || !self.problems.is_empty()).map(|span| span.start)
    }
}
