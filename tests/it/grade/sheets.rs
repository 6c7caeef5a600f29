//! Nothing that the teacher enters in a sheet is dropped, and a sheet has limits.

use super::*;

fn course() -> Course {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", SQUARES)]);
    course.write("roster.csv", "student,name\nana,Ana Lima\nbo,Bo Lima\n");
    course.write("grades/adjustments.toml", "manual.style = 10");
    course
}

#[test]
fn what_cannot_be_used_is_refused() {
    let course = course();
    for (sheet, cause) in [
        ("student,double,style\nana,60,7", ":2: `double` is 60 for `ana`"),
        ("student,double,style\nana,100,7\nbo,55,", ":3: `double` is 55 for `bo`"),
        ("student,style,total\nana,7,67", ":2: `total` is 67 for `ana`"),
        ("student,double,style\nanna,60,\nbo,,5", ":2: there is no student `anna`"),
        ("student,style,late\nana,7,yes", "the column `late` is no manual mark"),
        ("student,style,Feedback\nana,7,See me", "the column `Feedback` is no manual mark"),
        ("student,style,\nana,7,3", "column 3, which has no heading"),
        ("student,name,style\nana,Cy Diaz,7", "`ana` is Ana Lima, but the row's name is Cy Diaz"),
        ("student,name,style\nana,Bo Lima,7", "but the row's name is Bo Lima"),
    ] {
        course.write("marks.csv", sheet);
        let command = "class --problem double --roster roster.csv --marks marks.csv";
        assert_has(&course.run(command, 2), cause);
    }
    course.write("marks.csv", ",student,name,style,total,# mine,spare\n0,ana,Ana,7,107,ask,\n");
    course.grade("--roster roster.csv");
    assert_eq!(course.cell("ana", "total"), "107");
}

#[test]
fn a_copy_of_the_grades_outlasts_regrades_and_its_new_notes_are_kept() {
    let course = course();
    course.grade("--roster roster.csv");
    let copy =
        course.read("grades/grades.csv").replace("100,,,no mark yet for style", "100,7,,copied");
    course.write("marks.csv", copy.replace("50,,", "50,5,"));
    course.write("class/bo.sh", RIGHT);
    for _ in 0..2 {
        course.grade("--roster roster.csv --marks marks.csv");
        assert_eq!([course.cell("ana", "total"), course.cell("bo", "total")], ["107", "105"]);
        assert_eq!(course.cell("ana", "notes"), "in the marks file: copied");
        assert_eq!(course.cell("bo", "notes"), "");
    }
}

#[test]
fn a_score_that_is_set_back_to_an_earlier_runs_is_not_dropped_in_silence() {
    let course = course();
    course.write("marks.csv", "student,style\nbo,5");
    for program in [RIGHT, SQUARES] {
        course.write("class/bo.sh", program);
        course.grade("--marks marks.csv");
    }
    course.write("marks.csv", "student,double,style,total\nbo,100,5,55");
    assert_has(&course.run("class --problem double", 2), "`double` is 100 for `bo`");
    course.write("marks.csv", "student,double,style\nbo,100,5");
    assert_has(&course.grade(""), "an earlier run's scores for bo");
}

#[test]
fn a_sheet_with_too_many_rows_or_columns_is_refused() {
    let course = course();
    course.write("long.csv", format!("student,comment\n{}", "ana,\n".repeat(100_000)));
    course.write("wide.csv", format!("student,comment{}\n", ",".repeat(20_000)));
    for flag in ["--roster long.csv", "--roster wide.csv", "--marks long.csv"] {
        let printed = course.run(&format!("class --problem double {flag}"), 2);
        assert_has(&printed, "at most 100000 rows, 20000 columns");
    }
}

#[test]
fn a_failed_formula_is_no_students_id() {
    let course = course();
    course.write("roster.csv", "student,name\n#N/A,Ana Lima\n");
    let printed = course.run("class --problem double --roster roster.csv", 2);
    assert_has(&printed, "roster.csv:2: the id is a spreadsheet's error");
}

#[test]
fn a_deadlines_last_minute_is_in_time_on_each_day() {
    let course = Course::with(&[
        ("Hw_ana_attempt_2026-03-01-23-59-30_a.sh", RIGHT),
        ("Hw_bo_attempt_2026-03-02-00-00-00_a.sh", RIGHT),
        ("Hw_cy_attempt_2026-03-02-23-59-59_a.sh", RIGHT),
    ]);
    for (due, totals) in [("23:59", ["100", "90", "90"]), ("23:59:00", ["90", "90", "80"])] {
        let adjustments = format!("late_penalty = '10%/day'\ndue = '2026-03-01 {due}'");
        course.write("grades/adjustments.toml", adjustments);
        course.grade("");
        assert_eq!(["ana", "bo", "cy"].map(|id| course.cell(id, "total")), totals);
    }
}

#[test]
fn no_one_gets_a_zero_while_teams_clones_have_no_members() {
    for team in ["group-1", "owls"] {
        let course = Course::with(&[(&format!("cs1-hw-{team}/a.sh"), RIGHT)]);
        course.write("roster.csv", "username,github_id,role\nana,1,student\nbo,2,student\n");
        let grade = || course.grade("--roster roster.csv --missing-zero");
        assert_has(&grade(), "is no one's on the roster, so 2 students");
        assert_eq!([course.cell("ana", "total"), course.cell("bo", "total")], ["", ""]);
        course.write("grades/adjustments.toml", format!("teams.{team}.members = ['ana']"));
        grade();
        assert_eq!([course.cell("ana", "total"), course.cell("bo", "total")], ["100", "0"]);
    }
}

#[test]
fn no_one_gets_a_zero_while_any_work_is_no_ones() {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", RIGHT), ("cy_di.sh", RIGHT)]);
    course.write("roster.csv", "student,name\nana,A\nbo,B\ncy,C\ndi,D\n");
    assert_has(
        &course.grade("--roster roster.csv --missing-zero"),
        "the work of cy_di is no one's",
    );
    assert_eq!([course.cell("cy", "total"), course.cell("di", "total")], ["", ""]);
}
