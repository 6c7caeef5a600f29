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
fn an_own_deadline_goes_by_the_time_in_moodles_worksheet_and_is_never_guessed() {
    let late = "Submitted for grading - 2 days 12 hours late";
    let students = [
        (late, "Thursday, 4 March 2027, 12:10 PM", "03-04", "100"),
        (late, "Thursday, 4 March 2027, 12:50 PM", "03-04", "90"),
        (late, "-", "03-04", ""),
        ("Submitted for grading", "Monday, 1 March 2027, 12:50 PM", "02-27", "70"),
        ("Submitted for grading", "-", "02-27", ""),
        ("Submitted for grading - 1 hour late", "-", "02-27", "70"),
    ];
    let course = Course::new();
    let mut sheet =
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n".to_owned();
    let mut adjustments =
        "late_penalty = '10%/day'\ndue = '2027-03-01 23:59'\ngrace = '15min'\n".to_owned();
    for (id, (status, time, due, _)) in (1..).zip(students) {
        course.write(&format!("class/Ana_{id}_assignsubmission_file/a.sh"), RIGHT);
        sheet += &format!("Participant {id},Ana,{status},,100,\"{time}\"\n");
        adjustments += &format!("[students.{id}]\ndue = '2027-{due} 12:00'\n");
    }
    course.write("sheet.csv", sheet);
    course.write(ADJUSTMENTS, adjustments);
    assert_has(&course.grade("--roster sheet.csv"), "set `days_late`");
    for (id, (.., total)) in (1..).zip(students) {
        assert_eq!(course.cell(&id.to_string(), "total"), total, "{id}");
    }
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

#[test]
fn a_comment_stays_with_unchanged_programs_when_the_cases_change() {
    let course = Course::with(&[
        ("ana/a.sh", "read n; echo $((n % 1000 * 2))"),
        ("bo/a.sh", "read m; echo $((m % 1000 * 2))"),
        ("cy/a.sh", "read n; [ $n = 0 ] || echo $((n % 1000 * 2))"),
    ]);
    let comment = "Mind large numbers.";
    course.write(ADJUSTMENTS, format!("[[mistakes]]\nlike = 'ana'\ncomment = '{comment}'"));
    // The edit of the failed case changes all outputs, and the new case sets cy apart.
    for (case, number) in [("2", 7777), ("2", 8888), ("9", 0), ("2", 9999)] {
        course.write(&format!("cases/double/secret/{case}.in"), format!("{number}\n"));
        course.write(&format!("cases/double/secret/{case}.out"), format!("{}\n", 2 * number));
        course.grade("");
        let notes = ["ana", "bo", "cy"].map(|student| course.cell(student, "notes"));
        assert_eq!(notes, [comment; 3], "{number}");
    }
    course.write("class/cy/a.sh", "echo 0");
    course.grade("");
    assert_lacks(&course.cell("cy", "notes"), &[comment]);
}
