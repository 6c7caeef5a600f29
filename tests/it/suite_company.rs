//! A test's result does not hang on its arguments' names, nor on what other tests leave behind.

use serde_json::Value;

use crate::support::{TestDir, assert_has, assert_lacks, have, have_pytest, skip};

fn settings(framework: &str) -> String {
    format!(
        "time_limit = '1s'\n[[groups]]\nname = 'u'\npoints = 12\n\
         suite = {{ framework = '{framework}', tests = 't' }}\n"
    )
}

fn with_pytest(tests: &str, reference: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.toml", settings("pytest")).write("p/solution/m.py", reference);
    dir.write("p/t/test_m.py", format!("import m, pytest, random\n{tests}"));
    dir
}

fn column(result: &Value, key: &str) -> String {
    let cases = result["cases"].as_array().unwrap();
    let texts: Vec<_> =
        cases.iter().map(|case| case.pointer(key).and_then(Value::as_str).unwrap_or("-")).collect();
    texts.join(" ")
}

#[test]
fn random_arguments_cost_nothing_and_get_numbers() {
    if !have_pytest() {
        return;
    }
    let tests = "@pytest.mark.parametrize('n', random.sample(range(10**9), 2))\n\
        def test_same(n): assert m.same(n) == n\n";
    let dir = with_pytest(tests, "def same(n): return n");
    dir.write("p/problem.toml", settings("pytest") + "public = true\n");
    let result = dir.write("work/m.py", "same = int").judge("p work");
    assert_eq!(column(&result, "/verdict"), "AC AC");
    assert_eq!(column(&result, "/name"), "u/test_m.test_same[1] u/test_m.test_same[2]");
}

#[test]
fn a_listed_test_may_have_the_id_that_pytest_gives_it() {
    if !have_pytest() {
        return;
    }
    let tests = "@pytest.mark.parametrize('n', [5, 6])\ndef test_same(n): assert m.same(n) == n\n";
    let dir = with_pytest(tests, "");
    let cases = "cases = [['five', 'test_m.py::test_same[5]'], ['six', 'test_m.py::test_same[6]']]";
    dir.write("p/problem.toml", settings("pytest").replace(" }", &format!(", {cases} }}")));
    dir.write("work/m.py", "def same(n): return 6");
    assert_eq!(column(&dir.judge("p work"), "/verdict"), "WA AC");
}

#[test]
fn the_name_of_a_secret_test_that_is_made_at_run_time_shows_no_argument() {
    if !have_pytest() {
        return;
    }
    let tests = "for word in ['racecar']:\n    def check(word=word): assert m.mirror(word) == word\n    \
        globals()['test_' + word] = check\n";
    let dir = with_pytest(tests, "def mirror(word): return word[::-1]");
    dir.write("class/ana/m.py", "def mirror(word): pass").run("grade class --problem p").exits(0);
    assert_has(&dir.read("grades/results.json"), "u/test_m.test_racecar");
    assert_lacks(&dir.read("grades/feedback/ana.html"), &["racecar"]);
}

#[test]
fn a_test_that_fails_only_after_others_is_flagged() {
    if !have_pytest() {
        return;
    }
    let tests = "def test_one(): assert m.add(1) == [1]\n\
        @pytest.mark.parametrize('n', range(4))\ndef test_wrong(n): assert m.add.__doc__\n\
        def test_two(): assert m.add(2) == [2]\n\
        def test_three(): assert m.add(3) == [3]\ndef test_four(): assert m.add(-3) == []\n";
    let dir = with_pytest(tests, "def add(n):\n    'Adds.'\n    return [n] if n > 0 else []");
    dir.write("work/m.py", "def add(n, items=[]):\n    items.append(n)\n    return items\n");
    let result = dir.judge("p work");
    assert_eq!(column(&result, "/verdict"), "AC WA WA WA WA WA WA WA");
    assert_eq!(column(&result, "/doubt/kind"), "- - - - - test_order test_order -");
}

#[test]
fn a_test_that_fails_by_chance_is_not_flagged() {
    if !have_pytest() {
        return;
    }
    let tests = "@pytest.mark.parametrize('n', range(40))\ndef test_luck(n): assert m.luck()\n";
    let dir = with_pytest(tests, "def luck(): return True");
    dir.write("work/m.py", "import os\ndef luck(): return os.urandom(1)[0] % 2");
    assert_lacks(&column(&dir.judge("p work"), "/doubt/kind"), &["test_order"]);
}

#[test]
fn a_restart_does_not_cost_a_test_what_earlier_tests_set_up() {
    if !have_pytest() {
        return;
    }
    let tests = "def test_fills(): m.items.append(1)\ndef test_other(): m.other()\n\
        def test_is_filled(): assert m.items == [1]\n";
    let dir = with_pytest(tests, "items = []\ndef other(): pass");
    dir.write("work/m.py", "import os\nitems = []\ndef other(): os._exit(1)");
    assert_eq!(column(&dir.judge("p work"), "/verdict"), "AC RE AC");
}

#[test]
fn a_test_does_not_pay_for_the_memory_that_earlier_tests_left() {
    if !have_pytest() {
        return;
    }
    let tests = "@pytest.mark.parametrize('n', range(2))\ndef test_keeps(n): assert m.keep()\n";
    let dir = with_pytest(tests, "def keep(): return True");
    let keep = "import time\nkept = []\ndef keep():\n    kept.append(b'x' * (60 << 20))\n    \
        time.sleep(0.2)\n    return True\n";
    let result = dir.write("work/m.py", keep).judge("p work --memory-limit 140MiB");
    assert_eq!(column(&result, "/verdict"), "AC AC");
}

#[test]
fn a_junit_test_pays_for_the_last_check_of_its_class_but_not_for_abandoned_threads() {
    if !std::path::Path::new("/usr/share/java/junit-jupiter-engine.jar").exists() || !have("javac")
    {
        return skip("JUnit 5 is not installed");
    }
    let tests = "import org.junit.jupiter.api.*;\n@TestMethodOrder(MethodOrderer.MethodName.class)\n\
        class MTest {\n\
        @Test void a() { Assertions.assertTimeoutPreemptively(java.time.Duration.ofSeconds(1), M::find); }\n\
        @Test void b() { Assertions.assertFalse(M.isBusy); } }";
    let with_last_check = "import org.junit.jupiter.api.*;\nclass OpenTest { @Test void uses() { M.use(); }\n\
        @AfterAll static void closes() { Assertions.assertEquals(0, M.open); } }";
    let program = |find: &str, open: u32| {
        format!(
            "class M {{ static volatile boolean isBusy; static void find() {{ {find} }}\n\
             static int open; static void use() {{ open = {open}; }} }}"
        )
    };
    let dir = TestDir::new();
    dir.write("p/problem.toml", settings("junit5")).write("p/t/MTest.java", tests);
    dir.write("p/t/OpenTest.java", with_last_check).write("p/solution/M.java", program("", 0));
    dir.write("work/M.java", program("while (true) isBusy = true;", 1));
    let mut result = dir.judge("p work --time-limit 10s");
    result["cases"].as_array_mut().unwrap().sort_by_key(|case| case["name"].to_string());
    assert_eq!(column(&result, "/verdict"), "WA AC WA");
}

/// A framework of the user's own, whose tests are the shell's functions `one`, `two` and `three`.
const OWN_FRAMEWORK: &str = "[frameworks.own]\nrun = 'sh run.sh {report} {progress} {wanted}'\n";
const OWN_RUNNER: &str = r#". ./m.sh
tests=$(tail -n +2 "$3" | cut -f 2)
for test in ${tests:-one two three}; do
    printf %s "$test" >"$2"
    "$test" && echo "<testcase id='$test' name='$test'/>" >>"$1"
    : >"$2"
done
"#;

#[test]
fn the_sandbox_times_each_test_of_a_runner_that_has_no_clock() {
    let dir = TestDir::new();
    dir.write("ojudge.toml", OWN_FRAMEWORK).write("p/t/run.sh", OWN_RUNNER);
    dir.write("p/problem.toml", settings("own").replace("1s", "100ms"));
    dir.write("p/solution/m.sh", "one() { :; }; two() { :; }; three() { :; }");
    dir.write("work/m.sh", "one() { while :; do :; done; }; two() { sleep 60; }; three() { :; }");
    let result = dir.judge("p work");
    assert_eq!(column(&result, "/verdict"), "TLE TLE AC");
    let messages = column(&result, "/message");
    assert_has(&messages, "the limit is 100 ms");
    assert_has(&messages, "is it sleeping");
}
