//! The exit codes, which users' scripts depend on.

use crate::model::{Changes, Report, Status, SubmissionResult, Verdict};
use crate::support::error::{Error, ErrorKind};

/// Where several apply, the later one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    /// A program failed, or a problem has a fault.
    Failed = 1,
    /// The call, the problem or an input file is wrong.
    Usage = 2,
    JudgeError = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn of_error(error: &Error) -> Self {
        if error.kind == ErrorKind::Judge { Self::JudgeError } else { Self::Usage }
    }

    pub fn of_errors(errors: &[Error]) -> Self {
        errors.iter().map(Self::of_error).max().unwrap_or(Self::Success)
    }

    pub fn of_report(report: &Report) -> Self {
        if report.interrupted {
            return Self::Interrupted;
        }
        // In `verify` a wrong submission is meant to fail, so only the findings count.
        let worst = if report.findings.is_empty() {
            report.results.iter().map(|result| Self::of_result(result, report)).max()
        } else {
            report.findings.iter().map(|finding| Self::of_status(finding.status)).max()
        };
        let worst = worst.unwrap_or(Self::Success);
        if report.baseline.as_ref().is_some_and(Changes::is_worse) {
            worst.max(Self::Failed)
        } else {
            worst
        }
    }

    fn of_result(result: &SubmissionResult, report: &Report) -> Self {
        match result.verdict {
            _ if result.passes() => Self::Success,
            Verdict::JudgeError => Self::JudgeError,
            _ if report.class.is_none() && !result.broken_rules.is_empty() => Self::Failed,
            // A student's failure does not fail the run, and with a baseline only the changes do.
            _ if report.class.is_some() || report.baseline.is_some() => Self::Success,
            _ => Self::Failed,
        }
    }

    fn of_status(status: Status) -> Self {
        match status {
            Status::Passed | Status::Skipped | Status::Warning => Self::Success,
            Status::Fault => Self::Failed,
            Status::JudgeError => Self::JudgeError,
        }
    }
}
