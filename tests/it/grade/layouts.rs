//! Whose files are whose, and which of them is the program.

use super::*;

#[test]
fn with_one_problem_any_file_or_folder_of_a_student_is_found() {
    let course = Course::with(&[
        ("ana/double.sh", RIGHT),
        ("bo/double/main.sh", RIGHT),
        ("cy.sh", SQUARES),
        ("di/project/src/homework.sh", RIGHT),
        ("di/project/report.pdf", "%PDF"),
        ("di/.git/hooks/sample.sh", BROKEN),
        ("ed/.gitkeep", ""),
        ("flo.sh", BROKEN),
        ("README.md", "Week 3"),
    ]);
    let printed = course.grade("");
    assert_eq!(course.verdicts(), "ana:AC bo:AC cy:WA di:AC ed:MISSING flo:CE");
    assert_eq!(
        ["ana", "cy", "ed", "flo"].map(|id| course.cell(id, "total")),
        ["100", "50", "", "0"]
    );
    assert_has(&printed, "`README.md` is no student's");
    assert_has(&printed, "MISSING: nothing handed in");
    assert_has(&printed, "CE: does not compile");
}

#[test]
fn without_a_problem_flag_every_problem_of_the_workspace_is_graded() {
    let course = Course::with(&[
        ("ana/double.sh", RIGHT),
        ("ana/Square/a.sh", SQUARES),
        ("bo/double.sh", RIGHT),
        ("bo/report.pdf", "%PDF"),
        ("cy/double.sh", RIGHT),
        ("cy/sqare.sh", SQUARES),
    ]);
    course.run("class", 0);
    assert_eq!(course.verdicts(), "ana:AC ana:AC bo:AC bo:MISSING cy:AC cy:UNCLEAR");
    assert_eq!(["ana", "bo", "cy"].map(|id| course.cell(id, "total")), ["200", "100", ""]);
    assert_has(&course.cell("cy", "notes"), "square: UNCLEAR");
    assert_has(&course.cell("cy", "notes"), "sqare.sh");
}

#[test]
fn another_problems_program_is_not_judged_as_this_ones() {
    let course =
        Course::with(&[("ana/square.sh", SQUARES), ("bo/square.sh", SQUARES), ("bo/a.sh", RIGHT)]);
    course.grade("");
    assert_eq!(course.verdicts(), "ana:MISSING bo:AC");
    assert_has(&course.cell("ana", "notes"), "square.sh");
}

#[test]
fn a_class_of_one_is_not_taken_for_an_enclosing_folder() {
    for file in ["ana/double.sh", "ana/x.sh", "ana/double/x.sh", "ana/src/x.sh", "week3/ana/x.sh"] {
        let course = Course::with(&[(file, RIGHT)]);
        course.grade("");
        assert_eq!(course.verdicts(), "ana:AC", "{file}");
    }
}

#[test]
fn the_file_named_for_the_problem_is_built_alone() {
    let right = "fn main() { let mut n = String::new(); std::io::stdin().read_line(&mut n).unwrap(); \
                 println!(\"{}\", 2 * n.trim().parse::<i64>().unwrap()); }";
    let other = "fn main() { println!(\"0\"); }";
    let course =
        Course::with(&[("ana/double.rs", right), ("ana/brute.rs", other), ("ana/gen.rs", other)]);
    course.grade("");
    assert_eq!(course.verdicts(), "ana:AC");
}

#[test]
fn several_possible_solutions_are_unclear_and_named() {
    let course = Course::with(&[
        ("ana/first.sh", RIGHT),
        ("ana/second.sh", SQUARES),
        ("bo/double.sh", RIGHT),
        ("bo/old/double.sh", SQUARES),
    ]);
    let printed = course.grade("--missing-zero");
    assert_eq!(course.verdicts(), "ana:UNCLEAR bo:UNCLEAR");
    assert_eq!([course.cell("ana", "double"), course.cell("ana", "total")], ["", ""]);
    assert_has(&course.cell("ana", "notes"), "first.sh, second.sh");
    assert_has(&printed, "double.sh, old/double.sh");
}

#[test]
fn a_link_in_a_students_folder_is_not_followed() {
    let course =
        Course::with(&[("ana/double.sh", RIGHT), ("bo/notes.txt", ""), ("cy/notes.txt", "")]);
    std::os::unix::fs::symlink("../ana/double.sh", course.path("class/bo/double.sh")).unwrap();
    std::os::unix::fs::symlink("../ana", course.path("class/cy/double")).unwrap();
    course.grade("");
    assert_eq!(course.verdicts(), "ana:AC bo:UNCLEAR cy:UNCLEAR");
    assert_has(&course.cell("bo", "notes"), "is a link");
    assert!(!course.path("grades/sources/double/bo").exists());
}

#[test]
fn the_roster_gives_names_order_the_missing_and_the_unexpected() {
    let course = Course::with(&[("ANA.sh", RIGHT), ("guest.sh", RIGHT)]);
    course.write(
        "class/roster.csv",
        "\u{feff}Autumn term;\r\n\r\nName;STUDENT\r\n张伟;zhang\r\nAna Peña;ana\r\n",
    );
    let printed = course.grade("--roster class/roster.csv");
    assert_eq!(course.verdicts(), "zhang:MISSING ana:AC guest:AC");
    assert_eq!(
        course.read("grades/grades.csv"),
        "\u{feff}student,name,double,total,notes\r\nzhang,张伟,,,MISSING: nothing handed in\r\n\
         ana,Ana Peña,100,100,\r\nguest,,100,100,not on the roster\r\n"
    );
    assert_has(&printed, "not on the roster");
    assert!(!course.path("grades/upload.csv").exists());
}

#[test]
fn a_roster_without_a_known_header_is_an_error_that_names_it() {
    let course = Course::with(&[("ana.sh", RIGHT)]);
    course.write("list.csv", "wer;wie\nana;Ana\n");
    assert_has(
        &course.run("class --problem double --roster list.csv", 2),
        "list.csv:1: no header row",
    );
}

#[test]
fn a_folder_without_submissions_is_an_error() {
    let course = Course::with(&[("README.md", "")]);
    assert_has(&course.run("class", 2), "class: it holds no submissions");
    assert_has(&course.run("absent.zip", 2), "absent.zip");
}

#[test]
fn the_grades_folder_may_lie_among_the_submissions() {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", RIGHT)]);
    for _ in 0..2 {
        assert_has(&course.grade("--out class/marks"), "2 students");
    }
}

#[test]
fn a_part_that_is_named_like_another_problem_stays_in_the_program() {
    if !have("gcc") {
        return;
    }
    let main = "#include <stdio.h>\n#include \"square.h\"\n\
                int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    let course = Course::with(&[
        ("ana/double.c", main),
        ("ana/square.h", "int twice(int);"),
        ("ana/square.c", "int twice(int n) { return 2 * n; }"),
        ("bo/double.c", main),
        ("bo/square.h", "#define twice(n) (2 * n)"),
        ("bo/square.c", "int main(void) {}"),
    ]);
    course.grade("");
    assert_eq!(course.verdicts(), "ana:AC bo:AC");
}

#[test]
fn a_supplied_driver_runs_the_students_function_and_stays_out_of_the_sources() {
    if !have("gcc") {
        return;
    }
    let driver = "#include <stdio.h>\nint twice(int);\n\
                  int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    let right = "int twice(int n) { return 2 * n; }";
    let course = Course::with(&[
        ("ana/mine.c", right),
        ("ana/driver.c", "an edited copy"),
        ("bo/new.c", right),
        ("bo/old.c", "int twice(int n) { return n; }"),
    ]);
    course.write("problems/double/supplied/driver.c", driver);
    course.write("grades/adjustments.toml", "students.bo.file = 'new.c'");
    course.grade("");
    assert_eq!(course.verdicts(), "ana:AC bo:AC");
    assert_eq!(fs::read_dir(course.path("grades/sources/double/ana")).unwrap().count(), 1);
}

#[test]
fn a_script_counts_if_it_is_alone_or_named_for_the_problem() {
    let script = format!("#!/bin/sh\n{RIGHT}");
    let course = Course::with(&[
        ("ana.bash", &script),
        ("bo/double", &script),
        ("bo/report.pdf", ""),
        ("cy/build", &script),
        ("cy/Main.scala", ""),
    ]);
    course.grade("");
    assert_eq!(course.verdicts(), "ana:AC bo:AC cy:UNCLEAR");
}

#[test]
fn headers_are_found_in_a_folder_of_their_own() {
    if !have("gcc") {
        return;
    }
    let main = "#include <stdio.h>\n#include \"twice.h\"\n\
                int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    let course = Course::with(&[
        ("ana/src/main.c", main),
        ("ana/src/tempCodeRunnerFile.c", "scanf(\"%d\", &n);"),
        ("ana/include/twice.h", "#define twice(n) (2 * n)"),
    ]);
    course.grade("");
    assert_eq!(course.verdicts(), "ana:AC");
}

#[test]
fn a_document_with_a_sources_name_is_unclear() {
    let course = Course::with(&[("ana.sh", "%PDF-1.7\n"), ("bo.sh", "{\\rtf1 echo}")]);
    assert_has(&course.grade(""), "ana.sh is a document");
    assert_eq!(course.verdicts(), "ana:UNCLEAR bo:UNCLEAR");
}

#[test]
fn students_whose_file_names_share_a_number_are_not_merged() {
    let course = Course::with(&[("ana_2024_1_hw.sh", RIGHT), ("bo_2024_1_hw.sh", SQUARES)]);
    course.grade("");
    assert_eq!(course.verdicts(), "ana_2024_1_hw:AC bo_2024_1_hw:WA");
}

#[test]
fn a_canvas_copy_is_not_taken_for_a_problem_with_a_longer_number() {
    let course = Course::with(&[("ana_7_1_q1.sh", BROKEN), ("ana_7_2_q1-1.sh", RIGHT)]);
    for id in ["q1", "q11"] {
        course.write(&format!("problems/{id}/problem.toml"), "");
        course.case(&format!("cases/{id}/1"), "1\n", "2\n");
    }
    course.run("class --problem q1 --problem q11", 0);
    assert_eq!(course.verdicts(), "7:AC 7:MISSING");
}

#[test]
fn a_classroom_student_who_linked_no_account_is_missing() {
    let course = Course::with(&[("hw1-ana/double.sh", RIGHT)]);
    course.write("list.csv", "identifier,github_username,github_id,name\nAna Lima,ana,1,\nBo,,,\n");
    course.grade("--roster list.csv");
    assert_eq!(course.verdicts(), "ana:AC Bo:MISSING");
    assert_eq!(course.cell("ana", "name"), "Ana Lima");
}

#[test]
fn a_canvas_copy_replaces_a_file_whose_own_name_ends_in_a_number() {
    let course = Course::with(&[("ana_7_1_double-2.sh", BROKEN), ("ana_7_2_double-2-1.sh", RIGHT)]);
    course.grade("");
    assert_eq!(course.verdicts(), "7:AC");
}

#[test]
fn a_failure_names_the_sources_that_were_not_judged() {
    let course = Course::with(&[
        ("ana/double.sh", SQUARES),
        ("ana/double_v2.sh", SQUARES),
        ("bo/double.sh", RIGHT),
        ("bo/brute.sh", SQUARES),
    ]);
    course.grade("");
    let notes = ["ana", "bo"].map(|id| course.cell(id, "notes"));
    let flag = "double.sh was judged, and not double_v2.sh: if another file is the solution, name it: in `grade`, as `file` in the adjustments";
    assert_eq!(notes, [flag, ""]);
}

#[test]
fn the_layout_is_named_and_can_be_said_outright() {
    let course =
        Course::with(&[("ana_2024_1_hw.sh", RIGHT), ("bo_7_8_hw.sh", RIGHT), ("cy/a.sh", RIGHT)]);
    for (flag, layout, verdicts, passed_over) in [
        ("", "canvas, folders", "7:AC 2024:AC cy:AC", 0),
        ("--layout canvas", "canvas", "7:AC 2024:AC", 1),
        ("--layout files", "files", "ana_2024_1_hw:AC bo_7_8_hw:AC", 1),
        ("--layout folders", "folders", "cy:AC", 2),
    ] {
        let printed = course.grade(flag);
        assert_has(&printed, &format!("layout: {layout}\n"));
        assert_eq!(course.verdicts(), verdicts);
        assert_eq!(printed.matches("does not fit --layout").count(), passed_over);
    }
    assert_has(&course.run("class --layout moodle", 2), "nothing in it fits --layout moodle");
}
