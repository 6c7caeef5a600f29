//! Every item of the library's public interface, with the signature that version 0.1.0 gave it.

use std::ffi::OsString;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe, catch_unwind};
use std::time::Duration;

use ojudge::{Error, Judge, Outcome, Verdict};
use serde_json::{Value, json};

use crate::support::{OJUDGE, TestDir, assert_has};

const _: () = {
    const fn plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    const fn displayed<T: Display>() {}
    const fn error<T: std::error::Error + 'static>() {}
    const fn key<T: Copy + Default + Eq + Ord + Hash>() {}
    plain::<(Judge, Outcome, Verdict, Error)>();
    displayed::<Outcome>();
    error::<Error>();
    key::<Verdict>();
    let _: ojudge::Result<(), u8> = Ok::<(), u8>(());
};

fn judge(dir: &TestDir) -> Judge {
    Judge::new(dir.path("sum")).cache_dir(dir.path("cache"))
}

#[test]
fn an_outcome_tells_the_verdicts_the_score_and_the_report() {
    let dir = TestDir::with_sum();
    dir.case("sum/2", "2 2\n", "4\n").script("three", "echo 3");
    let outcome: Outcome = judge(&dir).jobs(1_usize).submission(dir.path("three")).unwrap();
    let summary: (Verdict, Option<f64>, f64) =
        (outcome.verdict(), outcome.score(), outcome.max_score());
    assert_eq!(summary, (Verdict::WrongAnswer, Some(50.0), 100.0));
    let cases: Vec<(&str, Verdict)> = outcome.cases().collect();
    assert_eq!(cases, [("1", Verdict::Accepted), ("2", Verdict::WrongAnswer)]);
    let report: Value = serde_json::from_str(&outcome.to_json()).unwrap();
    assert_eq!(report["results"][0]["cases"][1]["verdict"], "WA");
    assert_has(&outcome.to_string(), "WA  1 of 2 cases, 50 of 100 points");
    let panic = catch_unwind(|| outcome.assert_accepted()).unwrap_err();
    assert_has(panic.downcast_ref::<String>().unwrap(), "- 1 │ 4");
}

#[test]
fn a_command_is_judged_under_the_limits_given() -> ojudge::Result<()> {
    let dir = TestDir::with_sum();
    judge(&dir).command(["echo", "3"])?.assert_accepted();
    let endless = ["sh", "-c", "while :; do :; done"].map(OsString::from);
    let stopped = judge(&dir).time_limit(Duration::from_millis(50)).command(endless)?;
    assert_eq!(stopped.verdict(), Verdict::TimeLimit);
    assert_has(&stopped.to_string(), "50 ms");
    let large = ["sh", "-c", "x=$(head -c 30000000 /dev/zero | tr '\\0' a); echo 3"];
    let judge = judge(&dir).time_limit(Duration::from_secs(30)).memory_limit_mib(16_u32);
    assert_eq!(judge.command(large)?.verdict(), Verdict::MemoryLimit);
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_submission_is_confined_only_with_the_binarys_help() {
    let dir = TestDir::with_sum();
    dir.script("peek", &format!("cat '{}'", dir.path("sum/1.out").display()));
    let verdict = |judge: Judge| judge.submission(dir.path("peek")).unwrap().verdict();
    assert_eq!(verdict(judge(&dir)), Verdict::Accepted);
    assert_eq!(verdict(judge(&dir).isolate_with(OJUDGE)), Verdict::RuntimeError);
}

#[test]
fn an_error_names_the_file_however_it_is_printed() {
    let dir = TestDir::with_sum();
    let error: Error = judge(&dir).submission(dir.path("absent.c")).unwrap_err();
    assert_has(&error.to_string(), "absent.c");
    assert_eq!(format!("{error:?}"), error.to_string());
}

#[test]
fn every_verdict_keeps_its_code_and_its_place() {
    let verdicts = [
        (Verdict::Accepted, "AC"),
        (Verdict::WrongAnswer, "WA"),
        (Verdict::TimeLimit, "TLE"),
        (Verdict::MemoryLimit, "MLE"),
        (Verdict::OutputLimit, "OLE"),
        (Verdict::RuntimeError, "RE"),
        (Verdict::CompileError, "CE"),
        (Verdict::JudgeError, "JE"),
        (Verdict::Skipped, "SKIPPED"),
        (Verdict::Missing, "MISSING"),
        (Verdict::Unclear, "UNCLEAR"),
    ];
    for (verdict, code) in verdicts {
        assert_eq!(format!("{verdict:<8}"), format!("{code:<8}"));
        assert_eq!(json!(verdict), code);
        assert_eq!(serde_json::from_value::<Verdict>(json!(code)).unwrap(), verdict);
    }
    assert!(verdicts.is_sorted());
    assert_eq!(Verdict::default(), Verdict::Skipped);
}
