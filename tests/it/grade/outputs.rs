//! The grades folder: what is in it, what is kept out, and what is never lost.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::*;
use crate::support::{repository, wait_until};

#[test]
fn sources_are_laid_out_by_problem_and_student_and_stale_ones_go() {
    let course =
        Course::with(&[("ana/x/double.sh", RIGHT), ("ana/x/lib/a.inc", "a=1"), ("bo.sh", SQUARES)]);
    course.grade("");
    assert_eq!(course.read("grades/sources/double/ana/lib/a.inc"), "a=1");
    assert_eq!(course.read("grades/sources/double/bo/bo.sh"), SQUARES);
    course.write("grades/sources/double/mine.txt", "kept");
    fs::remove_file(course.path("class/bo.sh")).unwrap();
    course.write("class/cy.sh", RIGHT);
    course.grade("");
    assert!(!course.path("grades/sources/double/bo").exists());
    assert_eq!(course.read("grades/sources/double/mine.txt"), "kept");
}

#[test]
fn a_file_that_ojudge_did_not_write_is_never_overwritten() {
    for name in ["grades.csv", "sources/double/ana/ana.sh"] {
        let course = Course::with(&[("ana.sh", RIGHT)]);
        course.write(&format!("grades/{name}"), "mine");
        assert_has(
            &course.run("class --problem double", 2),
            &format!("{name}: ojudge did not write this"),
        );
        assert_eq!(course.read(&format!("grades/{name}")), "mine");
        assert!(!course.path("grades/results.json").exists());
    }
}

#[test]
fn the_teachers_edits_to_an_output_are_set_aside() {
    let course = Course::with(&[("ana.sh", RIGHT)]);
    course.grade("");
    for number in ["1", "2"] {
        course.write("grades/grades.csv", number);
        assert_has(&course.grade(""), &format!("grades/edited/{number}/grades.csv"));
        assert_eq!(course.cell("ana", "total"), "100");
    }
    assert_eq!(course.read("grades/edited/1/grades.csv"), "1");
}

#[test]
fn names_that_look_like_formulas_or_markup_stay_text() {
    let course = Course::with(&[("=1+1.sh", RIGHT), ("<script>x.sh", RIGHT), ("ana.sh", RIGHT)]);
    course.write(
        "roster.csv",
        "Student,ID,Work (1)\nPoints Possible,,10\n@SUM(A1),ana,\n-2+3,bo,\n+4,cy,\n",
    );
    course.grade("--roster roster.csv");
    assert_eq!(course.cell("'=1+1", "total"), "100");
    assert_eq!(["ana", "bo"].map(|id| course.cell(id, "name")), ["'@SUM(A1)", "'-2+3"]);
    assert_has(&course.read("grades/upload.csv"), "\n'@SUM(A1),ana,10\r\n");
}

#[test]
fn ids_that_are_no_safe_file_names_get_their_own() {
    let course = Course::with(&[("ana.sh", RIGHT)]);
    course.write("roster.csv", "student\nana\nANA\n../up\n.a\n");
    course.grade("--roster roster.csv");
    let report = course.read_json("grades/results.json");
    let names: Vec<_> = report["class"]["students"]
        .as_array()
        .unwrap()
        .iter()
        .map(|student| text(&student["file_name"]))
        .collect();
    assert_eq!(names, ["ana", "ANA~2", "_._up", "_a"]);
}

#[test]
fn a_program_cannot_read_other_submissions_the_grades_or_the_roster() {
    if !crate::support::on_linux() {
        return;
    }
    let course = Course::with(&[("ana.sh", RIGHT)]);
    course.write("roster.csv", "student\nana\nbo\n");
    course.write("shared.txt", "granted\n");
    course.grade("--roster roster.csv");
    let reads = |name: &str| format!("cat {} >/dev/null", course.path(name).display());
    let peeks = ["class/ana.sh", "grades/grades.csv", "roster.csv"].map(reads).join(" || ");
    course.write(
        "class/bo.sh",
        format!("{} || exit 1; if {peeks}; then exit 2; fi; {RIGHT}", reads("shared.txt")),
    );
    course.grade("--roster roster.csv --allow-read shared.txt");
    assert_eq!(course.verdicts(), "ana:AC bo:AC");
}

#[test]
fn a_failed_write_is_an_error_and_leaves_the_old_results() {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", SQUARES)]);
    course.grade("");
    let before = ["results.json", "grades.csv"].map(|name| course.read(&format!("grades/{name}")));
    course.write("grades/adjustments.toml", "students.ana.points = 1");
    // A limit on the size of files fails a write as a full disk does.
    let grade = course.command("class --problem double");
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 2; exec \"$@\"", "sh"]);
    limited.arg(grade.get_program()).args(grade.get_args()).current_dir(course.path(""));
    let output = limited.env("OJUDGE_CACHE_DIR", course.path("cache")).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "grades/results.json: File too large");
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(
        ["results.json", "grades.csv"].map(|name| course.read(&format!("grades/{name}"))),
        before
    );
}

#[test]
fn a_closed_pipe_ends_it_quietly_with_the_grades_written() {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", BROKEN)]);
    let mut command = course.command("class --problem double");
    let mut grader = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(grader.stdout.take());
    let output = grader.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(course.verdicts(), "ana:AC bo:CE");
}

#[test]
fn without_isolation_it_runs_only_when_told_to() {
    let course = Course::with(&[("ana.sh", RIGHT)]);
    let bare = |line: &str| Run::of(course.0.command(line).env("OJUDGE_MAX_ISOLATION", "none"));
    bare("grade class --problem double").exits(2).says("--sandbox off");
    assert!(!course.path("grades/results.json").exists());
    bare("grade class --problem double --sandbox off").exits(0).says("isolation is none");
}

#[test]
fn a_students_file_names_cannot_stop_the_sources_being_written() {
    let long = format!("ana/{}.inc", "n".repeat(300));
    let files = ["ana/double.sh", "ana/a.inc", "ana/a.inc/b.inc", &long, "bo.sh"];
    let course = Course::new();
    course.write("class.zip", zipped(&files.map(|name| (name, RIGHT.as_bytes()))));
    course.run("class.zip --problem double", 0);
    assert_eq!(course.verdicts(), "ana:UNCLEAR bo:AC");
    assert_eq!(course.read("grades/sources/double/ana/a.inc~2/b.inc"), RIGHT);
}

#[test]
fn known_wrong_submissions_are_judged_and_fail_like_the_students_who_share_their_mistake() {
    let course = Course::with(&[("ana.sh", SQUARES), ("bo.sh", "echo 4")]);
    course.write(
        "problems/double/submissions/wrong_answer/a.sh",
        format!("# Squares it.\n{SQUARES}"),
    );
    course.grade("");
    let report = course.read_json("grades/results.json");
    let known = &report["class"]["known_mistakes"][0];
    assert_eq!(known["mistake"], "Squares it.");
    let digest = |student: usize| &report["results"][student]["cases"][0]["output_digest"];
    assert_eq!(digest(0), &known["failures"][0]["output_digest"]);
    assert_ne!(digest(0), digest(1));
}

#[test]
fn the_example_class_gets_the_verdicts_that_the_guide_shows() {
    if !["gcc", "g++", "javac", "python3"].into_iter().all(have) {
        return;
    }
    let course = Course(TestDir::new());
    std::os::unix::fs::symlink(repository("examples/class"), course.path("class")).unwrap();
    // One group of the cases tells them apart, in a fraction of the time.
    for case in
        fs::read_dir(repository("cases/elixir-maze/many-mazes")).unwrap().map(Result::unwrap)
    {
        course.write(
            &format!("mazes/{}", case.file_name().display()),
            fs::read(case.path()).unwrap(),
        );
    }
    let files = "--roster class/gradebook.csv --adjustments class/adjustments.toml";
    course.run(&format!("class/submissions --problem mazes {files}"), 0);
    assert_eq!(
        course.verdicts(),
        "101:WA 102:MISSING 103:AC 104:WA 105:WA 106:WA 107:AC 108:CE 109:AC"
    );
    assert_has(&course.read("grades/upload.csv"), "张伟,109,S2409,wzhang,Algorithms 1,18\r\n");
}

#[test]
fn control_characters_in_a_cell_are_spelled_out_and_wide_spaces_are_not() {
    let course = Course::with(&[("a\x1b[2J\u{202e}.sh", RIGHT)]);
    course.write("roster.csv", "student,name\nbo,山田\u{3000}太郎\x07\n");
    course.grade("--roster roster.csv");
    assert_eq!(course.cell(r"a\x1b[2J\u{202e}", "total"), "100");
    assert_eq!(course.cell("bo", "name"), "山田\u{3000}太郎\\x07");
}

#[test]
fn another_classs_grades_are_kept() {
    let course = Course::with(&[("ana.sh", RIGHT)]);
    course.write("other/bo.sh", RIGHT);
    course.grade("");
    course.run("other --problem double", 0);
    assert_eq!(course.verdicts(), "bo:AC");
    assert_has(&course.read("grades/earlier/double/grades.csv"), "ana,,100");
}

#[test]
fn an_interrupt_while_the_files_are_drafted_leaves_the_old_ones() {
    let course = Course::with(&[("ana.sh", RIGHT)]);
    course.grade("");
    let before = course.read("grades/grades.csv");
    let students: String = (0..20_000).map(|id| format!("s{id}\n")).collect();
    course.write("roster.csv", format!("student\nana\n{students}"));
    let mut command = course.command("class --problem double --roster roster.csv");
    let mut grader = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let drafts = || fs::read_dir(course.path("grades/.ojudge/work")).map_or(0, Iterator::count);
    wait_until("a file is being drafted", || drafts() > 0);
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    assert_eq!(grader.wait().unwrap().code(), Some(130));
    assert_eq!(course.read("grades/grades.csv"), before);
    assert!(!course.path("grades/feedback/s0.html").exists());
}
