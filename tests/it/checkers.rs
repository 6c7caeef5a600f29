//! Checker programs: their protocols, partial credit, and the checker's own failures.

use serde_json::{Value, json};

use crate::support::{TestDir, have};

/// The problem `p`, whose one case of 100 points has the input `in` and the answer `ans`. `echo` prints `out`.
fn checked_by(checker: &str, settings: &str) -> TestDir {
    let dir = TestDir::new();
    dir.case("p/1", "in\n", "ans\n").script("p/checker", checker).script("echo", "echo out");
    dir.write("p/problem.toml", format!("[check]\n{settings}"));
    dir
}

fn outcome(checker: &str, settings: &str) -> (Value, Value) {
    let mut result = checked_by(checker, settings).judge("p echo --lenient");
    (result["verdict"].take(), result["score"].take())
}

#[track_caller]
fn assert_outcomes(protocol: &str, rows: &[(&str, &str, Option<f64>)]) {
    for (checker, verdict, score) in rows {
        let found = outcome(checker, &format!("protocol = '{protocol}'"));
        assert_eq!(found, (json!(verdict), json!(score)), "{checker}");
    }
}

#[test]
fn each_protocol_gets_its_files_in_its_own_order() {
    for (protocol, files, order, accept) in [
        ("testlib", "$1 $2 $3", "in out ans", "exit 0"),
        ("kattis", "$1 $2 -", "in ans out", "[ -d $3 ] && exit 42"),
        ("hustoj", "$1 $2 $3", "in ans out", "exit 0"),
        ("lemon", "$1 $2 $3", "in out ans", "echo $4 > $5; exit 0"),
        ("cms", "$1 $2 $3", "in ans out", "echo 1.0"),
        ("hydro", "$1 $2 $3", "in out ans", "echo ok >&2"),
    ] {
        let checker = format!("[ \"$(echo $(cat {files}))\" = '{order}' ] || exit 9; {accept}");
        let dir = TestDir::new();
        dir.case("p/1", "in\n", "ans\n").script("judge", &checker).script("echo", "echo out");
        dir.run(&format!("test p echo --checker judge --checker-protocol {protocol}"))
            .exits(0)
            .says("100 of 100 points");
    }
}

#[test]
fn testlib_exit_codes_and_points() {
    assert_outcomes(
        "testlib",
        &[
            ("exit 1", "WA", Some(0.0)),
            ("exit 2", "WA", Some(0.0)),
            ("exit 3", "JE", None),
            ("exit 4", "WA", Some(0.0)),
            ("exit 8", "WA", Some(0.0)),
            ("echo 'points 0.25 close' >&2; exit 7", "WA", Some(25.0)),
            ("echo 40 >&2; exit 7", "WA", Some(40.0)),
            ("echo 3 pairs read; echo 40 >&2; exit 7", "WA", Some(40.0)),
            ("echo 'Traceback (most recent call last):'; exit 1", "WA", Some(0.0)),
            ("echo points 100 >&2; exit 7", "AC", Some(100.0)),
            ("echo points 101 >&2; exit 7", "JE", None),
            ("exit 7", "JE", None),
            ("echo 'partially correct (30) so so' >&2; exit 30", "WA", Some(30.0)),
            ("echo 'partially correct (30) so so' >&2; exit 80", "WA", Some(30.0)),
            ("echo 'partially correct (0) no' >&2; exit 0", "WA", Some(0.0)),
            ("echo 'partially correct (100) is what it printed' >&2; exit 1", "WA", Some(0.0)),
        ],
    );
    for (unit, score) in [("points", 0.5), ("percent", 0.5), ("share", 50.0), ("ignored", 100.0)] {
        assert_eq!(outcome("echo points 0.5; exit 7", &format!("score = '{unit}'")).1, score);
    }
}

#[test]
fn an_accepted_output_that_earns_nothing_is_said_to() {
    let dir = checked_by("echo 0 > $3/score.txt; exit 42", "protocol = 'kattis'");
    assert_eq!(dir.judge("p echo")["cases"][0]["message"], "0% credit");
}

#[test]
fn kattis_exit_codes_and_score_files() {
    assert_outcomes(
        "kattis",
        &[
            ("exit 43", "WA", Some(0.0)),
            ("exit 0", "JE", None),
            ("exit 1", "JE", None),
            ("echo 0.5 > $3score.txt; exit 42", "AC", Some(0.5)),
            ("echo 0.5 > $3score_multiplier.txt; exit 42", "AC", Some(50.0)),
            ("echo 50 > $3score.txt; exit 43", "WA", Some(0.0)),
            ("echo 2 > $3score_multiplier.txt; exit 42", "JE", None),
            ("echo 101 > $3score.txt; exit 42", "JE", None),
            (": > $3score.txt; exit 42", "JE", None),
            ("echo 1 | tee $3score.txt $3score_multiplier.txt; exit 42", "JE", None),
        ],
    );
}

#[test]
fn hustoj_rejects_by_any_exit_code_but_not_by_a_crash() {
    assert_outcomes(
        "hustoj",
        &[("exit 200", "WA", Some(0.0)), ("kill -SEGV $$", "JE", None), ("absent", "JE", None)],
    );
}

#[test]
fn lemon_gives_the_score_in_its_file() {
    assert_outcomes(
        "lemon",
        &[
            ("echo 0 > $5", "WA", Some(0.0)),
            ("echo 60 > $5", "WA", Some(60.0)),
            ("echo 101 > $5", "JE", None),
            ("true", "JE", None),
            ("echo $4 > $5; exit 1", "JE", None),
        ],
    );
    let dir = checked_by("echo $(($4 / 2)) > $5; echo half way > $6", "protocol = 'lemon'");
    dir.case("p/2", "", "").case("p/3", "", "");
    dir.run("test p echo").exits(1).says("50% credit: half way").says("50 of 100 points");
}

#[test]
fn a_checker_that_crashes_hangs_or_leaves_its_protocol_is_a_judge_error() {
    for (checker, cause) in [
        ("kill -SEGV $$", "segmentation fault"),
        ("sleep 60", "idle"),
        ("while :; do :; done", "the checker failed"),
        ("exit 5", "code 5"),
        ("exit 42", "is its protocol kattis?"),
        ("if then", "crashed"),
    ] {
        let dir = checked_by(&format!("echo last words >&2\n{checker}"), "time_limit = '0.3s'");
        dir.run("test p echo").exits(3).says(cause).says("last words").says("no score");
    }
}

#[test]
fn an_uncaught_exception_is_a_judge_error_however_much_was_printed_before() {
    let java = "class Checker { public static void main(String[] a) { Integer.parseInt(a[0]); } }";
    for (tool, name, source, trace) in [
        ("python3", "checker.py", "print('noise\\n' * 9999, flush=True)\nint('x')", "noise"),
        ("python3", "checker.py", "int('x')", "ValueError"),
        ("node", "checker.js", "null.x", "TypeError"),
        ("javac", "Checker.java", java, "NumberFormatException"),
    ] {
        if have(tool) {
            let dir = TestDir::with_sum();
            dir.write(name, source).script("echo", "echo 3");
            dir.run(&format!("test sum echo --checker {name}"))
                .exits(3)
                .says("crashed")
                .says(trace);
        }
    }
}

#[test]
fn students_see_the_team_message_and_never_the_judges() {
    let checker =
        "echo want 1234567 > $3judgemessage.txt; echo too small > $3teammessage.txt; exit 43";
    let dir = checked_by(checker, "protocol = 'kattis'");
    dir.case("p/sample/1", "in\n", "ans\n").write("class/ana/p.py", "print(1)");
    dir.run("test p echo").exits(1).says("want 1234567").says("too small");
    if have("python3") {
        dir.run("grade class --problem p --report gradescope=gradescope.json").exits(0);
        for page in ["grades/feedback/ana.html", "gradescope.json"] {
            let text = dir.read(page);
            assert!(text.contains("too small") && !text.contains("1234567"), "{text}");
        }
    }
}

#[test]
fn a_cases_arguments_replace_its_folders_and_the_checkers() {
    let settings = "args = 'a b'\n[cases.g]\ncheck.args = ['c d']\n[cases.'g/2']\ncheck.args = []";
    let dir = checked_by("shift 3; echo \"$#:$*\"; exit 1", settings);
    dir.case("p/g/1", "", "").case("p/g/2", "", "");
    let result = dir.judge("p echo");
    let messages = [0, 1, 2].map(|at| result["cases"][at]["message"].clone());
    assert_eq!(messages, ["2:a b", "1:c d", "0:"]);
}

#[test]
fn a_checker_may_be_a_folder_of_sources_and_links() {
    if have("gcc") {
        let dir = TestDir::with_sum();
        dir.write("sum/checker/main.c", "#include \"code.h\"\nint main() { return code(); }");
        dir.write("sum/checker/code.c", "int code() { return 2; }").write("code.h", "int code();");
        std::os::unix::fs::symlink(dir.path("code.h"), dir.path("sum/checker/code.h")).unwrap();
        dir.run("test sum -- echo 3").exits(1).says("the checker rejects");
    }
}

#[test]
fn a_build_script_makes_the_checker_without_touching_its_folder() {
    let dir = TestDir::with_sum();
    dir.write("sum/checker/build", "#!/bin/sh\r\ncat part > run\r\n");
    dir.write("sum/checker/part", "cat \"$(dirname \"$0\")/words\"; cmp -s $2 $3");
    dir.write("sum/checker/words", "from beside run");
    dir.run("test sum -- echo 3").exits(0);
    dir.run("test sum -- echo 4").exits(1).says("from beside run");
    assert!(!dir.path("sum/checker/run").exists());
    dir.write("sum/checker/build", "echo broken; exit 1")
        .run("test sum -- echo 3")
        .exits(3)
        .says("broken");
    dir.write("sum/checker/build", "true")
        .run("test sum -- echo 3")
        .exits(3)
        .says("no file called run");
}

#[test]
fn a_saved_result_is_not_reused_under_other_arguments_or_when_its_points_are_worth_less() {
    if !have("python3") {
        return;
    }
    let dir = checked_by("echo points $4; exit 7", "");
    dir.write("class/ana/p.py", "print(1)");
    let grade = |args: u32, points: u32| {
        let settings = format!("check.args = '{args}'\ncases.1.points = {points}");
        dir.write("p/problem.toml", settings);
        let result = &dir.run("grade class --problem p --report json").json()["results"][0];
        (result["score"].as_f64().unwrap(), result["cases"][0]["reused"] == true)
    };
    assert_eq!([grade(5, 10), grade(5, 10)], [(5.0, false), (5.0, true)]);
    assert_eq!([grade(5, 20), grade(6, 20)], [(5.0, false), (6.0, false)]);
}

#[test]
fn cms_gives_a_share_on_standard_output_and_the_message_on_standard_error() {
    assert_outcomes(
        "cms",
        &[
            ("echo 0.0; echo 1 >&2", "WA", Some(0.0)),
            ("echo 0.25", "WA", Some(25.0)),
            ("echo 2", "JE", None),
            ("echo right", "JE", None),
            ("echo 1 >&2", "JE", None),
            ("echo 1; exit 1", "JE", None),
        ],
    );
    let dir = checked_by("echo 0.5; echo translate:partial >&2", "protocol = 'cms'");
    assert_eq!(
        dir.judge("p echo")["cases"][0]["message"],
        "50% credit: the output is partly right"
    );
}

#[test]
fn hydro_reads_the_verdict_and_any_directive_from_the_message() {
    assert_outcomes(
        "hydro",
        &[
            ("echo ok fine >&2; exit 1", "AC", Some(100.0)),
            ("echo okay >&2", "WA", Some(0.0)),
            ("echo ok", "WA", Some(0.0)),
            ("echo wrong output format ok >&2", "WA", Some(0.0)),
            ("echo 'partially correct (30) so so' >&2", "WA", Some(30.0)),
            ("echo points 1 >&2; exit 7", "AC", Some(100.0)),
            ("echo 'wrong answer score(20) nearly' >&2; exit 1", "WA", Some(20.0)),
            ("echo 'wrong answer status(1) score(60)' >&2; exit 1", "AC", Some(60.0)),
            ("echo 'wrong answer read score(20)' >&2; exit 1", "WA", Some(0.0)),
            ("echo 'wrong answer score(101)' >&2; exit 1", "JE", None),
            ("echo FAIL no answer >&2; exit 3", "JE", None),
            ("exit 1", "JE", None),
            ("absent", "JE", None),
        ],
    );
    checked_by("true", "protocol = 'hydro'").run("test p echo").says("does not start with `ok`");
}

#[test]
fn a_checker_that_accepts_what_cannot_be_right_is_an_error_in_every_command() {
    let of_cms = "cmp -s $2 $3 && echo 1.0 || echo 0.0";
    let dir = checked_by(of_cms, "");
    dir.script("class/ana/p", "echo out");
    for (command, code) in [("test p echo", 2), ("verify p", 1), ("grade class --problem p", 2)] {
        dir.run(command).exits(code).says("p/checker: accepts").says("cms");
        dir.run(&format!("{command} --lenient")).exits(0).never_says("p/checker: accepts");
    }
    dir.write("p/problem.toml", "check.protocol = 'cms'");
    dir.run("test p echo").exits(1).never_says("accepts");

    let takes_nothing = "[ ! -s $2 ] || cmp -s $2 $3";
    checked_by(takes_nothing, "").run("test p echo").says("accepts an empty output");
    let dir = checked_by("[ ! -s $2 -a $(cat $1) = none ] || cmp -s $2 $3", "");
    dir.case("p/1", "none", "0").case("p/2", "some", "1").run("test p echo").exits(1);
    let dir = TestDir::with_sum();
    dir.script("sum/interactor", "read guess").run("test sum -- echo 3").exits(2).says("nonsense");
    let needs_numbers = checked_by("grep -q '^[0-9]' $2 || exit 3", "");
    needs_numbers.write("p/1.out", "12\n").run("test p echo").says("p/checker: accepts");
    let dir = checked_by("cmp -s $2 $3", "");
    dir.write("p/1.out", "\n").run("test p echo").never_says("accepts");
}

#[test]
fn a_checker_may_read_nonsense_as_one_of_its_answers() {
    let dir = checked_by("[ $(grep -c YES $2) = $(grep -c YES $3) ]", "");
    dir.case("p/1", "1", "NO").case("p/2", "2", "YES").case("p/3", "3", "NO");
    dir.run("test p echo").exits(1).never_says("accepts");
}

#[test]
fn a_rejection_is_no_crash_because_another_language_would_word_one_so() {
    let words = "WA: line 1: vertex not found";
    assert_eq!(outcome(&format!("echo '{words}' >&2; exit 1"), "").0, "WA");
    let in_c = r#"int main(void) { dprintf(2, "Traceback (most recent call last):"); return 1; }"#;
    for (tool, name, source) in [
        ("python3", "check.py", format!("raise SystemExit('{words}')")),
        ("python3", "check.py", "raise SystemExit('bad move\\n  at cell:1:2')".to_owned()),
        ("gcc", "check.c", format!("#include <stdio.h>\n{in_c}")),
    ] {
        if have(tool) {
            let dir = TestDir::with_sum();
            dir.write(name, source).run(&format!("test sum --checker {name} -- echo 3")).exits(1);
        }
    }
}

#[test]
fn an_expected_message_is_sought_only_in_the_checkers_own_words() {
    let dir = TestDir::with_sum();
    dir.script("sum/submissions/wrong_answer/four", "echo 4");
    dir.write("sum/problem.toml", "[[submissions.wrong_answer]]\nmessage = 'checker'");
    dir.script("sum/checker", "cmp -s $2 $3").run("verify sum").exits(1);
    dir.script("sum/checker", "cmp -s $2 $3 || { echo checker says no; exit 1; }");
    dir.run("verify sum").exits(0);
}
