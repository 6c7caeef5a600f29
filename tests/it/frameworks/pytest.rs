//! What pytest's runner finds, and what a student is told of their own files' faults.

use super::{feedback, grade, verdicts, with_suite};
use crate::support::{Run, TestDir, assert_has, assert_lacks, have_pytest};

const TWICE: &str = "def twice(n): return 2 * n\n";
const HALF: &str = "def half(n): return n // 2\n";
const TEST_TWICE: &str = "from lab import twice\ndef test_twice(): assert twice(2) == 4\n";

fn with_twice() -> TestDir {
    let dir = with_suite("pytest", "");
    dir.write("p/solution/lab.py", TWICE).write("p/tests/test_lab.py", TEST_TWICE);
    dir
}

#[test]
fn a_missing_name_costs_only_the_tests_that_use_it_and_is_told() {
    if !have_pytest() {
        return;
    }
    let dir = with_suite("pytest", "");
    let tests = "import pytest, lab\nfrom lab import twice, half\nfrom shapes import Square\n\
        def halve_text(): half('text')\n\
        def test_a(): assert twice(2) == 4\n\
        def test_b(): assert half(848484) == 424242\n\
        def test_c(): assert half is not None\n\
        def test_d():\n    with pytest.raises(Exception): halve_text()\n\
        @pytest.mark.parametrize('function', [lab.twice, lab.half])\n\
        def test_e(function): assert function(0) == 0\n\
        def test_f(): assert Square().sides() == 4\n";
    let square = "class Square:\n    def sides(self): return 4\n";
    dir.write("p/tests/test_lab.py", tests);
    dir.write("p/solution/lab.py", [TWICE, HALF].concat()).write("p/solution/shapes.py", square);
    dir.write("class/ana/lab.py", TWICE).write("class/ana/shapes.py", "class Square: pass");
    dir.write("class/bo/lab.py", [TWICE, HALF].concat());
    let results = grade(&dir);
    assert_eq!(verdicts(&results["ana"]), "AC RE RE RE AC RE RE");
    assert_eq!(verdicts(&results["bo"]), "AC AC AC AC AC AC RE");
    let page = feedback(&dir, "ana");
    assert_has(&page, "half");
    assert_has(&page, "sides");
    assert_lacks(&page, &["424242", "halve_text"]);
    assert_has(&feedback(&dir, "bo"), "shapes");
}

#[test]
fn a_missing_name_in_parameters_or_a_shared_setup_costs_only_those_tests() {
    if !have_pytest() {
        return;
    }
    let dir = with_twice();
    let tests = "import pytest, unittest\nfrom lab import twice, LIMIT, SIZES, Box, half\n\
        @pytest.mark.parametrize('n', [LIMIT + 1, *SIZES, Box().size()])\n\
        def test_a(n): assert twice(n) == n + n\n\
        def test_b(): assert twice(2) == 4\n\
        class Halves(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls): half(2)\n    \
        def test_c(self): pass\n    def test_d(self): pass\n";
    let rest = "LIMIT = 3\nSIZES = [1]\nclass Box:\n    def size(self): return 2\n";
    dir.write("p/tests/test_lab.py", tests)
        .write("p/solution/lab.py", [TWICE, HALF, rest].concat());
    dir.write("class/ana/lab.py", format!("{TWICE}class Box: pass\n"));
    assert_eq!(verdicts(&grade(&dir)["ana"]), "RE RE RE RE RE AC");
    assert_eq!(feedback(&dir, "ana").matches("`half`").count(), 2);
}

#[test]
fn a_statement_that_a_missing_name_breaks_costs_only_the_tests_that_need_it() {
    if !have_pytest() {
        return;
    }
    let dir = with_twice();
    let tests = "import pytest, lab\nfrom lab import twice, LIMIT\nfrom tables import EVEN\n\
        ALL = list(range(LIMIT + 1))\nODD = []\nfor n in range(1, lab.LIMIT, 2): ODD.append(n)\n\
        def test_a(): assert twice(2) == 4\n\
        def test_b(): assert all(twice(n) == n + n for n in ALL)\n\
        def test_c(): assert all(twice(n) == n + n for n in ODD)\n\
        def test_g(): assert all(twice(n) == n + n for n in EVEN)\n\
        @pytest.mark.parametrize('n', range(LIMIT))\ndef test_d(n): assert twice(n) == n + n\n\
        class TestInside:\n    size = int(LIMIT)\n    \
        def test_e(self): assert twice(self.size) == 4\n    def test_f(self): assert twice(0) == 0\n";
    dir.write("p/tests/test_lab.py", tests).write("p/solution/lab.py", format!("{TWICE}LIMIT = 2"));
    dir.write("p/tests/tables.py", "import lab\nEVEN = range(0, lab.LIMIT, 2)\n");
    dir.write("class/ana/lab.py", TWICE);
    assert_eq!(verdicts(&grade(&dir)["ana"]), "RE AC AC RE RE RE RE RE");
    assert_eq!(feedback(&dir, "ana").matches("`LIMIT`").count(), 6);
}

#[test]
fn a_teachers_class_is_compared_no_more_often_than_by_hand() {
    if !have_pytest() {
        return;
    }
    let dir = with_twice();
    let tests = "from lab import twice\nseen = []\n\
        class Spy:\n    def __eq__(self, other): return seen.append(other) is None\n\
        def test_once(): assert Spy() == twice(2) and seen == [4]\n";
    dir.write("p/tests/test_lab.py", tests).write("class/ana/lab.py", TWICE);
    assert_eq!(verdicts(&grade(&dir)["ana"]), "AC");
}

#[test]
fn a_secret_run_cannot_pass_its_own_words_to_the_student() {
    if !have_pytest() {
        return;
    }
    let dir = with_twice();
    dir.write("p/tests/test_lab.py", format!("{TEST_TWICE}PASSWORD = 'swordfish'\n"));
    dir.write("class/ana/lab.py", "raise ValueError(open('test_lab.py').read())\n");
    let blames_name = "import lab, ojudge_blame as blame\n\
        blame.missing_name = lambda error: blame.Missing('sword' + 'fish', None)\ntwice = None\n";
    dir.write("class/bo/lab.py", blames_name);
    let results = grade(&dir);
    assert_has(results["ana"]["cases"][0]["message"].as_str().unwrap(), "swordfish");
    assert_lacks(&(feedback(&dir, "ana") + &feedback(&dir, "bo")), &["swordfish"]);
}

#[test]
fn the_line_that_fails_on_import_is_told_and_a_syntax_error_is_a_compile_error() {
    if !have_pytest() {
        return;
    }
    let dir = with_twice();
    dir.write("class/asks/lab.py", format!("{TWICE}print(twice(int(input())))\n"));
    dir.write("class/exits/lab.py", format!("{TWICE}\nexit()\n"));
    dir.write("class/divides/lab.py", format!("{TWICE}1 / 0\n"));
    dir.write("class/helper/lab.py", "from aid import twice\n");
    dir.write("class/helper/aid.py", "def twice(n)\n");
    dir.write("class/draft/lab.py", TWICE).write("class/draft/notes.py", "def twice(n)\n");
    let results = grade(&dir);
    assert_has(&feedback(&dir, "asks"), "line 2 of lab.py");
    assert_has(&feedback(&dir, "asks"), "print(twice(int(input())))");
    assert_has(&feedback(&dir, "exits"), "line 3 of lab.py");
    assert_has(&dir.read("grades/grades.csv"), "line 3 of lab.py reads input or exits");
    assert_eq!(results["divides"]["score"], 0.0);
    assert!(results["divides"]["cases"][0]["doubt"].is_null());
    assert_eq!(results["helper"]["verdict"], "CE");
    assert_has(&feedback(&dir, "helper"), "SyntaxError");
    assert_eq!(results["draft"]["verdict"], "AC");
}

#[test]
fn the_teachers_settings_count_in_each_file_that_pytest_reads() {
    if !have_pytest() {
        return;
    }
    let ini = "[pytest]\npython_files = test_* check_*\n";
    let toml = "[pytest]\npython_files = ['test_*', 'check_*']\n";
    for (file, settings) in [
        ("tests/.pytest.ini", ini.to_owned()),
        ("tests/pytest.toml", toml.to_owned()),
        ("tests/setup.cfg", ini.replace("[pytest]", "[tool:pytest]")),
        ("pyproject.toml", toml.replace("[pytest]", "[tool.pytest]")),
    ] {
        let dir = with_twice();
        dir.write(&format!("p/{file}"), settings).write("p/tests/check_more.py", TEST_TWICE);
        dir.write("work/lab.py", TWICE).write("work/.pytest.toml", "[pytest]\naddopts = ['--co']");
        assert_eq!(verdicts(&dir.judge("p work")), "AC AC", "{file}");
    }
}

#[test]
fn tests_that_pytest_would_pass_over_are_an_error() {
    if !have_pytest() {
        return;
    }
    let dir = with_twice();
    dir.write("p/tests/test_more.py", "import lab\ndef tets_zero(): assert lab.twice(0) == 0\n");
    dir.run("test p p/solution").exits(2).says("test_more").says("finds no test");
    dir.write("p/tests/test_more.py", "async def test_zero(): assert False\n");
    dir.run("test p p/solution").exits(2).says("the reference fails test_more.test_zero");
}

#[test]
fn an_installed_plugin_is_loaded_only_if_the_problem_asks_for_it() {
    if !have_pytest() {
        return;
    }
    let dir = with_twice();
    // Python takes a folder on its path that has such metadata for an installed package.
    let plugin = "def pytest_runtest_setup(): raise OSError('the plugin is loaded')\n";
    dir.write("site/meddler.py", plugin);
    dir.write("site/meddler-1.dist-info/METADATA", "Name: meddler\nVersion: 1\n");
    dir.write("site/meddler-1.dist-info/entry_points.txt", "[pytest11]\nmeddler = meddler\n");
    let site = dir.path("site").display().to_string();
    let language = format!("[languages.python]\nenv = {{ PYTHONPATH = '{site}' }}\n");
    dir.write("ojudge.toml", language);
    let run = || Run::of(&mut dir.command("test p p/solution --allow-read site"));
    run().exits(0);
    dir.write("p/tests/pytest.ini", "[pytest]\nrequired_plugins = meddler\n");
    run().exits(2).says("the plugin is loaded");
}

#[test]
fn a_test_that_fails_for_a_shortage_is_no_grade_unless_the_tests_stage_it() {
    if !have_pytest() {
        return;
    }
    let dir = with_twice();
    let stages = "from lab import twice\ndef fail(): raise OSError('Disk quota exceeded')\n\
        def test_unlucky(): twice(1) or fail()\n";
    dir.write("p/tests/test_staged.py", stages);
    dir.write("class/short/lab.py", "def twice(n): raise OSError(24, 'Too many open files')\n");
    dir.write("class/wrong/lab.py", "def twice(n): return 0\n");
    let results = grade(&dir);
    assert_eq!([&results["short"], &results["wrong"]].map(verdicts), ["JE JE", "WA RE"]);
}

#[test]
fn a_student_may_have_data_beside_their_folder_and_a_module_called_code() {
    if !have_pytest() {
        return;
    }
    let dir = with_twice();
    let source =
        "import code\ndef twice(n): return code.ONE * n * int(open('data/k.txt').read())\n";
    dir.write("class/ana/src/lab.py", source).write("class/ana/src/code.py", "ONE = 1\n");
    dir.write("class/ana/data/k.txt", "2");
    assert_eq!(verdicts(&grade(&dir)["ana"]), "AC");
}
