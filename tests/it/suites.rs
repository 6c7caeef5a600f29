//! Groups whose cases are a framework's tests.

use serde_json::Value;

use crate::support::{TestDir, assert_has, assert_lacks, have, have_pytest, repository, skip};

const PYTEST: &str = "time_limit = '500ms'\n[[groups]]\nname = 'unit'\npublic = true\n\
    suite = { framework = 'pytest', tests = 'tests' }\n";
const TESTS: &str = "import pytest\nfrom solution import same\n\
    @pytest.mark.parametrize('n', range(6))\ndef test_same(n):\n    assert same(n) == n\n";

fn have_junit() -> bool {
    let found = std::path::Path::new("/usr/share/java/junit-jupiter-engine.jar").exists();
    if !found {
        skip("JUnit 5 is not installed");
    }
    found && have("javac")
}

fn verdicts(result: &Value) -> String {
    let cases = result["cases"].as_array().unwrap().iter();
    cases.map(|case| case["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn with_pytest() -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.toml", PYTEST).write("p/tests/test_same.py", TESTS);
    dir.write("p/solution.py", "def same(n):\n    return n\n");
    dir
}

/// Grades an example's class, and gives each student's verdict and score.
fn grades_of(example: &str, problem: &str) -> (TestDir, Vec<String>) {
    let dir = TestDir::new();
    std::os::unix::fs::symlink(repository("examples").join(example), dir.path("it")).unwrap();
    dir.run(&format!("grade it/class --problem it/{problem} --time-limit 10s")).exits(0);
    let report = dir.read_json("grades/results.json");
    let line = |result: &Value| {
        format!("{} {} {}", result["student"], result["verdict"], result["score"]).replace('"', "")
    };
    let grades = report["results"].as_array().unwrap().iter().map(line).collect();
    (dir, grades)
}

#[test]
fn a_test_that_hangs_exits_or_is_skipped_costs_only_itself() {
    if !have_pytest() {
        return;
    }
    let dir = with_pytest();
    let code = "import os, pytest\ndef same(n):\n    while n == 1: pass\n    if n == 2: os._exit(0)\n    \
        if n == 3: pytest.skip()\n    return 0 if n == 4 else n\n";
    dir.write("work/mine.py", code).write("work/test_same.py", "def test_same(): pass");
    dir.write("work/conftest.py", "raise SystemExit")
        .write("work/pytest.ini", "[pytest]\naddopts = --co");
    let result = dir.judge("p work");
    assert_eq!(verdicts(&result), "AC TLE RE WA WA AC");
    assert_eq!(result["cases"][4]["name"], "unit/test_same.test_same[4]");
    assert_has(result["cases"][4]["message"].as_str().unwrap(), "assert 0 == 4");
    assert_eq!(verdicts(&dir.judge("p work --case 'unit/test_same.test_same[0]'")), "AC");
    dir.write("broken.py", "def same(n)");
    assert_eq!(dir.judge("p broken.py")["verdict"], "CE");
}

#[test]
fn a_fault_of_the_teachers_tests_is_an_error() {
    if !have_pytest() {
        return;
    }
    let dir = with_pytest();
    dir.write("p/tests/test_same.py", TESTS.replace("== n", "== 0"));
    dir.run("test p p/solution.py").exits(2).says("the reference fails test_same.test_same[1]");
    dir.write("p/tests/test_same.py", "def test_nothing(): pass");
    dir.run("verify p").exits(2).says("every student would pass them");
    dir.write("p/problem.toml", PYTEST.replace("pytest", "nose"));
    dir.run("verify p").exits(2).says("no such framework").says("junit5, pytest");
    dir.write("ojudge.toml", "[frameworks.pytest]\nversion = ['-c', 'import no_such_module']");
    dir.write("p/problem.toml", PYTEST).run("verify p").exits(3).says("pytest is not installed");
}

#[test]
fn any_command_that_writes_junit_xml_is_a_suite() {
    let dir = TestDir::new();
    let settings = "[project]\nbuild = 'cp double.sh double'\n[[groups]]\nname = 'unit'\n\
        suite = { command = 'sh check.sh {report} {test}', tests = 'tests' }";
    let check = "echo '<testsuite>' >$1\nfor n in ${2:-1 2 3}; do\n. ./double\n\
        [ \"$(double $n)\" = $((2 * n)) ] && fault= || fault='<failure/>'\n\
        echo \"<testcase name='$n'>$fault</testcase>\" >>$1\ndone\necho '</testsuite>' >>$1\n";
    let double = "double() { echo $((2 * $1)); }";
    dir.write("p/problem.toml", settings).write("p/tests/check.sh", check);
    dir.write("p/solution/double.sh", double);
    dir.write("work/double.sh", format!("[ $n != 2 ] || exit 1\n{double}"));
    assert_eq!(verdicts(&dir.judge("p work")), "AC RE AC");
    dir.write("p/problem.toml", settings.replace(" {test}", ""));
    let result = dir.judge("p work");
    assert_eq!(verdicts(&result), "AC JE JE");
    assert!(result["score"].is_null());
    assert_has(result["cases"][2]["doubt"]["remedy"].as_str().unwrap(), "{test}");
}

#[test]
fn the_python_example_gets_its_grades_and_keeps_its_secrets() {
    if !have_pytest() {
        return;
    }
    let (dir, grades) = grades_of("python-exercise", "median");
    assert_eq!(grades, ["ana AC 100.0", "bo WA 80.0", "cy WA 55.0"]);
    assert_has(&dir.read("grades/results.json"), "917");
    let page = dir.read("grades/feedback/bo.html");
    assert_has(&page, "still have the same list");
    assert_lacks(&page, &["917, 15", "333, 917", "assert numbers"]);

    dir.run("handout it/median --out median").exits(0).never_says("test_edges");
    assert_eq!(verdicts(&dir.judge("median it/class/cy.py --time-limit 10s")), "AC AC WA");
}

#[test]
fn the_java_example_gets_its_grades() {
    if !have_junit() {
        return;
    }
    let (_, grades) = grades_of("java-class", "account");
    assert_eq!(grades, ["ana AC 100.0", "bo WA 80.0", "cy RE 60.0", "di CE 0.0"]);
}

#[test]
fn an_unchanged_starter_neither_hides_a_lone_file_nor_costs_points_in_silence() {
    if !have_pytest() {
        return;
    }
    let dir = with_pytest();
    let (starter, right) = ("def same(n):\n    pass\n", dir.read("p/solution.py"));
    dir.write("p/starter/solution.py", starter).write("p/starter/demo.py", "print(1)");
    dir.write("work/demo.py", "print(1)").write("work/mine.py", right);
    dir.run("test p work").exits(0);
    let run = dir.write("work/solution.py", starter).run("test p work");
    run.exits(1).says("the starter solution.py is unchanged, and the work may be in mine.py");
}
