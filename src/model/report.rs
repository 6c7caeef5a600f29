//! The report: all that any format shows, as it is saved in JSON.

use serde::{Deserialize, Serialize};

use super::{
    Audit, Change, Changes, Class, Finding, Isolation, Mark, ProblemInfo, Shard, Status, Student,
    SubmissionResult, Verdict,
};
use crate::support::units::tidy;

/// Raised when an older reader would misread a report.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Report {
    pub format_version: u32,
    pub isolation: Isolation,
    /// The run was stopped by a signal; what was left is `SKIPPED`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    #[serde(default)]
    pub problems: Vec<ProblemInfo>,
    /// In `grade` only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// In `verify` only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// In `audit` only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audit>,
    /// Under `--shard` only: the report is one part of a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Under `--baseline` or `--against` only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Changes>,
    /// In `test` only: the solvers that `no_cases = "skip"` left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without_cases: Vec<String>,
    pub results: Vec<SubmissionResult>,
}

impl Report {
    pub fn new(isolation: Isolation, results: Vec<SubmissionResult>) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            isolation,
            interrupted: false,
            problems: Vec::new(),
            class: None,
            findings: Vec::new(),
            audit: None,
            shard: None,
            baseline: None,
            without_cases: Vec::new(),
            results,
        }
    }

    pub fn problem(&self, id: &str) -> Option<&ProblemInfo> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    /// How many cases `result` would have, had none been left out.
    pub fn case_count(&self, result: &SubmissionResult) -> usize {
        match result.solver_cases {
            Some(count) => count,
            None => self.problem(&result.problem).map_or(0, |problem| problem.case_count),
        }
    }

    pub fn count_findings(&self, status: Status) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }

    /// How the run differs from its baseline, if it has one.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.baseline.iter().flat_map(|baseline| &baseline.changes)
    }

    /// One for each student of the class, in their order.
    pub fn records(&self) -> Vec<Record<'_>> {
        let students = self.class.iter().flat_map(|class| &class.students);
        let results_by_student = self.results.chunks(self.problems.len().max(1));
        students
            .zip(results_by_student)
            .map(|(student, results)| Record { student, results })
            .collect()
    }

    /// The points of all the problems and the manual marks together.
    pub fn full_points(&self) -> f64 {
        let groups = self.problems.iter().flat_map(|problem| &problem.groups);
        let marks = self.class.iter().flat_map(|class| &class.manual);
        let judged = groups.map(|group| group.points);
        let manual = marks.map(|mark| mark.max_points);
        tidy(judged.chain(manual).sum())
    }
}

/// A student with their own results.
pub struct Record<'a> {
    pub student: &'a Student,
    /// One for each problem, as the student's marks are.
    pub results: &'a [SubmissionResult],
}

impl<'a> Record<'a> {
    /// Each result with what its problem adds to the total.
    pub fn marked(&self) -> impl Iterator<Item = (&'a SubmissionResult, &'a Mark)> + use<'a> {
        self.results.iter().zip(&self.student.marks)
    }

    /// The names of the manual marks that the student's total waits for.
    pub fn awaited_marks(&self) -> Vec<&'a str> {
        if !self.has_work_to_mark() {
            return Vec::new();
        }
        let awaited = self.student.manual.iter().filter(|(_, points)| points.is_none());
        awaited.map(|(name, _)| name.as_str()).collect()
    }

    /// Whether the student handed something in, or the teacher has given points all the same.
    fn has_work_to_mark(&self) -> bool {
        self.results.iter().any(|result| result.verdict != Verdict::Missing)
            || self.student.marks.iter().any(|mark| mark.overridden)
            || self.student.manual.values().any(Option::is_some)
    }
}
