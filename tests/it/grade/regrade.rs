//! What a regrade says about the grades that it replaces.

use serde_json::json;

use super::*;
use crate::support::assert_lacks;

const UNSTABLE: &str = "a regrade gave the same program another verdict";

#[test]
fn a_regrade_says_whose_total_changed_from_what_to_what() {
    let course =
        Course::with(&[("ana.sh", SQUARES), ("bo.sh", RIGHT), ("cy.sh", RIGHT), ("di.sh", RIGHT)]);
    assert_lacks(&course.grade(""), &["changed"]);
    course.write("class/ana.sh", RIGHT).write("class/ed.sh", RIGHT);
    course.write("grades/adjustments.toml", "students.bo.penalty = 5");
    fs::remove_file(course.path("class/di.sh")).unwrap();
    let summary = course.grade("-q");
    assert_has(
        &summary,
        "4 totals changed:\n  di   100 → no grade\n  bo   100 → 95\n  ana  50 → 100\n  ed   no grade → 100\n",
    );
    assert_lacks(&summary, &[UNSTABLE]);
    assert_has(
        &course.overview(),
        "4 totals changed in this regrade di 100 → no grade bo 100 → 95",
    );
    let changes = &course.read_json("grades/results.json")["class"]["changed_totals"];
    assert_eq!(changes[1], json!({"student": "bo", "name": "", "before": 100.0, "after": 95.0}));
    assert_lacks(&course.grade(""), &["changed"]);
}

#[test]
fn merged_shards_say_it_too_and_another_assignment_does_not() {
    let course = Course::with(&[("ana.sh", SQUARES), ("bo.sh", RIGHT)]);
    course.grade("");
    course.write("class/ana.sh", RIGHT);
    for shard in ["1/2", "2/2"] {
        assert_lacks(&course.grade(&format!("--shard {shard}")), &["changed"]);
    }
    let merge = "report grades/shards/1-of-2.json grades/shards/2-of-2.json --out grades";
    course.0.run(merge).exits(0).says("1 total changed:\n  ana  50 → 100");
    assert_lacks(&course.run("class --problem square", 0), &["→"]);
}

#[test]
fn another_verdict_for_the_same_program_is_flagged_until_a_new_run_agrees() {
    let course = Course::with(&[("bo.sh", RIGHT)]);
    let coin = course.path("coin");
    course.write("class/ana.sh", format!("read n; read m <'{}'; echo $((n * m))", coin.display()));
    let grade = |factor: &str, flags: &str| {
        course.write("coin", format!("{factor}\n"));
        course.grade(&format!("--sandbox off {flags}"))
    };
    assert_lacks(&grade("3", ""), &[UNSTABLE]);
    for flags in ["--fresh", ""] {
        assert_has(
            &grade("2", flags),
            &format!("{UNSTABLE} on 3 cases (sample/1 was WA, and is now AC)"),
        );
        assert_has(&course.cell("ana", "notes"), UNSTABLE);
        assert_eq!([course.cell("ana", "total"), course.cell("bo", "notes")], ["100", ""]);
    }
    assert_lacks(&grade("2", "--fresh ana"), &[UNSTABLE]);
}

#[test]
fn a_verdict_that_changes_with_the_problem_is_not_flagged() {
    let course = Course::with(&[("ana.sh", RIGHT)]);
    course.grade("");
    course.write("cases/double/secret/1.out", "5\n");
    let summary = course.grade("");
    assert_has(&summary, "ana  100 → 50");
    assert_lacks(&summary, &[UNSTABLE]);
}
