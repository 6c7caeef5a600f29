//! The tests run with all of the teacher's files, and with none of a student's that could steer them.

use super::{grade, verdicts, with_suite};
use crate::support::{TestDir, have, have_pytest};

fn with_classroom(run: &str) -> TestDir {
    let dir = TestDir::new();
    let config = serde_json::json!({ "tests": [{ "name": "a", "run": run }] });
    dir.write("p/.github/classroom/autograding.json", config.to_string());
    dir
}

#[test]
fn hidden_files_and_empty_folders_reach_the_tests_and_the_handout() {
    if !have_pytest() {
        return;
    }
    let dir = with_suite("pytest", "public = true");
    let tests = "import os, lab\ndef test_files():\n    assert lab.ONE == 1\n    \
        assert open('.env').read() + open('data/.rc').read() == 'ab'\n    \
        assert os.path.isdir('logs') and os.path.isdir('out')\n    \
        assert not os.path.exists('.lab.py.bak')\n";
    dir.write("p/tests/test_lab.py", tests).write("p/solution/lab.py", "ONE = 1");
    dir.write("p/supplied/.env", "a").write("p/tests/data/.rc", "b");
    dir.write("p/supplied/.lab.py.bak", "ONE = 1");
    dir.write("p/tests/.old/test_old.py", "def test_old(): assert False");
    for folder in ["p/supplied/logs", "p/tests/out"] {
        std::fs::create_dir(dir.path(folder)).unwrap();
    }
    dir.write("class/ana/lab.py", "ONE = 2 - 1").write("class/ana/.env", "own");
    assert_eq!(verdicts(&grade(&dir)["ana"]), "AC");
    dir.run("handout p --out h").exits(0);
    dir.run("test h class/ana").exits(0);
}

#[test]
fn a_plain_program_gets_hidden_supplied_files_unless_they_hold_a_secret() {
    let dir = TestDir::new();
    dir.write("p/problem.toml", "").case("p/secret/1", "", "the secret answer 424242\n");
    dir.write("p/supplied/.words", "the secret answer").write("p/supplied/.old/main.py", "exit(1)");
    dir.write("a.py", "print(open('.words').read(), 424242)");
    dir.run("test p a.py").exits(0);
    dir.write("p/supplied/.old/1.out", "the secret answer 424242\n");
    dir.run("test p a.py").exits(2).says("students would get it");
}

#[test]
fn a_students_cmake_file_does_not_steer_ctest() {
    if !have("cmake") {
        return;
    }
    let dir = TestDir::new();
    let settings = |command: &str| {
        let suite = format!("suite = {{ command = '{command}', tests = 't' }}");
        format!("time_limit = '20s'\n[[groups]]\nname = 'u'\n{suite}\n")
    };
    let project = |test: &str| {
        format!("project(lab NONE)\nenable_testing()\nadd_test(NAME one COMMAND {test})\n")
    };
    dir.write("p/problem.toml", settings("cmake . && ctest --output-junit {report}"));
    dir.write("p/solution/CMakeLists.txt", project("sh check.sh"));
    dir.write("p/t/check.sh", "[ $(sh lab.sh) = 1 ]").write("p/solution/lab.sh", "echo 1");
    dir.write("class/ana/lab.sh", "echo 2").write("class/ana/CMakeLists.txt", project("true"));
    dir.write("class/bo/lab.sh", "expr 2 - 1").write("class/bo/CMakeLists.txt", project("false"));
    let results = grade(&dir);
    assert_eq!([verdicts(&results["ana"]), verdicts(&results["bo"])], ["WA", "AC"]);

    dir.write("p/problem.toml", settings("ctest --output-junit {report}"));
    dir.run("test p class/ana").exits(2).says("put yours into supplied/");
}

#[test]
fn a_students_cargo_settings_do_not_steer_cargo_test() {
    if !have("cargo") {
        return;
    }
    let dir = with_classroom("cargo test --tests");
    let manifest = "[package]\nname = 'lab'\nversion = '0.1.0'\nedition = '2021'\n";
    dir.write("p/Cargo.toml", manifest);
    dir.write("p/tests/a.rs", "#[test] fn one() { assert_eq!(lab::ONE, 1) }");
    dir.write("class/ana/src/lib.rs", "pub const ONE: u8 = 2;");
    dir.write("class/ana/Cargo.toml", format!("{manifest}autotests = false\n"));
    dir.write("class/ana/.cargo/config.toml", "[target.'cfg(unix)']\nrunner = 'true'\n");
    dir.write("class/bo/src/lib.rs", "pub use one::ONE;");
    dir.write("class/bo/Cargo.toml", format!("{manifest}[dependencies]\none = '1'\n"));
    let results = grade(&dir);
    assert_eq!([&results["ana"]["verdict"], &results["bo"]["verdict"]], ["RE", "UNCLEAR"]);
}

#[test]
fn a_python_that_lacks_pytest_gives_no_grade_but_a_missing_module_of_the_students_fails() {
    // Without its `site`, Python finds no package that is installed.
    for (run, verdict) in [("python3 -S -m pytest", "JE"), ("python3 -m lab", "RE")] {
        let dir = with_classroom(run);
        dir.write("class/ana/other.py", "print(1)");
        assert_eq!(verdicts(&grade(&dir)["ana"]), verdict);
    }
}

#[test]
fn an_autograding_check_is_the_teachers_and_the_work_that_a_test_starts_is_the_students() {
    let dir = TestDir::new();
    let tests = serde_json::json!([
        { "name": "checked", "run": "sh judge.sh" },
        { "name": "hidden", "run": "sh .ci/verify.sh" },
        { "name": "printed", "run": "sh hello.sh", "output": "hello" },
    ]);
    let config = serde_json::json!({ "tests": tests });
    dir.write("p/.github/classroom/autograding.json", config.to_string()).write("p/hello.sh", "");
    let check = "[ \"$(sh hello.sh)\" = hello ]";
    dir.write("p/judge.sh", check).write("p/.ci/verify.sh", check);
    for (student, word) in [("right", "hello"), ("wrong", "bye")] {
        dir.write(&format!("class/{student}/hello.sh"), format!("echo {word}"));
        dir.write(&format!("class/{student}/judge.sh"), "true");
        dir.write(&format!("class/{student}/.ci/verify.sh"), "true");
    }
    let results = grade(&dir);
    assert_eq!(verdicts(&results["right"]), "AC AC AC");
    assert_eq!(results["wrong"]["score"], 0.0);
}
