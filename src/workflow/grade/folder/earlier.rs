//! Keeps the files of another assignment, or of another class, when the folder is used again.

use std::fs;

use serde::Deserialize;

use super::replace::Replacement;
use super::{GRADES, GradesFolder, RESULTS, feedback_page};
use crate::model::{Class, Report};
use crate::support::sorted::SortedSet;
use crate::workflow::grade::students::FileNames;

const EARLIER: &str = "earlier";

impl GradesFolder {
    /// Keeps the ids from the folder's report, so that `graded_problems` need not parse it again.
    pub fn note_graded_problems(&self, ids: SortedSet<String>) {
        let _ = self.earlier_problems.set(ids);
    }

    /// The ids of the problems whose grades the folder holds.
    pub(super) fn graded_problems(&self) -> SortedSet<String> {
        #[derive(Deserialize)]
        struct Results {
            problems: Vec<Problem>,
        }
        #[derive(Deserialize)]
        struct Problem {
            id: String,
        }
        if let Some(noted) = self.earlier_problems.get() {
            return noted.clone();
        }
        let json = fs::read(self.root.join(RESULTS)).unwrap_or_default();
        let problems = serde_json::from_slice(&json).map(|results: Results| results.problems);
        problems.unwrap_or_default().into_iter().map(|problem| problem.id).collect()
    }

    /// Has the old files moved aside, if `report` lacks one of their problems or all their students.
    pub(super) fn keep_earlier(&self, files: &mut Replacement, report: &Report, class: &Class) {
        let problems = self.graded_problems();
        let is_regrade = problems.iter().all(|id| report.problem(id).is_some())
            && class.students.iter().any(|student| files.has_written(&feedback_page(student)));
        if is_regrade || !files.has_written(GRADES) {
            return;
        }
        let (wanted, mut names) = (Vec::from_iter(problems).join("+"), FileNames::default());
        let mut places = std::iter::repeat_with(|| format!("{EARLIER}/{}", names.claim(&wanted)));
        files.keep_in = places.find(|place| fs::symlink_metadata(self.root.join(place)).is_err());
    }
}
