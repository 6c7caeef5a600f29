//! What a run may use, and how well it is kept apart from the machine.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::support::units::ByteSize;

/// The limit on output of a problem that sets none, unless an answer is large.
pub const DEFAULT_OUTPUT_LIMIT: ByteSize = ByteSize::mib(64);

/// The limits of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time over the process tree.
    pub time: Duration,
    /// Resident memory over the process tree.
    pub memory: ByteSize,
    /// The size of standard output, or of the named output file.
    pub output: ByteSize,
}

impl Limits {
    /// The wall time at which a run is ended, however little CPU it has used.
    pub fn wall_time(&self) -> Duration {
        self.time * 3 + Duration::from_secs(1)
    }
}

/// The limits as a problem states them, before a language and a case's answer have their say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProblemLimits {
    pub time: Duration,
    pub memory: ByteSize,
    /// `None` is 64 MiB, or twice the answer's size if that is more.
    pub output: Option<ByteSize>,
}

/// How well programs were kept apart from the machine, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// Limits only.
    None,
    /// Landlock and seccomp.
    Partial,
    /// Namespaces as well.
    Full,
}

impl Isolation {
    /// What the level means for a submission, in one clause.
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::None => "a program can do all that you can",
            Self::Partial => {
                "a program is confined, but its processes and disk space are not capped"
            }
            Self::Full => "a program is confined, and its processes and disk space are capped",
        }
    }
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Partial => "partial",
            Self::Full => "full",
        })
    }
}
