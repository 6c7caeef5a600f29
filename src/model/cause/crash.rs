//! How a run under `RE` ended. This is the one part of a cause that is stored, since failures are
//! grouped by it after a report has been read back.

use serde::{Deserialize, Serialize};

/// What a report keeps of a crash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CrashRecord {
    #[serde(flatten)]
    pub how: Crash,
    /// Equal for two crashes that differ only in names, numbers and places in the source.
    pub digest: String,
}

/// How a run under `RE` ended. A later release may add kinds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Crash {
    /// The program ended by itself, with an exit code that the case does not allow.
    ExitCode { code: i32 },
    /// A signal ended the program. The number is that of the machine that ran it.
    Signal { signal: i32 },
    /// A sanitizer found a fault.
    Sanitizer {
        sanitizer: Sanitizer,
        /// In the sanitizer's own words, such as `heap-buffer-overflow`.
        fault: String,
        /// The source file and line, if the sanitizer names one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        place: Option<String>,
    },
    /// The project's build did not make the file that the case's command runs.
    NoProgram { file: String },
    /// A suite's process ended during this test.
    UnfinishedTest { process: Box<Crash> },
    /// An error that is known only by the first line of its message, such as a test's exception.
    Reported { summary: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Sanitizer {
    Address,
    Leak,
    UndefinedBehavior,
}

impl Crash {
    /// If a sanitizer found this crash: which one, and the fault that it names.
    pub fn sanitizer_fault(&self) -> Option<(Sanitizer, &str)> {
        match self {
            Self::Sanitizer { sanitizer, fault, .. } => Some((*sanitizer, fault)),
            Self::UnfinishedTest { process } => process.sanitizer_fault(),
            _ => None,
        }
    }

    /// The same crash without its place in the source.
    pub fn without_place(&self) -> Self {
        match self {
            Self::Sanitizer { sanitizer, fault, .. } => {
                Self::Sanitizer { sanitizer: *sanitizer, fault: fault.clone(), place: None }
            }
            Self::UnfinishedTest { process } => {
                Self::UnfinishedTest { process: Box::new(process.without_place()) }
            }
            other => other.clone(),
        }
    }
}
