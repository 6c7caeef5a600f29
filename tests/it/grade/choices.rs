//! No grade hangs on a guess about which files are a student's work, or about who the students are.

use super::*;

const MAIN: &str = "#include <stdio.h>\nint twice(int);\n\
    int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";

fn twice(factor: u32) -> String {
    format!("int twice(int n) {{ return {factor} * n; }}")
}

#[test]
fn numbered_files_are_parts_where_the_program_needs_them_all() {
    if !have("gcc") {
        return;
    }
    let course = Course::with(&[
        ("ana_1_1_step-1.c", MAIN),
        ("ana_1_2_step-2.c", &twice(2)),
        ("bo_2_3_step-1.c", &twice(5)),
        ("bo_2_4_step-2.c", MAIN),
        ("cy_3_5_lab.c", MAIN),
        ("cy_3_6_lab-2.c", &twice(2)),
        // These two are copies, and the older must not count in silence.
        ("di_4_7_main.c", MAIN),
        ("di_4_8_twice.c", &twice(2)),
        ("di_4_9_twice-1.c", &twice(5)),
    ]);
    course.grade("");
    assert_eq!(["1", "2", "3"].map(|id| course.cell(id, "total")), ["100", "0", "100"]);
    assert_eq!(course.cell("2", "notes"), "");
    assert_eq!(course.cell("4", "total"), "");
    assert_has(&course.cell("4", "notes"), "does better with other copies");
}

#[test]
fn there_is_no_grade_if_a_file_that_was_passed_over_does_better() {
    let course = Course::with(&[
        ("ana/double/a.sh", SQUARES),
        ("ana/final.sh", RIGHT),
        ("bo/double.sh", SQUARES),
        ("bo/second.sh", RIGHT),
        ("cy/double.sh", SQUARES),
        ("cy/draft.sh", "echo 0"),
        ("di_4_1_part-1.sh", RIGHT),
        ("di_4_2_part-2.sh", SQUARES),
    ]);
    course.grade("");
    assert_eq!(course.verdicts(), "4:UNCLEAR ana:UNCLEAR bo:UNCLEAR cy:WA");
    assert_eq!([course.cell("bo", "total"), course.cell("cy", "total")], ["", "50"]);
    assert_has(&course.cell("bo", "notes"), "second.sh does better than double.sh");
    let choices = "students.bo.file = 'double.sh'\nstudents.4.file = 'part-1.sh'";
    course.write("grades/adjustments.toml", choices);
    course.grade("");
    assert_eq!([course.cell("bo", "total"), course.cell("4", "total")], ["50", "100"]);
}

#[test]
fn a_draft_beside_work_that_is_not_opened_has_no_grade() {
    let course = Course::with(&[
        ("ana/final.7z", ""),
        ("bo/final", "Rar!\x1a"),
        ("cy/final.sh.rtf", ""),
        ("di/draft.sh.pdf", ""),
    ]);
    for student in ["ana", "bo", "cy", "di"] {
        course.write(&format!("class/{student}/draft.sh"), SQUARES);
    }
    course.grade("");
    assert_eq!(course.verdicts(), "ana:UNCLEAR bo:UNCLEAR cy:UNCLEAR di:WA");
}

#[test]
fn a_file_that_the_projects_commands_open_is_not_in_doubt() {
    let course = Course::with(&[("ana/work.ipynb", SQUARES), ("bo/final.7z", "")]);
    course.write("problems/double/problem.toml", "[project]\nrun = 'sh work.ipynb'");
    assert_lacks(&course.grade(""), &["work.ipynb was"]);
    assert_eq!(course.verdicts(), "ana:WA bo:UNCLEAR");

    course.write("problems/double/solution/work.ipynb", RIGHT);
    course.write("class/ana/work.ipynb", "exit 1");
    assert_lacks(&course.grade(""), &["work.ipynb was"]);
    assert_eq!(course.verdicts(), "ana:RE bo:UNCLEAR");
}

#[test]
fn the_summary_names_a_folder_that_was_only_guessed_to_hold_the_class() {
    let course = Course::with(&[("ana/Lab/a.sh", RIGHT)]);
    assert_has(&course.grade(""), "the students are taken to be what lies in `ana`");
    course.write("roster.csv", "student,name\nana,Ana\n");
    assert_lacks(&course.grade("--roster roster.csv"), &["taken to be"]);
    assert_eq!(course.verdicts(), "ana:AC");
}

#[test]
fn the_summary_says_that_a_students_subfolder_is_taken_for_a_student() {
    let course = Course::with(&[("src/a.sh", RIGHT), ("old/a.sh", SQUARES)]);
    assert_has(&course.grade(""), "`src` is taken for a student");
}

#[test]
fn numbered_parts_may_have_copies_too() {
    if !have("gcc") {
        return;
    }
    let course = Course::with(&[
        ("ana_1_1_step-1.c", MAIN),
        ("ana_1_2_step-2.c", &twice(5)),
        ("ana_1_3_step-2-1.c", &twice(2)),
        ("bo_2_4_main.c", MAIN),
        ("bo_2_5_main-1.c", MAIN),
        ("bo_2_6_part-1.c", "int two(void) { return 2; }"),
        ("bo_2_7_part-2.c", "int two(void); int twice(int n) { return two() * n; }"),
    ]);
    course.grade("");
    assert_eq!(course.verdicts(), "1:AC 2:AC");
    assert_has(&course.cell("1", "notes"), "step-2-1.c counts");
}

#[test]
fn a_forgotten_file_joins_the_earlier_upload_and_a_later_archive_is_flagged() {
    if !have("gcc") {
        return;
    }
    let course = Course::with(&[
        ("Hw_ana_attempt_2026-03-01-09-00-00_main.c", MAIN),
        ("Hw_ana_attempt_2026-03-02-09-00-00_twice.c", &twice(2)),
        ("Hw_bo_attempt_2026-03-01-09-00-00_a.sh", RIGHT),
        ("Hw_bo_attempt_2026-03-02-09-00-00_final.7z", ""),
    ]);
    assert_has(&course.grade(""), "final.7z came after the upload that counts");
    assert_eq!(course.verdicts(), "ana:AC bo:AC");
}

#[test]
fn libraries_and_data_cost_a_wrong_program_no_grade() {
    let course = Course::with(&[
        ("ana/data/input.txt.gz", ""),
        ("ana/plot.r", ""),
        ("cy/final.7z.001", ""),
        ("di/final.tar.Z", ""),
        ("ed/a.sh (1)", RIGHT),
    ]);
    course.write("class/ana/dist/Lab.jar", zipped(&[("Main.class", b"")]));
    course.write("class/ana/lib/course.jar", zipped(&[("In.java", b"")]));
    course.write("class/bo/final.jar", zipped(&[("Main.java", b"")]));
    for student in ["ana", "bo", "cy", "di", "ed"] {
        course.write(&format!("class/{student}/a.sh"), SQUARES);
    }
    course.grade("");
    assert_eq!(course.verdicts(), "ana:WA bo:UNCLEAR cy:UNCLEAR di:UNCLEAR ed:UNCLEAR");
    assert_lacks(&course.cell("ana", "notes"), &["not opened"]);
}
