//! What the pages and the other reports explain: a failure's texts, a total, a group, an excuse.

use std::io::read_to_string;

use super::*;
use crate::html::words;

const GRADEBOOK: &str = "Student,ID,Section,Double (7)\nPoints Possible,,,10\n";

impl Course {
    /// The words of the one page in feedback.zip whose name starts so.
    fn uploaded_page(&self, start: &str) -> String {
        let file = fs::File::open(self.path("grades/feedback.zip")).unwrap();
        let mut zip = zip::ZipArchive::new(file).unwrap();
        let index = zip.file_names().position(|name| name.unwrap().starts_with(start)).unwrap();
        words(&read_to_string(zip.by_index(index).unwrap()).unwrap())
    }
}

#[test]
fn a_public_failure_shows_its_small_texts_whole_and_a_secret_one_none() {
    let course = Course::with(&[("ana.sh", "seq 11 18\n"), ("bo.sh", "exit 3\n")]);
    let cases = r#"
        [cases."sample/list"]
        args = "open.txt"
        files = "open"
        output = "1\n2\n3\n4\n5\n6\n7\n8\n"
        stderr = "counted\n"

        [cases."secret/list"]
        files = "closed"
        output = "hidden answer\n"
        stderr = "hidden remark\n"
    "#;
    course.write("problems/double/problem.toml", format!("{GROUPS}{cases}"));
    course.write("problems/double/open/open.txt", "Mars\nVenus\n");
    course.write("problems/double/open/other.txt", "Pluto\n");
    course.write("problems/double/closed/closed.txt", "hidden file\n");
    course.grade("");

    let ana = words(&course.read("grades/feedback/ana.html"));
    assert_has(&ana, "Expected 1 2 3 4 5 6 7 8 Output 11 12 13 14 15 16 17 18");
    let bo = words(&course.read("grades/feedback/bo.html"));
    assert_has(&bo, "File open.txt Mars Venus Expected 1 2 3 4 5 6 7 8");
    assert_has(&bo, "Expected in standard error counted");
    let secrets = ["hidden answer", "hidden remark", "hidden file", "closed.txt", "15554"];
    assert_lacks(&format!("{ana} {bo}"), &secrets);
    assert_lacks(&bo, &["Pluto"]);
    for secret in secrets {
        assert_has(&course.read("grades/index.html"), secret);
    }

    let run = Run::of(&mut course.0.command("test double class/bo.sh --report gradescope"));
    assert_has(&run.stdout, r"file open.txt:\n  │ Mars\n  │ Venus\nexpected:\n  │ 1\n");
    assert_lacks(&run.stdout, &secrets);
}

#[test]
fn a_moodle_groups_page_bears_the_groups_name() {
    let course = Course::with(&[("Team 1.1_7_assignsubmission_file/a.sh", RIGHT)]);
    let header = "Identifier,Full name,Group,Grade,Maximum grade,Date";
    let rows = "Participant 41,Ana Lima,Team 1.1,,10,-\nParticipant 42,Bo Chen,Team 1.1,,10,-";
    course.write("sheet.csv", format!("{header}\n{rows}\n"));
    course.grade("--roster sheet.csv");
    let page = course.uploaded_page("Team 1 1");
    assert_has(&page, "Feedback for a group Team 1.1 Total 100 / 100");
    assert_lacks(&page, &["Ana Lima", "Bo Chen"]);
}

#[test]
fn a_canvas_groups_page_holds_nothing_of_the_member_under_whom_it_is_filed() {
    let course = Course::with(&[
        ("owls_LATE_1_9001_a.sh", RIGHT),
        ("kowalskiłukasz_3_9002_a.sh", RIGHT),
        ("sorensenbo_4_9003_a.sh", RIGHT),
    ]);
    let rows = "Ana Lima,1,A,\nCy Diaz,2,A,\n\"Kowalski, Łukasz\",3,A,\n\"Sørensen, Bo\",4,A,\n";
    course.write("book.csv", format!("{GRADEBOOK}{rows}"));
    course.write(
        "grades/adjustments.toml",
        "teams.Owls.members = [1, 2]\nstudents.1.comment = 'For Ana alone'",
    );
    assert_lacks(&course.grade("--roster book.csv"), &["group"]);
    let page = course.uploaded_page("owls");
    assert_has(&page, "Feedback for a group Owls");
    assert_lacks(&page, &["Ana"]);
    assert_has(&course.uploaded_page("kowalski"), "Feedback Kowalski, Łukasz 3");
}

#[test]
fn every_report_has_the_sum_the_extension_and_the_excuse() {
    let course = Course::with(&[("limaana_1_9001_a.sh", SQUARES)]);
    course.write("book.csv", format!("{GRADEBOOK}Ana Lima,1,A,\nCy Diaz,2,A,\nYu Ito,3,A,EX\n"));
    let adjustments = "late_penalty = '10%/day'
        manual.style = 10
        teams.Owls = { members = [1, 2], days_late = 2, manual.style = 7 }
        students.2.days_late = 0";
    course.write("grades/adjustments.toml", adjustments);
    let printed = course.grade("--roster book.csv --report markdown=a.md --report junit=a.xml");
    assert_has(&printed, "2 of 3 students graded, 1 excused;");
    assert_has(&course.cell("2", "notes"), "extension");
    let markdown = course.read("a.md");
    assert_has(&markdown, "| 50 | 45.6 | 50 + 7 = 57, less 20% for 2 days = 45.6 |");
    assert_has(&markdown, "| Yu Ito | excused | excused |");
    assert_lacks(&course.read("a.xml"), &["MISSING"]);
}

#[test]
fn a_page_of_several_programs_has_the_failures_first_and_the_rest_folded() {
    let course = Course::with(&[("a.sh", RIGHT), ("b.sh", SQUARES)]);
    for name in ["a", "b"] {
        course.0.run(&format!("test double class/{name}.sh --report json={name}.json"));
    }
    let page = course.0.run("report a.json b.json --report html").stdout;
    let (open, folded) = page.split_once("<h2>Accepted</h2>").unwrap();
    assert_has(open, "class/b.sh");
    assert_lacks(open, &["class/a.sh"]);
    assert_has(folded, "class/a.sh");
    assert_lacks(folded, &["<details open"]);
}
