//! The report: all that any format shows, as it is saved in JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::lenient::none_if_unreadable;
use super::{
    Change, Changes, Class, Crash, CrashRecord, Detail, Direction, Doubt, Finding, Isolation, Mark,
    Measurements, ObjectiveValue, Shard, SourceText, Status, StoredDigest, Student, Verdict,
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
    /// Under `--shard` only: the report is one part of a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Under `--baseline` or `--against` only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Changes>,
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
            shard: None,
            baseline: None,
            results,
        }
    }

    pub fn problem(&self, id: &str) -> Option<&ProblemInfo> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    /// How many cases `result` would have, had none been left out.
    pub fn case_count(&self, result: &SubmissionResult) -> usize {
        let of_problem = || self.problem(&result.problem).map_or(0, |it| it.case_count);
        result.solver_cases.unwrap_or_else(of_problem)
    }

    pub fn count_findings(&self, status: Status) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }

    /// How it differs from its baseline, if it has one.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.baseline.iter().flat_map(|baseline| &baseline.changes)
    }

    /// One for each student of the class, in their order.
    pub fn records(&self) -> Vec<Record<'_>> {
        let students = self.class.iter().flat_map(|class| &class.students);
        let own = self.results.chunks(self.problems.len().max(1));
        students.zip(own).map(|(student, results)| Record { student, results }).collect::<Vec<_>>()
    }

    /// Of all the problems and the manual marks together.
    pub fn full_points(&self) -> f64 {
        let judged = self.problems.iter().flat_map(|problem| &problem.groups).map(|it| it.points);
        let manual = self.class.iter().flat_map(|class| &class.manual).map(|it| it.max_points);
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
    pub fn marked(&self) -> impl Iterator<Item = (&'a SubmissionResult, &'a Mark)> + use<'a> {
        self.results.iter().zip(&self.student.marks)
    }

    /// The manual marks that their total waits for. One who has nothing to be marked awaits none.
    pub fn awaited_marks(&self) -> Vec<&'a str> {
        let manual = &self.student.manual;
        let has_work =
            self.marked().any(|(it, mark)| it.verdict != Verdict::Missing || mark.overridden)
                || manual.values().any(Option::is_some);
        let awaited = manual.iter().filter(|(_, points)| has_work && points.is_none());
        awaited.map(|(name, _)| name.as_str()).collect::<Vec<_>>()
    }
}

/// As much of a problem as scoring and rendering need.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ProblemInfo {
    pub id: String,
    pub title: String,
    /// Taken from the binary, not from the user's files.
    pub bundled: bool,
    /// All of its cases, whether they were run or not.
    pub case_count: usize,
    /// Under `--unanswered skip`: the inputs that were left out, and are not among its cases.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unanswered: usize,
    /// Never empty: a problem without groups has one, with an empty name.
    pub groups: Vec<Group>,
    /// Only if it has an objective.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// Of its cases, limits, comparison and points. Only in a report that is saved as JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub digest: Option<StoredDigest>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl ProblemInfo {
    pub fn points(&self) -> f64 {
        tidy(self.groups.iter().map(|group| group.points).sum())
    }

    /// What follows its name in a heading.
    pub fn origin(&self) -> &'static str {
        if self.bundled { " (bundled problem)" } else { "" }
    }
}

/// Cases that earn points together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// All of its cases, whether they were run or not.
    pub case_count: usize,
    /// It earns nothing unless every case of these groups, and of those that they require, passes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
    /// Under `Each`: the cases with points of their own, by name. The others share what is left.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub case_points: BTreeMap<String, f64>,
}

impl Group {
    /// The points that full credit on this case stands for.
    pub fn worth(&self, case: &str) -> f64 {
        match self.scoring {
            Scoring::Each => self.shares()(case),
            Scoring::All | Scoring::Max => self.points,
        }
    }

    /// Each case's part of the points, by its name.
    pub fn shares(&self) -> impl Fn(&str) -> f64 {
        let left = (self.points - self.case_points.values().sum::<f64>()).max(0.0);
        let even = left / self.case_count.saturating_sub(self.case_points.len()).max(1) as f64;
        move |case| self.case_points.get(case).copied().unwrap_or(even)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The points are shared between the cases.
    #[default]
    Each,
    /// The worst case decides: all or nothing, unless a checker gives partial credit.
    #[serde(alias = "min")]
    All,
    /// The best case decides.
    Max,
}

/// One program on one problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SubmissionResult {
    /// In `grade` only: the student's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    /// In `grade` only: the student's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub problem: String,
    pub submission: String,
    /// The path of its entry point, if that is one of the user's files. Not in `grade`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub verdict: Verdict,
    /// `None` under `JE`, `MISSING` and `UNCLEAR`, and when only some cases were run.
    pub score: Option<f64>,
    pub max_score: f64,
    /// Only if the problem has an objective: the sum of the cases' values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "ObjectiveValue::present")]
    pub objective: Option<ObjectiveValue>,
    /// Why no case could be run: the compiler's message, or the cause of a `JE` or `UNCLEAR`.
    #[serde(default)]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<BuildInfo>,
    /// The arguments of the command that judges it again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rerun: Vec<String>,
    /// In `test` only: the problem has all that `--shrink` needs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shrinkable: bool,
    /// Only for a solver: how many of the problem's cases are its own, whether they were run or not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solver_cases: Option<usize>,
    /// What each of the problem's groups earned; empty when there is no score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupScore>,
    /// How the files were taken in, where that is not plain: which of two copies counts, say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What may explain lost points, about the files and the build.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// In `grade` only: a digest of the program's files and its language's settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub digest: Option<StoredDigest>,
    /// In `grade` only: the student's own source files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
    pub cases: Vec<CaseResult>,
}

impl SubmissionResult {
    /// The shell command that runs `case` again.
    pub fn again(&self, case: &CaseResult) -> Option<String> {
        self.command_for(case, None)
    }

    /// The shell command that shrinks the input of `case`, where that can work.
    pub fn shrink(&self, case: &CaseResult) -> Option<String> {
        self.command_for(case, Some("--shrink"))
            .filter(|_| self.shrinkable && case.verdict.is_failure())
    }

    fn command_for(&self, case: &CaseResult, flag: Option<&str>) -> Option<String> {
        if self.rerun.is_empty() {
            return None;
        }
        let own_command = self.rerun.iter().position(|word| word == "--");
        let (head, tail) = self.rerun.split_at(own_command.unwrap_or(self.rerun.len()));
        let mut choice = if case.name.starts_with('-') {
            vec![format!("--case={}", case.name)]
        } else {
            vec!["--case".to_owned(), case.name.clone()]
        };
        choice.extend(flag.map(str::to_owned));
        Some(crate::support::text::shell_words(head.iter().chain(&choice).chain(tail)))
    }

    /// Its verdict, if that is why none of its cases could be run.
    pub fn unrun(&self) -> Option<Verdict> {
        Some(self.verdict).filter(|&verdict| !self.has_run() && verdict != Verdict::Skipped)
    }

    /// Its message, if that tells of a run that was made, as in `stress`.
    pub fn account(&self) -> Option<&str> {
        Some(&*self.message).filter(|message| !message.is_empty() && self.unrun().is_none())
    }

    /// The line of its message that says the most. A compiler's first is often only a heading.
    pub fn cause(&self) -> &str {
        let error = self.message.lines().find(|line| line.to_lowercase().contains("error"));
        let error = error.filter(|_| self.verdict == Verdict::CompileError);
        error.or(self.message.lines().next()).unwrap_or(self.verdict.meaning())
    }

    /// Its objective's total, if it has one.
    pub fn total(&self) -> Option<f64> {
        self.objective?.0
    }

    pub fn has_run(&self) -> bool {
        self.cases.iter().any(|case| case.verdict != Verdict::Skipped)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }
}

/// How a submission was made ready to run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct BuildInfo {
    pub language: String,
    /// The compiler's command, or the interpreter's where nothing is compiled.
    pub command: String,
    pub version: String,
    /// Sources that were at hand, but that the program does not need.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// What the compiler said of a program that it built.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub warnings: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GroupScore {
    pub name: String,
    pub score: f64,
    pub max_score: f64,
}

/// One program on one case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub used: Measurements,
    /// Under `TLE`: the limit on CPU time, for this case and the program's language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<f64>,
    /// Under `MLE`: the limit on memory.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_limit_kib: Option<u64>,
    /// In `grade` only: the path of its input, if the detail shows only a part of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_file: Option<String>,
    /// The cause in words, of which the first line is a summary. May quote the input or the answer.
    pub message: String,
    /// What students see in place of the message, if the case is public.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    /// Under `RE`: how the run ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "none_if_unreadable")]
    pub crash: Option<Box<CrashRecord>>,
    /// The teacher's advice for a failure. Students see it even if the case is secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The part of its worth, from 0 to 1, that a checker gave it. Without one, `AC` earns all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<f64>,
    /// Only if the problem has an objective.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "ObjectiveValue::present")]
    pub objective: Option<ObjectiveValue>,
    #[serde(default)]
    pub group: String,
    /// Whether students may see the message and the detail.
    #[serde(default)]
    pub public: bool,
    /// The points that it earned; `None` when the submission has no score.
    #[serde(default)]
    pub score: Option<f64>,
    /// Its share of its group's points.
    #[serde(default)]
    pub max_score: f64,
    /// In `grade`, and under `--reuse`: whether the verdict is taken from an earlier run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reused: Option<bool>,
    /// If it was run more than once: how often each verdict came. The message says so if they vary.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub runs: BTreeMap<Verdict, usize>,
    /// What may explain its failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Box<Doubt>>,
    /// Under `WA`: equal for two programs that gave the same wrong output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    /// Under `RE`: how the run ended.
    pub fn how_it_crashed(&self) -> Option<&Crash> {
        self.crash.as_ref().map(|crash| &crash.how)
    }

    /// Its objective's value, if it has one.
    pub fn value(&self) -> Option<f64> {
        self.objective?.0
    }

    /// Whether it would have earned points, but for another case.
    pub fn passes_in_vain(&self) -> bool {
        self.verdict == Verdict::Accepted
            && self.credit != Some(0.0)
            && self.score == Some(0.0)
            && self.max_score > 0.0
    }
}
