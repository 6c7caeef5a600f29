//! The result of one program on one problem.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    BrokenRule, CaseResult, Doubt, ObjectiveValue, RerunCause, SourceText, StoredDigest, Verdict,
};
use crate::support::signs::Sign;
use crate::support::text::shell_words;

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
    /// The path of the program's entry point, if that is one of the user's files. Not in `grade`.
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
    /// The arguments of the command that judges this program again.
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
    /// The rules on the source that the program breaks. Their penalties are taken off `score`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub broken_rules: Vec<BrokenRule>,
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
    /// Under `--reuse`: what has changed since the program was last judged, if it ran again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ran_again: Vec<RerunCause>,
    /// In `test` only: the text of each file that a case's `checks` name, by its digest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub checking_files: BTreeMap<StoredDigest, String>,
    pub cases: Vec<CaseResult>,
}

impl SubmissionResult {
    /// The shell command that runs `case` again.
    pub fn rerun_command(&self, case: &CaseResult) -> Option<String> {
        self.command_for(case, None)
    }

    /// The shell command that shrinks the input of `case`, where that can work.
    pub fn shrink_command(&self, case: &CaseResult) -> Option<String> {
        if !self.shrinkable || !case.verdict.is_failure() {
            return None;
        }
        self.command_for(case, Some("--shrink"))
    }

    fn command_for(&self, case: &CaseResult, flag: Option<&str>) -> Option<String> {
        if self.rerun.is_empty() {
            return None;
        }
        // The words from `--` on are the program's own command, and must stay last.
        let dashes = self.rerun.iter().position(|word| word == "--");
        let (options, own_command) = self.rerun.split_at(dashes.unwrap_or(self.rerun.len()));
        let mut words = options.to_vec();
        if case.name.starts_with('-') {
            words.push(format!("--case={}", case.name));
        } else {
            words.extend(["--case".to_owned(), case.name.clone()]);
        }
        if let Some(flag) = flag {
            words.push(flag.to_owned());
        }
        words.extend_from_slice(own_command);
        Some(shell_words(words))
    }

    /// The verdict, if that is why none of the cases could be run.
    pub fn unrun(&self) -> Option<Verdict> {
        if self.has_run() || self.verdict == Verdict::Skipped {
            return None;
        }
        Some(self.verdict)
    }

    /// The message, if that tells of a run that was made, as in `stress`.
    pub fn account(&self) -> Option<&str> {
        if self.message.is_empty() || self.unrun().is_some() {
            return None;
        }
        Some(&self.message)
    }

    /// The one line of the message to show where there is no room for more.
    pub fn summary_line(&self) -> &str {
        // A compiler's first line is often only a heading.
        if self.verdict == Verdict::CompileError
            && let Some(error) = self.message.lines().find(|line| Sign::MentionOfError.is_in(line))
        {
            return error;
        }
        self.message.lines().next().unwrap_or(self.verdict.meaning())
    }

    /// The objective's total, if there is one.
    pub fn total(&self) -> Option<f64> {
        self.objective?.0
    }

    /// Whether the program passes its cases, and keeps the rules on the source.
    pub fn passes(&self) -> bool {
        self.verdict == Verdict::Accepted && self.broken_rules.is_empty()
    }

    pub fn has_lost_points(&self) -> bool {
        self.score.is_some_and(|score| score < self.max_score)
    }

    /// Whether the result might be another if this doubt of its own were settled.
    pub fn hangs_on(&self, doubt: &Doubt) -> bool {
        self.verdict != Verdict::Accepted
            || self.has_lost_points()
            || doubt.kind.may_have_won_points()
    }

    /// Leaves only what each case is worth.
    pub fn remove_scores(&mut self) {
        self.score = None;
        self.groups.clear();
        for case in &mut self.cases {
            case.score = None;
        }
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

impl BuildInfo {
    pub fn warns_of_unset_variable(&self) -> bool {
        Sign::UnsetVariable.is_in(&self.warnings)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GroupScore {
    pub name: String,
    pub score: f64,
    pub max_score: f64,
}
