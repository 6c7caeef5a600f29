//! A baseline's changes, in each format.

use super::actions::{commands, on_actions};
use super::*;

const COMPARE: &str = "test double squares.sh --baseline old.json";

/// Since `old.json`, `secret/1` is edited and newly fails, `secret/3` is gone, and two cases fail as they did.
fn worsened() -> TestDir {
    let dir = workspace();
    dir.case("cases/double/secret/3", "0\n", "0\n");
    dir.run("test double squares.sh --report json=old.json").exits(1);
    for name in ["3.in", "3.out"] {
        std::fs::remove_file(dir.path(&format!("cases/double/secret/{name}"))).unwrap();
    }
    dir.case("cases/double/secret/1", "5\n", "10\n");
    dir
}

#[test]
fn each_format_tells_what_got_worse_from_what_was_known() {
    let dir = worsened();
    let flags = "--report junit=out.xml --report csv=out.csv --report markdown=out.md";
    let run = on_actions(&dir, &format!("{COMPARE} {flags}")).exits(1);

    let xml = dir.read("out.xml");
    let gone = "secret/2:failure double · squares.sh · secret/3:failure";
    assert_eq!(junit::outcomes(&xml), format!("sample/1:failure secret/1:failure {gone}"));
    assert_eq!(xml.matches("WA (known failure)").count(), 2);

    let rows = csv::rows(&dir.read("out.csv"), &["case", "verdict", "change"]);
    let edited = "secret/1,WA,newly fails (worse): was AC, now WA; \
        less checked: its answer has changed; its input has changed, \
        but the program or its output has not";
    assert_eq!(rows[..2], ["sample/1,WA,", edited]);
    assert!(rows[3].starts_with("secret/3,,gone (worse)"), "{rows:?}");

    let parts = [
        "❌ worse: 1 newly failing, 1 gone",
        "¦gone¦double¦squares.sh¦secret/3¦",
        "(known)¦sample/1¦",
    ];
    markdown::assert_shows(&dir.read("out.md"), &parts);

    let [failing, gone, edited, summary] = commands(&run.stdout)[..] else {
        panic!("{}", run.stdout)
    };
    assert!(failing.starts_with("::error file=squares.sh,title=WA secret/1 "), "{failing}");
    assert!(gone.starts_with("::error ") && gone.contains("secret/3"), "{gone}");
    assert!(edited.starts_with("::warning ") && edited.contains("less checked"), "{edited}");
    assert!(summary.starts_with("::notice ") && summary.ends_with("2 known failures"));
}

#[test]
fn known_failures_alone_are_no_error_and_a_new_compile_error_is_one() {
    let dir = workspace();
    dir.run("test double squares.sh --report json=old.json").exits(1);
    let run = on_actions(&dir, &format!("{COMPARE} --report markdown")).exits(0);
    run.says("✅ nothing got worse; 2 known failures").never_says("::error");

    let run = on_actions(dir.write("squares.sh", dir.read("broken.sh")), COMPARE).exits(1);
    let [error, _summary] = commands(&run.stdout)[..] else { panic!("{}", run.stdout) };
    assert!(error.contains("title=CE (build)"), "{error}");
}

#[test]
fn a_saved_report_renders_as_the_run_did() {
    let dir = worsened();
    let flags = FORMATS.map(|format| format!("--report {format}=out.{format}")).join(" ");
    dir.run(&format!("{COMPARE} {flags}")).exits(1);
    for format in FORMATS {
        let run = dir.run(&format!("report out.json --report {format}"));
        assert_eq!(run.stdout, dir.read(&format!("out.{format}")), "{format}");
    }
}
