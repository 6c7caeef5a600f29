//! The exit codes, which users' scripts depend on.

use crate::model::{Changes, Report, Status, Verdict};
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
        let of_verdict = |verdict| match verdict {
            Verdict::Accepted => Self::Success,
            Verdict::JudgeError => Self::JudgeError,
            // A student's failure, or a known one, does not fail the run.
            _ if report.class.is_some() || report.baseline.is_some() => Self::Success,
            _ => Self::Failed,
        };
        let of_status = |status| match status {
            Status::Passed | Status::Skipped | Status::Warning => Self::Success,
            Status::Fault => Self::Failed,
            Status::JudgeError => Self::JudgeError,
        };
        let worst = if report.interrupted {
            Some(Self::Interrupted)
        } else if report.findings.is_empty() {
            report.results.iter().map(|result| of_verdict(result.verdict)).max()
        } else {
            report.findings.iter().map(|finding| of_status(finding.status)).max()
        };
        let is_worse = report.baseline.as_ref().is_some_and(Changes::is_worse);
        worst.max(is_worse.then_some(Self::Failed)).unwrap_or(Self::Success)
    }
}
