//! Grace, a student's own deadline, free cases, and one comment for a mistake.

use super::*;

const ADJUSTMENTS: &str = "grades/adjustments.toml";

#[test]
fn grace_and_an_own_deadline_hold_for_a_student_alone_or_in_a_team() {
    let course = Course::with(&[
        ("Hw_ana_attempt_2026-03-02-00-14-59_a.sh", RIGHT),
        ("Hw_bo_attempt_2026-03-02-00-15-00_a.sh", RIGHT),
        ("Hw_cy_attempt_2026-03-04-12-00-00_a.sh", RIGHT),
    ]);
    course.write(
        ADJUSTMENTS,
        "late_penalty = '10%/day'\ndue = '2026-03-01 23:59'\ngrace = '15min'\n\
         [teams.owls]\nmembers = ['cy', 'di']\n[students.di]\ndue = '2026-03-04 12:00'",
    );
    course.grade("");
    let totals = ["ana", "bo", "cy", "di"].map(|student| course.cell(student, "total"));
    assert_eq!(totals, ["100", "90", "70", "100"]);
    assert_has(&course.cell("di", "notes"), "due 2026-03-04 12:00");
}

#[test]
fn work_that_canvas_calls_late_has_no_total_while_an_extension_may_cover_it() {
    let course = Course::with(&[("ana_LATE_1_91_a.sh", RIGHT), ("bo_LATE_2_92_a.sh", RIGHT)]);
    course.write(ADJUSTMENTS, "late_penalty = '10%'\n[students.1]\ndue = 2026-03-04");
    assert_has(&course.grade(""), "set `days_late`");
    assert_eq!(["1", "2"].map(|student| course.cell(student, "total")), ["", "90"]);
}

#[test]
fn a_free_case_counts_as_passed_under_every_scoring() {
    let course = Course::with(&[
        ("ana/a.sh", RIGHT),
        ("bo/a.sh", "read n; [ $n = 7777 ] || echo $((n * 2))"),
        ("cy/a.sh", "echo 6"),
        ("di/a.sh", BROKEN),
    ]);
    course.write(ADJUSTMENTS, "free_cases = ['secret/2']");
    for (scoring, totals) in [
        ("each", ["110", "110", "50", "50"]),
        ("all", ["110", "110", "0", "0"]),
        ("max", ["110", "110", "100", "100"]),
    ] {
        course.write(
            "problems/double/problem.toml",
            format!(
                "[[groups]]\nname = 'secret'\npoints = 100\nscoring = '{scoring}'\n\
                 [[groups]]\nname = 'sample'\npoints = 10\nrequires = ['secret']"
            ),
        );
        course.grade("");
        assert_eq!(
            ["ana", "bo", "cy", "di"].map(|id| course.cell(id, "total")),
            totals,
            "{scoring}"
        );
    }
    assert_eq!(course.verdicts(), "ana:AC bo:AC cy:WA di:CE");
    assert_has(&course.read("grades/feedback/bo.html"), "counts as passed for everyone");

    course.write(ADJUSTMENTS, "free_cases = ['secret/22']");
    assert_has(&course.run("class --problem double", 2), "there is no case `secret/22`");
}

#[test]
fn a_comment_on_a_mistake_reaches_its_group_across_shards() {
    let course = Course::with(&[
        ("ana/a.sh", SQUARES),
        ("bo/a.sh", SQUARES),
        // These two have only their failed case in common.
        ("cy/a.sh", "read n; echo $((n % 100 * 2))"),
        ("di/a.sh", "read n; echo $((n % 10 * 2))"),
        ("ed/a.sh", RIGHT),
    ]);
    course.grade("");
    let page = course.read("grades/index.html");
    assert_has(&page, "The same cases fail, in different ways");
    assert_has(&page, "[[mistakes]]\nlike = &quot;cy&quot;\ncomment = &quot;&quot;");

    course.write(
        ADJUSTMENTS,
        "[[mistakes]]\nlike = 'bo'\ncomment = 'That is a square.'\n\
         [[mistakes]]\nlike = 'cy'\ncomment = 'Mind large numbers.'\n\
         [[mistakes]]\nlike = 'ed'\ncomment = 'Mended since.'\n\
         [students.ana]\ncomment = 'See me.'",
    );
    course.grade("--shard 1/2");
    course.grade("--shard 2/2");
    let merge = "report grades/shards/1-of-2.json grades/shards/2-of-2.json --out grades";
    course.0.run(merge).exits(0).says("the comment for those like ed went to no one");
    let notes = ["ana", "bo", "cy", "di", "ed"].map(|student| course.cell(student, "notes"));
    let (square, large) = ("That is a square.", "Mind large numbers.");
    assert_eq!(notes, ["See me.; That is a square.", square, large, large, ""]);
    assert_has(&course.read("grades/feedback/di.html"), large);

    course.write(ADJUSTMENTS, "[[mistakes]]\nlike = 'zoe'\ncomment = 'Who?'");
    assert_has(&course.run("class --problem double", 2), "there is no student `zoe`");
}
