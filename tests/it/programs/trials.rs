//! A suspicion is tested by running the program again, and a grade in doubt is no grade.

use serde_json::Value;

use super::{outcome, summary};
use crate::setups::for_each_level;
use crate::support::{TestDir, assert_has, assert_lacks, have};

/// Adds `n` numbers to a sum that starts as `START`.
const ADD_UP: &str = r#"#include <stdio.h>
int main(void) {
    int n, x, total START;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- && scanf("%d", &x) == 1) total += x;
    printf("%d\n", total);
    return 0;
}
"#;

/// The compiler takes `bad` to be 0, and so has nothing to warn of as it builds this.
const LUCKY: &str = r#"#include <stdio.h>
int main(void) {
    int n, x, bad, total = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- && scanf("%d", &x) == 1) { if (x < 0) bad = 0; total += x; }
    printf("%d\n", bad ? -1 : total);
    return 0;
}
"#;

/// Each `dd` takes all that is ready, as a new `Scanner` does.
const READS_TWICE: &str =
    "a=$(dd bs=99 count=1 | head -n 1); b=$(dd bs=99 count=1); echo $((a + b))";

fn with_adding() -> TestDir {
    let dir = TestDir::new();
    dir.case("p/sample/1", "3 1 2 3\n", "6\n").case("p/secret/1", "2 4000 321\n", "4321\n");
    dir
}

fn graded(dir: &TestDir) -> Value {
    dir.run("grade class --problem p");
    dir.read_json("grades/results.json")["class"].take()
}

fn flags_of(class: &Value, id: &str) -> Vec<String> {
    let students = class["students"].as_array().unwrap();
    let student = students.iter().find(|student| student["id"] == id).unwrap();
    serde_json::from_value(student["flags"].clone()).unwrap_or_default()
}

#[test]
fn a_verdict_that_hangs_on_an_unset_variable_is_flagged_whether_it_passes_or_fails() {
    if !have("gcc") {
        return;
    }
    let dir = with_adding();
    dir.write("class/unset.c", ADD_UP.replace("START", "")).write("class/lucky.c", LUCKY);
    dir.write("class/wrong.c", ADD_UP.replace("START", "= 1"));
    dir.write("class/harmless.c", ADD_UP.replace("START", "= 0, y; fprintf(stderr, \"%d\", y)"));
    let class = graded(&dir);
    for id in ["unset", "lucky"] {
        assert_eq!(flags_of(&class, id), ["uninitialised"], "{id}");
        let page = dir.read(&format!("grades/feedback/{id}.html"));
        assert_has(&page, "used uninitialized");
        assert_has(&page, "passes or fails by luck");
    }
    assert_has(&dir.read("grades/index.html"), "used uninitialized");
    assert_has(&dir.read("grades/grades.csv"), "lucky,,100,100,");
    assert!(flags_of(&class, "wrong").is_empty() && flags_of(&class, "harmless").is_empty());
}

#[test]
fn a_function_that_returns_its_value_only_without_optimisation_is_flagged() {
    if !have("gcc") {
        return;
    }
    let source = r#"#include <stdio.h>
        int three(void) { return 3; }
        int forgetful(void) { three(); }
        int main(void) { printf("%d\n", forgetful()); }"#;
    assert_eq!(outcome(&TestDir::with_sum(), &[("a.c", source)]), "WA uninitialised");
}

#[test]
fn warnings_are_shown_at_any_level_of_optimisation_and_never_decide_what_compiles() {
    if !have("gcc") {
        return;
    }
    let dir = with_adding();
    dir.write("a.c", ADD_UP.replace("START", ", unused"));
    for flags in ["-O0", "-O2 -Werror -Wno-unused-result"] {
        dir.write("ojudge.toml", format!("[languages.c]\nflags = '{flags}'"));
        let result = dir.judge("p a.c");
        assert_ne!(result["verdict"], "CE", "{flags}");
        assert_has(result["build"]["warnings"].as_str().unwrap(), "a.c:6:5: warning:");
        assert_eq!(result["build"]["command"], format!("gcc {flags} -o program a.c -lm"));
    }
}

#[test]
fn a_project_gets_its_warnings_and_its_flag() {
    if !have("gcc") || !have("make") {
        return;
    }
    let dir = with_adding();
    dir.write("p/problem.toml", "[project]\nbuild = 'make'\nrun = './add'");
    dir.write("class/ana/Makefile", "add:\n\tgcc -O2 -Iinclude -o add src/add.c\n");
    dir.write("class/ana/include/add.h", "");
    dir.write("class/ana/src/add.c", format!("#include \"add.h\"\n{LUCKY}"));
    assert_eq!(flags_of(&graded(&dir), "ana"), ["uninitialised"]);
    assert_has(&dir.read("grades/feedback/ana.html"), "used uninitialized");
}

#[test]
fn a_warning_never_quotes_the_teachers_code() {
    if !have("gcc") {
        return;
    }
    let dir = with_adding();
    dir.write("p/problem.toml", "");
    dir.write(
        "p/supplied/main.c",
        "int f(void);\nint main() { int teachers_key = 4321; return f(); }",
    );
    dir.write("a.c", "int f(void) { int own; return 0; }");
    let result = dir.judge("p a.c");
    let warnings = result["build"]["warnings"].as_str().unwrap();
    assert_has(warnings, "int own;");
    assert_lacks(warnings, &["teachers_key"]);
}

#[test]
fn a_program_that_needs_a_keyboard_is_flagged_and_told_without_a_word_of_a_secret_case() {
    let dir = TestDir::new();
    dir.case("p/secret/1", "4000\n321\n", "4321\n");
    dir.write("class/twice.sh", READS_TWICE).write("class/wrong.sh", "read a; read b; echo $a");
    let class = graded(&dir);
    assert_eq!(flags_of(&class, "twice"), ["keyboard"]);
    assert!(flags_of(&class, "wrong").is_empty());
    let page = dir.read("grades/feedback/twice.html");
    assert_has(&page, "Open standard input only once");
    assert_lacks(&page, &["4000", "4321"]);
}

#[test]
fn a_second_scanner_is_found_at_each_level() {
    if !have("javac") {
        return;
    }
    for_each_level(&["full", "partial"], |setup| {
        setup.dir.case("two/1", "3\n4\n", "7\n").write(
            "Main.java",
            "class Main { static int ask() { return new java.util.Scanner(System.in).nextInt(); }
             public static void main(String[] words) { System.out.println(ask() + ask()); } }",
        );
        setup.run("test two Main.java").exits(1).says("a line at a time");
    });
}

#[test]
fn a_variation_that_changes_nothing_is_given_up() {
    let dir = TestDir::new();
    for number in 1..=6 {
        dir.case(&format!("p/{number}"), "1\n2\n", "3\n");
    }
    dir.run("test p --jobs 3 -- sh -c 'echo run >>log; echo 4'").exits(1);
    assert_eq!(dir.read("log").lines().count(), 6 + 1);
}

#[test]
fn a_trial_that_passes_by_chance_proves_nothing() {
    let dir = TestDir::new();
    dir.case("p/1", "1\n2\n", "3\n");
    let result = dir.judge("p -- sh -c '[ -e seen ] && echo 3; touch seen'");
    assert_eq!(summary(&result), "WA");
}

#[test]
fn a_telltale_word_that_explains_nothing_gives_no_flag() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let dir = TestDir::with_sum();
    let wrong = "// see \"Grid.h\"\n#ifndef ONLINE_JUDGE\n#endif\nint main() {}";
    assert_eq!(outcome(&dir, &[("a.c", wrong), ("grid.h", "")]), "WA");
    dir.write("a.py", b"# caf\xe9\nprint(4)");
    assert_eq!(summary(&dir.judge("sum a.py")), "WA");
    dir.write("a.py", b"print('caf\xe9')");
    assert_eq!(summary(&dir.judge("sum a.py")), "WA encoding");
}

#[test]
fn a_standard_header_in_capitals_and_a_header_for_debugging_are_proved_to_be_the_cause() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum();
    assert_eq!(outcome(&dir, &[("a.c", "#include <Stdio.h>\nint main() {}")]), "CE include");
    let debugged = "#ifndef ONLINE_JUDGE\n#include \"debug.h\"\n#endif\nint main() {}";
    assert_eq!(outcome(&dir, &[("a.c", debugged)]), "CE macro");
}

#[test]
fn stress_passes_a_program_that_passes_by_a_variation() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::new();
    dir.write("p/problem.toml", "").case("p/cases/sample/1", "", "très été\n");
    dir.script("p/solution.sh", "echo très été").script("p/generator.sh", "echo $1");
    dir.write("a.c", b"#include <stdio.h>\nint main() { puts(\"tr\xe8s \xe9t\xe9\"); }");
    dir.run("test p a.c").exits(0);
    dir.run("stress p a.c --rounds 3").exits(0);
}

#[test]
fn an_answer_that_most_of_the_class_contradict_alike_is_flagged() {
    let dir = TestDir::new();
    dir.case("p/right", "1\n", "1\n").case("p/typo", "2\n", "3\n");
    dir.write("class/odd.sh", "tr 2 3");
    for number in 1..=4 {
        dir.write(&format!("class/s{number}.sh"), "cat");
    }
    assert!(graded(&dir)["flags"].as_array().is_none_or(Vec::is_empty));
    dir.write("class/s5.sh", "cat");
    let flag = &graded(&dir)["flags"][0];
    assert_has(
        flag["doubt"]["cause"].as_str().unwrap(),
        "5 programs agree on another output for case typo",
    );
    assert_has(&dir.read("grades/grades.csv"), "s5,,50,50,");
}

#[test]
fn a_loss_to_the_machine_is_no_grade_until_the_teacher_sets_the_points() {
    let dir = TestDir::with_sum();
    dir.write("class/ana.sh", "echo 'sh: 1: Cannot fork' >&2; exit 2");
    assert_eq!(dir.judge("sum class/ana.sh")["score"], Value::Null);
    dir.run("grade class --problem sum").exits(3).says("could not get a process");
    assert_has(&dir.read("grades/grades.csv"), "ana,,,,");
    dir.write("mine.toml", "[students.ana]\npoints = 40");
    dir.run("grade class --problem sum --adjustments mine.toml");
    assert_has(&dir.read("grades/grades.csv"), "ana,,40,40,");
}
