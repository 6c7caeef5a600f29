//! `tests/fixtures/released` is a workspace with a class, a grades folder, a report and shards, all
//! written by version 0.1.0 (commit 68d39bd).

use std::fs;

use serde_json::json;

use super::{assert_keeps, copy_of};
use crate::support::{Run, TestDir, assert_has, repository};

const SQUARES: &str = "problems/double/submissions/wrong_answer/squares.sh";

fn workspace() -> TestDir {
    copy_of("released")
}

fn released(name: &str) -> String {
    fs::read_to_string(repository("tests/fixtures/released").join(name)).unwrap()
}

fn regrade(dir: &TestDir) -> Run {
    let sandbox = if cfg!(target_os = "linux") { "" } else { "--sandbox off" };
    dir.run(&format!("grade class --roster gradebook.csv {sandbox}")).exits(0)
}

/// The penalties, the override, the chosen file and the comment all show in these files.
#[track_caller]
fn assert_same_grades(dir: &TestDir, folder: &str) {
    for name in ["grades.csv", "sources/double/104/final.sh"] {
        assert_eq!(dir.read(&format!("{folder}/{name}")), released(&format!("grades/{name}")));
    }
    let upload = dir.read(&format!("{folder}/upload.csv"));
    for row in ["alima,A,19\r", "tbecker,A,7.2\r", "spena,A,3\r", "lnovak,A,20\r"] {
        assert_has(&upload, row);
    }
    assert_has(&dir.read(&format!("{folder}/feedback/101.html")), "See me in room 12.");
}

#[test]
fn the_workspace_verifies_and_its_generated_cases_are_current() {
    let dir = workspace();
    dir.run("verify").exits(0).says("4 checks passed").never_says("warning");
    dir.run("gen double").exits(0).says("0 files written, 5 unchanged");
}

#[test]
fn every_field_of_a_report_survives_reading() {
    let dir = workspace();
    for name in ["report.json", "grades/results.json"] {
        let read = dir.run(&format!("report {name} --report json")).json();
        assert_keeps(&read, &dir.read_json(name), name);
    }
    for format in ["junit", "markdown", "html", "csv", "gradescope"] {
        let rendered = dir.run(&format!("report report.json --report {format}")).exits(1);
        assert_has(&rendered.stdout, "secret/02");
    }
}

#[test]
fn a_run_today_has_every_field_and_value_of_the_report() {
    let dir = workspace();
    let new = dir.run(&format!("test double {SQUARES} --report json")).exits(1).json();
    let mut old = dir.read_json("report.json");
    old["isolation"] = new["isolation"].clone();
    let [new, old] = [new, old].map(crate::support::unmeasured);
    assert_keeps(&new, &old, "");
}

#[test]
fn the_report_serves_as_a_baseline_and_for_a_rerun() {
    let dir = workspace();
    dir.run(&format!("test double {SQUARES} --baseline report.json"))
        .exits(0)
        .says("nothing got worse; 1 known failure");
    dir.write("four.sh", "echo 4").run("test double four.sh --baseline report.json").exits(1);
    dir.run("test double --rerun-failed report.json").exits(0).says("1 of 1 case");
}

#[test]
fn a_regrade_keeps_the_adjustments_and_knows_its_own_files() {
    let dir = workspace();
    regrade(&dir).says("adjusted by grades/adjustments.toml").never_says("warning");
    assert_same_grades(&dir, "grades");
    assert_eq!(dir.read("grades/adjustments.toml"), released("grades/adjustments.toml"));
    assert!(!dir.path("grades/edited").exists());
}

#[test]
fn a_regrade_finds_adjustments_that_were_named_by_the_flag() {
    let dir = workspace();
    fs::rename(dir.path("grades/adjustments.toml"), dir.path("mine.toml")).unwrap();
    // The file holds an absolute path, so it cannot be a fixture. This is its released form.
    let remembered = json!({ "double": dir.path("mine.toml") });
    dir.write("grades/.ojudge/adjustments.json", remembered.to_string());
    regrade(&dir).says("mine.toml");
    assert_same_grades(&dir, "grades");
}

#[test]
fn the_grades_folder_is_rendered_again_from_its_report() {
    let dir = workspace();
    for folder in ["grades", "elsewhere"] {
        dir.run(&format!("report grades --out {folder}")).exits(0).never_says("warning");
        assert_same_grades(&dir, folder);
    }
}

#[test]
fn shards_of_a_test_merge() {
    let merged = "report shards/test-1.json shards/test-2.json --baseline report.json";
    workspace().run(merged).exits(0).says("WA  2 of 3 cases, 40 of 100 points");
}

#[test]
fn shards_of_a_class_merge_with_the_adjustments_that_they_had() {
    let dir = workspace();
    dir.run("report shards/grade-1.json shards/grade-2.json --out merged").exits(0);
    assert_same_grades(&dir, "merged");
}

#[test]
fn shards_whose_adjustments_cannot_be_compared_leave_an_adjusted_folder_alone() {
    let dir = workspace();
    dir.run("report shards/grade-1.json shards/grade-2.json --out grades")
        .exits(2)
        .says("it is not known whether they were graded with these adjustments")
        .says("name another --out");
    assert_same_grades(&dir, "grades");
}

#[test]
fn a_shard_does_not_merge_with_one_of_today() {
    let dir = workspace();
    let today = dir.run(&format!("test double {SQUARES} --shard 2/2 --report json"));
    dir.write("today.json", &today.stdout);
    dir.run("report shards/test-1.json today.json")
        .exits(2)
        .says("written by another version of ojudge")
        .never_says("differ");
}

#[test]
fn a_digest_of_another_version_does_not_make_two_problems_of_one() {
    let dir = workspace();
    let today = dir.run(&format!("test double {SQUARES} --report json")).json();
    let mut earlier = today.clone();
    earlier["problems"][0]["digest"] = json!("68c5d6361c867aa9fbbe896908508200");
    dir.write("today.json", today.to_string()).write("earlier.json", earlier.to_string());
    dir.run("report earlier.json today.json").exits(2).says("is there twice");
}
