//! Manual marks, lateness by the day, and the marks file.

use super::*;

const MANUAL: &str = "late_penalty = '10%/day'\n[manual]\nstyle = 10\n'Design doc' = 15\n";

fn course() -> Course {
    let course = Course::with(&[("ana_1_11_a.sh", RIGHT), ("bo_LATE_2_12_a.sh", SQUARES)]);
    let start = "Student,ID,Section,Double (7)\nPoints Possible,,,25\n";
    course.write("book.csv", format!("{start}Ana,1,A,\nBo,2,A,\nCy,3,A,\n"));
    course.write("grades/adjustments.toml", MANUAL);
    course
}

fn totals(course: &Course) -> [String; 3] {
    ["1", "2", "3"].map(|id| course.cell(id, "total"))
}

#[test]
fn a_total_waits_for_its_manual_marks_which_add_to_it_and_to_its_maximum() {
    let course = course();
    let own =
        "[students.1]\nmanual = { style = 7, 'Design doc' = 13 }\n[students.2]\nmanual.style = 0";
    course.write("grades/adjustments.toml", format!("{MANUAL}{own}"));
    assert_has(&course.grade("--roster book.csv"), "no mark yet for Design doc");
    assert_has(&course.read("grades/grades.csv"), "name,double,style,Design doc,total,notes");
    assert_eq!(totals(&course), ["120", "", ""]);
    assert_eq!(course.cell("3", "notes"), "MISSING: nothing handed in");
    assert!(course.read("grades/upload.csv").ends_with("25\r\nAna,1,A,24\r\n"));
    let page = course.read("grades/feedback/1.html");
    ["<b>13</b> / 15", "<b>120</b> / 125", "In Canvas", "<b>24</b> / 25"]
        .iter()
        .for_each(|part| assert_has(&page, part));
    assert_has(&course.read("grades/feedback/2.html"), "not marked yet");
    course.grade("--roster book.csv --missing-zero");
    assert_eq!(totals(&course), ["120", "", "0"]);
}

#[test]
fn a_marks_file_is_read_as_a_spreadsheet_saves_it_and_is_remembered() {
    let course = course();
    let rows = "Ana;'01;7,5;10;;\"Good;\r\nsee me\"\r\n;;;;;\r\nBo;2.0;5;5;3;\r\nGone;99;;;;";
    course.write(
        "marks.csv",
        format!("\u{feff}Week 1\r\nName;Student;Style;design_doc;Days late;Comment\r\n{rows}"),
    );
    course.grade("--roster book.csv");
    assert_has(&course.grade("--roster book.csv --marks marks.csv"), "0 cases run");
    assert_has(&course.grade("--roster book.csv"), "marks.csv");
    assert_eq!(totals(&course), ["117.5", "42", ""]);
    assert_eq!(course.cell("2", "notes"), "3 days late: penalty of 30%");
    assert_has(&course.read("grades/feedback/1.html"), "Good;\nsee me");
    assert_has(&course.read("grades/feedback/2.html"), "3 days late");
    assert!(!course.grade("--roster book.csv --marks /dev/null").contains("by /dev/null"));
    assert_eq!(totals(&course), ["", "", ""]);
}

#[test]
fn marks_that_cannot_be_meant_are_refused_with_their_line() {
    let course = course();
    course.write("grades/adjustments.toml", format!("{MANUAL}[students.2]\nmanual.style = 1"));
    for (sheet, cause) in [
        ("student,style\n1,11", ":2: `style` is 11, but goes from 0 to 10"),
        ("student,style\n1,good", ":2: `style` is `good`"),
        ("student,style\n1,7,5", ":2: the row has more cells"),
        ("student,style\n1,7\n1,8", ":3: `1` has another `style`"),
        ("student,style\n2,7", ":2: `2` has another `style`"),
        ("student,style\n9,7", ":2: there is no student `9`"),
        ("student,style\n,7", ":2: the row has no id"),
        ("student,days_late\n1,-1", ":2: `days_late` is a number of days"),
        ("student,comment\n1,\"open\n2,b", ":2: a cell goes on"),
        ("student,stlye\n1,7", "did you mean `style`?"),
        ("student,style,oral\n1,7,3", ":1: the column `oral` is no manual mark"),
        ("student,style,Style\n1,7,3", ":1: there are two columns"),
        ("who,style\n1,7", ":1: no header row"),
    ] {
        course.write("marks.csv", sheet);
        assert_has(&course.run("class --problem double --marks marks.csv", 2), cause);
    }
    for (second_line, cause) in [
        ("students.1.manual.stlye = 1", "did you mean `style`?"),
        ("students.1.manual.style = 11", "goes from 0 to 10"),
        ("manual.Total = 5", "could not be told from another"),
        ("manual.oral = 0", "worth nothing"),
        ("due = 2026-03-01T23:59:00Z", "without a zone"),
        ("due = 'March 1, 2026'", "write due = \"2026-03-01 23:59\""),
    ] {
        course.write("grades/adjustments.toml", format!("manual.style = 10\n{second_line}"));
        let printed = course.run("class --problem double", 2);
        assert_has(&printed, "adjustments.toml:2:");
        assert_has(&printed, cause);
    }
}

#[test]
fn canvas_tells_no_days_so_there_is_no_total_until_the_teacher_says() {
    let course = course();
    for (own, total, note) in [
        ("", "", "late, and the platform does not say by how many days: set `days_late`"),
        ("days_late = 0", "50", "extension"),
        ("days_late = 1.5", "40", "2 days late: penalty of 20%"),
        ("days_late = 30", "0", "30 days late: penalty of 100%"),
        ("days_late = 2\npenalty = 1", "49", "2 days late: penalty of 1 points"),
    ] {
        course.write(
            "grades/adjustments.toml",
            format!("late_penalty = '10%/day'\n[students.2]\n{own}"),
        );
        assert_eq!(course.grade("").contains("For your attention"), own.is_empty());
        assert_eq!([course.cell("2", "total"), course.cell("2", "notes")], [total, note]);
    }
}

#[test]
fn the_days_come_from_moodles_worksheet_or_from_the_date_of_the_upload_that_counts() {
    let course = Course::with(&[
        ("Ana_1_assignsubmission_file/a.sh", RIGHT),
        ("Hw_2_attempt_2026-03-01-23-59-00_a.sh", RIGHT),
        ("Hw_2_attempt_2026-03-05-10-00-00_report.pdf", "%PDF-"),
        ("3-55 - Cy - Mar 3, 2026 1201 AM/a.sh", RIGHT),
    ]);
    let rows = ["Ana,Submitted for grading - 2 days 3 hours late", "Bo,Submitted", "Cy,Submitted"];
    let rows: String =
        (1..).zip(rows).map(|(id, row)| format!("Participant {id},{row},,10\n")).collect();
    course.write("sheet.csv", format!("Identifier,Full name,Status,Grade,Maximum grade\n{rows}"));
    course.write("grades/adjustments.toml", "late_penalty = '10%/day'\ndue = 2026-03-01");
    course.grade("--roster sheet.csv");
    assert_eq!(totals(&course), ["70", "100", "80"]);
}

#[test]
fn teams_marks_and_lateness_survive_shards_and_a_saved_report() {
    let course = course();
    course.write("mine.toml", format!("{MANUAL}[teams.owls]\nmembers = [2, 3]\ndays_late = 2"));
    fs::remove_file(course.path("grades/adjustments.toml")).unwrap();
    course.write("marks.csv", "student,style,Design doc\n1,1,\nOwls,10,10\n3,0,\n");
    let flags = "--roster book.csv --adjustments mine.toml --marks marks.csv";
    course.grade(flags);
    assert_eq!(totals(&course), ["", "56", "48"]);
    (1..=2).for_each(|index| drop(course.grade(&format!("{flags} --out parts --shard {index}/2"))));
    let merge = "report parts/shards/1-of-2.json parts/shards/2-of-2.json --out parts";
    Run::of(&mut course.0.command(merge)).exits(0);
    Run::of(&mut course.0.command("report grades --out again")).exits(0);
    for file in ["parts/grades.csv", "parts/upload.csv", "again/grades.csv", "again/upload.csv"] {
        assert_eq!(course.read(file), course.read(&format!("grades/{}", &file[6..])), "{file}");
    }
    course.write("marks.csv", "student,style\n1,2\n");
    assert_has(
        &Run::of(&mut course.0.command(merge)).exits(2).stderr,
        "not graded with these marks",
    );
}
