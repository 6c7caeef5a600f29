//! What the folder holds from the run before, and keeping that when the folder is used for another
//! assignment or another class.

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;

use super::file_names::FileNames;
use super::replace::Replacement;
use super::{GRADES, GradesFolder, RESULTS, feedback};
use crate::model::{Class, Report};
use crate::report::saved::SavedReport;

const EARLIER: &str = "earlier";

/// The part of a report that tells which assignment it is for.
#[derive(Default, Deserialize)]
struct ProblemList {
    problems: Vec<ProblemId>,
}

#[derive(Deserialize)]
struct ProblemId {
    id: String,
}

impl GradesFolder {
    /// The report of the run before. One that cannot be read is passed over: it was edited, and
    /// replacing it gives a warning of its own.
    pub fn earlier_report(&self) -> Option<Report> {
        let saved = SavedReport::read(&self.root.join(RESULTS)).ok()?;
        let problems = &saved.report.problems;
        self.graded_problems.get_or_init(|| problems.iter().map(|info| info.id.clone()).collect());
        Some(saved.report)
    }

    /// The ids of the problems whose grades the folder holds. Even a report that was edited, and
    /// can no longer be read whole, tells these.
    pub(super) fn graded_problems(&self) -> BTreeSet<String> {
        self.graded_problems.get_or_init(|| self.read_problem_ids()).clone()
    }

    fn read_problem_ids(&self) -> BTreeSet<String> {
        let json = fs::read(self.root.join(RESULTS)).unwrap_or_default();
        let list: ProblemList = serde_json::from_slice(&json).unwrap_or_default();
        list.problems.into_iter().map(|problem| problem.id).collect()
    }

    /// A free subfolder into which to move the old files, if `report` lacks one of their problems
    /// or all of their students. `None` if they are to be replaced.
    pub(super) fn place_for_earlier_files(
        &self,
        files: &Replacement,
        report: &Report,
        class: &Class,
    ) -> Option<String> {
        if !files.was_written(GRADES) {
            return None;
        }
        let problems: Vec<_> = self.graded_problems().into_iter().collect();
        let has_all_problems = problems.iter().all(|id| report.problem(id).is_some());
        let has_a_student =
            class.students.iter().any(|student| files.was_written(&feedback::page_path(student)));
        if has_all_problems && has_a_student {
            return None;
        }
        let mut names = FileNames::default();
        loop {
            let place = format!("{EARLIER}/{}", names.claim(&problems.join("+")));
            if fs::symlink_metadata(self.root.join(&place)).is_err() {
                return Some(place);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Isolation, ProblemInfo, SubmissionResult, Verdict};

    #[test]
    fn an_edited_report_still_names_its_problems() {
        let root = tempfile::tempdir().unwrap();
        let read = |json: &str| {
            let _ = fs::remove_file(root.path().join(RESULTS));
            let folder = GradesFolder::open(root.path(), None, || {}).unwrap();
            fs::write(root.path().join(RESULTS), json).unwrap();
            (folder.graded_problems().len(), folder.earlier_report().is_some())
        };
        let problem = ProblemInfo { id: "sum".to_owned(), ..ProblemInfo::default() };
        let result = SubmissionResult { verdict: Verdict::Accepted, ..SubmissionResult::default() };
        let report =
            Report { problems: vec![problem], ..Report::new(Isolation::None, vec![result]) };
        let whole = serde_json::to_string(&report).unwrap();

        assert_eq!(read(&whole), (1, true));
        assert_eq!(read(&whole.replace("AC", "fine")), (1, false));
        assert_eq!(read(&whole.replace(r#""id""#, r#""digest": 1, "id""#)), (1, false));
        assert_eq!(read(&whole[..30]), (0, false));
    }
}
