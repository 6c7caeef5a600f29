//! Keeps the files of another assignment, or of another class, when the folder is used again.

use std::fs;

use super::replace::Replacement;
use super::{GRADES, GradesFolder, feedback_page};
use crate::model::{Class, Report};
use crate::workflow::grade::roster::students::FileNames;

const EARLIER: &str = "earlier";

impl GradesFolder {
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
