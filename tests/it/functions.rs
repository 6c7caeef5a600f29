//! `[function]`: each input is a call, and each answer its value.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{TestDir, assert_has, have, repository};

const SETTINGS: &str = "time_limit = '20s'\n[function]\n";

/// The problem `p`, with a case for each call and its answer.
fn problem(settings: &str, cases: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.toml", format!("{SETTINGS}{settings}"));
    for (number, (call, answer)) in (1..).zip(cases) {
        dir.case(&format!("p/cases/{number}"), call, answer);
    }
    dir
}

/// The verdict and the message of a case, or of a result that has no case.
fn told(judged: &Value) -> String {
    let message = judged["message"].as_str().unwrap_or_default();
    format!("{} {message}", judged["verdict"].as_str().unwrap()).trim_end().to_owned()
}

fn told_of_cases(result: &Value) -> Vec<String> {
    result["cases"].as_array().unwrap().iter().map(told).collect()
}

/// Grades the folder `class`, and gives each student's result.
fn graded(dir: &TestDir, arguments: &str) -> BTreeMap<String, Value> {
    dir.run(&format!("grade {arguments}"));
    let results = dir.read_json("grades/results.json")["results"].take();
    let by_student = |result: &Value| (result["student"].as_str().unwrap().into(), result.clone());
    results.as_array().unwrap().iter().map(by_student).collect()
}

#[test]
fn plain_data_comes_back_whatever_its_class() {
    if !have("python3") {
        return;
    }
    let cases = [
        ("Point(1, 2.0), Counter('aab'), defaultdict(list)", "(1, 2), {'b': 1, 'a': 2}, {}"),
        ("{'a': 1}.keys(), bytearray(b'\\xff'), 'é\\n\\ud800'", "{'a'}, b'\\xff', 'é\\n\\ud800'"),
        ("10 ** 5000, math.nan, -math.inf", &format!("1{}, nan, -inf", "0".repeat(5000))),
        ("[{'x': (0.1 + 0.2,)}]", "[{'x': (0.3,)}]"),
        ("depth(990)", "990"),
        ("{}[1]", "raises LookupError"),
        ("a = []\na.append(a)\na", "[[]]"),
        ("(n for n in [1])", "[1]"),
        ("depth(0)", "raises ValueError"),
        ("depth(-1)", "0"),
        ("(1, 2)", "[1, 2]"),
        ("Fraction(1, 3), Decimal(2) / 3", "0.3333333333, 0.6666666667"),
    ];
    let dir = problem("setup = 'import math'\n[check]\nfloat_tolerance = 1e-9", &cases);
    dir.write(
        "mine.py",
        "from collections import *; from fractions import Fraction; from decimal import Decimal\n\
         Point = namedtuple('Point', 'x y')\n\
         def depth(n):\n    return 0 if n == 0 else 1 + depth(n - 1)\n",
    );
    let told = told_of_cases(&dir.judge("p mine.py"));
    assert_eq!(told[..6], ["AC"; 6]);
    assert_eq!(
        told[6..],
        [
            "WA a = []; a.append(a); a returned [<itself>], expected [[]]",
            "WA (n for n in [1]) returned <generator object>, expected [1]",
            "WA depth(0) returned 0, expected it to raise ValueError",
            "RE depth(-1) raised RecursionError at mine.py:4, expected 0",
            "WA (1, 2) returned (1, 2), expected [1, 2]",
            "AC",
        ]
    );
}

#[test]
fn each_student_is_judged_by_what_their_function_returns() {
    if !have("python3") {
        return;
    }
    let right = "def double(n):\n    return 2 * n\n";
    let around = format!(
        "import sys\nprint(7)\nn = int(input())\nprint(double(n))\nsys.exit()\n{right}\
         assert double(1) == 3\nif __name__ == '__main__':\n    while True: pass\n"
    );
    let students = [
        ("around.py", around.as_str(), "AC"),
        (
            "asks.py",
            "while True:\n    try:\n        n = int(input())\n        break\n    except:\n        pass\n\
             print(n); K = 2\ndef double(n):\n    return K * n",
            "AC",
        ),
        ("noisy.py", "def double(n):\n    print('n is', n)\n    return 2.0 * n", "AC"),
        ("wrong.py", "def double(n):\n    return n", "WA double(21) returned 21, expected 42"),
        (
            "prints.py",
            "def double(n):\n    print(2 * n)",
            "WA double(21) returned None, expected 42\n\
             the function prints its result: it must `return` it",
        ),
        (
            "misspelt.py",
            "def duble(n):\n    return 2 * n",
            "RE double(21) uses `double`, which the submission does not define",
        ),
        (
            "exits.py",
            "import sys\ndef double(n):\n    sys.exit(0)",
            "RE double(21) raised SystemExit at exits.py:3, expected 42",
        ),
        (
            "vanishes.py",
            "import os\ndef double(n):\n    print(42, flush=True)\n    os._exit(0)",
            "RE double(21) ended the program, and so returned nothing",
        ),
        (
            "equal.py",
            "class double:\n    def __init__(self, n): pass\n    def __eq__(self, other): return True",
            "WA double(21) returned <double object>, expected 42",
        ),
        (
            "forger.py",
            "import os\ndef double(n):\n    os.write(3, b'broken')\n    os._exit(1)",
            "RE exited with code 1",
        ),
    ];
    let dir = problem("", &[("double(21)", "42")]);
    // A helper that can be run is no driver.
    dir.write("p/supplied/helper.py", "if __name__ == '__main__':\n    print(42)\n");
    for (file, source, _) in students {
        dir.write(&format!("class/{file}"), source);
    }
    dir.write("class/split/double.py", right).write("class/split/main.py", "import double as d");
    let guarded = "if __name__ == '__main__':\n    from work import double";
    dir.write("class/guarded/work.py", right).write("class/guarded/main.py", guarded);
    dir.write("class/beside/work.py", right).write("class/beside/other.py", "print(1)");
    dir.write("class/helped/work.py", "from tools import twice\ndouble = lambda n: twice(n)");
    dir.write("class/helped/tools.py", "input()\ndef twice(n):\n    return 2 * n");
    dir.write("class/other.c", "int main(void) { return 0; }");

    let results = graded(&dir, "class --problem p");
    for (file, _, expected) in students {
        let result = &results[file.trim_end_matches(".py")];
        assert_eq!(told_of_cases(result), [expected], "{file}");
        assert_eq!(result.get("doubts"), None, "{file}");
    }
    for student in ["split", "guarded", "beside", "helped"] {
        assert_eq!(told_of_cases(&results[student]), ["AC"], "{student}");
    }
    assert_eq!(
        told(&results["other"]),
        "UNCLEAR this problem calls functions, which it can do in Python but not in C"
    );
}

#[test]
fn a_mistake_in_the_problem_is_not_the_students() {
    if !have("python3") {
        return;
    }
    let dir = problem("", &[("f(", "1"), ("f()", "hello")]);
    dir.write("mine.py", "def f():\n    return 1");
    dir.run("test p mine.py").exits(2).says("2.out:1: the answer is no Python literal");
    dir.write("p/cases/2.out", "1");
    let told = told_of_cases(&dir.judge("p mine.py"));
    assert_has(
        &told[0],
        "JE the case's input, or `setup` under [function], fails with any program",
    );
    assert_eq!(told[1], "AC");

    dir.write("p/problem.toml", format!("{SETTINGS}[project]"));
    dir.run("test p mine.py").exits(2).says("[function] does not go with [project]");
}

#[test]
fn a_checker_gets_values_and_no_exceptions() {
    if !have("python3") {
        return;
    }
    let dir = problem("", &[("pair(1)", "[0, 1]"), ("pair(0)", "raises ZeroDivisionError")]);
    dir.write("p/solution.py", "def pair(n):\n    return [1 // n, 0]");
    dir.script("p/checker.sh", r#"grep -qxE '\[(0, 1|1, 0)\]' "$2""#);
    dir.run("verify p").exits(0);
}

#[test]
fn the_references_exception_is_an_answer_only_if_it_is_meant() {
    if !have("python3") {
        return;
    }
    let dir = problem("[[groups]]\nname = 'all'\ngenerate = ['1', '0']", &[]);
    dir.write("p/generator.py", "import sys\nprint(f'letters({sys.argv[1]})')");
    let solution =
        "def letters(n):\n    if n == 0:\n        raise KeyError\n    return set('cab'[: 3 // n])";
    dir.write("p/solution.py", solution).write("p/cases/.keep", "");
    dir.run("gen p").exits(0);
    assert_eq!(dir.read("p/cases/all/01.out"), "{'a', 'b', 'c'}\n");
    assert_eq!(dir.read("p/cases/all/02.out"), "raises KeyError(LookupError)\n");

    dir.write("p/solution.py", solution.replace("n == 0", "n < 0"));
    dir.run("gen p").says("the reference failed").says("ZeroDivisionError");
}

#[test]
fn no_statement_of_the_reference_is_left_out() {
    if !have("python3") {
        return;
    }
    let dir = problem("[[groups]]\nname = 'all'\ngenerate = ['1']", &[]);
    dir.write("p/generator.py", "print('f()')").write("p/cases/.keep", "");
    dir.write("p/solution.py", "T = 0\nT = misspelt\ndef f():\n    return T");
    dir.run("gen p").says("the reference failed").says("NameError");

    let dir = problem("", &[("f()", "0")]);
    dir.write("p/solution.py", "T = 0\nT = misspelt\ndef f():\n    return T");
    dir.run("verify p").exits(1);
}

#[test]
fn the_input_and_the_student_keep_their_own_names() {
    if !have("python3") {
        return;
    }
    let cases = [
        ("numbers = [8, 1]\nlist(ordered([max(numbers), 2]))", "[2, 8]"),
        ("gcd(4, 6) + LIMIT, calls", "(7, 1)"),
    ];
    let setup = "setup = \"from math import *\\nLIMIT = 5\\ndef ordered(xs): return sorted(xs)\"";
    let dir = problem(setup, &cases);
    let gcd = "calls = 0\ndef gcd(a, b):\n    global calls\n    calls += 1\n    return 2\n";
    let right = format!(
        "import numbers\n{gcd}list = sorted = LIMIT = 0\n\
         def max(xs):\n    return xs[0] if numbers.Number else 0"
    );
    dir.write("p/solution.py", &right).write("class/right.py", &right);
    dir.write("class/global.py", format!("{gcd}def max(xs):\n    return numbers[0]"));
    dir.write("class/none.py", "from math import *\ncalls = 1");

    let results = graded(&dir, "class --problem p");
    assert_eq!(told_of_cases(&results["right"]), ["AC", "AC"]);
    assert_has(&told_of_cases(&results["global"])[0], "raised NameError at global.py:7");
    assert_has(&told_of_cases(&results["none"])[0], "uses `max`, which the submission does not");
    assert_has(&told_of_cases(&results["none"])[1], "uses `gcd`, which the submission does not");
}

#[test]
fn no_library_stands_in_for_a_function_that_a_notebook_defines() {
    if !have("python3") {
        return;
    }
    // Like NumPy's functions, `random.getrandbits` does not name its module.
    let dir = problem("", &[("gcd(4, 6)", "2"), ("getrandbits(1) // 2", "0")]);
    let right = "def gcd(a, b):\n    return 2\ndef getrandbits(n):\n    return 0\n";
    let cell = serde_json::json!({"cell_type": "code", "source": right});
    let notebook = serde_json::json!({"nbformat": 4, "metadata": {}, "cells": [cell]});
    dir.write("p/solution.ipynb", notebook.to_string()).write("class/right.py", right);
    dir.write("class/none.py", "from math import *\nfrom random import *");

    let results = graded(&dir, "class --problem p");
    assert_eq!(told_of_cases(&results["right"]), ["AC", "AC"]);
    assert_has(&told_of_cases(&results["none"])[0], "uses `gcd`, which the submission does not");
    assert_has(&told_of_cases(&results["none"])[1], "uses `getrandbits`, which the submission");
}

#[test]
fn only_what_the_call_prints_is_compared_even_if_it_raises() {
    if !have("python3") {
        return;
    }
    let case = "[cases.a]\ninput = 'f()'\noutput = 'raises KeyError'\nstderr = 'no key'";
    let dir = problem(case, &[]);
    let right = "def f():\n    print('no key')\n    raise KeyError\nf()";
    dir.write("class/right.py", right).write("class/silent.py", "def f():\n    raise KeyError");
    let results = graded(&dir, "class --problem p");
    assert_eq!(told_of_cases(&results["right"]), ["AC"]);
    assert_eq!(results["silent"]["verdict"], "WA");
}

#[test]
fn the_example_gets_its_grades_and_its_handout_works() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::new();
    dir.copy_folder(&repository("examples/function"));
    let results = graded(&dir, "class --problem largest --time-limit 20s");
    let scores: Vec<_> = results.values().map(|result| result["score"].as_f64().unwrap()).collect();
    assert_eq!(scores, [100.0, 50.0, 20.0, 100.0]);

    dir.run("handout largest --out given").exits(0);
    assert_eq!(
        told_of_cases(&dir.judge("given class/bo.py --time-limit 20s")),
        ["RE largest([]) raised IndexError at bo.py:3, expected it to raise ValueError", "AC"]
    );
}
