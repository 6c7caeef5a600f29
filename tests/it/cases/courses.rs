//! Other systems' cases with arguments, files and commands: read in place, and imported.

use serde_json::json;

use super::verdicts;
use crate::support::{TestDir, have};

/// What `program` gets on the problem `p`, which must be the same once that is imported.
#[track_caller]
fn judged_both_ways(dir: &TestDir, program: &str) -> (String, f64) {
    if !dir.path("course").exists() {
        dir.run("import p --out course").exits(0);
    }
    let [in_place, imported] = ["p", "course/problems/p"].map(|problem| {
        let result = dir.judge(&format!("{problem} {program}"));
        (verdicts(&result), result["score"].as_f64().unwrap())
    });
    assert_eq!(in_place, imported);
    in_place
}

#[test]
fn a_kattis_case_has_its_groups_arguments_or_its_own_and_its_files() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 2}");
    dir.write("p/data/secret/test_group.yaml", "args: ['-', 'a b']");
    dir.write("p/data/secret/1.in", "x\n").write("p/data/secret/1.ans", "x y\n");
    dir.write("p/data/secret/1.files/a b", "y\n").write("p/data/secret/1.files/2.in", "");
    dir.write("p/data/secret/2.in", "z\n").write("p/data/secret/2.ans", "z\n");
    dir.write("p/data/secret/2.yaml", "args: []").script("cat", r#"exec cat "$@""#);
    assert_eq!(judged_both_ways(&dir, "cat").0, "secret/1 AC, secret/2 AC");
    dir.script("deaf", "exec cat");
    assert_eq!(judged_both_ways(&dir, "deaf").0, "secret/1 WA, secret/2 AC");
}

fn numbered() -> TestDir {
    let dir = TestDir::new();
    for (number, run, out, err, code) in [
        (1, "./show tests/1.in tests/1.in.b\r\n", "a\nb\n", "", 0),
        (2, "./show", "", "usage\n", 1),
        (3, "./show tests/1.in > tests-out/3.other; ./show made", "c\n", "", 0),
        (10, "./show tests/10.in; ls tests", "10.in\nshared\n", "", 0),
    ] {
        let file = |extension| format!("p/tests/{number}.{extension}");
        dir.write(&file("run"), run).write(&file("out"), out).write(&file("err"), err);
        dir.write(&file("rc"), format!("{code}\n"));
    }
    dir.write("p/tests/1.in", "a\n").write("p/tests/1.in.b", "b\n").write("p/tests/10.in", "");
    dir.write("p/tests/3.pre", "echo c | tee made").write("p/tests/3.other", "a\n");
    dir.write("p/tests/2.desc", "no file is named\n").write("p/tests/shared", "");
    dir.script("right", r#"[ $# = 0 ] && { echo usage >&2; exit 1; }; cat "$@""#);
    dir
}

#[test]
fn numbered_shell_tests_start_the_submission_and_give_it_no_answer() {
    let dir = numbered();
    assert_eq!(judged_both_ways(&dir, "right"), ("1 AC, 2 AC, 3 AC, 10 AC".into(), 100.0));
    dir.script("spaced", r#"sed 's/a/a /' "$@" </dev/null"#);
    assert_eq!(judged_both_ways(&dir, "spaced"), ("1 WA, 2 RE, 3 WA, 10 AC".into(), 25.0));
    dir.run("test p/tests spaced").exits(1).says("hint: no file is named");
    std::fs::remove_file(dir.path("p/tests/1.out")).unwrap();
    dir.run("test p right").exits(2).says("write its answer into p/tests/1.out");
    dir.write("p/tests/2.rc", "one").run("test p right").exits(2).says("2.rc: holds no exit code");
    dir.write("p/tests/3.pre", "a\0").run("test p right").exits(2).says("3.pre: holds a NUL");
}

#[test]
fn numbered_shell_tests_take_a_projects_settings() {
    let dir = numbered();
    dir.write("p/problem.toml", "[project]\nbuild = 'cp show.sh show'\n[cases.2]\npoints = 70");
    dir.write("work/show.sh", dir.read("right").replace("exit 1", "exit 2"));
    let result = dir.judge("p work");
    assert_eq!(
        (verdicts(&result), &result["score"]),
        ("1 AC, 2 RE, 3 AC, 10 AC".into(), &json!(30.0))
    );
}

fn classroom(tests: serde_json::Value) -> TestDir {
    let dir = TestDir::new();
    let text = format!("\u{feff}{:#}", json!({ "tests": tests })).replace('\n', "\r\n");
    dir.write("p/.github/classroom/autograding.json", text);
    dir
}

#[test]
fn autograding_tests_are_compared_and_scored_as_by_their_own_runner() {
    let greet = |name, comparison, output, points| {
        json!({ "name": name, "setup": "", "run": "./greet", "input": "Ada", "output": output,
                "comparison": comparison, "timeout": 1, "points": points })
    };
    let dir = classroom(json!([
        { "name": "builds", "setup": "sudo -H pip3 install pytest && cp greet.sh greet",
          "run": "input=tests; sh ${input}/check.sh", "points": null },
        greet("part", "included", " llo, Ad\n", 1),
        greet("whole", "exact", "Hello, Ada!\r\nBye", 2),
        greet("pattern", "regex", r"^Hello, \w+!\nBye$", 4),
        greet("a line", "regex", "^Bye", 8),
    ]));
    dir.write("p/tests/check.sh", "echo Bo | ./greet | grep Bye");
    dir.script("right/greet.sh", r#"read name; printf '\n Hello, %s!\nBye\n\n' "$name""#);
    dir.script("wrong/greet.sh", "echo Hello, Ada.").write("wrong/tests/check.sh", "true");
    let all = "builds AC, part AC, whole AC, pattern AC, a line WA";
    assert_eq!(judged_both_ways(&dir, "right"), (all.into(), 7.0));
    let few = "builds RE, part AC, whole WA, pattern WA, a line WA";
    assert_eq!(judged_both_ways(&dir, "wrong"), (few.into(), 1.0));
    let run = dir.run("test p/.github/classroom/autograding.json right").exits(1);
    run.says("`sudo -H pip3 install pytest` is left out").says("copies: tests/check.sh");
}

#[test]
fn each_autograding_test_finds_the_files_that_the_one_before_left() {
    let test =
        |run, output| json!({ "name": run, "run": format!("sh a.sh {run}"), "output": output });
    let tests = [test("add", ""), test("list", "milk"), test("clear", ""), test("list", "none")];
    let dir = classroom(json!(tests));
    let program = |clear| {
        format!("case $1 in add) echo milk >db;; clear) {clear};; list) cat db || echo none;; esac")
    };
    dir.write("right/a.sh", program("rm db")).write("keeps/a.sh", program("true"));
    assert_eq!(judged_both_ways(&dir, "right").1, 100.0);
    let verdicts = "add AC, list AC, clear AC, list-2 WA";
    assert_eq!(judged_both_ways(&dir, "keeps"), (verdicts.into(), 75.0));
    dir.run("test p right --case list").exits(0);
}

#[test]
fn a_setup_of_all_autograding_tests_runs_before_each() {
    let test = |run| json!({ "name": "same", "setup": "sh -n a.sh && touch db", "run": run });
    let dir = classroom(json!([test("rm db"), test("rm db")]));
    dir.write("right/a.sh", "true").write("broken/a.sh", "if");
    assert_eq!(judged_both_ways(&dir, "right"), ("same AC, same-2 AC".into(), 100.0));
    assert_eq!(judged_both_ways(&dir, "broken"), ("same RE, same-2 RE".into(), 0.0));
    let dir =
        classroom(json!([{ "name": "t", "run": "true", "output": "x", "comparison": "like" }]));
    dir.run("test p -- true").exits(2).says("the test `t`: `like` is not included, exact or regex");
    let dir = classroom(json!([{ "name": "t", "run": "echo {program}" }]));
    dir.run("test p -- true").exits(2).says("for its own placeholder");
}

#[test]
fn a_setup_of_all_autograding_tests_that_only_compiles_is_a_build() {
    if !have("gcc") {
        return;
    }
    let test = json!({ "name": "same", "setup": "gcc -c a.c && gcc a.o", "run": "./a.out" });
    let dir = classroom(json!([test, test]));
    dir.write("right/a.c", "int main(void) { return 0; }").write("broken/a.c", "int");
    assert_eq!(dir.judge("p right")["verdict"], "AC");
    assert_eq!(dir.judge("p broken")["verdict"], "CE");
}

#[test]
fn a_case_may_expect_a_file_that_the_one_before_began() {
    let dir = TestDir::new();
    dir.write(
        "p/problem.toml",
        "[project]\nrun = 'sh add.sh'\nshared_folder = true\n\
         [cases.1]\nargs = 'a'\noutput = 'ok'\n[cases.2]\nargs = 'b'\noutput = 'ok'\noutput_files = 'wanted'",
    );
    dir.write("p/wanted/db", "a\nb\n").write("work/add.sh", "echo $1 >>db; echo ok");
    assert_eq!(verdicts(&dir.judge("p work")), "1 AC, 2 AC");
}
