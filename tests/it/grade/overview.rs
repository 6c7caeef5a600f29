//! What index.html holds. How it behaves is tested in a browser, in tests/browser.

use regex::Regex;

use super::*;
use crate::html::words;
use crate::support::assert_lacks;

impl Course {
    /// The words of index.html's table row for the student in this place.
    fn row(&self, place: usize) -> String {
        let page = self.read("grades/index.html");
        let (_, rest) = page.split_once(&format!("<tr data-student=\"{place}\">")).unwrap();
        words(rest.split_once("</tr>").unwrap().0)
    }

    /// The words of index.html without the students' work, and without the lines to paste.
    pub(super) fn overview(&self) -> String {
        let offer = Regex::new("(?s)<summary>Write one comment.*?</details>").unwrap();
        let page = self.read("grades/index.html");
        words(&offer.replace_all(page.split_once("<dialog").unwrap().0, ""))
    }
}

#[test]
fn an_empty_grade_is_never_shown_as_zero() {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", BROKEN), ("cy/a.pdf", "%PDF")]);
    course.write("class/ed.sh", SQUARES).write("roster.csv", "student\nana\nbo\ncy\ndi\n");
    course.grade("--roster roster.csv");
    assert_eq!(course.row(0), "ana ana AC 100 100");
    assert_eq!(course.row(1), "bo bo CE 0 0 CE: does not compile");
    assert_has(&course.row(2), "cy cy UNCLEAR – – UNCLEAR: ");
    assert_eq!(course.row(3), "di di MISSING – – MISSING: nothing handed in");
    assert_eq!(course.row(4), "ed ed WA 50 50 not on the roster");
    let overview = course.overview();
    assert_has(&overview, "Graded 3 / 5 Mean total 50 / 100 Median 50 / 100");
    assert_has(&overview, "attention UNCLEAR 1 not on roster 1 MISSING 1 CE 1");
    assert_has(&overview, "2 without a grade");
    assert_has(&overview, "sample/1 50% 1/2 secret/1 100% 2/2 secret/2 50% 1/2");
    assert_has(&course.read("grades/index.html"), "From 0% to under 10%: 1 student\"");
}

#[test]
fn points_that_the_teacher_set_are_marked_and_settle_the_student() {
    let course = Course::with(&[("bo.sh", BROKEN)]);
    course.write("grades/adjustments.toml", "students.bo.points = 15");
    course.grade("");
    assert_has(&course.row(0), "bo bo CE 15 * 15 ");
    assert_has(&course.overview(), "Needs your attention Nothing");
}

#[test]
fn only_those_with_the_same_wrong_outputs_are_grouped_and_given_the_mistake() {
    let triples = "read n; echo $((n == 2 ? 4 : n * 3))";
    let course = Course::with(&[
        ("ana.sh", SQUARES),
        ("bo.sh", "read x; echo $((x * x))"),
        ("cy.sh", triples),
        ("di.sh", "exit 1"),
        ("ed.sh", "exit 1"),
    ]);
    let known = format!("# Squares it.\n{SQUARES}");
    course.write("problems/double/submissions/wrong_answer/a.sh", known);
    course.grade("");
    assert_has(
        &course.overview(),
        "2 students Looks like: Squares it. Fails like wrong_answer/a.sh , perhaps for another reason. \
         WA sample/1, secret/2 ana bo \
         2 students The same exit code exited with code 1 RE sample/1, secret/1, secret/2 di ed Pass rate",
    );
    assert_has(&course.row(2), "cy cy WA 50 50 none of the 5 programs that ran passes the cases");
}

#[test]
fn crashes_are_alike_only_by_their_cause() {
    let crash = |words: &str| format!("echo \"{words}\" >&2; exit 1");
    let course = Course::with(&[
        ("ana.sh", &crash("NameError: name 'a' is not defined")),
        ("bo.sh", &crash("NameError: name 'b' is not defined")),
        ("cy.sh", &crash("ImportError: no module")),
        ("di.sh", &crash("EOFError: in line 2")),
        ("ed.sh", "exit 1"),
    ]);
    let known = format!("# Reads too far.\n{}", crash("EOFError: in line 7"));
    course.write("problems/double/submissions/run_time_error/a.sh", known);
    course.grade("");
    assert_has(
        &course.overview(),
        "secret/2 ana bo 2 students All cases fail, in different ways RE sample/1, secret/1, secret/2 \
         cy ed 1 student Looks like: Reads too far.",
    );
    let is_named = |place| course.row(place).contains("Reads too far");
    assert_eq!([0, 1, 2, 3, 4].map(is_named), [false, false, false, true, false]);
}

#[test]
fn a_group_is_named_by_its_exception_or_its_compile_error() {
    let crash = |input, name| {
        format!(
            "read n; [ $n != {input} ] || {{ echo \"KeyError: '{name}'\" >&2; exit 1; }}; echo $((n * 2))"
        )
    };
    let course = Course::with(&[
        ("ana.sh", &crash(2, "a")),
        ("bo.sh", &crash(3, "b")),
        ("ed.sh", &format!("echo n?; {RIGHT}")),
        ("flo.sh", &format!("echo Number:; {RIGHT}")),
        ("cy.sh", BROKEN),
        ("di.sh", &format!("\n{BROKEN}")),
    ]);
    course.grade("");
    assert_has(&course.overview(), "2 students KeyError: … as in: KeyError: 'a' ana bo");
    assert_has(&course.overview(), "2 students Does not compile: ");
    assert_has(
        &course.overview(),
        "2 students Nearly right: only the text before the answer differs",
    );
}

#[test]
fn what_students_share_is_stored_once() {
    let course = Course::with(&[("ana.sh", SQUARES), ("bo.sh", SQUARES), ("cy.sh", "echo 1")]);
    course.grade("");
    let page = course.read("grades/index.html");
    for shared in ["<code>7777</code>", "echo $((n * n))", "<mark>60481729</mark>"] {
        assert_eq!(page.matches(shared).count(), 1, "{shared}");
    }
}

#[test]
fn names_sources_outputs_and_comments_stay_text() {
    let hostile = "# </script><script>x()</script><!-- \x1b[2J \u{202e}\n\
                   printf '<img src=x>\\000\\n'; echo '</pre><iframe>' >&2";
    let course = Course::with(&[("<script>x.sh", hostile), ("ana/<u>.sh", "<img (")]);
    course.write("roster.csv", "student,name\nana,\"\"\" onclick=\"\"x()\"\"><script>\"\n");
    course.write("grades/adjustments.toml", "students.ana.comment = '<iframe>\t&lt;'");
    course.grade("--roster roster.csv");
    for (name, own_scripts) in [("index", 2), ("feedback/ana", 0), ("feedback/_script_x", 0)] {
        let page = course.read(&format!("grades/{name}.html"));
        assert_lacks(&page, &["<img", "<iframe", "<u>", "<!-- \\", "\" onclick", "\x1b", "\0"]);
        assert_lacks(&page, &["\u{202e}", r"\u0000", r"\u001b"]);
        assert_eq!(["<script", "</script"].map(|tag| page.matches(tag).count()), [own_scripts; 2]);
        assert_has(&page, "&lt;script&gt;");
    }
    assert_has(&course.read("grades/feedback/ana.html"), "&lt;iframe&gt; &amp;lt;");
    assert_has(&course.read("grades/feedback/_script_x.html"), r"&lt;img src=x&gt;\x00");
}

#[test]
fn the_html_report_of_a_class_is_its_index_and_regrading_changes_no_page() {
    let course = Course::with(&[("lima_11_900_a.sh", SQUARES), ("chen_12_901_a.sh", RIGHT)]);
    let pages = || {
        ["index.html", "feedback/11.html", "feedback.zip"]
            .map(|name| fs::read(course.path("grades").join(name)).unwrap())
    };
    course.grade("");
    let before = pages();
    course.grade("--report html=copy.html");
    assert!(before == pages());
    assert_eq!(course.read("copy.html"), course.read("grades/index.html"));
    course.0.run("report grades/results.json --report html=saved.html").exits(0);
    assert_eq!(course.read("saved.html"), course.read("grades/index.html"));
}
