//! How a problem's outputs and inputs are checked.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::Comparison;
use crate::program::language::Languages;
use crate::program::submission::{self, Program};
use crate::support::error::Result;

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a problem has just one")]
pub enum Check {
    Compare(Comparison),
    Checker(Checker),
    /// The program talks with `interactor`, whose protocol is testlib or Kattis. Under testlib, a
    /// `checker` then reads what the interactor wrote.
    Interactive {
        interactor: Checker,
        checker: Option<Checker>,
    },
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub struct Checker {
    pub path: PathBuf,
    pub program: Program,
    pub protocol: Protocol,
    /// Passed after the protocol's own arguments, unless a case has others.
    pub args: Vec<String>,
    pub score: ScoreUnit,
    /// A secret case's answer file is for the checker to read, and need not be a right output.
    pub answers_are_hints: bool,
    /// CPU time for one case.
    pub time_limit: Duration,
}

/// How a checker is called, and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// checker INPUT OUTPUT ANSWER; exit 0 accepts, 1 or 2 rejects, 7 gives points
    #[default]
    Testlib,
    /// validator INPUT ANSWER FEEDBACK_DIR/ < OUTPUT; exit 42 accepts, 43 rejects
    Kattis,
    /// spj INPUT ANSWER OUTPUT; exit 0 accepts, any other rejects
    Hustoj,
    /// checker INPUT OUTPUT ANSWER FULL_SCORE SCORE_FILE MESSAGE_FILE
    Lemon,
    /// checker INPUT ANSWER OUTPUT; prints a share from 0 to 1, and the message on standard error
    Cms,
    /// as testlib, but the start of standard error decides: ok, wrong answer, points N
    Hydro,
}

impl Protocol {
    pub const ALL: [Self; 6] =
        [Self::Testlib, Self::Kattis, Self::Hustoj, Self::Lemon, Self::Cms, Self::Hydro];

    pub fn has_interactors(self) -> bool {
        matches!(self, Self::Testlib | Self::Kattis | Self::Hydro)
    }

    /// As in flags and settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Hustoj => "hustoj",
            Self::Lemon => "lemon",
            Self::Cms => "cms",
            Self::Hydro => "hydro",
        }
    }
}

/// What the number means that a testlib checker gives with exit code 7.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ScoreUnit {
    /// Up to 1, a share of the case's points; above that, points.
    #[default]
    Auto,
    /// Up to 1, a share of the case's points; above that, a percentage. As in Hydro and Luogu.
    Share,
    Percent,
    /// As in Polygon.
    Points,
    /// Under the Kattis protocol too: any score is ignored, and the case earns all its points.
    Ignored,
}

/// How a validator says that an input is valid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ValidatorProtocol {
    /// By exit code 0.
    #[default]
    Testlib,
    /// By exit code 42.
    Kattis,
}

impl Check {
    /// The interactor, then the checker, as far as there are any.
    pub fn programs(&self) -> Vec<&Checker> {
        match self {
            Self::Compare(_) => Vec::new(),
            Self::Checker(checker) => vec![checker],
            Self::Interactive { interactor, checker } => {
                [interactor].into_iter().chain(checker).collect()
            }
        }
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self, Self::Interactive { .. })
    }
}

impl Checker {
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

    /// `path` is a source file, an executable, or a folder of sources or with a `build` or `run` script.
    pub fn at(path: &Path, protocol: Protocol, languages: &Languages) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            program: submission::tool(path, languages)?,
            protocol,
            args: Vec::new(),
            score: ScoreUnit::default(),
            answers_are_hints: false,
            time_limit: Self::DEFAULT_TIME_LIMIT,
        })
    }
}

impl ValidatorProtocol {
    pub fn valid_exit_code(self) -> i32 {
        match self {
            Self::Testlib => 0,
            Self::Kattis => 42,
        }
    }
}
