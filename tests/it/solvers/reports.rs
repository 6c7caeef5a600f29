//! Baselines, shards, reruns and annotations, where a problem has several solvers.

use std::fs;

use super::{SUM, report, rows, two_folders};
use crate::support::{Run, unmeasured};

#[test]
fn shards_merge_into_the_whole_run_and_agree_with_its_baseline() {
    let dir = two_folders();
    dir.write("a/other.sh", "echo 3").write("empty/sol.sh", SUM);
    dir.run("test --report json=whole.json").exits(3);
    for part in 1..=4 {
        dir.run(&format!("test --shard {part}/4 --report json={part}.json"));
        dir.run(&format!("test --shard {part}/4 --baseline whole.json")).never_says("gone");
    }
    let merged = dir.run("report 1.json 2.json 3.json 4.json --report json").exits(3).json();
    assert_eq!(unmeasured(merged), unmeasured(dir.read_json("whole.json")));
}

#[test]
fn a_baseline_and_a_rerun_tell_two_solvers_of_one_problem_apart() {
    let dir = two_folders();
    dir.write("a/other.sh", "echo 3").run("test --report json=old.json").exits(1);
    assert_eq!(rows(&report(&dir, "--rerun-failed old.json")), ["a/other.sh a WA 1"]);
    dir.run("test --baseline old.json").exits(0);
    dir.run("test --baseline old.json --only a/sol.sh").exits(0);
    dir.write("a/sol.sh", "echo 3")
        .run("test --baseline old.json")
        .exits(1)
        .says("1 newly failing");
    fs::remove_file(dir.write("a/sol.sh", SUM).path("a/other.sh")).unwrap();
    dir.run("test --baseline old.json").exits(1).says("2 gone");
}

#[test]
fn a_solver_that_could_not_be_judged_is_run_again_in_full() {
    let dir = two_folders();
    dir.write("c/sol.sh", SUM).run("test --report json=old.json").exits(3);
    dir.case("c/1", "1 1\n", "2\n");
    assert_eq!(rows(&report(&dir, "--rerun-failed old.json")), ["c/sol.sh c AC 1"]);
}

#[test]
fn annotations_are_on_the_solvers_files() {
    let dir = two_folders();
    dir.write("a/sol.sh", "echo 3").write("empty/sol.sh", SUM);
    let mut command = dir.command("test");
    command
        .current_dir(dir.path("b"))
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", dir.path(""));
    Run::of(&mut command).says("::error file=a/sol.sh,").says("::error file=empty/sol.sh,");
}
