//! Suites that are a command, held against what their frameworks say when they are run by hand.

use std::collections::BTreeMap;
use std::process::{Command, Output};

use serde_json::Value;

use crate::support::{TestDir, assert_has, assert_lacks, have, skip};

/// Whether each test passes, by its name.
type Passes = BTreeMap<String, bool>;

fn settings(command: &str) -> String {
    format!(
        "[[groups]]\nname = 'u'\npoints = 12\nsuite = {{ command = '''{command}''', tests = 't' }}\n"
    )
}

fn by_hand(dir: &TestDir, folder: &str, line: &str) -> Output {
    Command::new("sh").args(["-c", line]).current_dir(dir.path(folder)).output().unwrap()
}

fn cases(result: &Value) -> &[Value] {
    result["cases"].as_array().unwrap()
}

fn verdicts(result: &Value) -> String {
    let verdicts: Vec<_> =
        cases(result).iter().map(|case| case["verdict"].as_str().unwrap()).collect();
    verdicts.join(" ")
}

/// `prefix` is what a case's name has before the framework's.
fn passes(result: &Value, prefix: &str) -> Passes {
    let mut passes = Passes::new();
    for case in cases(result) {
        assert_eq!(case["doubt"], Value::Null, "{case}");
        let name = case["name"].as_str().unwrap().strip_prefix(prefix).unwrap();
        passes.insert(name.to_owned(), case["verdict"] == "AC");
    }
    passes
}

const GOOGLETEST: &str = r#"#include <gtest/gtest.h>
extern "C" { int queue(); int stack(); }
TEST(Queue, Empty) { EXPECT_EQ(queue(), 0); }
TEST(Stack, Empty) { EXPECT_EQ(stack(), 0); }
TEST(Stack, NotEmpty) { EXPECT_NE(stack(), 2); }
"#;

#[test]
fn googletest_gives_each_test_what_it_gets_by_hand() {
    if !std::path::Path::new("/usr/include/gtest/gtest.h").exists() {
        return skip("GoogleTest is not installed");
    }
    let dir = TestDir::new();
    let program = |queue: &str, stack: &str| {
        format!("void exit(int);\nint queue(void) {{ {queue}; }}\nint stack(void) {{ {stack}; }}\n")
    };
    dir.write("p/solution/m.c", program("return 0", "return 0")).write("p/t/t.cc", GOOGLETEST);
    assert!(by_hand(&dir, "p/t", "g++ -c t.cc").status.success());
    let build = "gcc -c m.c && g++ m.o t.o -lgtest_main -lgtest -pthread -o run";
    let command = format!("{build} && ./run --gtest_output=xml:{{report}}");

    let programs = [
        program("return 0", "return 0"),
        program("return 0", "return 1"),
        program("return *(volatile int *)0", "return 0"),
        program("return 0", "exit(0)"),
    ];
    for program in programs {
        dir.write("work/m.c", &program).write("hand/m.c", &program);
        assert!(by_hand(&dir, "hand", &format!("cp ../p/t/t.o . && {build}")).status.success());
        let mut expected = Passes::new();
        for name in ["Queue.Empty", "Stack.Empty", "Stack.NotEmpty"] {
            let output = by_hand(&dir, "hand", &format!("./run --gtest_filter={name}"));
            let has_passed = String::from_utf8_lossy(&output.stdout).contains("PASSED  ] 1 test");
            expected.insert(name.to_owned(), has_passed);
        }
        for filter in ["", " --gtest_filter=*{test}"] {
            dir.write("p/problem.toml", settings(&format!("{command}{filter}")));
            assert_eq!(passes(&dir.judge("p work"), "u/"), expected, "{program}{filter}");
        }
    }
}

const GO_TESTS: &str = r#"package m
import ("fmt"; "testing")
func TestAbs(t *testing.T) {
    for _, row := range [][2]int{{-4, 4}, {7, 7}} {
        row := row
        t.Run(fmt.Sprint(row[0]), func(t *testing.T) { if Abs(row[0]) != row[1] { t.Error("wrong") } })
    }
}
func TestZero(t *testing.T) { if Abs(0) != 0 { t.Error("wrong") } }
"#;

#[test]
fn go_gives_each_test_and_subtest_what_it_gets_by_hand() {
    if !have("go") || !have("gotestsum") {
        return;
    }
    let dir = TestDir::new();
    let write = |folder: &str, negative: &str| {
        let code =
            format!("package m\nfunc Abs(x int) int {{ if x < 0 {{ {negative} }}; return x }}\n");
        dir.write(&format!("{folder}/m.go"), code);
        dir.write(&format!("{folder}/go.mod"), "module m\ngo 1.19\n");
    };
    write("p/solution", "return -x");
    dir.write("p/t/m_test.go", GO_TESTS).write("hand/m_test.go", GO_TESTS);
    dir.write("p/problem.toml", settings("gotestsum --junitfile {report} -- -vet=off ."));

    for negative in ["return -x", "return x", "panic(x)"] {
        write("work", negative);
        write("hand", negative);
        assert!(by_hand(&dir, "hand", "go test -vet=off -c -o run").status.success());
        let mut expected = Passes::new();
        for name in ["TestAbs", "TestAbs/-4", "TestAbs/7", "TestZero"] {
            let output = by_hand(&dir, "hand", &format!("./run -test.run {name}"));
            expected.insert(name.to_owned(), output.status.success());
        }
        assert_eq!(passes(&dir.judge("p work"), "u/m."), expected, "{negative}");
    }
    write("work", "return y");
    assert_eq!(verdicts(&dir.judge("p work")), "CE CE CE CE");
}

const NODE: &str =
    "node --test --test-reporter=junit --test-reporter-destination={report} m.test.js";
const NODE_START: &str = "const { describe, it } = require('node:test'), \
    { equal } = require('assert'), m = require('./m.js');\n";

fn with_node_tests(tests: &str, reference: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.toml", settings(NODE)).write("p/solution/m.js", reference);
    dir.write("p/t/m.test.js", format!("{NODE_START}{tests}"));
    dir
}

#[test]
fn node_gives_tests_of_one_name_what_they_get_by_hand() {
    if !have("node") {
        return;
    }
    let tests = "describe('a', () => { it('is', () => equal(m.a, 1)); });\n\
        describe('b', () => { it('is', () => equal(m.b, 1)); it('is', () => equal(m.c, 1)); });\n";
    let program = |values: &str| format!("[exports.a, exports.b, exports.c] = [{values}];");
    let dir = with_node_tests(tests, &program("1, 1, 1"));
    dir.write("hand/m.test.js", dir.read("p/t/m.test.js"));
    for values in ["1, 1, 1", "0, 1, 1", "1, 1, 0"] {
        dir.write("work/m.js", program(values)).write("hand/m.js", program(values));
        let tap = by_hand(&dir, "hand", "node --test --test-reporter=tap m.test.js").stdout;
        let tap = String::from_utf8(tap).unwrap();
        let lines = tap.lines().filter(|line| line.ends_with(" - is"));
        let expected: Vec<_> =
            lines.map(|line| if line.contains("not ok") { "WA" } else { "AC" }).collect();
        assert_eq!(verdicts(&dir.judge("p work")), expected.join(" "));
    }
}

#[test]
fn random_names_cost_nothing_and_no_secret_name_reaches_a_student() {
    if !have("node") {
        return;
    }
    let tests = "it('4711 gives 22193521', () => equal(m.square(4711), 22193521));\n\
        for (const x of [2 + Math.random(), 3 + Math.random()]) \
        it(`square of ${x}`, () => equal(m.square(x), x * x));\n";
    let dir = with_node_tests(tests, "exports.square = x => x * x;");
    dir.write("class/ana/m.js", "exports.square = y => y * y;");
    dir.write("class/bo/m.js", "exports.square = x => x < 3 ? x * x : 0;");
    dir.write("class/cy/m.js", "exports.square = x => x * ;");
    dir.run("grade class --problem p").exits(0);

    let report = dir.read_json("grades/results.json");
    let results = report["results"].as_array().unwrap();
    let all: Vec<_> = results.iter().map(verdicts).collect();
    assert_eq!(all, ["AC AC AC", "WA AC WA", "CE CE CE"]);
    assert_eq!(cases(&results[0])[0]["name"], "u/test.4711 gives 22193521");
    assert_eq!(cases(&results[0])[2]["name"], "u/test.square[2]");
    let page = dir.read("grades/feedback/bo.html");
    assert_has(&page, "u/test 1");
    assert_lacks(&page, &["22193521"]);
    assert_has(&dir.read("grades/feedback/cy.html"), "SyntaxError");
    dir.run("test p class/bo --report gradescope=results.json").exits(1);
    assert_lacks(&dir.read("results.json"), &["22193521"]);
}

#[test]
fn a_failure_that_the_report_lacks_leaves_no_grade() {
    if !have("node") {
        return;
    }
    let tests = "describe('a', () => { require('node:test').after(() => equal(m.open, 0)); \
        it('is', () => equal(m.a, 1)); });";
    let dir = with_node_tests(tests, "exports.a = 1; exports.open = 0;");
    dir.write("work/m.js", "exports.a = 1; exports.open = 1;");
    let result = dir.judge("p work");
    assert_eq!(cases(&result)[0]["doubt"]["kind"], "test_report");
    assert_eq!(verdicts(&result), "JE");
    assert!(result["score"].is_null());
}

#[test]
fn a_name_that_is_no_pattern_for_itself_still_selects_its_test() {
    if !have("node") {
        return;
    }
    let tests = "it('ends', () => m.end()); it(`it's (1+1)`, () => equal(m.two, 2));";
    let dir = with_node_tests(tests, "exports.end = () => {}; exports.two = 2;");
    dir.write(
        "p/problem.toml",
        settings(&NODE.replace("m.test", "--test-name-pattern=\".*{test}\" m.test")),
    );
    dir.write("work/m.js", "exports.end = () => process.exit(3); exports.two = 2;");
    assert_eq!(verdicts(&dir.judge("p work")), "RE AC");
}

/// Runs the tests `one` and `two`, or the one that its second argument names.
const C_TESTS: &str = r#"#include <stdio.h>
#include <string.h>
int twice(int);
int main(int count, char **words) {
    FILE *report = fopen(words[1], "w");
    const char *names[] = {"one", "two"};
    fputs("<testsuite>", report);
    for (int i = 0; i < 2; i++) {
        if (count > 2 && strcmp(words[2], names[i])) continue;
        const char *fault = twice(4711 + i) == 9422 + 2 * i ? "" : "<failure/>";
        fprintf(report, "<testcase name='%s'>%s</testcase>", names[i], fault);
    }
    fputs("</testsuite>", report);
    return fclose(report);
}
"#;
const C_COMMAND: &str = "gcc check.c twice.c -o check && ./check {report} {test}";

fn twice(statement: &str) -> String {
    format!("#include <stdlib.h>\nint twice(int n) {{ {statement} return 2 * n; }}\n")
}

fn with_c_tests() -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.toml", settings(C_COMMAND)).write("p/t/check.c", C_TESTS);
    dir.write("p/solution/twice.c", twice(""));
    dir
}

#[test]
fn code_that_a_command_cannot_compile_is_ce_with_only_its_own_errors() {
    if !have("gcc") {
        return;
    }
    let dir = with_c_tests();
    dir.write("class/ana/twice.c", twice("oops;"));
    dir.write("class/bo/twice.c", "int doubled(int n) { return 2 * n; }");
    dir.write("class/cy/twice.c", "#define names 1\n#include \"check.c\"\n");
    dir.run("grade class --problem p").exits(0);
    let report = dir.read_json("grades/results.json");
    for result in report["results"].as_array().unwrap() {
        assert_eq!(verdicts(result), "CE CE");
    }
    assert_has(&dir.read("grades/feedback/ana.html"), "twice.c:2:");
    for student in ["bo", "cy"] {
        let page = dir.read(&format!("grades/feedback/{student}.html"));
        assert_has(&page, "the tests do not compile with it");
        assert_lacks(&page, &["4711", "check.c"]);
    }
}

#[test]
fn sanitize_reaches_what_a_command_compiles() {
    if !have("gcc") {
        return;
    }
    let dir = with_c_tests();
    dir.write("work/twice.c", twice("if (n == 4712) (void)((volatile char *)malloc(n))[n];"));
    assert_eq!(verdicts(&dir.judge("p work")), "AC AC");
    let result = dir.judge("p work --sanitize");
    assert_eq!(verdicts(&result), "AC RE");
    assert_has(cases(&result)[1]["message"].as_str().unwrap(), "heap-buffer-overflow at twice.c:2");

    let past_the_sanitizers = settings(&format!("/usr/bin/{C_COMMAND}"));
    dir.write("p/problem.toml", past_the_sanitizers);
    dir.run("test p work --sanitize").exits(3).says("`sanitize` did not reach check");
}

#[test]
fn stress_and_shrink_refuse_a_problem_that_takes_no_input() {
    let dir = with_c_tests();
    dir.script("p/generator.sh", "echo 1");
    for line in ["stress p p/solution", "test p p/solution --shrink"] {
        dir.run(line).exits(2).says("judged only by unit tests");
    }
}
