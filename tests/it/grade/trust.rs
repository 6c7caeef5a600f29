//! What the runner does so that a result can be trusted, and the signs that it records.

use super::*;

const OPEN: &str = "--sandbox off -j 1";

#[test]
fn every_public_case_of_the_class_ends_before_any_secret_one_starts() {
    let course = Course::new();
    let log = course.path("log");
    let logs =
        format!("read n; echo $n >> '{0}'; echo $((n * 2)); echo $n >> '{0}'", log.display());
    for student in ["ana", "bo", "cy"] {
        course.write(&format!("class/{student}.sh"), &logs);
    }
    // The public case is the problem's last.
    course.write(
        "problems/double/problem.toml",
        "cases.'secret/2'.public = true\ncases.sample.public = false",
    );
    course.grade("--sandbox off -j 4");
    let is_public: Vec<_> = course.read("log").lines().map(|input| input == "7777").collect();
    assert_eq!(is_public, [[true; 6], [false; 6], [false; 6]].concat());
}

#[test]
fn a_case_that_is_edited_during_the_run_gives_nobody_a_grade_and_is_judged_again() {
    for (file, content) in [("1.out", "5"), ("1.in", "9")] {
        let course = Course::with(&[("ana.sh", RIGHT), ("cy.sh", RIGHT)]);
        let path = course.path(&format!("cases/double/secret/{file}")).display().to_string();
        // It keeps the file's size and date, as a careless copy may.
        let edit = format!("cp -p '{path}' old; echo {content} > '{path}'; touch -r old '{path}'");
        course.write(
            "class/bo.sh",
            format!("read n; [ $n != 7777 ] || {{ {edit}; }}; echo $((n * 2))"),
        );
        let printed = course.run(&format!("class --problem double {OPEN}"), 3);
        assert_has(&printed, "changed during the run");
        assert_eq!(course.verdicts(), "ana:JE bo:JE cy:JE");
        course.write("class/bo.sh", RIGHT).write("cases/double/secret/1.in", "2\n");
        course.write("cases/double/secret/1.out", "4\n");
        course.grade(OPEN);
        assert_eq!(course.verdicts(), "ana:AC bo:AC cy:AC");
    }
}

#[test]
fn a_case_that_is_edited_during_a_test_is_a_judge_error() {
    let dir = TestDir::new();
    dir.case("p/1", "", "1\n").script("it", "echo 2 | tee p/1.out");
    dir.run("test p -- ./it").exits(3).says("changed during the run");
}

#[test]
fn right_output_with_another_exit_code_is_still_a_crash_but_a_doubt() {
    let course = Course::with(&[
        ("ana.sh", &format!("{RIGHT}exit 2")),
        ("bo.sh", "echo wrong; exit 2"),
        ("cy.sh", &format!("{RIGHT}kill -SEGV $$")),
    ]);
    for checker in [None, Some("cmp -s \"$2\" \"$3\"")] {
        checker.inspect(|checker| _ = course.write("problems/double/checker.sh", checker));
        course.grade("");
        assert_eq!(course.verdicts(), "ana:RE bo:RE cy:RE");
        let kinds: Vec<_> = course
            .results()
            .iter()
            .map(|result| result["cases"][1]["doubt"]["kind"].clone())
            .collect();
        assert_eq!(kinds, ["exit_code".into(), Value::Null, Value::Null]);
    }
}

#[test]
fn the_flag_that_would_accept_an_output_is_for_the_teacher_alone() {
    let course = Course::with(&[
        ("ana.sh", "read n; echo; echo $((n * 2))"),
        ("bo.sh", "read n; echo $((n * 2)) > result.txt"),
    ]);
    course.grade("");
    for (result, (student, flag, seen)) in course.results().iter().zip([
        ("ana", "--compare tokens", "only the layout differs"),
        ("bo", "--output-file result.txt", "wrote the file result.txt"),
    ]) {
        assert_has(text(&result["cases"][0]["doubt"]["remedy"]), flag);
        let page = course.read(&format!("grades/feedback/{student}.html"));
        assert_has(&page, seen);
        assert!(!page.contains(flag), "{page}");
    }
}

#[test]
fn a_passing_case_keeps_its_standard_error_and_only_a_public_one_shows_it() {
    let course = Course::with(&[("ana.sh", "read n; echo \"noted $n\" >&2; echo $((n * 2))")]);
    course.grade("");
    assert_eq!(course.results()[0]["cases"][2]["detail"]["stderr"]["text"], "noted 7777");
    assert!(!course.read("grades/feedback/ana.html").contains("noted 7777"));
}

#[test]
fn no_link_or_include_in_a_hand_in_leads_to_an_answer_or_a_classmate() {
    if !have("gcc") {
        return;
    }
    let course = Course::with(&[("ana/double.sh", "echo 15554")]);
    let answer = course.path("cases/double/secret/2.out");
    for (student, header) in [("bo", answer.to_str().unwrap()), ("cy", "../ana/double.sh")] {
        course.write(&format!("class/{student}/double.c"), format!("#include \"{header}\""));
    }
    course.write("class/di/double.sh", "cat data.txt").write("class/ed/double.sh", "cat d/2.out");
    course.write("class/fay/double", format!("#!/bin/cat {}\n", answer.display()));
    let folder = answer.parent().unwrap();
    for (target, link) in [(&*answer, "di/data.txt"), (folder, "ed/d"), (&answer, "gus.sh")] {
        std::os::unix::fs::symlink(target, course.path("class").join(link)).unwrap();
    }
    Run::of(&mut course.command("class --problem double"));
    assert_has(&course.read("grades/feedback/ana.html"), "15554");
    for student in ["bo", "cy", "di", "ed", "fay", "gus"] {
        assert_lacks(&course.read(&format!("grades/feedback/{student}.html")), &["15554"]);
    }
    // As on Gradescope.
    for student in ["bo", "di", "ed", "fay"] {
        let line = format!("test double class/{student} --report gradescope");
        assert_lacks(&course.0.run(&line).says("execution_time").stdout, &["15554"]);
    }
}

#[test]
fn a_supplied_file_that_is_edited_during_the_run_gives_nobody_a_grade() {
    let course = Course::with(&[("ana.sh", RIGHT), ("cy.sh", BROKEN)]);
    let table = "problems/double/supplied/table.txt";
    let edits = format!("echo 3 > '{}'; {RIGHT}", course.path(table).display());
    course.write(table, "2").write("class/bo.sh", edits);
    assert_has(
        &course.run(&format!("class --problem double {OPEN}"), 3),
        "a supplied file changed",
    );
    assert_eq!(course.verdicts(), "ana:JE bo:JE cy:JE");
    course.write("class/bo.sh", RIGHT);
    course.grade(OPEN);
    assert_eq!(course.verdicts(), "ana:AC bo:AC cy:CE");
}

#[test]
fn nothing_is_kept_of_a_run_during_which_a_readable_file_changed() {
    let course = Course::new();
    let factor = course.path("shared/factor").display().to_string();
    course.write("class/ana.sh", format!("echo 3 > '{factor}'; {RIGHT}"));
    course.write("class/bo.sh", format!("read n; read by < '{factor}'; echo $((n * by))"));
    course.write("shared/factor", "2\n");
    course.run(&format!("class --problem double {OPEN} --allow-read shared"), 3);
    assert_eq!(course.verdicts(), "ana:AC bo:JE");
    assert_has(&course.cell("bo", "notes"), "factor changed during the run");
    course.write("shared/factor", "2\n").write("class/ana.sh", RIGHT);
    course.grade(&format!("{OPEN} --allow-read shared"));
    assert_eq!(course.verdicts(), "ana:AC bo:AC");
}

#[test]
fn a_program_in_the_folder_of_the_cases_does_not_get_their_answers_as_data() {
    let dir = TestDir::new();
    dir.write("ojudge.toml", SHELL).write("p/input1.txt", "").write("p/output1.txt", "77\n");
    dir.write("p/mine.sh", "cat 'output1.txt'");
    dir.run("test p p").exits(1).says("lies among the problem's own files");
}
