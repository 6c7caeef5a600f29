//! The result of one program on one case.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::lenient::none_if_unreadable;
use super::{Checks, Crash, CrashRecord, Detail, Doubt, Measurements, ObjectiveValue, Verdict};

/// One program on one case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseResult {
    pub name: String,
    /// For a secret test, whose name may hold its arguments: what students see in place of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_name: Option<String>,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub used: Measurements,
    /// Under `TLE`: the limit on CPU time, for this case and the program's language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<f64>,
    /// Under `MLE`: the limit on memory.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_limit_kib: Option<u64>,
    /// In `grade` only: the path of the case's input, if the detail shows only a part of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_file: Option<String>,
    /// The cause in words, of which the first line is a summary. May quote the input or the answer.
    pub message: String,
    /// What students see in place of the message, if the case is public.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    /// What students see even if the case is secret: a fault of the submission's own files, such as
    /// a missing function. No program that could read a secret has had a say in these words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open_message: Option<String>,
    /// What the checker or the interactor itself said, which is a part of the message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checker_message: Option<String>,
    /// Under `RE`: how the run ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "none_if_unreadable")]
    pub crash: Option<Box<CrashRecord>>,
    /// The teacher's advice for a failure. Students see it even if the case is secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The part of the case's worth, from 0 to 1, that a checker gave. If absent, `AC` earns all.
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
    /// In `grade` only: the case counts as passed, whatever its verdict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free: bool,
    /// The points that the case earned; `None` when the submission has no score.
    #[serde(default)]
    pub score: Option<f64>,
    /// The case's share of its group's points.
    #[serde(default)]
    pub max_score: f64,
    /// In `grade`, and under `--reuse`: whether the verdict is taken from an earlier run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reused: Option<bool>,
    /// In a saved report of `test`, and under a gate: what the program had to meet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checks: Option<Box<Checks>>,
    /// If the case was run more than once: how often each verdict came.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub runs: BTreeMap<Verdict, usize>,
    /// What may explain the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Box<Doubt>>,
    /// Under `WA`: equal for two programs that gave the same wrong output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<String>,
    /// Under `AC` from a checker: a digest of all that the checker was shown of the program's output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted_digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    /// Under `RE`: how the run ended.
    pub fn how_it_crashed(&self) -> Option<&Crash> {
        self.crash.as_ref().map(|crash| &crash.how)
    }

    /// The doubt, if the verdict may hang on it.
    pub fn doubt_on_verdict(&self) -> Option<&Doubt> {
        let doubt = self.doubt.as_deref()?;
        let may_have_won = self.verdict == Verdict::Accepted && doubt.kind.may_have_won_points();
        (self.verdict.is_failure() || may_have_won).then_some(doubt)
    }

    /// The objective's value, if there is one.
    pub fn value(&self) -> Option<f64> {
        self.objective?.0
    }

    /// Whether the case would have earned points, but for another case.
    pub fn passes_in_vain(&self) -> bool {
        self.verdict == Verdict::Accepted
            && self.credit != Some(0.0)
            && self.score == Some(0.0)
            && self.max_score > 0.0
    }
}
