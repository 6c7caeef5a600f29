//! A verdict with its cause, on its way into a case's result.

use crate::judge::diagnose::likeness;
use crate::model::{
    CaseResult, Cause, CheckerMessage, CheckerReply, Crash, CrashRecord, Doubt, DoubtCause,
    JudgeFault, Verdict,
};
use crate::sandbox::{FailureKind, RunFailure};

#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub cause: Cause,
    /// What students are told in place of the cause, if a checker keeps the two apart.
    pub student_cause: Option<Cause>,
    /// The part of the case's worth, from 0 to 1, that a checker gave.
    pub credit: Option<f64>,
    pub doubt: Option<Doubt>,
    /// What the objective's pattern found.
    pub objective: Option<String>,
}

impl Ruling {
    pub fn new(verdict: Verdict, cause: impl Into<Cause>) -> Self {
        Self {
            verdict,
            cause: cause.into(),
            student_cause: None,
            credit: None,
            doubt: None,
            objective: None,
        }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, Cause::None)
    }

    pub fn judge_error(fault: JudgeFault) -> Self {
        Self::new(Verdict::JudgeError, fault)
    }

    /// Adds a further cause after the present one.
    pub fn and(self, further: Cause) -> Self {
        Self { cause: self.cause.and(further), ..self }
    }

    /// The run's exit code, if the run ended by itself within its limits and failed by that code.
    pub fn wrong_exit_code(&self) -> Option<i32> {
        match self.cause.crash() {
            Some(Crash::ExitCode { code }) => Some(code),
            _ => None,
        }
    }

    /// For a run whose output was right: says so if only its exit code failed it.
    pub fn despite_right_output(self) -> Self {
        let Some(code) = self.wrong_exit_code() else { return self };
        let doubt = DoubtCause::WrongExitCode { code }.into();
        Self { doubt: Some(doubt), ..self.and(Cause::OutputWasRight) }
    }

    /// Completes a case's result, which must already hold its `detail`. A report stores words, so
    /// this is where the cause is worded.
    pub fn into_result(self, mut result: CaseResult) -> CaseResult {
        if self.verdict == Verdict::RuntimeError
            && let Some(how) = self.cause.crash()
        {
            let digest = likeness::crash_digest(&how, &result);
            result.crash = Some(Box::new(CrashRecord { how, digest }));
        }
        CaseResult {
            verdict: self.verdict,
            message: self.cause.to_string(),
            checker_message: checkers_words(&self.cause),
            student_message: self.student_cause.map(|cause| cause.to_string()),
            credit: self.credit,
            doubt: self.doubt.map(Box::new),
            ..result
        }
    }
}

fn checkers_words(cause: &Cause) -> Option<String> {
    let Cause::Checker(
        CheckerReply::Said(CheckerMessage::Text(words))
        | CheckerReply::PartialCredit { message: Some(CheckerMessage::Text(words)), .. },
    ) = cause.main()
    else {
        return None;
    };
    Some(words.clone())
}

impl From<RunFailure> for Ruling {
    fn from(failure: RunFailure) -> Self {
        let verdict = match failure.kind {
            FailureKind::Cancelled => Verdict::Skipped,
            FailureKind::Machine => Verdict::JudgeError,
            FailureKind::Time => Verdict::TimeLimit,
            FailureKind::Memory => Verdict::MemoryLimit,
            FailureKind::Output => Verdict::OutputLimit,
            FailureKind::Crash => Verdict::RuntimeError,
        };
        Self::new(verdict, failure.cause)
    }
}
