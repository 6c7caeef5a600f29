//! Tells whether two programs fail in the same way.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{CaseResult, Failure, SubmissionResult, Verdict};
use crate::support::digest::Hasher;

/// Equal for two programs that fail alike.
pub fn failures(result: &SubmissionResult) -> Vec<Failure> {
    let failure = |case: &CaseResult| Failure {
        case: case.name.clone(),
        verdict: case.verdict,
        output_digest: case.output_digest.clone(),
        crash_digest: (case.verdict == Verdict::RuntimeError).then(|| {
            let stderr = case.detail.as_ref().and_then(|detail| detail.stderr.as_ref());
            let exception = exception(stderr.map_or("", |excerpt| &excerpt.text));
            let termination = case.message.lines().next().unwrap_or_default();
            Hasher::new().text(termination).text(&exception).finish().to_string()
        }),
    };
    result.cases.iter().filter(|case| case.verdict.is_failure()).map(failure).collect()
}

/// What a runtime said of a crash, without what differs between two programs that make one
/// mistake: their own output before it, the indented stack trace, names, paths and numbers.
fn exception(stderr: &str) -> String {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"[Ee]rror|Exception|panic|terminate", r#"'[^']*'|"[^"]*"|`[^`]*`|\S*[/\d]\S*"#]
            .map(|pattern| Regex::new(pattern).expect("a fixed expression"))
    });
    let [start, particulars] = &*PATTERNS;
    let lines: Vec<_> = stderr.lines().filter(|line| !line.starts_with([' ', '…'])).collect();
    let first = lines.iter().position(|line| start.is_match(line)).unwrap_or_default();
    let text = lines[first..].join("\n");
    // A name with `::` is a C++ exception's type.
    let blank = |found: &regex::Captures| {
        if found[0].contains("::") { found[0].to_owned() } else { String::new() }
    };
    particulars.replace_all(&text, blank).into_owned()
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
            let of = |e, n| exception(&text.replace("{e}", e).replace("{n}", n));
            assert_eq!(of(one, "1"), of(one, "22"), "{text}");
            assert_ne!(of(one, "1"), of(other, "1"), "{text}");
        }
    }
}
