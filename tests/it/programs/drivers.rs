//! A supplied driver reaches the student's function wherever it can.

use super::{outcome, supplying};
use crate::support::have;

const PYTHON: &str = "def add(a, b): return a + b\n";
const C: &str = "int add(int a, int b) { return a + b; }\n";
const C_DRIVER: &str =
    "#include <stdio.h>\nint add(int, int);\nint main() { printf(\"%d\", add(1, 2)); }";

#[test]
fn a_script_that_imports_the_solution_is_the_driver_whatever_its_name() {
    if !have("python3") {
        return;
    }
    for driver in [
        "import solution\nprint(solution.add(1, 2))",
        "from sum import add\nprint(add(1, 2))",
        "import importlib\nprint(importlib.import_module('solution').add(1, 2))",
    ] {
        let dir = supplying(&[("check.py", driver)]);
        assert_eq!(outcome(&dir, &[("ada.py", PYTHON)]), "AC", "{driver}");
    }
}

#[test]
fn a_library_that_tests_itself_and_a_supplied_test_are_no_drivers() {
    if !have("python3") {
        return;
    }
    let library = format!("{PYTHON}if __name__ == '__main__': print('ok')");
    let dir = supplying(&[("course.py", &library), ("test_sum.py", "import solution")]);
    assert_eq!(outcome(&dir, &[("ada.py", "import course\nprint(course.add(1, 2))")]), "AC");
}

#[test]
fn a_solution_may_have_the_drivers_name_and_a_trial_print_is_named() {
    if !have("python3") {
        return;
    }
    let driver = "import solution\nprint(solution.add(1, 2))";
    let dir = supplying(&[("main.py", driver)]);
    assert_eq!(outcome(&dir, &[("main.py", PYTHON), ("test_main.py", "import main")]), "AC");
    assert_eq!(outcome(&dir, &[("main.py", driver)]), "UNCLEAR");
    assert_eq!(outcome(&dir, &[("a.py", &format!("{PYTHON}print(add(5, 5))"))]), "WA driver");
    assert_eq!(outcome(&dir, &[("a.py", "def add(a, b): return a")]), "WA");
    let helper = ("grid.py", "");
    assert_eq!(outcome(&dir, &[("main.py", PYTHON), helper]), "UNCLEAR");
    assert_eq!(outcome(&supplying(&[("main.py", "import hw1")]), &[("a.py", PYTHON)]), "RE driver");
}

#[test]
fn a_leftover_main_in_c_is_put_aside() {
    if !have("gcc") {
        return;
    }
    let with_main = |code: &str| format!("{code}\nint main(void) {{ return 1; }}");
    let dir = supplying(&[("main.c", C_DRIVER)]);
    assert_eq!(outcome(&dir, &[("a.c", &with_main(C))]), "AC");
    assert_eq!(outcome(&dir, &[("main.c", &with_main(C))]), "AC");
    let calls = with_main("int plus(int, int); int add(int a, int b) { return plus(a, b); }");
    let helper = with_main(&C.replace("add", "plus"));
    assert_eq!(outcome(&dir, &[("sum.c", &calls), ("plus.c", &helper)]), "AC");
    assert_eq!(outcome(&dir, &[("a.c", &with_main(&C.replace('+', "-")))]), "WA");
    // The function is missing, so the second `main` is not why this fails.
    assert_eq!(outcome(&dir, &[("a.c", &with_main(""))]), "CE");

    let including = C_DRIVER.replace("int add(int, int);", "#include \"solution.c\"");
    assert_eq!(outcome(&supplying(&[("driver.c", &including)]), &[("a.c", &with_main(C))]), "AC");
}

#[test]
fn a_class_joins_its_drivers_package() {
    if !have("javac") {
        return;
    }
    let driver = "class Driver { public static void main(String[] a) { System.out.println(Sum.add(1, 2)); } }";
    let class = "public class Sum { static int add(int a, int b) { return a + b; } }";
    let dir = supplying(&[("Driver.java", driver)]);
    assert_eq!(outcome(&dir, &[("src/hw/Sum.java", &format!("package hw;\n{class}"))]), "AC");
    let dir = supplying(&[("Driver.java", &format!("package course;\n{driver}"))]);
    assert_eq!(outcome(&dir, &[("Sum.java", class)]), "AC");
}

#[test]
fn a_supplied_header_is_found_in_angle_brackets_but_hides_none_of_the_systems() {
    if !have("gcc") {
        return;
    }
    let dir = supplying(&[("lib/course.h", C), ("stdio.h", "#error")]);
    let source = C_DRIVER.replace("int add(int, int);", "#include <course.h>");
    assert_eq!(outcome(&dir, &[("a.c", &source)]), "AC");
}

#[test]
fn a_language_that_has_no_driver_is_doubted_even_if_it_passes() {
    if !have("python3") {
        return;
    }
    assert_eq!(
        outcome(&supplying(&[("driver.c", C_DRIVER)]), &[("a.py", "print(3)")]),
        "AC language"
    );
    assert_eq!(outcome(&supplying(&[("course.c", C)]), &[("a.py", "print(3)")]), "AC");
}
