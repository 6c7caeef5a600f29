//! The limits of a compiler.

use super::with_uses_resources;
use crate::setups::{FULL, Setup, assert_verdict, for_each_level, have_fixtures};
use crate::support::{Run, TestDir};

fn compile(setup: &Setup, input: &str, settings: &str) -> serde_json::Value {
    let language = r#"[languages.uses]
extensions = ["uses"]
build = ["sh", "-c", "exec \"$0\" < \"$1\"", "{workspace}/uses_resources", "{entry}"]
run = "true"
"#;
    setup.dir.write("ojudge.toml", format!("{language}{settings}"));
    setup.dir.case("p/1", "", "").write("mine.uses", input);
    setup.judge("p mine.uses")
}

#[test]
fn a_compiler_that_never_ends_is_stopped() {
    with_uses_resources(|setup| {
        let limit = "build_time_limit = '60ms'";
        assert_verdict(&compile(setup, "spin 1", limit), "AC", "");
        assert_verdict(&compile(setup, "spin 50000", limit), "CE", "the limit is 60 ms");
        assert_verdict(&compile(setup, "sleep 50000", limit), "CE", "of wall time");
    });
}

#[test]
fn a_compiler_that_fills_memory_or_disk_is_stopped() {
    for_each_level(if have_fixtures() { FULL } else { &[] }, |setup| {
        setup.program("uses_resources");
        let filling = compile(setup, "touch-in-children 1700", "");
        assert_verdict(&filling, "CE", "more than the 1.5 GiB of memory");
        let writing = compile(setup, "write-ignoring-errors 300", "");
        assert_verdict(&writing, "CE", "wrote more than the 256 MiB");
    });
}

#[test]
fn a_compiler_that_is_killed_or_lacks_something_gives_no_compile_error() {
    let dir = TestDir::with_sum();
    dir.write(
        "ojudge.toml",
        "[languages.x]\nextensions = ['x']\nbuild = 'sh {entry}'\nrun = 'true'",
    );
    let says = |words| format!("echo '{words}'; exit 1");
    for (build, verdict) in [
        ("kill -TERM $$".to_owned(), "JE"),
        (says("gcc: fatal error: Killed signal terminated program cc1"), "JE"),
        (says("collect2: fatal error: ld terminated with signal 9 [Killed]"), "JE"),
        (says("gcc: fatal error: vfork: Resource temporarily unavailable"), "JE"),
        (says("gcc: Segmentation fault signal terminated program cc1"), "CE"),
        (says("cc1: out of memory allocating 99999999999 bytes"), "CE"),
    ] {
        dir.write("mine.x", build);
        assert_verdict(&dir.judge("sum mine.x"), verdict, "");
    }
}

#[test]
fn a_missing_compiler_is_the_judges_fault_and_says_what_to_install() {
    let dir = TestDir::with_sum();
    dir.fixture("sum/Sum.java", "Sum.java");
    let run = Run::of(dir.command("test sum Sum.java --report json").env("PATH", "")).exits(3);
    let result = &run.json()["results"][0];
    assert_verdict(result, "JE", "install a JDK");
    assert!(result["score"].is_null());
}
