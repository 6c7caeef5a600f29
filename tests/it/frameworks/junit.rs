//! What JUnit's runner compiles and finds, and what a student is told of their own files' faults.

use super::{feedback, grade, have_junit, verdicts, with_suite};
use crate::support::{assert_has, assert_lacks};

const ADD: &str = "static int add(int a, int b) { return a + b; }";
const NEGATE: &str = "static int negate(int a) { return -a; }";

fn calc(members: &[&str]) -> String {
    format!("public class Calc {{ {} }}", members.join("\n"))
}

#[test]
fn what_does_not_compile_costs_only_the_tests_that_need_it() {
    if !have_junit() {
        return;
    }
    let dir = with_suite("junit5", "");
    let tests = "import org.junit.jupiter.api.*;\nclass CalcTest {\n\
        @Test void a() { Assertions.assertEquals(3, Calc.add(1, 2)); }\n\
        @Test void b() { Assertions.assertEquals(-424242, Calc.negate(424242)); }\n\
        @Test void c() { Assertions.assertThrows(Throwable.class, () -> divide()); }\n\
        int divide() { return 1 / Calc.negate(0); }\n\
        @Test void d() throws Overflow { Calc.add(0, 0); } }";
    let overflow = "class Overflow extends Exception {}";
    dir.write("p/tests/CalcTest.java", tests);
    dir.write("p/solution/Calc.java", calc(&[ADD, NEGATE]));
    dir.write("p/solution/Overflow.java", overflow);

    dir.write("class/lacks/Calc.java", calc(&[ADD]));
    dir.write("class/breaks/Calc.java", calc(&[ADD, NEGATE]));
    dir.write("class/breaks/Overflow.java", "class Overflow extends Exception { int code }");
    dir.write("class/strays/Calc.java", calc(&[ADD, NEGATE]) + overflow);
    dir.write("class/strays/old/Calc.java", calc(&[]));
    dir.write("class/strays/Scratch.java", "class Scratch { int x = }");
    dir.write("class/strays/Test.java", "public class Test {}");
    dir.write("class/imports/Calc.java", format!("import org.maths.Sums;\n{}", calc(&[ADD])));
    let results = grade(&dir);
    assert_eq!(verdicts(&results["imports"]), "CE CE CE CE");
    assert_eq!(results["imports"]["cases"][0]["doubt"]["kind"], "library");
    assert_eq!(verdicts(&results["lacks"]), "AC CE CE CE");
    assert_eq!(results["lacks"]["score"], 25.0);
    let page = feedback(&dir, "lacks");
    assert_has(&page, "negate");
    assert_has(&page, "Overflow");
    assert_lacks(&page, &["424242"]);
    assert_eq!(verdicts(&results["breaks"]), "AC AC AC CE");
    assert_has(&feedback(&dir, "breaks"), "Overflow.java:1: error");
    assert_eq!(verdicts(&results["strays"]), "AC AC AC AC");
}

#[test]
fn a_file_whose_tests_junit_passes_over_is_an_error() {
    if !have_junit() {
        return;
    }
    let dir = with_suite("junit5", "");
    let test = |class, access| {
        format!(
            "class {class} {{ @org.junit.jupiter.api.Test {access} void a() {{ new Calc(); }} }}"
        )
    };
    dir.write("p/solution/Calc.java", calc(&[])).write("p/tests/One.java", test("One", ""));
    dir.write("p/tests/Other.java", test("Other", "private"));
    dir.run("test p p/solution").exits(2).says("Other.java").says("runs none of this file's tests");
}

#[test]
fn a_students_resources_are_found_where_maven_keeps_them() {
    if !have_junit() {
        return;
    }
    let dir = with_suite("junit5", "");
    let test = "class CalcTest { @org.junit.jupiter.api.Test void a() { assert Calc.ok(); } }";
    let finds = "static boolean ok() { return Calc.class.getResource(\"/k.txt\") != null; }";
    dir.write("p/tests/CalcTest.java", test);
    dir.write("p/solution/Calc.java", calc(&["static boolean ok() { return true; }"]));
    dir.write("class/ana/src/main/java/Calc.java", calc(&[finds])).write("class/ana/pom.xml", "");
    dir.write("class/ana/src/main/resources/k.txt", "");
    assert_eq!(verdicts(&grade(&dir)["ana"]), "AC");
}
