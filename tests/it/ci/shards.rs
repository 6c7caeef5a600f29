//! `ojudge test --shard`, and the merge.

use serde_json::json;

use super::{case_names, dir, edit, solver};
use crate::support::{SHELL, TestDir, unmeasured};

/// Runs every shard, and gives their reports' names.
fn shards(dir: &TestDir, arguments: &str, count: usize) -> String {
    let run = |index| {
        dir.run(&format!("test {arguments} --shard {index}/{count} --report json={index}.json"));
        format!("{index}.json")
    };
    (1..=count).rev().map(run).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_merges_into_the_whole_run(dir: &TestDir, arguments: &str, count: usize) {
    let whole = dir.run(&format!("test {arguments} --report json"));
    let merged = dir.run(&format!("report {} --report json", shards(dir, arguments, count)));
    assert_eq!(unmeasured(merged.json()), unmeasured(whole.json()));
    assert_eq!(merged.code, whole.code);
}

#[test]
fn merged_shards_are_the_whole_run_all_or_nothing_groups_included() {
    let dir = dir(&[2, 4]);
    for count in [1, 2, 7] {
        assert_merges_into_the_whole_run(&dir, "double main", count);
    }
    assert_eq!(dir.judge("double main")["score"], 20.0);
    assert_merges_into_the_whole_run(&dir, "double main --case each", 2);
}

#[test]
fn cases_are_dealt_in_turn_and_a_shard_may_be_empty() {
    let dir = dir(&[]);
    shards(&dir, "double main", 2);
    assert_eq!(case_names(&dir.read_json("1.json")), ["each/1", "each/10", "whole/4"]);
    assert_eq!(case_names(&dir.read_json("2.json")), ["each/2", "whole/3"]);
    assert_eq!(dir.read_json("2.json")["results"][0]["score"], json!(null));
    dir.run("test double main --shard 6/6").exits(0).says("shard 6/6: 0 of 5 cases");
}

#[test]
fn a_workspace_with_a_reference_that_does_not_compile_is_merged() {
    let dir = dir(&[]);
    dir.write("ojudge.toml", SHELL).write("problems/double/solution.sh", "if then (\n");
    dir.case("cases/echo/1", "1\n", "1\n").write("problems/echo/solution.sh", "cat\n");
    assert_merges_into_the_whole_run(&dir, "", 4);
    dir.run("report 1.json 2.json 3.json 4.json").exits(1).says("CE  compile error, 0 of 100");

    shards(&dir, "double", 4);
    edit(&dir, "3.json", |shard| shard["results"][0]["verdict"] = json!("JE"));
    dir.run("report 1.json 2.json 3.json 4.json").exits(3).says("no score");
}

#[test]
fn a_missing_doubled_or_unfinished_shard_is_an_error() {
    let dir = dir(&[]);
    shards(&dir, "double main", 3);
    dir.run("report 1.json 3.json").exits(2).says("shard 2/3 is missing");
    dir.run("report 2.json").exits(2).says("shards 1/3, 3/3 are missing");
    dir.write("copy.json", dir.read("1.json"));
    dir.run("report 1.json copy.json 3.json").exits(2).says("shard 1/3 is there twice");
    edit(&dir, "copy.json", |shard| shard["interrupted"] = json!(true));
    dir.run("report copy.json 2.json 3.json").exits(2).says("shard 1/3 was interrupted");
    edit(&dir, "1.json", |shard| drop(shard["results"][0]["cases"].as_array_mut().unwrap().pop()));
    dir.run("report 1.json 2.json 3.json").exits(2).says("it is not all of shard 1/3");
}

#[test]
fn a_shard_of_another_run_is_an_error_that_names_the_difference() {
    let dir = dir(&[]);
    shards(&dir, "double main", 2);
    let refuses = |flags: &str, cause: &str| {
        dir.run(&format!("test double main {flags} --report json=other.json"));
        dir.run("report 1.json other.json").exits(2).says(cause);
    };
    refuses("", "it is a whole test, but 1.json is a shard");
    refuses("--shard 2/3", "it is shard 2/3, but 1.json is shard 1/2");
    refuses("--shard 2/2 --case each", "differ in the choice of cases\n");
    refuses("--shard 2/2 --time-limit 9s", "differ in the problem data of double");
    solver(&dir, &[99]);
    refuses("--shard 2/2", "differ in the program for double\n");
    solver(&dir, &[]);
    dir.write("cases/double/each/1.out", "3\n");
    refuses("--shard 2/2", "differ in the problem data of double");
}

#[test]
fn shards_that_inferred_their_time_limit_must_agree_on_it() {
    let dir = dir(&[]);
    dir.write("problems/double/problem.toml", "time_limit = 'auto'");
    assert_merges_into_the_whole_run(&dir, "double main", 2);
    let limit = "the time limit inferred for double (set --time-limit)";
    edit(&dir, "2.json", |shard| shard["shard"]["basis"][limit] = json!("another"));
    dir.run("report 1.json 2.json").exits(2).says(limit);
}

#[test]
fn an_edit_to_the_script_that_a_command_names_is_noticed() {
    let dir = dir(&[]);
    dir.run("test double --shard 1/2 --report json=1.json -- sh main");
    solver(&dir, &[99]);
    dir.run("test double --shard 2/2 --report json=2.json -- sh main");
    dir.run("report 1.json 2.json").exits(2).says("the program for double");
}

#[test]
fn shards_from_different_folders_merge() {
    let [here, there] = [dir(&[3]), dir(&[3])];
    here.run("test double main --shard 1/2 --report json=1.json").exits(0);
    let main = there.path("main");
    let second = there.run(&format!("test double {} --shard 2/2 --report json", main.display()));
    here.write("2.json", second.exits(1).stdout);
    here.run("report 1.json 2.json").exits(1).says("30 of 100 points");
}
