//! The keys of `problem.toml`. `native` turns them into a `Problem`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::discover::InputGlob;
use crate::model::{CompareMode, Scoring};
use crate::problem::{
    ExitCodes, Expectation, Objective, Protocol, ScoreUnit, ValidatorArgs, ValidatorProtocol,
};
use crate::program::language::{Function, LanguageDefinition};
use crate::support::command::Command;
use crate::support::settings::deduction::Deduction;
use crate::support::settings::values::{Amount, Factor, FileName, Size, Time, Words};

pub const FILE_NAME: &str = "problem.toml";

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub title: Option<String>,
    /// CPU time, for each case.
    pub time_limit: Option<TimeLimit>,
    /// Resident memory.
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    /// C and C++ submissions are built with the macro `ONLINE_JUDGE`.
    pub online_judge: bool,
    /// By id, such as "c". A program in any other language is `UNCLEAR`.
    pub allowed_languages: Option<Vec<String>>,
    /// A submission whose sources are larger is `UNCLEAR`.
    pub code_limit: Option<Size>,
    /// As in `ojudge.toml`, for this problem's submissions alone.
    pub languages: BTreeMap<String, LanguageDefinition>,
    /// C and C++ submissions are built with AddressSanitizer and UBSan.
    pub sanitize: bool,
    /// What a submission's own sources must, or must not, hold.
    #[cfg_attr(test, schemars(with = "Vec<RuleTable>"))]
    pub rules: Vec<Spanned<RuleTable>>,
    /// For programs that read and write named files.
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    /// A glob that names the inputs, where no spelling does.
    pub inputs: Option<InputGlob>,
    /// For the cases that state none.
    pub exit_code: Option<ExitCodes>,
    /// The cases that come first, in this order. The others follow in natural order.
    pub case_order: Vec<String>,
    /// In place of finding one program among a submission's sources.
    pub project: Option<ProjectTable>,
    pub function: Option<Function>,
    pub timing: TimingTable,
    /// How outputs are checked. The default is `checker.*` if there is one, else `lines`.
    pub check: CheckTable,
    pub objective: Option<Objective>,
    pub validate: ValidateTable,
    /// Without groups, all cases share 100 points.
    pub groups: Vec<GroupTable>,
    /// By the name of a case, or of a folder of cases: `[cases."large/01"]`.
    pub cases: BTreeMap<String, CaseTable>,
    /// By a path below `submissions/`: `[[submissions."rejected/greedy.py"]]`. It replaces what
    /// the folder's name says.
    pub submissions: BTreeMap<String, Vec<Expectation>>,
    pub stress: StressTable,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ProjectTable {
    /// Runs once, in a copy of the submission's folder.
    pub build: Option<Command>,
    /// Starts the program, in a fresh copy of what the build left.
    pub run: Option<Command>,
    /// The CPU time at which the build is stopped.
    pub build_time_limit: Option<Time>,
    /// The cases run in order, each among the files that the one before left.
    #[serde(default)]
    pub shared_folder: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RuleTable {
    /// A regular expression that must match nowhere outside comments and strings.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub forbid: Option<Spanned<String>>,
    /// A regular expression that must match in one of the sources.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub require: Option<Spanned<String>>,
    /// For the student who breaks the rule.
    pub message: String,
    /// The default is all points.
    pub penalty: Option<Deduction>,
}

/// A time, or `"auto"` for one that is inferred from the accepted submissions.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct TimeLimit(pub Option<Duration>);

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TimingTable {
    pub accepted_margin: Option<Factor>,
    pub too_slow_margin: Option<Factor>,
    pub resolution: Option<Time>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CheckTable {
    pub compare: Option<CompareMode>,
    /// A pattern. Only its matches, or their first group, are compared.
    pub extract: Option<String>,
    /// CRLF becomes LF, the space at both texts' ends is dropped, and colour codes count.
    pub trim: bool,
    pub ignore_case: bool,
    /// As `ignore_case`, for `A` to `Z` alone.
    pub ignore_ascii_case: bool,
    pub float_tolerance: Option<Amount>,
    pub absolute_tolerance: Option<Amount>,
    pub relative_tolerance: Option<Amount>,
    pub space_sensitive: bool,
    /// This key and the next three hold for `checker.*` and for `interactor.*`.
    pub protocol: Option<Protocol>,
    pub args: Option<Words>,
    pub score: Option<ScoreUnit>,
    pub time_limit: Option<Time>,
    /// `verify` only warns when the checker rejects a secret case's answer file.
    pub answers_are_hints: bool,
    /// A very wide tolerance, or a checker that accepts nonsense, is meant, and so is no error.
    pub lenient: bool,
}

/// For `validator.*`, and for each program in `validators/`.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ValidateTable {
    pub protocol: ValidatorProtocol,
    pub args: Option<ArgsByValidator>,
}

/// Arguments for every validator, or a table of them by the validator's name.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct ArgsByValidator(pub ValidatorArgs);

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    /// The subfolder of the case folder.
    #[cfg_attr(test, schemars(with = "String"))]
    pub name: Spanned<String>,
    pub points: Option<Amount>,
    #[serde(default)]
    pub scoring: Scoring,
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub requires: Vec<Spanned<String>>,
    /// The group earns nothing unless every case of one of these groups passes.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub requires_any: Vec<Spanned<String>>,
    /// Students' feedback may show these cases.
    #[serde(default)]
    pub public: bool,
    /// The generator's arguments, one case each.
    #[serde(default)]
    pub generate: Vec<Words>,
    /// A framework's tests, which become the group's cases.
    #[cfg_attr(test, schemars(with = "Option<SuiteTable>"))]
    pub suite: Option<Spanned<SuiteTable>>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SuiteTable {
    /// `pytest`, `junit5`, or one from `ojudge.toml`.
    pub framework: Option<String>,
    /// In place of a framework: anything that writes JUnit XML to `{report}`.
    pub command: Option<Command>,
    /// The folder or the file with the tests, inside the problem's folder.
    pub tests: String,
    /// For pytest, or for the JVM.
    pub flags: Option<Words>,
    /// More jars, or other files that the tests read.
    #[serde(default)]
    pub libraries: Vec<String>,
    /// Each test's name and id, in place of the reference's run.
    #[serde(default)]
    pub cases: Vec<(String, String)>,
    /// The names by which the tests look for a student's files, for a problem without a reference.
    #[serde(default)]
    pub solution_files: Vec<PathBuf>,
}

impl SuiteTable {
    /// Where the tests are. `folder` is the problem's.
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(self.tests.trim_start_matches("./").trim_end_matches('/'))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CaseTable {
    /// In place of the group that is named after their folder.
    pub group: Option<String>,
    /// For each of the cases, where the group's scoring is `each`.
    pub points: Option<Amount>,
    pub public: Option<bool>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    /// A whole comparison, or `args`.
    pub check: CheckTable,
    pub validator_args: Option<ArgsByValidator>,
    /// With this or `output`, the table defines a case that needs no files.
    pub input: Option<Text>,
    pub output: Option<Text>,
    /// The program's arguments.
    pub args: Option<Words>,
    /// A folder, whose content is put into the working folder.
    pub files: Option<String>,
    /// Runs in place of the program. `{program}` stands for the words that start that.
    #[serde(default, deserialize_with = "crate::problem::case::command::deserialize")]
    pub command: Option<Command>,
    pub exit_code: Option<ExitCodes>,
    /// What the program must write to standard error.
    pub stderr: Option<Text>,
    /// A folder; the program must leave each of its files in the working folder.
    pub output_files: Option<String>,
    /// Shown to the student when the case fails, even if it is secret.
    pub hint: Option<String>,
}

impl CaseTable {
    pub fn has_text(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }
}

/// A text itself, or `{ file = "PATH" }`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum Text {
    Inline(String),
    File(String),
}

impl TryFrom<Value> for Text {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let path =
            value.as_table().filter(|table| table.len() == 1).and_then(|table| table.get("file"));
        match (&value, path) {
            (Value::String(text), _) => Ok(Self::Inline(text.clone())),
            (_, Some(Value::String(path))) => Ok(Self::File(path.clone())),
            _ => Err(format!("{value} is not a text in quotes, or {{ file = \"PATH\" }}")),
        }
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StressTable {
    /// The generator's arguments, with `{seed}` and `{size}`.
    pub generate: Option<Words>,
}

impl TryFrom<Value> for TimeLimit {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value.as_str() {
            Some("auto") => Ok(Self(None)),
            _ => Time::try_from(value).map(|time| Self(Some(time.0))),
        }
    }
}

impl TryFrom<Value> for ArgsByValidator {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let words = |value| Words::try_from(value).map(|words| words.0);
        Ok(Self(match value {
            Value::Table(table) => {
                let named = table.into_iter().map(|(name, value)| Ok((name, words(value)?)));
                ValidatorArgs::ByName(named.collect::<Result<_, String>>()?)
            }
            value => ValidatorArgs::All(words(value)?),
        }))
    }
}
