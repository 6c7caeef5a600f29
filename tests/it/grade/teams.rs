//! `[teams]`: the work of any member counts for all.

use super::*;

const OWLS: &str = "[teams.owls]\nmembers = ['ana', 'bo']\n";

#[test]
fn the_work_of_any_member_counts_for_all_problem_by_problem() {
    let course = Course::with(&[("ana/double.sh", RIGHT), ("bo/square.sh", SQUARES)]);
    course.write("grades/adjustments.toml", "teams.owls.members = ['ana', 'bo', 7]");
    course.run("class", 0);
    assert_eq!(["7", "ana", "bo"].map(|id| course.cell(id, "total")), ["200"; 3]);
    assert_eq!(
        course.cell("ana", "notes"),
        "team owls; square: the team's work, as handed in by bo"
    );
    assert_has(&course.read("grades/feedback/7.html"), "team owls");
    assert_eq!(course.read_json("grades/results.json")["class"]["students"][0]["team"], "owls");
}

#[test]
fn members_get_one_run_of_their_program() {
    let course = Course::with(&[("ana/a.sh", "od -An -N8 -tu8 /dev/urandom\n")]);
    course.write("grades/adjustments.toml", OWLS);
    course.grade("");
    let results = course.results();
    assert!(results[0]["cases"][0]["output_digest"].is_string());
    assert_eq!(results[0]["cases"], results[1]["cases"]);
}

#[test]
fn different_hand_ins_are_unclear_until_the_teacher_chooses() {
    let course = Course::with(&[("ana/first.sh", SQUARES), ("bo/second.sh", RIGHT)]);
    course.write("grades/adjustments.toml", OWLS);
    assert_has(&course.grade(""), "set `work_of` to one of ana, bo");
    assert_eq!(course.verdicts(), "ana:UNCLEAR bo:UNCLEAR");
    assert_lacks(&course.read("grades/feedback/ana.html"), &["work_of"]);
    for choice in ["work_of = 'bo'", "file = 'second.sh'", "[students.ana]\nfile = 'second.sh'"] {
        course.write("grades/adjustments.toml", format!("{OWLS}{choice}"));
        course.grade("");
        assert_eq!(course.verdicts(), "ana:AC bo:AC", "{choice}");
    }
}

#[test]
fn a_copy_or_a_report_is_no_second_hand_in_and_a_late_copy_costs_nothing() {
    let course = Course::with(&[
        ("ana_LATE_1_11_mine.sh", RIGHT),
        ("bo_2_12_a.sh", RIGHT),
        ("cy_LATE_3_13_report.pdf", "%PDF-"),
        ("di_LATE_4_14_a.sh", RIGHT),
    ]);
    let teams = "teams.a.members = [1, 2, 3]\nteams.b.members = [4, 5]";
    course.write("grades/adjustments.toml", format!("late_penalty = '10%'\n{teams}"));
    course.grade("");
    let totals = ["1", "2", "3", "4", "5"].map(|id| course.cell(id, "total"));
    assert_eq!(totals, ["100", "100", "100", "90", "90"]);
}

#[test]
fn work_under_the_teams_name_is_the_teams() {
    let course = Course::new();
    course.write("grades/adjustments.toml", OWLS);
    let names = ["Owls/a.sh", "hw1-owls/a.sh", "owls.sh", "Owls_9_assignsubmission_file/a.sh"];
    for (at, name) in names.iter().enumerate() {
        course.write(&format!("{at}/{name}"), RIGHT);
        course.write(&format!("{at}/cy/a.sh"), SQUARES);
        course.run(&format!("{at} --problem double"), 0);
        assert_eq!(course.verdicts(), "ana:AC bo:AC cy:WA", "{name}");
    }
}

#[test]
fn teams_settle_a_canvas_group() {
    let course = Course::with(&[("owls_201_9001_a.sh", RIGHT)]);
    let start = "Student,ID,Section,Double (7)\r\nPoints Possible,,,10\r\n";
    course.write("book.csv", format!("{start}Ana Lima,201,A,\nBo Chen,202,A,\nCy Diaz,203,A,\n"));
    assert_has(&course.grade("--roster book.csv --missing-zero"), "under [teams]");
    course.write("grades/adjustments.toml", "teams.owls.members = ['201', '202']");
    assert_lacks(&course.grade("--roster book.csv --missing-zero"), &["group"]);
    assert_eq!(
        course.read("grades/upload.csv"),
        format!("{start}Ana Lima,201,A,10\r\nBo Chen,202,A,10\r\nCy Diaz,203,A,0\r\n")
    );
}

#[test]
fn a_team_that_cannot_be_meant_is_refused_with_its_line() {
    let course = Course::with(&[("ana/a.sh", RIGHT)]);
    course.write("roster.csv", "student\nana\nbob\n");
    for (second_line, cause) in [
        ("teams.a.members = ['ana', 'bobb']", "did you mean `bob`?"),
        ("teams = { a.members = ['ana'], b.members = ['ana'] }", "in the team `a` already"),
        ("teams.a.members = []", "has no members"),
        ("teams.a = { members = ['ana'], work_of = 'bob' }", "no member of the team"),
        ("teams.a = { members = ['ana', 'bob'], work_of = 'bob' }", "handed in nothing"),
        ("students.ana.members = ['bob']", "a key of a team"),
    ] {
        course.write("grades/adjustments.toml", format!("\n{second_line}"));
        let printed = course.run("class --problem double --roster roster.csv", 2);
        assert_has(&printed, "adjustments.toml:2:");
        assert_has(&printed, cause);
    }
}
