//! Tests that were written for Gradescope keep their weights and their visibility.

use super::{feedback, grade, have_junit, verdicts, with_suite};
use crate::support::{TestDir, assert_has, assert_lacks, have_pytest};

/// Sets the attributes that gradescope-utils sets.
const MARKS: &str = "def mark(key):\n    return lambda value: lambda test: setattr(test, key, value) or test\n\
    weight, visibility, hide_errors = map(mark, ['__weight__', '__visibility__', '__hide_errors__'])\n";
const IMPORTS: &str = "import lab\nfrom marks import *\n";
const EASY: &str = "@weight(1)\ndef test_easy(): assert lab.easy() == 1\n";
const HARD: &str = "@weight(9)\n@visibility('after_due_date')\n\
    def test_hard(): assert lab.hard() == int(open('large.dat').read()) == 424242\n";
/// Fails the public test with the text of every file in its run.
const PRINTS_ALL: &str = "import glob\ndef hard(): return 0\n\
    def easy(): raise ValueError('found ' + str([open(name).read() for name in glob.glob('*.*')]))\n";

fn with_marks(keys: &str) -> TestDir {
    let dir = with_suite("pytest", keys);
    dir.write("p/tests/marks.py", MARKS).write("p/tests/large.dat", "424242");
    dir.write("p/solution/lab.py", "def easy(): return 1\ndef hard(): return 424241 + 1\n");
    dir.write("class/ana/lab.py", "def easy(): return 1\ndef hard(): return 0\n");
    dir.write("class/bo/lab.py", PRINTS_ALL);
    dir
}

#[test]
fn a_hidden_test_and_its_data_reach_no_public_run_and_no_handout() {
    if !have_pytest() {
        return;
    }
    let dir = with_marks("public = true\npoints = 50");
    dir.write("p/tests/test_easy.py", [IMPORTS, EASY].concat());
    dir.write("p/tests/test_hard.py", [IMPORTS, HARD].concat());
    let results = grade(&dir);
    assert_eq!(results["ana"]["score"], 5.0);
    assert_lacks(&feedback(&dir, "ana"), &["424242"]);
    assert_has(&feedback(&dir, "bo"), "ValueError: found");
    assert_lacks(&feedback(&dir, "bo"), &["424242", "large.dat"]);

    dir.run("handout p --out handout").exits(0).never_says("test_hard").never_says("large.dat");
    assert_eq!(dir.judge("handout class/ana")["score"], 5.0);
}

#[test]
fn a_file_with_both_kinds_of_test_is_secret_and_is_not_handed_out() {
    if !have_pytest() {
        return;
    }
    let dir = with_marks("public = true");
    let hard = HARD.replace("visibility('after_due_date')", "hide_errors('Think bigger.')");
    dir.write("p/tests/test_lab.py", [IMPORTS, EASY, &hard].concat());
    let results = grade(&dir);
    assert_eq!(results["ana"]["score"], 1.0);
    assert_eq!(results["ana"]["max_score"], 10.0);
    assert_has(&feedback(&dir, "ana"), "Think bigger.");
    assert_lacks(&feedback(&dir, "bo"), &["424242", "ValueError"]);
    dir.run("handout p --out handout").exits(2).says("without the source of a hidden test");
    assert!(!dir.path("handout").exists());
}

#[test]
fn a_test_may_set_its_own_score_and_one_without_a_weight_has_no_points() {
    if !have_pytest() {
        return;
    }
    let dir = with_marks("");
    let tests = "@weight(8)\ndef test_part(): test_part.__score__ = 8 if lab.hard() else 2\n\
        def test_unweighted(): assert lab.easy()\n";
    dir.write("p/tests/test_lab.py", [IMPORTS, tests].concat());
    let result = dir.judge("p class/ana");
    assert_eq!(verdicts(&result), "WA AC");
    assert_eq!([&result["score"], &result["max_score"]], [2.0, 8.0]);
}

#[test]
fn a_graded_test_in_java_has_its_points_and_its_visibility() {
    if !have_junit() {
        return;
    }
    let dir = with_suite("junit5", "public = true");
    let mark = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)\n\
        public @interface GradedTest { double points(); String visibility() default \"visible\"; }";
    let tests = "import org.junit.*;\npublic class LabTest {\n\
        @Test @GradedTest(points = 1) public void easy() { Assert.assertTrue(Lab.answer() >= 0); }\n\
        @Test @GradedTest(points = 3, visibility = \"hidden\")\n\
        public void hard() { Assert.assertEquals(424242, Lab.answer()); } }";
    let lab = |answer| format!("class Lab {{ static int answer() {{ return {answer}; }} }}");
    dir.write("p/tests/GradedTest.java", mark).write("p/tests/LabTest.java", tests);
    dir.write("p/solution/Lab.java", lab(424242)).write("class/ana/Lab.java", lab(0));
    let result = &grade(&dir)["ana"];
    assert_eq!([&result["score"], &result["max_score"]], [1.0, 4.0]);
    assert_lacks(&feedback(&dir, "ana"), &["424242"]);
}
