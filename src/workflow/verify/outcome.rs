//! What one of `verify`'s checks found.

use crate::model::Status;

pub struct CheckOutcome {
    pub status: Status,
    /// The first line is a summary.
    pub message: String,
}

impl CheckOutcome {
    pub fn passed(message: impl Into<String>) -> Self {
        Self { status: Status::Passed, message: message.into() }
    }

    pub fn skipped(message: impl Into<String>) -> Self {
        Self { status: Status::Skipped, message: message.into() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { status: Status::Warning, message: message.into() }
    }

    pub fn fault(message: impl Into<String>) -> Self {
        Self { status: Status::Fault, message: message.into() }
    }

    pub fn judge_error(message: impl Into<String>) -> Self {
        Self { status: Status::JudgeError, message: message.into() }
    }
}
