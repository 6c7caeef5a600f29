//! Blackboard's and Brightspace's downloads, and which of several uploads counts.

use super::*;

impl Course {
    /// The kinds of the doubts on each result.
    fn doubts(&self) -> Vec<String> {
        let kinds = |result: &Value| {
            let doubts = result["doubts"].as_array().into_iter().flatten();
            doubts.map(|doubt| text(&doubt["kind"])).collect::<Vec<_>>().join(" ")
        };
        self.results().iter().map(kinds).collect()
    }
}

#[test]
fn blackboards_latest_attempt_counts() {
    let course = Course::with(&[
        ("Lab_1_a_lima_attempt_2026-03-01-09-00-00_draft.sh", SQUARES),
        ("Lab_1_a_lima_attempt_2026-03-02-08-00-00_final.sh", RIGHT),
        ("Lab_1_a_lima_attempt_2026-03-02-08-00-00.txt", "Name: Ana Lima (a_lima)\n"),
        ("Lab_1_20240_attempt_2026-03-01-09-00-00_a.sh", RIGHT),
        ("Lab_1_20240_attempt_2026-03-02-09-00-00_a.sh", SQUARES),
        ("Lab_1_20240_attempt_2026-03-03-09-00-00_report.pdf", "%PDF"),
        ("Lab_1_cy_attempt_2026-03-01-09-00-00.txt", "Name: Cy (cy)\nSee my email."),
    ]);
    assert_has(&course.grade(""), "layout: blackboard\n");
    assert_eq!(course.verdicts(), "20240:WA a_lima:AC cy:UNCLEAR");
    assert_eq!(course.cell("a_lima", "name"), "Ana Lima");
    assert_has(&course.cell("20240", "notes"), "the upload of 2026-03-02-09-00-00 counts");
    assert_eq!(course.doubts()[0], "chosen");

    course.write(
        "roster.csv",
        "Last Name\tFirst Name\tUsername\tStudent ID\nChen\tBo\t20240\ts2\nLima\tAna\ta_lima\t\n",
    );
    course.write(
        "grades/adjustments.toml",
        "students.s2.file = 'Lab_1_20240_attempt_2026-03-01-09-00-00_a.sh'",
    );
    course.grade("--roster roster.csv");
    assert_eq!(course.verdicts(), "s2:AC a_lima:AC cy:UNCLEAR");
}

#[test]
fn brightspaces_latest_upload_is_told_by_its_date_or_not_at_all() {
    let course = Course::with(&[
        ("index.html", "<p>"),
        ("1-55 - Ana Lima - Mar 9, 2026 1130 PM/a.sh", SQUARES),
        ("1-55 - Ana Lima - Mar 10, 2026 1215 AM/a.sh", BROKEN),
        ("1-55 - Ana Lima - Mar 10, 2026 900 AM/b.sh", RIGHT),
        ("2-55 - Bo Chen - 1-3-2026 0900/a.sh", RIGHT),
        ("2-55 - Bo Chen - 2-2-2026 0900/a.sh", SQUARES),
        ("3-55 - Cy Diaz - 1-3-2026 0900 - a.sh", RIGHT),
    ]);
    assert_lacks(&course.grade(""), &["index.html` is"]);
    assert_eq!(course.verdicts(), "1:AC 2:UNCLEAR 3:AC");
    assert_has(&course.cell("2", "notes"), "do not tell which upload is the latest");
    course.write("grades/adjustments.toml", "students.2.file = 'a.sh'");
    assert_has(
        &course.run("class --problem double", 2),
        "name one of 2-55 - Bo Chen - 1-3-2026 0900/a.sh, ",
    );
    course.write(
        "grades/adjustments.toml",
        "students.2.file = '2-55 - Bo Chen - 1-3-2026 0900/a.sh'",
    );
    course.write(
        "roster.csv",
        "OrgDefinedId,Last Name,First Name\n#s1,Lima,Ana\n#s3,Diaz,Cy\n#s4,Diaz,Cy\n",
    );
    course.grade("--roster roster.csv");
    assert_eq!(course.verdicts(), "s1:AC s3:MISSING s4:MISSING 2:AC 3:AC");
}

#[test]
fn each_problem_takes_its_own_latest_upload() {
    let course = Course::with(&[
        ("1-55 - Ana - Mar 1, 2026 900 AM/double.sh", RIGHT),
        ("1-55 - Ana - Mar 1, 2026 900 AM/square.sh", RIGHT),
        ("1-55 - Ana - Mar 2, 2026 900 AM/square.sh", SQUARES),
    ]);
    course.run("class", 0);
    assert_eq!(course.verdicts(), "1:AC 1:AC");
}

#[test]
fn a_module_of_an_earlier_upload_counts_if_the_program_imports_it() {
    if !have("python3") {
        return;
    }
    let course = Course::with(&[
        ("1-55 - Ana - Mar 1, 2026 900 AM/twice.py", "def twice(n): return 2 * n"),
        (
            "1-55 - Ana - Mar 1, 2026 905 AM/a.py",
            "from twice import twice\nprint(twice(int(input())))",
        ),
    ]);
    course.grade("");
    assert_eq!(course.verdicts(), "1:AC");
}

#[test]
fn a_header_is_found_under_canvass_name_for_a_copy_and_under_its_own() {
    if !have("gcc") {
        return;
    }
    let main = |header: &str| {
        format!(
            "#include <stdio.h>\n#include \"{header}\"\nint main(void) {{ int n; scanf(\"%d\", &n); printf(\"%d\", TIMES * n); }}"
        )
    };
    let course = Course::with(&[
        ("ana_1_5_main.c", &main("lab.h")),
        ("ana_1_6_lab-5d41402a-bc4b-4a76-b971-9d911017c592.h", "#define TIMES 2"),
        ("bo_2_7_main-1.c", &main("lab-2.h")),
        ("bo_2_8_lab-2.h", "#define TIMES 2"),
    ]);
    course.grade("");
    assert_eq!(course.verdicts(), "1:AC 2:AC");
}

#[test]
fn what_may_hold_the_real_program_casts_a_doubt_and_a_report_does_not() {
    let course = Course::with(&[
        ("ana/draft.sh", SQUARES),
        ("ana/final.tar.gz", ""),
        ("bo/draft.sh", SQUARES),
        ("bo/final.sh.txt", RIGHT),
        ("cy/double/a.sh", SQUARES),
        ("cy/final.sh", RIGHT),
        ("di/a.sh", SQUARES),
        ("di/report.pdf", "%PDF"),
        ("ed/a.sh", SQUARES),
        ("ed/Double.scala", "object Double"),
    ]);
    course.grade("");
    assert_eq!(course.doubts(), ["left_out", "left_out", "chosen", "", "left_out"]);
    assert_has(text(&course.results()[0]["doubts"][0]["cause"]), "final.tar.gz");
}

#[test]
fn an_unanswered_problem_is_unclear_beside_an_archive_that_is_not_opened() {
    let course = Course::with(&[("ana/double.sh", RIGHT), ("ana/rest.7z", "")]);
    course.run("class --missing-zero", 0);
    assert_eq!(course.verdicts(), "ana:AC ana:UNCLEAR");
}
