//! The teacher's penalties, overrides and choices.

use super::*;

fn course() -> Course {
    Course::with(&[
        ("ana/double.sh", RIGHT),
        ("bo/first.sh", SQUARES),
        ("bo/second.sh", RIGHT),
        ("cy/essay.pdf", "%PDF"),
    ])
}

#[test]
fn adjustments_settle_grades_show_in_the_notes_and_survive_regrading() {
    let course = course();
    course.write(
        "mine.toml",
        "[students.ana]\npenalty = 15\ncomment = 'Two days late'\n\
         [students.bo]\nfile = 'second.sh'\n\
         [students.cy.problems.double]\npoints = 30\n",
    );
    for flags in ["--adjustments mine.toml", "--adjustments mine.toml --fresh"] {
        let printed = course.grade(flags);
        assert_eq!(["ana", "bo", "cy"].map(|id| course.cell(id, "total")), ["85", "100", "30"]);
        assert_eq!(course.cell("ana", "notes"), "penalty of 15 points; Two days late");
        assert_has(&course.cell("bo", "notes"), "second.sh counts");
        assert_has(&course.cell("cy", "notes"), "points set to 30");
        assert!(!printed.contains("attention"), "{printed}");
    }
}

#[test]
fn forgetting_the_flag_does_not_drop_the_adjustments() {
    let course = course();
    course.write("mine.toml", "students.ana.points = 7");
    course.grade("--adjustments mine.toml");
    assert_has(&course.grade(""), "mine.toml");
    assert_eq!(course.cell("ana", "total"), "7");
    fs::remove_file(course.path("mine.toml")).unwrap();
    assert_has(&course.run("class --problem double", 2), "mine.toml");
}

#[test]
fn a_mistake_in_the_file_is_an_error_that_names_its_line() {
    let course = course();
    for (text, cause) in [
        ("[students.anna]", "did you mean `ana`?"),
        ("students.ana.pionts = 3", "did you mean `points`?"),
        ("students.ana.problems.duoble.points = 3", "did you mean `double`?"),
        ("students.ana.points = nan", "0 or more"),
        ("students.ana.penalty = '120%'", "up to 100%"),
        ("students.ana.penalty = -5", "a penalty is"),
        ("students.bo.file = 'third.sh'", "first.sh, second.sh"),
    ] {
        course.write("grades/adjustments.toml", format!("# Week 3\n{text}\n"));
        let printed = course.run("class --problem double", 2);
        assert_has(&printed, "adjustments.toml:2: ");
        assert_has(&printed, cause);
    }
    course.write("grades/adjustments.toml", "students.ana.points = 3");
    assert_has(&course.run("class", 2), "which problem");
}

#[test]
fn the_chosen_script_counts_although_another_imports_it() {
    if !have("python3") {
        return;
    }
    let course = Course::with(&[
        ("ana/solve.py", "from twice import twice\nprint(twice(int(input())))"),
        ("ana/twice.py", "def twice(n): return 2 * n"),
        ("ana/main.py", "import solve\nprint('done')"),
    ]);
    course.write("grades/adjustments.toml", "students.ana.file = 'solve.py'");
    course.grade("");
    assert_eq!(course.verdicts(), "ana:AC");
}

#[test]
fn last_weeks_files_are_kept_and_its_adjustments_apply_only_if_named_again() {
    let course = Course::with(&[("ana.sh", SQUARES), ("bo.sh", SQUARES)]);
    let old = "[students.ana]\npoints = 7\n";
    course.write("grades/adjustments.toml", old).write("grades/mine.txt", "kept");
    course.grade("");
    let first = course.read("grades/grades.csv");
    let next_week = |flags: &str| course.run(&format!("class --problem square {flags}"), 0);
    let totals = || ["ana", "bo"].map(|id| course.cell(id, "total"));

    assert_has(&next_week(""), "those files are kept in grades/earlier/double");
    assert_eq!(course.read("grades/earlier/double/grades.csv"), first);
    assert_eq!(course.read("grades/earlier/double/sources/double/ana/ana.sh"), SQUARES);
    assert_eq!(course.read("grades/mine.txt"), "kept");
    for text in [old, &format!("{old}[students.bo]\npoints = 8\n")] {
        course.write("grades/adjustments.toml", text);
        assert_has(&next_week(""), "is taken to be for double, and is not applied");
        assert_eq!(totals(), ["100", "100"]);
    }
    for flags in ["--adjustments grades/adjustments.toml", ""] {
        assert_lacks(&next_week(flags), &["not applied", "are kept"]);
        assert_eq!(totals(), ["7", "8"]);
    }
}

#[test]
fn the_folders_own_adjustments_are_not_passed_over_in_silence() {
    let course = Course::with(&[("ana.sh", SQUARES)]);
    course.write("grades/adjustments.toml", "students.ana.points = 7");
    course.write("mine.toml", "students.ana.points = 9");
    let said = course.grade("--adjustments mine.toml");
    assert_has(&said, "grades/adjustments.toml is not applied, since --adjustments names another");
    assert_eq!(course.cell("ana", "total"), "9");
    assert_lacks(&course.grade("--adjustments /dev/null"), &["not applied"]);
}

#[test]
fn adjustments_that_are_written_anew_for_the_next_assignment_apply() {
    let course = Course::with(&[("ana.sh", SQUARES)]);
    course.write("grades/adjustments.toml", "students.ana.points = 7");
    course.grade("");
    course.write("grades/adjustments.toml", "students.ana.points = 9");
    course.run("class --problem square", 0);
    assert_eq!(course.cell("ana", "total"), "9");
}
