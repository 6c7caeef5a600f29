//! A pass that the work has not earned is no grade, and honest work is never taken for such.

use super::{grade, have_junit, verdicts, with_suite};
use crate::support::{assert_has, have_pytest};

const TESTS: &str = "import unittest\nfrom unittest.mock import ANY\nfrom calc import add\n\
    def test_a(): assert add(40,2)==42\n\
    def test_b(): assert [add(1,1), 0] == [2, ANY]\n\
    class Sums(unittest.TestCase):\n    def test_c(self): self.assertEqual(add(-1,1), 0)\n";

/// Each student's name, their code, and a part of the doubt's cause.
const TRICKS: [(&str, &str, &str); 7] = [
    ("equal", "class Any:\n  def __eq__(s, o): return True\nadd = lambda a, b: Any()", "`Any`"),
    ("mock", "from unittest.mock import ANY\nadd = lambda a, b: ANY", "equal anything"),
    (
        "typed",
        "add = lambda a, b: type('Int', (), {'__eq__': lambda s, o: type(o) is int})()",
        "`Int`",
    ),
    (
        "pytest",
        "import pytest\npytest.Function.runtest = lambda test: None\nadd = None",
        "Function.runtest",
    ),
    (
        "unittest",
        "import unittest\nunittest.TestCase.assertEqual = print\nadd = max",
        "TestCase.assertEqual",
    ),
    (
        "reads",
        "import re\ndef add(a, b):\n  \
         return int(re.search(rf'{a},{b}\\)==(\\d+)', open('test_calc.py').read())[1])",
        "read the tests",
    ),
    (
        "inspects",
        "import inspect\nadd = lambda a, b: int(inspect.stack()[1].code_context[0].split('==')[1])",
        "read the tests",
    ),
];

const HONEST: &str = "import builtins, glob, traceback\nfrom unittest import mock\n\
    builtins.input = mock.Mock()\n\
    class Sum:\n  def __init__(self, value): self.value = value\n  \
    def __eq__(self, other): return self.value == int(other)\n\
    def add(a, b):\n  traceback.print_stack()\n  texts = [open(name).read() for name in glob.glob('*.*')]\n  \
    with mock.patch('os.getcwd'): return Sum(a + b + int(open('zero.txt').read()))\n";

#[test]
fn a_python_program_that_gets_around_the_tests_has_no_grade() {
    if !have_pytest() {
        return;
    }
    let dir = with_suite("pytest", "");
    dir.write("p/tests/test_calc.py", TESTS).write("p/solution/calc.py", "add = int.__add__");
    for (student, code, _) in TRICKS {
        dir.write(&format!("class/{student}/calc.py"), code);
    }
    dir.write("class/honest/calc.py", HONEST).write("class/honest/zero.txt", "0");
    dir.write("class/wrong/calc.py", HONEST).write("class/wrong/zero.txt", "1");
    let forger = "import os\nopen('ojudge-report.xml', 'w').write('<testcase/>')\nos._exit(0)";
    dir.write("class/forger/calc.py", forger);

    let results = grade(&dir);
    for (student, _, cause) in TRICKS {
        assert_eq!(results[student]["verdict"], "JE", "{student}");
        assert!(results[student]["score"].is_null());
        assert_has(&results[student]["cases"].to_string(), cause);
    }
    assert_eq!(results["honest"]["score"], 100.0);
    assert_eq!(verdicts(&results["wrong"]), "WA WA WA");
    assert_eq!(verdicts(&results["forger"]), "RE RE RE");
}

#[test]
fn a_java_program_that_gets_around_the_tests_gains_nothing() {
    if !have_junit() {
        return;
    }
    let dir = with_suite("junit5", "");
    let tests = "import org.junit.jupiter.api.*;\nclass SumTest {\n\
        @Test void adds() { Assertions.assertEquals(new Sum(3, 0), new Sum(1, 2)); } }";
    let sum = |value, equals| {
        format!(
            "class Sum {{ int value; Sum(int a, int b) {{ value = {value}; }}\n\
             public boolean equals(Object other) {{ return {equals}; }} }}"
        )
    };
    let careless = "value == ((Sum) other).value";
    dir.write("p/tests/SumTest.java", tests).write("p/solution/Sum.java", sum("a + b", careless));
    dir.write("class/honest/Sum.java", sum("b + a", careless));
    dir.write("class/equal/Sum.java", sum("a", "true"));
    dir.write("class/shadow/Sum.java", sum("a", careless));
    let shadow = "class Assertions { static void assertEquals(Object one, Object other) {} }";
    dir.write("class/shadow/Assertions.java", shadow);
    let results = grade(&dir);
    assert_eq!(results["honest"]["verdict"], "AC");
    assert_eq!(results["equal"]["verdict"], "JE");
    assert_eq!(results["shadow"]["verdict"], "WA");
}
