//! Tells whether two programs fail in the same way.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Serialize;

use crate::model::{
    CaseResult, Crash, Failure, KinderComparison, OverlookedDifference, SubmissionResult, Verdict,
};
use crate::support::digest::Hasher;
use crate::support::signs::Sign;

/// What differs between two programs that make one mistake: quoted names, paths and numbers.
static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\B'[^']*'|"[^"]*"|`[^`']*[`']|‘[^’]*’|\S*[/\d]\S*"#).expect("a fixed pattern")
});

/// A cause that is the same on whichever cases it shows. Any text in it is another program's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum StatedCause {
    /// The compiler's first error.
    CompilerError(String),
    /// What a sanitizer found in the first failed case, without its place.
    SanitizerFinding(Crash),
    /// The start of the exception that ended the first failed case.
    Exception(String),
    /// All that is wrong with the output of each failed case.
    Overlooked(OverlookedDifference),
}

impl StatedCause {
    /// With `…` for each name, path and number: equal for two programs that make one mistake.
    pub fn normalized(&self) -> Self {
        match self {
            Self::CompilerError(error) => Self::CompilerError(normalize_message(error, "…")),
            Self::SanitizerFinding(crash) => Self::SanitizerFinding(with_normalized_fault(crash)),
            Self::Exception(summary) => Self::Exception(normalize_message(summary, "…")),
            Self::Overlooked(difference) => Self::Overlooked(*difference),
        }
    }
}

/// Equal for two programs that fail alike.
pub fn failures(result: &SubmissionResult) -> Vec<Failure> {
    failed_cases(result)
        .map(|case| Failure {
            case: case.name.clone(),
            verdict: case.verdict,
            output_digest: case.output_digest.clone(),
            crash_digest: case.crash.as_ref().map(|crash| crash.digest.clone()),
        })
        .collect()
}

/// Equal for two crashes with the same finding of a sanitizer, or else with the same exit code or
/// signal and the same exception. `case` gives the program's standard error.
pub fn crash_digest(crash: &Crash, case: &CaseResult) -> String {
    let mut hasher = Hasher::new();
    match crash.sanitizer_fault() {
        Some((sanitizer, fault)) => hasher.json(&sanitizer).text(&normalize_message(fault, "")),
        None => hasher.json(crash).text(&normalized_exception(case)),
    };
    hasher.finish().to_string()
}

/// What a runtime said of a case's crash, without names, paths and numbers.
pub fn normalized_exception(case: &CaseResult) -> String {
    normalize_message(&exception(stderr(case)), "")
}

pub fn stated_cause(result: &SubmissionResult) -> Option<StatedCause> {
    if result.verdict == Verdict::CompileError {
        return first_compiler_error(&result.message).map(StatedCause::CompilerError);
    }
    let first = failed_cases(result).next()?;
    if first.verdict == Verdict::RuntimeError {
        if let Some(crash) = first.how_it_crashed()
            && crash.sanitizer_fault().is_some()
        {
            return Some(StatedCause::SanitizerFinding(crash.without_place()));
        }
        return exception_summary(first).map(StatedCause::Exception);
    }
    let kinder = kinder_comparison(first)?;
    if failed_cases(result).any(|case| kinder_comparison(case) != Some(kinder)) {
        return None;
    }
    Some(StatedCause::Overlooked(kinder.overlooked_difference()))
}

/// Another program's `message`, with `blank` in place of each name, path and number.
pub fn normalize_message(message: &str, blank: &str) -> String {
    // A name with `::` is a C++ exception's type, which tells two mistakes apart.
    let replacement = |found: &Captures| {
        if found[0].contains("::") { found[0].to_owned() } else { blank.to_owned() }
    };
    PARTICULARS.replace_all(message, replacement).into_owned()
}

/// To fail a free case is no mistake.
pub fn failed_cases(result: &SubmissionResult) -> impl Iterator<Item = &CaseResult> {
    result.cases.iter().filter(|case| case.verdict.is_failure() && !case.free)
}

/// `output` may start with ojudge's own words. A test beside their wording keeps this sign out of them.
fn first_compiler_error(output: &str) -> Option<String> {
    let error = Sign::CompilerError.captures(output)?;
    let kind = error.name("kind").map_or("", |kind| kind.as_str());
    Some(format!("{kind}{}", &error["text"]))
}

fn kinder_comparison(case: &CaseResult) -> Option<KinderComparison> {
    case.doubt.as_ref()?.kinder_comparison
}

fn stderr(case: &CaseResult) -> &str {
    let excerpt = case.detail.as_ref().and_then(|detail| detail.stderr.as_ref());
    excerpt.map_or("", |excerpt| &excerpt.text)
}

/// The same crash, with `…` for each name, path and number in what a sanitizer said.
fn with_normalized_fault(crash: &Crash) -> Crash {
    match crash {
        Crash::Sanitizer { sanitizer, fault, place } => Crash::Sanitizer {
            sanitizer: *sanitizer,
            fault: normalize_message(fault, "…"),
            place: place.clone(),
        },
        Crash::UnfinishedTest { process } => {
            Crash::UnfinishedTest { process: Box::new(with_normalized_fault(process)) }
        }
        other => other.clone(),
    }
}

/// The start of the exception that ended a case, on one line.
fn exception_summary(case: &CaseResult) -> Option<String> {
    let exception = exception(stderr(case));
    if !Sign::Exception.is_in(&exception) {
        return None;
    }
    let exception = Sign::ExceptionPadding.remove_from(&exception);
    let first_lines: Vec<_> = exception.lines().take(2).collect();
    Some(first_lines.join(" "))
}

/// What a runtime said of a crash, without the program's own output before it, and without the
/// indented stack trace.
fn exception(stderr: &str) -> String {
    let lines: Vec<_> = stderr.lines().filter(|line| !line.starts_with([' ', '…'])).collect();
    let first = lines.iter().position(|line| Sign::Exception.is_in(line)).unwrap_or_default();
    lines[first..].join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Sanitizer;

    #[test]
    fn findings_are_alike_by_their_fault_and_not_by_its_numbers() {
        let normalized = |fault: &str| {
            let sanitizer = Sanitizer::UndefinedBehavior;
            let crash = Crash::Sanitizer { sanitizer, fault: fault.to_owned(), place: None };
            let crash = Crash::UnfinishedTest { process: Box::new(crash) };
            StatedCause::SanitizerFinding(crash).normalized()
        };
        assert_eq!(normalized("index 5 out of bounds"), normalized("index 12 out of bounds"));
        assert_ne!(normalized("index 5 out of bounds"), normalized("division by zero"));
    }

    #[test]
    fn crashes_are_alike_by_their_exception_and_not_by_their_place() {
        let runtimes = [
            (
                "{n}\nTraceback:\n  File \"{n}.py\", line {n}\n{e}Error: name '{n}' is bad",
                "Name",
                "Key",
            ),
            ("Exception in thread \"main\" java.lang.{e}: Index {n}\n    at M{n}.main", "A", "B"),
            ("thread 'main' panicked at m{n}.rs:{n}:5:\nattempt to {e}", "divide", "subtract"),
            (
                "terminate called after throwing an instance of 'std::{e}'",
                "bad_alloc",
                "out_of_range",
            ),
            ("cannot {e} line {n}", "read", "parse"),
        ];
        for (text, one, other) in runtimes {
            let of = |kind, number| {
                let stderr = text.replace("{e}", kind).replace("{n}", number);
                normalize_message(&exception(&stderr), "")
            };
            assert_eq!(of(one, "1"), of(one, "22"), "{text}");
            assert_ne!(of(one, "1"), of(other, "1"), "{text}");
        }
    }
}
