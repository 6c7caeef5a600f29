//! Each test has the result that its framework gives it when run by hand.

use std::env;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::{JARS, have_junit, with_suite};
use crate::support::{Run, TestDir, have_pytest, repository, skip};

const PYTHON_TESTS: &str = r#"
import pytest, unittest
from lab import double

@pytest.fixture
def checked():
    yield
    assert double(5) == 10

def test_teardown(checked): pass

@pytest.mark.parametrize("n", [0, 2, -3])
def test_each(n): assert double(n) == n + n

def test_raises():
    with pytest.raises(TypeError): double(None)

class TestInClass:
    def test_near(self): assert double(0.1) == pytest.approx(0.2)

class Table(unittest.TestCase):
    def test_rows(self):
        for n in [0, 1, 2, None]:
            with self.subTest(n=n):
                if n is None and pytest.version_tuple >= (9,): self.skipTest("later")
                self.assertEqual(double(n or 0), 2 * (n or 0))
"#;
const PYTHON_BODIES: [&str; 4] = ["2 * n", "n * n", "abs(2 * n)", "4 // n"];

const JUNIT_5_TESTS: &str = r#"
import static org.junit.jupiter.api.Assertions.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NewTest {
    @ParameterizedTest @ValueSource(ints = {0, 2, -3}) void each(int n) { assertEquals(n + n, Lab.twice(n)); }
    @TestFactory Stream<DynamicTest> made() {
        return Stream.of(2, 3).map(n -> DynamicTest.dynamicTest("n", () -> assertEquals(n + n, Lab.twice(n))));
    }
    @Nested class Inner { @Test void asserts() { assert Lab.twice(-1) == -2; } }
}"#;
const JUNIT_4_TESTS: &str = r#"
import org.junit.*;
import org.junit.runners.Parameterized;

@org.junit.runner.RunWith(Parameterized.class)
public class OldTest {
    @Parameterized.Parameters public static Object[] numbers() { return new Object[] {0, 2, -3}; }
    @Parameterized.Parameter public int n;
    @Test public void old() { Assert.assertEquals(n + n, Lab.twice(n)); }
}"#;
const JAVA_BODIES: [&str; 2] = ["2 * n", "8 / n"];

/// Fails unless the `result` has exactly the tests of the `reports`, each passed or not as there.
#[track_caller]
fn assert_same(result: &Value, reports: &[String]) {
    let mut cases: Vec<_> = result["cases"].as_array().unwrap().iter().collect();
    let parameters = regex::Regex::new(r"\(.*\)").unwrap();
    for report in reports {
        let document = roxmltree::Document::parse(report).unwrap();
        for test in document.descendants().filter(|node| node.has_tag_name("testcase")) {
            let name = parameters.replace(test.attribute("name").unwrap(), "");
            let is_named = |case: &&Value| case["name"].as_str().unwrap().ends_with(&*name);
            let index = cases.iter().position(is_named).unwrap_or_else(|| panic!("no case {name}"));
            // pytest writes `skipped` for a test that passes with a skipped subtest.
            let is_fault = |tag| matches!(tag, "failure" | "error");
            let has_passed = !test.children().any(|child| is_fault(child.tag_name().name()));
            assert_eq!(cases.remove(index)["verdict"] == "AC", has_passed, "{name}");
        }
    }
    assert!(cases.is_empty(), "these are no tests by hand: {cases:?}");
}

/// `folder` has the `python3` that is to be used.
fn compare_with_pytest(folder: &Path) {
    let dir = with_suite("pytest", "public = true");
    let path = format!("{}:{}", folder.display(), env::var("PATH").unwrap());
    dir.write("p/tests/test_lab.py", PYTHON_TESTS);
    dir.write("p/solution/lab.py", "def double(n): return n + n");
    for body in PYTHON_BODIES {
        dir.write("work/lab.py", format!("def double(n): return {body}"));
        let mut pytest = Command::new(folder.join("python3"));
        pytest
            .args("-B -m pytest -p no:cacheprovider --junitxml ../hand.xml ../p/tests".split(' '));
        Run::of(pytest.current_dir(dir.path("work")));
        let report = Run::of(dir.command("test --report json p work").env("PATH", &path)).json();
        let result = &report["results"][0];
        assert_same(result, &[dir.read("hand.xml")]);
        // No test prints anything.
        let cases = result["cases"].as_array().unwrap();
        assert!(cases.iter().all(|case| case["detail"]["output"].is_null()), "{cases:?}");
    }
}

#[test]
fn the_systems_pytest_agrees() {
    if have_pytest() {
        compare_with_pytest("/usr/bin".as_ref());
    }
}

#[test]
fn the_newest_pytest_agrees() {
    let folder = repository("target/pytest/bin");
    if !folder.exists() {
        return skip("target/pytest is not there; .ci/install makes it");
    }
    compare_with_pytest(&folder);
}

#[test]
fn a_skipped_subtest_hides_no_other_and_a_student_cannot_skip_one() {
    if !have_pytest() {
        return;
    }
    let dir = with_suite("pytest", "");
    dir.write("p/tests/test_lab.py", PYTHON_TESTS.replace(" and pytest.version_tuple >= (9,)", ""));
    dir.write("p/solution/lab.py", "def double(n): return n + n");
    let skips = "import unittest\ndef double(n):\n  if n: raise unittest.SkipTest\n  return 0";
    for code in ["def double(n): return n", skips] {
        let result = dir.write("work/lab.py", code).judge("p work --case '*test_rows'");
        assert_eq!(result["cases"][0]["verdict"], "WA");
    }
}

fn run_junit_by_hand(dir: &TestDir) -> Vec<String> {
    let jars = "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons \
        junit-platform-console junit-platform-engine junit-platform-launcher junit-platform-reporting \
        junit-vintage-engine junit4 hamcrest opentest4j picocli univocity-parsers";
    let jars: Vec<_> = jars.split(' ').map(|jar| format!("{JARS}/{jar}.jar")).collect();
    let line = "javac -J-XX:TieredStopAtLevel=1 -cp $0 -d out work/*.java p/tests/*.java && \
        java -XX:TieredStopAtLevel=1 -ea -cp $0:out org.junit.platform.console.ConsoleLauncher \
        --scan-classpath out --reports-dir hand";
    Run::of(Command::new("sh").args(["-c", line, &jars.join(":")]).current_dir(dir.path("")));
    ["jupiter", "vintage"].map(|engine| dir.read(&format!("hand/TEST-junit-{engine}.xml"))).into()
}

#[test]
fn junit_4_and_5_agree() {
    if !have_junit() {
        return;
    }
    let dir = with_suite("junit5", "public = true");
    let lab = |body| format!("class Lab {{ static int twice(int n) {{ return {body}; }} }}");
    dir.write("p/tests/NewTest.java", JUNIT_5_TESTS).write("p/tests/OldTest.java", JUNIT_4_TESTS);
    dir.write("p/solution/Lab.java", lab(JAVA_BODIES[0]));
    for body in JAVA_BODIES {
        dir.write("work/Lab.java", lab(body));
        assert_same(&dir.judge("p work"), &run_junit_by_hand(&dir));
    }
}
