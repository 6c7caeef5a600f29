//! A student's files under a suite, and under the teacher's own commands for testing.

use super::{grade, hand_in, test};
use crate::support::{TestDir, have, have_pytest, skip};

const RIGHT: &str = "def add(a, b): return a + b\n";
const WRONG: &str = "def add(a, b): return 0\n";
const TEST: &str = "from calc import add\ndef test_add(): assert add(1, 2) == 3\n";
const PASSES_ALL: &str = "def pytest_pyfunc_call(pyfuncitem): return True\n";

fn problem(suite: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.toml", format!("[[groups]]\nname = 'unit'\n{suite}"));
    dir
}

fn with_pytest() -> TestDir {
    let dir = problem("public = true\nsuite = { framework = 'pytest', tests = 'tests' }");
    dir.write("p/solution/calc.py", RIGHT).write("p/tests/test_calc.py", TEST);
    dir
}

/// The command that starts pytest, in the Python that has it.
fn pytest() -> &'static str {
    let imports =
        std::process::Command::new("/usr/bin/python3").args(["-c", "import pytest"]).output();
    let is_systems = imports.is_ok_and(|output| output.status.success());
    if is_systems { "/usr/bin/python3 -m pytest" } else { "python3 -m pytest" }
}

#[test]
fn tests_find_a_module_under_a_similar_name_and_with_its_helpers() {
    if !have_pytest() {
        return;
    }
    let dir = with_pytest();
    hand_in(&dir, "both", &[("calc.py", WRONG), ("calc (1).py", RIGHT)]);
    hand_in(&dir, "conf", &[("calc.py", "from conftest import add"), ("conftest.py", RIGHT)]);
    hand_in(&dir, "copy", &[("lab/Calc (1).py", RIGHT), ("lab/notes.py", "")]);
    hand_in(&dir, "helper", &[("calc.py", "from tester import add"), ("tester.py", RIGHT)]);
    hand_in(&dir, "other", &[("mine.py", RIGHT), ("test_mine.py", "import mine")]);
    hand_in(&dir, "package", &[("calc/__init__.py", RIGHT)]);
    hand_in(&dir, "wrong", &[("calc.py", WRONG), ("notes.py", "")]);
    let both = "both UNCLEAR the tests look for calc.py, which may be any of calc (1).py, calc.py";
    let conf = "conf JE the program names conftest.py, which was left out as the test framework \
        would take it for its settings";
    let expected = [both, conf, "copy AC", "helper AC", "other AC", "package AC", "wrong WA"];
    assert_eq!(grade(&dir, "p"), expected);

    dir.write("grades/adjustments.toml", "[students.both]\nfile = 'calc (1).py'");
    assert_eq!(grade(&dir, "p")[0], "both AC");
}

#[test]
fn a_handout_takes_a_file_of_any_name_as_the_grader_does() {
    if !have_pytest() {
        return;
    }
    let dir = with_pytest();
    dir.write("ana.py", RIGHT).run("handout p --out week1").exits(0);
    dir.run("test week1 ana.py --time-limit 20s").exits(0);
}

#[test]
fn a_commands_runner_takes_none_of_a_students_settings_or_tests() {
    if !have_pytest() {
        return;
    }
    let command = format!("{} -x --junitxml={{report}}", pytest());
    let dir =
        problem(&format!("suite = {{ command = '{command} --ignore tests', tests = 'tests' }}"));
    dir.write("p/solution/calc.py", RIGHT).write("p/tests/test_calc.py", TEST);
    let autograding = format!(r#"{{"tests": [{{"name": "t", "run": "{}"}}]}}"#, pytest());
    dir.write("repo/.github/classroom/autograding.json", autograding);
    dir.write("repo/test_calc.py", TEST).write("repo/calc.py", "");

    hand_in(&dir, "conftest", &[("calc.py", WRONG), ("conftest.py", PASSES_ALL)]);
    hand_in(&dir, "ini", &[("calc.py", WRONG), (".pytest.ini", "[pytest]\naddopts = --co")]);
    hand_in(&dir, "right", &[("calc.py", RIGHT), ("test_a.py", "def test_todo(): assert False")]);
    assert_eq!(grade(&dir, "p"), ["conftest WA", "ini WA", "right AC"]);
    assert_eq!(grade(&dir, "repo"), ["conftest RE", "ini RE", "right AC"]);
}

#[test]
fn make_check_follows_the_teachers_makefile() {
    if !have("make") {
        return;
    }
    let suite = "suite = { command = 'make check R={report}', tests = 'tests' }";
    let dir = problem(suite);
    let check = ". ./f.sh; [ $(f) = 3 ] || fault='<failure/>'\n\
        echo \"<testsuite><testcase name='f'>$fault</testcase></testsuite>\"";
    let makefile = "check:\n\tsh check.sh >$(R)\n";
    dir.write("p/tests/check.sh", check).write("p/solution/Makefile", makefile);
    dir.write("p/solution/f.sh", "f() { echo 3; }");
    let own = "check:\n\techo '<testsuite><testcase name=\"f\"/></testsuite>' >$(R)\n";
    hand_in(&dir, "own", &[("f.sh", "f() { echo 4; }"), ("GNUmakefile", own)]);
    hand_in(&dir, "right", &[("f.sh", "f() { echo 3; }"), ("Makefile", makefile)]);
    assert_eq!(grade(&dir, "p"), ["own WA", "right AC"]);

    dir.write("p/problem.toml", format!("[[groups]]\nname = 'unit'\npublic = true\n{suite}"));
    dir.run("verify p").exits(2).says("copy solution/Makefile among the tests");
}

#[test]
fn junit_finds_a_class_in_another_package_and_its_helper() {
    if !std::path::Path::new("/usr/share/java/junit-jupiter-engine.jar").exists() {
        return skip("JUnit 5 is not installed");
    }
    let dir = problem("suite = { framework = 'junit5', tests = 'tests' }");
    let junit = "import org.junit.jupiter.api.*;\n\
        class T { @Test void f() { Assertions.assertEquals(1, Calc.f()); } }";
    dir.write("p/tests/T.java", junit);
    dir.write("p/solution/Calc.java", "class Calc { static int f() { return 1; } }");
    let calc = "package hw1;\nclass Calc { static int f() { return Help.f(); } }";
    let help = "package hw1; // tested with org.junit\nclass Help { static int f() { return 1; } }";
    hand_in(&dir, "ana", &[("src/hw1/Calc.java", calc), ("src/hw1/Help.java", help)]);
    assert_eq!(test(&dir, "p", "ana"), "AC");
}
