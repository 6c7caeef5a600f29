//! `tests/fixtures/released-course` holds a grades folder with suites, teams and marks, its shards,
//! a handout and a baseline of solvers, all written by version 0.1.1 (commit 33a7be0).

use std::fs;

use serde_json::json;

use super::{assert_keeps, copy_of};
use crate::support::{Run, TestDir, assert_has, have, have_pytest, on_linux, repository};

const KINDER_COMPARISON: &str = "1 of 9 would pass more cases with `--float-tolerance 1e-6`";

fn course() -> TestDir {
    let dir = copy_of("released-course");
    // The folder remembers the marks file by its absolute path.
    let remembered = json!({ "median": dir.path("marks.csv") });
    dir.write("grades/.ojudge/marks.json", remembered.to_string());
    dir
}

fn released(name: &str) -> String {
    fs::read_to_string(repository("tests/fixtures/released-course").join(name)).unwrap()
}

fn in_solvers(dir: &TestDir, line: &str) -> Run {
    Run::of(dir.command(line).current_dir(dir.path("solvers")))
}

/// The totals, teams, marks, comments and flags all show in these files.
#[track_caller]
fn assert_same_grades(dir: &TestDir, folder: &str) {
    for name in ["grades.csv", "sources/median/ivy/ana.py"] {
        assert_eq!(dir.read(&format!("{folder}/{name}")), released(&format!("grades/{name}")));
    }
    assert_has(&dir.read(&format!("{folder}/feedback/cy.html")), "Mind even lengths.");
    let page = dir.read(&format!("{folder}/index.html"));
    assert_has(&page, "<b>IndexError: list index out of range</b>");
    assert_has(&page, "<b>The output was right, but the program exited with code 3</b>");
}

#[test]
fn every_field_of_its_reports_survives_reading() {
    let dir = course();
    for name in ["grades/results.json", "solvers/baseline.json"] {
        let read = dir.run(&format!("report {name} --report json")).json();
        assert_keeps(&read, &dir.read_json(name), name);
    }
}

#[test]
fn the_grades_folder_is_rendered_again_from_its_report() {
    let dir = course();
    for folder in ["grades", "elsewhere"] {
        dir.run(&format!("report grades --out {folder}")).exits(0).never_says("warning");
        assert_same_grades(&dir, folder);
    }
}

#[test]
fn a_regrade_keeps_the_teams_and_the_marks_and_changes_no_total() {
    if !on_linux() || !have_pytest() {
        return;
    }
    let dir = course();
    dir.run("grade class --problem median --roster roster.csv")
        .exits(0)
        .says("adjusted by marks.csv")
        .says(KINDER_COMPARISON)
        .never_says("changed");
    assert_same_grades(&dir, "grades");
    assert!(!dir.path("grades/edited").exists());
    assert!(!dir.path("grades/earlier").exists());
}

#[test]
fn its_shards_merge_and_are_flagged_as_one_class() {
    let dir = course();
    fs::remove_file(dir.path("grades/grades.csv")).unwrap();
    dir.run("report shards/grade-1.json shards/grade-2.json --out grades")
        .exits(0)
        .says(KINDER_COMPARISON);
    assert_same_grades(&dir, "grades");
    dir.write("marks.csv", dir.read("marks.csv") + "\n");
    dir.run("report shards/grade-1.json shards/grade-2.json --out grades")
        .exits(2)
        .says("it is not known whether they were graded with these marks");
}

#[test]
fn the_handout_judges_a_student_by_its_case_and_its_suite() {
    if !have_pytest() {
        return;
    }
    let dir = course();
    dir.write("median.py", dir.read("class/ana.py"));
    dir.run("test handout median.py").exits(0).says("AC  3 of 3 cases");
    dir.write("median.py", dir.read("class/cy.py"));
    dir.run("test handout median.py").exits(1).says("WA  2 of 3 cases");
}

#[test]
fn the_baseline_knows_its_failure_and_catches_a_new_one() {
    if !have("python3") || !have("gcc") {
        return;
    }
    let dir = course();
    in_solvers(&dir, "test --baseline baseline.json")
        .exits(0)
        .says("nothing got worse; 1 known failure");
    dir.write("solvers/gcd/sol.py", "print(-1)\n");
    in_solvers(&dir, "test --baseline baseline.json").exits(1).says("gcd/sol.py");
}
