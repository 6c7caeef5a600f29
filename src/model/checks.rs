//! What a case demands of a program. A gate compares this between two runs, as it does verdicts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CompareMode, Comparison, StoredDigest, TotalRule};

/// How the name of a supplied file starts, among [`Checks::files`].
pub const SUPPLIED_PREFIX: &str = "supplied/";

/// All that a program had to meet to pass one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Checks {
    /// A digest of the input, the arguments, the command and the given files.
    #[cfg_attr(test, schemars(with = "String"))]
    pub input: StoredDigest,
    /// A digest of each expected text: `stdout`, `stderr`, or a file as `./NAME`. Line ends, and the
    /// space at the end of a line or of the text, do not count.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub answers: BTreeMap<String, StoredDigest>,
    /// A digest of the answers' bytes, if the space at their lines' ends may count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub answer_bytes: Option<StoredDigest>,
    /// A digest of each file of the case's test suite, and of each supplied file as `supplied/NAME`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub files: BTreeMap<String, StoredDigest>,
    /// A digest of the program's own files and its flags. Absent if it runs where it lies, and so
    /// may read any file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub program: Option<StoredDigest>,
    /// The exit codes that pass. If empty, all do.
    pub exit_codes: Vec<u8>,
    pub comparison: ComparisonRules,
    /// A digest of the checker and the interactor, with their arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub checker: Option<StoredDigest>,
    /// A digest of the objective's direction and pattern.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub objective: Option<StoredDigest>,
    /// How a gate weighs the objective's values. If absent, by their sum.
    #[serde(default, skip_serializing_if = "TotalRule::is_sum")]
    pub total: TotalRule,
    /// For the program's language. Absent if the limit is inferred, and so varies with the machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<f64>,
    pub memory_limit_kib: u64,
    pub output_limit_bytes: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sanitize: bool,
}

/// A built-in comparison, as a report stores it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ComparisonRules {
    pub mode: CompareMode,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absolute_tolerance: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relative_tolerance: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub space_sensitive: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extract: Option<String>,
}

impl From<&Comparison> for ComparisonRules {
    fn from(comparison: &Comparison) -> Self {
        Self {
            mode: comparison.mode,
            ignore_case: comparison.ignore_case,
            absolute_tolerance: comparison.absolute_tolerance,
            relative_tolerance: comparison.relative_tolerance,
            space_sensitive: comparison.space_sensitive,
            extract: comparison.extract.as_ref().map(|pattern| pattern.as_str().to_owned()),
        }
    }
}
