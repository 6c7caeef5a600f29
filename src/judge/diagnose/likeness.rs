//! Tells whether two programs fail in the same way.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{
    CaseResult, Crash, DoubtCause, Failure, KinderComparison, SubmissionResult, Verdict,
};
use crate::support::digest::Hasher;

/// Where a runtime starts to speak of a crash.
static EXCEPTION: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"[Ee]rror|Exception|panic|terminate|Assertion"));

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed expression")
}

/// Equal for two programs that fail alike.
pub fn failures(result: &SubmissionResult) -> Vec<Failure> {
    let failure = |case: &CaseResult| Failure {
        case: case.name.clone(),
        verdict: case.verdict,
        output_digest: case.output_digest.clone(),
        crash_digest: case.crash.as_ref().map(|crash| crash.digest.clone()),
    };
    result.cases.iter().filter(|case| case.verdict.is_failure()).map(failure).collect::<Vec<_>>()
}

/// Equal for two crashes with the same finding of a sanitizer, or else with the same exit code or
/// signal and the same exception. `case` gives the program's standard error.
pub fn crash_digest(crash: &Crash, case: &CaseResult) -> String {
    let mut hasher = Hasher::new();
    match crash.sanitizer_fault() {
        Some((sanitizer, fault)) => hasher.json(&sanitizer).text(&general(fault, "")),
        None => hasher.json(crash).text(&normalized_exception(case)),
    };
    hasher.finish().to_string()
}

/// What a runtime said of a case's crash, without names, paths and numbers.
pub fn normalized_exception(case: &CaseResult) -> String {
    general(&exception(stderr(case)), "")
}

/// The compiler's first error, the exception or finding of the first failed case, or all that a
/// kinder comparison would overlook. It names a cause, on whichever cases it shows.
pub fn stated_cause(result: &SubmissionResult) -> Option<String> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        fixed(r"(?:\berror(?:\[\w+\]| CS\d+)?: |(\w+Error: |undefined reference))(.+)")
    });
    if result.verdict == Verdict::CompileError {
        let found = ERROR.captures(&result.message)?;
        return Some(format!("{}{}", found.get(1).map_or("", |it| it.as_str()), &found[2]));
    }
    let mut failed = result.cases.iter().filter(|case| case.verdict.is_failure());
    let case = failed.next()?;
    if case.verdict != Verdict::RuntimeError {
        let kinder = kinder_comparison(case)?;
        let is_only_cause = failed.all(|other| kinder_comparison(other) == Some(kinder));
        return is_only_cause.then(|| DoubtCause::StrictComparison(kinder).to_string());
    }
    finding(case).or_else(|| {
        let said = Some(exception(stderr(case))).filter(|said| EXCEPTION.is_match(said))?;
        let said = said.trim_start_matches("Exception in thread \"main\" ");
        let said = said.split(". Did you ").next().unwrap_or(said);
        Some(said.lines().take(2).collect::<Vec<_>>().join(" "))
    })
}

/// With `blank` for what differs between two programs that make one mistake: names, paths and
/// numbers.
pub fn general(said: &str, blank: &str) -> String {
    static PARTICULARS: LazyLock<Regex> =
        LazyLock::new(|| fixed(r#"\B'[^']*'|"[^"]*"|`[^`']*[`']|‘[^’]*’|\S*[/\d]\S*"#));
    // A name with `::` is a C++ exception's type.
    let replacement = |found: &regex::Captures| {
        if found[0].contains("::") { found[0].to_owned() } else { blank.to_owned() }
    };
    PARTICULARS.replace_all(said, replacement).into_owned()
}

fn kinder_comparison(case: &CaseResult) -> Option<KinderComparison> {
    case.doubt.as_ref()?.kinder_comparison
}

fn stderr(case: &CaseResult) -> &str {
    let excerpt = case.detail.as_ref().and_then(|detail| detail.stderr.as_ref());
    excerpt.map_or("", |excerpt| &excerpt.text)
}

/// A sanitizer's, without its place.
fn finding(case: &CaseResult) -> Option<String> {
    let crash = case.how_it_crashed()?;
    crash.sanitizer_fault().is_some().then(|| crash.without_place().to_string())
}

/// What a runtime said of a crash, without the program's own output before it, and without the
/// indented stack trace.
fn exception(stderr: &str) -> String {
    let lines: Vec<_> = stderr.lines().filter(|line| !line.starts_with([' ', '…'])).collect();
    let first = lines.iter().position(|line| EXCEPTION.is_match(line)).unwrap_or_default();
    lines[first..].join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let of = |e, n| general(&exception(&text.replace("{e}", e).replace("{n}", n)), "");
            assert_eq!(of(one, "1"), of(one, "22"), "{text}");
            assert_ne!(of(one, "1"), of(other, "1"), "{text}");
        }
    }
}
