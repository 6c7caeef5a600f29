//! What is set for one student, or for all the members of a team.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::DateTime;
use serde::Deserialize;
use toml::Spanned;

use super::due::Due;
use super::values::{Days, Penalty, Points, StudentId};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    penalty: Option<Penalty>,
    pub days_late: Option<Days>,
    due: Option<Due>,
    pub manual: BTreeMap<Spanned<String>, Points>,
    comment: String,
    /// Short for `problems.ID.points`, where there is one problem.
    points: Option<Spanned<Points>>,
    /// Short for `problems.ID.file`, where there is one problem.
    file: Option<Spanned<String>>,
    pub(super) problems: BTreeMap<Spanned<String>, Override>,
    /// For a team only.
    pub(super) members: Vec<Spanned<StudentId>>,
    /// For a team only.
    pub(super) work_of: Option<Spanned<StudentId>>,
    /// The entry of the student's team, which holds where their own is silent.
    #[serde(skip)]
    pub team: Option<Arc<Self>>,
}

/// What is set for one problem.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Override {
    points: Option<Spanned<Points>>,
    file: Option<Spanned<String>>,
}

impl Adjustment {
    pub fn penalty(&self) -> Option<Penalty> {
        self.penalty.or_else(|| self.team.as_ref()?.penalty)
    }

    pub(super) fn due(&self) -> Option<DateTime> {
        self.due.map(|due| due.0).or_else(|| self.team.as_ref()?.due())
    }

    pub fn comment(&self) -> &str {
        self.comment.trim()
    }

    /// The points that the teacher gives in place of the judged score.
    pub(super) fn points(&self, problem: &str) -> Option<f64> {
        let own = self.problems.get(problem).map_or(&self.points, |settings| &settings.points);
        match own {
            Some(points) => Some(points.get_ref().0),
            None => self.team.as_ref()?.points(problem),
        }
    }

    /// The file or folder that the teacher says counts.
    pub(super) fn file(&self, problem: &str) -> Option<&Spanned<String>> {
        let own = self.problems.get(problem).map_or(&self.file, |settings| &settings.file);
        own.as_ref().or_else(|| self.team.as_ref()?.file(problem))
    }

    /// The offset in the file of a `points` or `file` that could be for any of several problems.
    pub(super) fn ambiguous_setting(&self, problem_count: usize) -> Option<usize> {
        if problem_count <= 1 && self.problems.is_empty() {
            return None;
        }
        match &self.points {
            Some(points) => Some(points.span().start),
            None => Some(self.file.as_ref()?.span().start),
        }
    }
}
