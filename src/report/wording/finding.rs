//! The words for what `verify` finds.

use crate::model::{Finding, Status};

impl Finding {
    /// The message's first line, and the rest, which formats show in different styles.
    pub fn parts(&self) -> (&str, &str) {
        self.message.split_once('\n').unwrap_or((&self.message, ""))
    }
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Warning => "warning",
            Self::Fault => "fault",
            Self::JudgeError => "JE",
        }
    }
}
