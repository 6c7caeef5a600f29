//! Signs that a result may not be the program's own doing. Each is a flag for the teacher beside
//! the points, or else leaves no grade: see [`Consequence`].
//!
//! Whatever sees such a sign states its facts as a [`DoubtCause`]. A [`Doubt`] is the form that
//! reports keep: the cause and its remedy in words, and the few facts that later decisions need.

mod cause;
mod kinder;
mod near_miss;
mod remedy;
mod trick;

pub use cause::*;
pub use kinder::*;
pub use near_miss::*;
pub use remedy::*;
use serde::{Deserialize, Serialize};
pub use trick::*;

use super::lenient::none_if_unreadable;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Doubt {
    pub kind: DoubtKind,
    /// What was seen, in one line.
    pub cause: String,
    /// What the teacher can do about it.
    pub remedy: String,
    /// What the doubt does to the grade.
    #[serde(default, skip_serializing_if = "Consequence::is_flag")]
    pub consequence: Consequence,
    /// For a case's `comparison`: the settings that would accept the output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "none_if_unreadable")]
    pub kinder_comparison: Option<KinderComparison>,
}

impl From<DoubtCause> for Doubt {
    fn from(cause: DoubtCause) -> Self {
        let kinder_comparison = match cause {
            DoubtCause::StrictComparison(kinder) => Some(kinder),
            _ => None,
        };
        Self {
            kind: cause.kind(),
            cause: cause.to_string(),
            remedy: cause.remedy().to_string(),
            consequence: cause.consequence(),
            kinder_comparison,
        }
    }
}

/// What a doubt does to a result that lost points, or to any result if it may have won points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Consequence {
    /// The points stand, and the teacher is told.
    #[default]
    Flag,
    /// The loss is the judge's or the machine's: the verdict is `JE`, and there is no grade.
    JudgeError,
    /// Other work may be what counts: the verdict is `UNCLEAR`, and there is no grade.
    Unclear,
}

impl Consequence {
    pub fn is_flag(&self) -> bool {
        *self == Self::Flag
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum DoubtKind {
    /// The program failed on something that this level of isolation does not give.
    Isolation,
    /// Something that was handed in was left out, or not opened.
    LeftOut,
    /// A file was chosen among several.
    Chosen,
    /// The program's language bypasses the supplied driver.
    Language,
    /// The student's files clash with the supplied driver.
    Driver,
    /// A source is not UTF-8, and the output depends on the guess at its encoding.
    Encoding,
    /// An `#include` differs from a file only in letter case, or names one that is out of reach.
    Include,
    /// The program needs a library that is not installed.
    Library,
    /// A source tests a macro that the problem does not define.
    Macro,
    /// The interpreter that a `#!` line asks for is not installed.
    Interpreter,
    /// The output was right, and only the exit code was not.
    ExitCode,
    /// The program printed nothing, but wrote a file.
    OutputFile,
    /// A kinder built-in comparison would pass the output. The remedy is that setting.
    Comparison,
    /// The program passes only if its input comes a line at a time, as from a keyboard.
    Keyboard,
    /// The verdict depends on what is in a variable that was never set.
    Uninitialised,
    /// A test fails after other tests, and passes alone.
    TestOrder,
    /// A test passed, but the program was seen to get around it.
    Trick,
    /// The program reads input or exits as soon as a suite imports it.
    MainProgram,
    /// A suite's command failed, though its report has only passes.
    TestReport,
    /// The output is right but for something that no flag overlooks, such as a full stop.
    NearMiss,
    /// The program waits for input after its last result, and fails at the input's end.
    Pause,
    /// A regrade gave the same program another verdict.
    Unstable,
    /// Nobody's program builds, nobody passes a case, or most of a class agree on another answer.
    Problem,
}

impl DoubtKind {
    /// Whether such a doubt is about points that the program may not deserve, and so matters for a
    /// pass too.
    pub fn may_have_won_points(self) -> bool {
        matches!(
            self,
            Self::Language | Self::Trick | Self::TestReport | Self::Uninitialised | Self::Unstable
        )
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_kinder_comparison_survives_saving() {
        let doubt = Doubt::from(DoubtCause::StrictComparison(KinderComparison::tolerance(1e-6)));
        let saved = serde_json::to_value(&doubt).unwrap();
        assert_eq!(saved["kinder_comparison"], json!({ "float_tolerance": 1e-6 }));
        assert_eq!(serde_json::from_value::<Doubt>(saved).unwrap(), doubt);
    }

    #[test]
    fn a_doubt_with_an_unknown_setting_still_opens() {
        let saved = json!({
            "kind": "comparison",
            "cause": "only the order differs",
            "remedy": "--compare unordered",
            "kinder_comparison": { "compare": "unordered" },
        });
        let doubt: Doubt = serde_json::from_value(saved).unwrap();
        assert_eq!(doubt.kinder_comparison, None);
        assert_eq!(doubt.remedy, "--compare unordered");
    }
}
