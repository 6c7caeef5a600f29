//! Hydro's test data, and Luogu's.

use super::{dir_with, of_cases};
use crate::support::TestDir;

const CONFIG: &str = "hydro/testdata/config.yaml";

/// Cases that no config lists. The last is large.
fn unlisted(config: &str, names: [&str; 3]) -> TestDir {
    let dir = dir_with(&[]);
    dir.write("p/config.yaml", config);
    for (name, n) in names.iter().zip([1, 2, 50]) {
        dir.case(&format!("p/{name}"), format!("{n}\n"), format!("{}\n", 2 * n));
    }
    dir
}

#[test]
fn subtasks_are_scored_by_min_sum_and_max_with_their_conditions() {
    let dir = dir_with(&["hydro"]);
    assert_eq!(dir.outcome("hydro signed"), "AC 100/100");
    assert_eq!(dir.outcome("hydro/testdata small"), "WA 72/100");
    assert_eq!(dir.outcome("hydro not_two"), "WA 10/100");
}

#[test]
fn unlisted_cases_share_whole_points_or_form_subtasks_by_their_names() {
    assert_eq!(unlisted("time: 2s", ["1", "2", "3"]).outcome("p small"), "WA 66/100");
    let dir = unlisted("time: 2000\nsubtasks: [{id: 2, score: 70}]", ["a1-1", "a2-1", "a2-2"]);
    assert_eq!(dir.outcome("p small"), "WA 30/100");
}

#[test]
fn a_filename_names_both_files() {
    let dir = unlisted("filename: twice", ["1", "2", "3"]);
    dir.script("filed", "read n <twice.in; echo $((2 * n)) >twice.out");
    assert_eq!(dir.outcome("p filed"), "AC 100/100");
}

#[test]
fn an_interactor_decides() {
    let dir =
        unlisted("type: interactive\ninteractor: {file: ask.sh, lang: bash}", ["1", "2", "3"]);
    dir.script(
        "p/ask.sh",
        "cat $1; read n; [ $n = $(cat $3) ] && echo ok >&2 || echo wrong answer >&2",
    );
    assert_eq!(dir.outcome("p small"), "WA 66/100");
}

#[test]
fn another_programs_config_leaves_a_bare_folder_bare() {
    let dir = unlisted("theme: dark", ["1-1", "1-2", "1-3"]);
    assert!(dir.outcome("p small").starts_with("WA 66.66"));
}

#[test]
fn a_config_that_says_little_or_nothing_is_still_hydros() {
    for config in ["", "# nothing yet\n", "{}", "langs: []", "user_extra_files: []"] {
        assert_eq!(unlisted(config, ["1-1", "2-1", "2-2"]).outcome("p small"), "WA 50/100");
    }
}

#[test]
fn a_config_ini_is_refused() {
    let dir = dir_with(&[]);
    dir.case("p/1", "1\n", "2\n");
    dir.write("p/config.ini", "1\r\n1.in|1.out|3|100\r\n");
    dir.run("test p right").exits(2).says("config.ini: is not supported");
}

#[test]
fn a_miswritten_luogu_config_is_refused() {
    for (config, word) in [
        ("1.in:\n  score:10\n", "after each colon"),
        ("1:\n  score: 10\n", "`1`, which is no case's file"),
        ("1.in: {score: 1}\n1.in: {score: 2}\n", "1.in"),
    ] {
        let refused = unlisted(config, ["1", "2", "3"]).run("test p right").exits(2);
        refused.says(word).never_says("DuplicateKeyPolicy");
    }
}

#[test]
fn what_is_not_supported_or_wrong_is_named() {
    for (old, new, code, word) in [
        ("hustoj", "syzoj", 2, "`syzoj` is not supported"),
        ("time: 2500ms", "type: communication", 2, "`communication` are not supported"),
        ("time: 2500ms", "time_limit_rate: {py: 2}", 2, "`time_limit_rate` is not supported"),
        ("checker_type: hustoj", "", 0, "not used without a `checker_type`"),
        ("if: [1]", "if: [7]", 2, "`7`"),
        ("output: 2.out", "output: ../../right", 2, "outside the package"),
        ("output: 2.out", "output: 9.out", 2, "`9.out`, which is not there"),
    ] {
        let dir = dir_with(&["hydro"]);
        dir.change(CONFIG, old, new).run("test hydro right").exits(code).says(CONFIG).says(word);
    }
}

#[test]
fn each_luogu_case_earns_its_own_score() {
    let dir = dir_with(&["luogu"]);
    assert_eq!(of_cases(&dir.judge("luogu right"), "score"), "15.0 25.0 60.0");
    assert_eq!(dir.outcome("luogu small"), "WA 40/100");
    assert_eq!(dir.outcome("luogu signed"), "WA 0/100");
    dir.change("luogu/config.yml", "3.in", "4.in").run("test luogu right").exits(2).says("`4.in`");
}

#[test]
fn a_case_has_its_own_limits_or_its_subtasks() {
    let dir = dir_with(&["luogu", "hydro"]);
    dir.run("import . --out w").exits(0);
    let limits = |id: &str, case: &str| {
        let manifest = dir.read(&format!("w/problems/{id}/problem.toml"));
        let own = &manifest.parse::<toml::Table>().unwrap()["cases"][case];
        format!("{} {}", own["time_limit"], own["memory_limit"])
    };
    assert_eq!(limits("luogu", "1"), r#""2.5s" "64MiB""#);
    assert_eq!(limits("hydro", "3"), r#""3s" "128MiB""#);
}

fn checked_by(checker: &str) -> TestDir {
    let dir = unlisted("checker_type: testlib\nchecker: check.sh", ["1", "2", "3"]);
    dir.script("p/check.sh", checker);
    dir
}

#[test]
fn a_testlib_checkers_message_decides_whatever_its_exit_code() {
    let dir = checked_by("cmp -s $2 $3 && echo ok same >&2 || echo wrong answer differs >&2");
    dir.run("import p --out w").exits(0);
    for problem in ["p", "w/problems/p"] {
        assert_eq!(dir.outcome(&format!("{problem} right")), "AC 100/100");
        assert_eq!(dir.outcome(&format!("{problem} small")), "WA 66/100");
    }
    assert_eq!(checked_by("echo points 0.5 >&2; exit 7").outcome("p right"), "WA 49/100");
}

#[test]
fn a_testlib_checker_gets_the_source_and_the_cases_number() {
    let dir = checked_by("echo ok $HYDRO_TESTCASE $(grep -c 'n < 10' user_code) >&2");
    dir.run("test p small").exits(2).says("accepts a line of nonsense");
    assert_eq!(of_cases(&dir.judge("p small --lenient"), "message"), "ok 1 1 ok 2 1 ok 3 1");
    assert_eq!(of_cases(&dir.judge("p right --lenient"), "message"), "ok 1 0 ok 2 0 ok 3 0");
    dir.run("test p right --lenient").never_says("HYDRO_TESTCASE");
    dir.change("p/config.yaml", "check.sh", "check.sh\ncases: [{input: 2.in, output: 2.out}]");
    dir.run("test p right").says("HYDRO_TESTCASE is the number in the case's name");
    checked_by("echo ok $HYDRO_LANG >&2").run("test p right").says("HYDRO_LANG is not set");
}

#[test]
fn an_unlisted_case_that_hydro_would_not_find_is_left_out_with_a_warning() {
    for name in ["sample", "old/3", "3b", "big 3"] {
        let dir = unlisted("time: 2s", ["1", "a2", name]);
        let run = dir.run("test p small").exits(0).says("2 of 2 cases");
        run.says(&format!("{name}.in: is not judged"));
    }
}

#[test]
fn langs_are_the_allowed_languages() {
    let dir = unlisted("langs: [cc.cc17, py.py3]", ["1", "2", "3"]);
    dir.run("test p right").exits(1).says("allows only C++ or Python");
}
