//! Flags: what the teacher is told about lost points that may not be the student's fault.

use super::*;
use crate::support::assert_lacks;

const EXITS_2: &str = "read n; echo $((n * 2)); exit 2";

/// With `count` students named `{prefix}1` and so on.
fn enrol(course: &Course, prefix: &str, count: usize, program: &str) {
    for number in 1..=count {
        course.write(&format!("class/{prefix}{number}.sh"), program);
    }
}

/// Every case of `double` is answered by `Yes sir`.
fn with_words() -> Course {
    let course = Course::new();
    for case in ["sample/1", "secret/1", "secret/2"] {
        course.write(&format!("cases/double/{case}.out"), "Yes sir\n");
    }
    course
}

#[test]
fn a_flag_has_its_cause_and_remedy_wherever_the_teacher_looks_and_changes_no_grade() {
    let course = Course::with(&[("ana.sh", EXITS_2), ("bo.sh", SQUARES), ("cy.sh", RIGHT)]);
    let summary = course.grade("-q --report markdown=class.md");
    let notes = course.cell("ana", "notes");
    for text in [&summary, &notes, &course.overview(), &course.read("class.md")] {
        assert_has(text, "the output was right, but the program exited with code 2 (3 cases): ask");
    }
    assert_has(&course.overview(), "right output, wrong exit code 1");
    assert_eq!([course.cell("ana", "total"), course.cell("bo", "notes")], ["0", ""]);
    assert_lacks(&summary, &["bo", "cy"]);
}

#[test]
fn points_that_the_teacher_set_settle_a_flag() {
    let course = Course::with(&[("ana.sh", EXITS_2)]);
    course.write("grades/adjustments.toml", "students.ana.points = 90");
    assert_lacks(&course.grade(""), &["attention"]);
    assert_has(&course.cell("ana", "notes"), "the output was right");
}

#[test]
fn a_failure_that_costs_no_points_is_not_flagged() {
    let course = Course::with(&[("ana.sh", "read n; echo $((n * 2)); [ $n != 3 ]")]);
    assert_lacks(&course.grade(""), &["attention"]);
    assert_eq!([course.verdicts(), course.cell("ana", "notes")], ["ana:RE", ""]);
}

#[test]
fn a_kinder_comparison_is_said_once_and_its_count_comes_true() {
    let course = with_words();
    enrol(&course, "loud", 3, "echo YES SIR");
    enrol(&course, "right", 1, "echo Yes sir");
    enrol(&course, "wrong", 1, "echo No");
    enrol(&course, "partly", 1, "read n; [ $n = 2 ] && echo yes sir || echo No");
    enrol(&course, "mixed", 1, "read n; [ $n = 2 ] && echo yes sir || echo 'Yes   sir'");
    let summary = course.grade("");
    let line = "3 of 7 would pass with `--ignore-case`, and 1 more would pass more cases";
    assert_eq!(summary.matches(line).count(), 1, "{summary}");
    assert_has(&summary, "4 of 7 would pass with `--compare tokens --ignore-case`");
    assert_lacks(&summary, &["loud"]);
    assert_has(&course.overview(), "3 of 7 would pass with --ignore-case");
    assert_has(&course.cell("loud1", "notes"), "`--ignore-case` accepts");
    assert_eq!(course.cell("wrong1", "notes"), "");
    assert_has(&course.grade("--ignore-case"), "4 AC");
    assert_has(&course.grade("--compare tokens --ignore-case"), "5 AC");
}

#[test]
fn no_advice_reaches_a_student() {
    let course = with_words();
    enrol(&course, "s", 1, "read n; echo YES SIR; [ $n != 2 ] || { echo; exit 2; }");
    course.write("cases/double/secret/1.out", "YES SIR\n");
    let advice = ["--ignore-case", "set the points"];
    let summary = course.grade("--report gradescope=gradescope.json");
    advice.iter().for_each(|part| assert_has(&summary, part));
    course.0.run("test double class/s1.sh --report gradescope=test.json").exits(1);
    for file in ["grades/feedback/s1.html", "gradescope.json", "test.json"] {
        assert_lacks(&course.read(file), &advice);
    }
}

#[test]
fn a_free_case_casts_no_suspicion_on_the_problem() {
    let course = Course::new();
    enrol(&course, "s", 5, SQUARES);
    course.write("grades/adjustments.toml", "free_cases = ['secret/2']");
    assert_has(&course.grade(""), "passes case sample/1: suspect");
    course.write("grades/adjustments.toml", "free_cases = ['sample/1', 'secret/2']");
    assert_lacks(&course.grade(""), &["suspect"]);
}

#[test]
fn the_problem_is_suspected_only_in_a_class_large_enough_to_tell() {
    for (program, cause) in [
        (BROKEN, "none of the 5 programs compiles"),
        (SQUARES, "none of the 5 programs that ran passes the cases sample/1, secret/2"),
        ("echo no", "none of the 5 programs that ran passes any case"),
    ] {
        let course = Course::new();
        enrol(&course, "s", 4, program);
        assert_lacks(&course.grade(""), &["suspect"]);
        enrol(&course, "s", 5, program);
        let flag = format!("{cause}: suspect the problem first");
        assert_eq!(course.grade("").matches(&flag).count(), 1, "{flag}");
        assert_has(&course.overview(), &flag);
        assert_has(&course.cell("s5", "notes"), &flag);
        enrol(&course, "right", 1, RIGHT);
        assert_lacks(&course.grade(""), &["suspect"]);
    }
}

#[test]
fn a_language_in_which_nobody_builds_is_suspected() {
    let course = Course::with(&[("ana.dash", RIGHT)]);
    let other = "[languages.dash]\nextensions = ['dash']\nrun = 'sh {entry}'\n";
    course.write("ojudge.toml", format!("{SHELL}{other}"));
    enrol(&course, "s", 5, BROKEN);
    assert_has(&course.grade(""), "none of the 5 programs in shell compiles");
}

#[test]
fn shards_are_flagged_as_the_whole_class_is_and_rendering_again_adds_nothing() {
    let course = Course::new();
    enrol(&course, "s", 6, EXITS_2);
    course.grade("--out whole");
    for shard in ["1/2", "2/2"] {
        course.grade(&format!("--shard {shard}"));
    }
    let shards = "grades/shards/1-of-2.json grades/shards/2-of-2.json";
    for arguments in [shards, &format!("{shards} --out grades"), "grades --out grades"] {
        course.0.run(&format!("report {arguments}")).exits(0).says("none of the 6 programs");
    }
    assert_eq!(course.read("grades/grades.csv"), course.read("whole/grades.csv"));
}

#[test]
fn the_summary_of_a_large_class_names_what_to_act_on_first_and_counts_the_rest() {
    let course = Course::with(&[("zed/a.pdf", "%PDF"), ("yan.sh", RIGHT)]);
    enrol(&course, "e", 10, EXITS_2);
    enrol(&course, "c", 9, BROKEN);
    let ids = (1..=10).flat_map(|n| [format!("e{n}\n"), format!("c{n}\n")]);
    let absent = (0..2978).map(|n| format!("a{n}\n"));
    course.write(
        "roster.csv",
        format!("student\nzed\nyan\n{}", absent.chain(ids).collect::<String>()),
    );
    let summary = course.grade("--roster roster.csv");
    let lines = summary.lines().skip_while(|line| *line != "For your attention:").skip(1);
    let lines: Vec<_> = lines.take_while(|line| line.starts_with(' ')).collect();
    let starts = [
        "zed UNCLEAR",
        "e1 the output",
        "e2",
        "e3",
        "10 students in all right output",
        "2979 students MISSING",
        "9 students CE",
    ];
    assert_eq!(lines.len(), starts.len(), "{summary}");
    for (line, start) in lines.iter().zip(starts) {
        assert!(
            line.split_whitespace().collect::<Vec<_>>().join(" ").starts_with(start),
            "{summary}"
        );
    }
    let everyone = course.0.run("report grades -v").stdout;
    assert_has(everyone.split_once("For your attention:").unwrap().1, "a2977");
}

#[test]
fn test_shows_the_same_findings_as_hints() {
    let course = with_words();
    course.write("loud.sh", "echo YES SIR").write("exits.sh", "echo Yes sir; exit 2");
    for (program, hint) in [
        ("loud.sh", "only letter case differs in 3 cases"),
        ("exits.sh", "the output was right, but the program exited with code 2"),
    ] {
        let reports = "--report html=a.html --report markdown=a.md";
        course.0.run(&format!("test double {program} {reports}")).says(&format!("hint: {hint}"));
        ["a.html", "a.md"].iter().for_each(|file| assert_has(&course.read(file), hint));
    }
    course.write("wrong.sh", "echo No").run("test double wrong.sh").exits(1).never_says("hint:");
}

#[test]
fn a_library_that_is_not_installed_is_flagged_and_a_slip_is_not() {
    if !crate::support::have("python3") || !crate::support::have("gcc") {
        return;
    }
    let course = Course::with(&[
        ("ana.py", "import course_tools"),
        ("bo.c", "#include <conio.h>\nint main(void) { return 0; }"),
        ("cy.py", "prnt(2)"),
    ]);
    course.grade("");
    assert_has(&course.cell("ana", "notes"), "the program needs course_tools, which is neither");
    assert_has(&course.cell("bo", "notes"), "the program needs conio.h, which is neither");
    assert_eq!(course.cell("cy", "notes"), "");
}

#[test]
fn a_warning_about_the_problem_stays_with_the_grades() {
    let course = Course::with(&[("ana.sh", SQUARES)]);
    course.write("problems/double/checker.sh", "exit 1");
    assert_has(&course.grade("--compare tokens"), "checker.sh is not used");
    assert_has(&course.overview(), "checker.sh is not used");
    assert_lacks(&course.read("grades/feedback/ana.html"), &["is not used"]);
}
