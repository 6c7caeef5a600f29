//! What a student's page shows, what it never does, and the zip for the platforms.

use std::io::Read;

use super::*;
use crate::html::words;
use crate::support::assert_lacks;

/// The input and the answer of the case `secret/2`.
const SECRETS: [&str; 2] = ["7777", "15554"];

impl Course {
    fn feedback(&self, student: &str) -> String {
        self.read(&format!("grades/feedback/{student}.html"))
    }

    fn check_with(&self, checker: &str) {
        self.write("problems/double/checker.sh", checker);
    }

    /// Each entry's name and content.
    fn feedback_zip(&self) -> Vec<(String, String)> {
        let file = fs::File::open(self.path("grades/feedback.zip")).unwrap();
        let mut zip = zip::ZipArchive::new(file).unwrap();
        let entries = 0..zip.len();
        let entry = |index| {
            let (mut entry, mut content) = (zip.by_index(index).unwrap(), String::new());
            entry.read_to_string(&mut content).unwrap();
            (String::from_utf8(entry.name_raw().to_vec()).unwrap(), content)
        };
        entries.map(entry).collect()
    }
}

#[test]
fn every_case_has_its_verdict_and_points_and_a_public_one_its_evidence() {
    let course = Course::with(&[("ana.sh", &format!("echo thinking >&2; {SQUARES}"))]);
    course.write("grades/adjustments.toml", "[students.ana]\npenalty = 5\ncomment = 'See me.'");
    course.grade("");
    let page = words(&course.feedback("ana"));
    assert_has(
        &page,
        "Penalty −5 Total 45 / 100 50, less a penalty of 5 = 45 From your teacher See me.",
    );
    assert_has(&page, "WA sample/1 public 0 / 0");
    assert_has(&page, "1 − 6 1 + 9 Input 3 Standard error thinking");
    assert_has(&page, "WA secret/2 0 / 50 AC secret/1 50 / 50");
}

#[test]
fn a_program_can_spell_out_no_secret_input() {
    let course = Course::with(&[
        ("echoes.sh", "read n; echo \"in $n\"; echo \"err $n\" >&2"),
        ("exits.sh", "read n; exit $((n % 100))"),
        ("names.sh", "read n; touch \"file$n\""),
    ]);
    course.grade("");
    let index = course.read("grades/index.html");
    for (student, public, secret) in [
        ("echoes", "err 3", "err 7777"),
        ("exits", "code 3", "code 77"),
        ("names", "file3", "file7777"),
    ] {
        assert_has(&index, secret);
        let page = course.feedback(student);
        assert_has(&page, public);
        assert_lacks(&page, &[secret, SECRETS[0], SECRETS[1]]);
        // Nor by its time and memory, which only the public case has.
        assert_eq!(page.matches("<small></small>").count(), 2);
    }
    let digest = course.results()[0]["cases"][2]["output_digest"].clone();
    assert_lacks(&course.feedback("echoes"), &[text(&digest)]);
}

#[test]
fn a_checkers_words_are_shown_for_public_cases_only() {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", SQUARES)]);
    course.check_with("echo \"wanted $(cat $3)\" >&2; cmp -s $2 $3");
    course.grade("");
    assert_has(&course.read("grades/index.html"), "wanted 15554");
    for student in ["ana", "bo"] {
        assert_has(&course.feedback(student), "wanted 6");
        assert_lacks(&course.feedback(student), &["wanted 4", "wanted 15554"]);
    }
}

#[test]
fn an_interaction_is_shown_for_public_cases_only_and_the_judges_message_never() {
    let course = Course::with(&[("ana.sh", "read n; echo no")]);
    course.write("problems/double/problem.toml", format!("[check]\nprotocol = 'kattis'\n{GROUPS}"));
    course.write(
        "problems/double/interactor.sh",
        "cat $1; read reply; echo \"hint $(cat $2)\" > $3teammessage.txt
         echo 'for judges' > $3judgemessage.txt; exit 43",
    );
    course.grade("");
    for shown in ["&lt; 7777", "hint 15554", "for judges"] {
        assert_has(&course.read("grades/index.html"), shown);
    }
    let page = course.feedback("ana");
    assert_has(&page, "&lt; 3\n&gt; no");
    assert_has(&page, "hint 6");
    assert_lacks(&page, &["for judges", SECRETS[0], SECRETS[1]]);
}

#[test]
fn partial_credit_and_a_pass_that_earns_nothing_are_explained() {
    let course = Course::with(&[("ana.sh", SQUARES)]);
    course.check_with("cmp -s $2 $3 || { echo points 0.25 >&2; exit 7; }");
    course.grade("");
    assert_has(&words(&course.feedback("ana")), "WA secret/2 25% credit 12.5 / 50");
    course.check_with("cmp -s $2 $3");
    course.write("problems/double/problem.toml", format!("{GROUPS}scoring = 'all'"));
    course.grade("");
    assert_has(&words(&course.feedback("ana")), "AC secret/1 points depend on other cases 0 / 50");
}

#[test]
fn a_judge_error_shows_no_cause_and_no_zero() {
    for checker in ["echo 'the key is 15554' >&2; exit 9", "if 15554 then ("] {
        let course = Course::with(&[("ana.sh", RIGHT)]);
        course.check_with(checker);
        course.run("class --problem double", 3);
        assert_has(&course.read("grades/index.html"), "the checker");
        let page = course.feedback("ana");
        assert_lacks(&page, &["checker", SECRETS[1]]);
        assert_has(&words(&page), "Total not graded double – / 100 JE judge error");
    }
}

#[test]
fn a_page_says_nothing_of_other_students_or_of_known_mistakes() {
    let course = Course::with(&[
        ("zelda.sh", SQUARES),
        ("yusuf.sh", SQUARES),
        ("xavier.sh", BROKEN),
        ("wanda.sh", BROKEN),
    ]);
    let known = format!("# Squares it.\n{SQUARES}");
    course.write("problems/double/submissions/wrong_answer/a.sh", known);
    course.write("grades/adjustments.toml", "students.zelda.comment = 'Copied?'");
    course.grade("");
    assert_lacks(&course.feedback("yusuf"), &["zelda", "xavier", "wanda", "Copied", "Squares it"]);
    // Equal sources are built once.
    for (student, twin) in [("xavier", "wanda"), ("wanda", "xavier")] {
        assert_has(&words(&course.feedback(student)), &format!("compiler's message {student}.sh"));
        assert_lacks(&course.feedback(student), &[twin]);
    }
}

#[test]
fn a_page_goes_when_its_student_does_and_a_plain_class_has_no_zip() {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", RIGHT)]);
    course.grade("");
    fs::remove_file(course.path("class/bo.sh")).unwrap();
    course.grade("");
    let exists = |name: &str| course.path("grades").join(name).exists();
    assert_eq!(
        ["feedback/ana.html", "feedback/bo.html", "feedback.zip"].map(exists),
        [true, false, false]
    );
}

#[test]
fn the_zip_has_each_students_own_page_under_the_platforms_name() {
    for (files, names) in [
        (
            ["lima_11_900_a.sh", "chen_LATE_12_901_a.sh"],
            ["lima_11_900_feedback.html", "chen_12_901_feedback.html"],
        ),
        (
            ["Ana Lima_11_assignsubmission_file/a.sh", "张伟_12_assignsubmission_file_a.sh"],
            [
                "Ana Lima_11_assignsubmission_file_/feedback.html",
                "张伟_12_assignsubmission_file_/feedback.html",
            ],
        ),
    ] {
        let course = Course::with(&[(files[0], RIGHT), (files[1], SQUARES)]);
        assert_has(&course.grade(""), "feedback.zip");
        let pages = ["11", "12"].map(|student| course.feedback(student));
        let expected: Vec<_> = names.map(str::to_owned).into_iter().zip(pages).collect();
        assert!(course.feedback_zip() == expected, "{files:?}");
    }
}

#[test]
fn the_compilers_warnings_reach_both_pages_and_its_command_only_the_teachers() {
    if !crate::support::have("gcc") {
        return;
    }
    let course = Course::with(&[("ana.c", "#warning look here\nint main(void) { return 0; }")]);
    course.grade("");
    let (own, teachers) = (words(&course.feedback("ana")), course.read("grades/index.html"));
    assert_has(&own, "The compiler's warnings ana.c:1:2: warning: #warning look here");
    assert_lacks(&own, &["-O2"]);
    assert_has(&teachers, "warning: #warning look here");
    assert_has(&teachers, "-O2");
}
