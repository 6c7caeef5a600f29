//! Older reports tell how a case crashed only in its message. This restores the `crash` field from
//! the words of those releases, which never change.

use crate::judge::diagnose::likeness;
use crate::model::{CaseResult, Crash, CrashRecord, Report, Sanitizer, Verdict};
use crate::support::digest::Hasher;

pub fn restore_crashes(report: &mut Report) {
    for case in report.results.iter_mut().flat_map(|result| &mut result.cases) {
        if case.verdict == Verdict::RuntimeError && case.crash.is_none() {
            let summary = case.message.lines().next().unwrap_or_default();
            let how = released_crash(summary);
            let digest = released_digest(case, summary);
            case.crash = Some(Box::new(CrashRecord { how, digest }));
        }
    }
}

fn released_crash(summary: &str) -> Crash {
    if let Some(process) = summary.strip_prefix("the test did not finish: the process ")
        && let Some(process) = released_process_crash(process)
    {
        return Crash::UnfinishedTest { process: Box::new(process) };
    }
    released_process_crash(summary).unwrap_or(Crash::Reported { summary: summary.to_owned() })
}

/// An exit code or a sanitizer's finding: the two crashes that a report treats apart from the rest.
fn released_process_crash(summary: &str) -> Option<Crash> {
    if let Some(rest) = summary.strip_prefix("exited with code ") {
        let code = rest.split(',').next()?.parse().ok()?;
        return Some(Crash::ExitCode { code });
    }
    let (name, finding) = summary.split_once(": ")?;
    let sanitizer = match name {
        "AddressSanitizer" => Sanitizer::Address,
        "LeakSanitizer" => Sanitizer::Leak,
        "UndefinedBehaviorSanitizer" => Sanitizer::UndefinedBehavior,
        _ => return None,
    };
    let (fault, place) = match finding.rsplit_once(" at ") {
        Some((fault, place)) => (fault, Some(place.to_owned())),
        None => (finding, None),
    };
    // A stored crash has the sanitizer's own term, by which students are grouped.
    let fault = match fault {
        "segmentation fault (SEGV)" => "SEGV",
        "free of memory that is not from malloc" => "free",
        "memory leak of a block allocated" => "detected memory leaks",
        other => other,
    };
    Some(Crash::Sanitizer { sanitizer, fault: fault.to_owned(), place })
}

/// The digest as those releases made it, since their reports' known mistakes are stored with it.
fn released_digest(case: &CaseResult, summary: &str) -> String {
    let mut hasher = Hasher::new();
    if summary.contains("Sanitizer: ") {
        let finding = summary.rsplit_once(" at ").map_or(summary, |(finding, _place)| finding);
        hasher.text("").text(&likeness::normalize_message(finding, ""));
    } else {
        hasher.text(summary).text(&likeness::normalized_exception(case));
    }
    hasher.finish().to_string()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::{Isolation, SubmissionResult};

    fn restored(message: &str, crash: Value) -> CrashRecord {
        let mut case = serde_json::to_value(CaseResult::default()).unwrap();
        case["verdict"] = json!("RE");
        case["message"] = json!(message);
        case["crash"] = crash;
        let cases = vec![serde_json::from_value(case).unwrap()];
        let result = SubmissionResult { cases, ..SubmissionResult::default() };
        let mut report = Report::new(Isolation::None, vec![result]);
        restore_crashes(&mut report);
        *report.results.remove(0).cases.remove(0).crash.unwrap()
    }

    #[test]
    fn an_older_message_gives_its_exit_code() {
        for message in [
            "exited with code 3",
            "exited with code 3, but the exit code must be 1 or 2",
            "exited with code 3\nthe output was right, but the exit code must be 0",
        ] {
            assert_eq!(restored(message, Value::Null).how, Crash::ExitCode { code: 3 });
        }
    }

    #[test]
    fn an_older_message_gives_its_sanitizers_finding() {
        let message = "the test did not finish: the process AddressSanitizer: double-free at a.c:4";
        let crash = restored(message, Value::Null).how;
        assert_eq!(crash.sanitizer_fault(), Some((Sanitizer::Address, "double-free")));
        assert_eq!(crash.to_string(), message);
    }

    #[test]
    fn an_older_explanation_gives_the_sanitizers_own_term() {
        for (message, term) in [
            ("AddressSanitizer: segmentation fault (SEGV) at a.c:4", "SEGV"),
            ("AddressSanitizer: free of memory that is not from malloc at a.c:4", "free"),
            ("LeakSanitizer: memory leak of a block allocated at a.c:4", "detected memory leaks"),
        ] {
            let crash = restored(message, Value::Null).how;
            assert_eq!(crash.sanitizer_fault().map(|(_, fault)| fault), Some(term));
        }
    }

    #[test]
    fn older_crashes_are_alike_as_they_were() {
        let digest = |message| restored(message, Value::Null).digest;
        let double_free = digest("AddressSanitizer: double-free at a.c:4");
        assert_eq!(double_free, digest("AddressSanitizer: double-free at b.c:9"));
        assert_ne!(double_free, digest("AddressSanitizer: heap-buffer-overflow at a.c:4"));
        assert_ne!(digest("crashed: bus error (SIGBUS)"), digest("crashed: trap (SIGTRAP)"));
    }

    #[test]
    fn an_older_crash_gets_the_digest_that_its_release_stored() {
        let text = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    \
                    x=[1][5]\nIndexError: list index out of range";
        let stderr = json!({ "text": text, "total_bytes": text.len(), "cut": false });
        let detail = serde_json::from_value(json!({ "stderr": stderr })).unwrap();
        let case = CaseResult { detail: Some(detail), ..CaseResult::default() };
        assert_eq!(
            released_digest(&case, "exited with code 1"),
            "1884112e06892697815a1c32691fa489"
        );
    }

    #[test]
    fn a_stored_crash_is_kept_whatever_the_message_says() {
        let stored = json!({ "kind": "signal", "signal": 11, "digest": "ab" });
        let expected = CrashRecord { how: Crash::Signal { signal: 11 }, digest: "ab".to_owned() };
        assert_eq!(restored("exited with code 3", stored), expected);
    }

    #[test]
    fn a_crash_of_an_unknown_kind_still_opens() {
        let crash = restored("melted", json!({ "kind": "meltdown", "digest": "ab" })).how;
        assert_eq!(crash, Crash::Reported { summary: "melted".to_owned() });
    }
}
