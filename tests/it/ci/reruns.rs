//! `--rerun-failed` and `--repeat`.

use serde_json::json;

use super::{case_names, dir, remove_case, solver};

#[test]
fn only_what_failed_is_run_again_until_nothing_does() {
    let dir = dir(&[2, 4]);
    dir.run("test double main --report json=last.json").exits(1);
    let again = "test double main --rerun-failed last.json --report json=last.json";
    solver(&dir, &[4]);
    dir.run(again).exits(1);
    assert_eq!(case_names(&dir.read_json("last.json")), ["each/2", "whole/4"]);
    solver(&dir, &[]);
    dir.run(again).exits(0);
    let last = dir.read_json("last.json");
    assert_eq!((case_names(&last), &last["results"][0]["score"]), (vec!["whole/4"], &json!(null)));
    dir.run(again).exits(0).says("nothing is run");
}

#[test]
fn failures_that_cannot_be_found_are_no_pass() {
    let dir = dir(&[2]);
    dir.run("test double main --report json=last.json").exits(1);
    dir.case("other/1", "1\n", "2\n");
    dir.run("test other main --rerun-failed last.json").exits(2).says("no case of what is judged");
    remove_case(&dir, "each/2");
    dir.run("test double main --rerun-failed last.json").exits(2).says("can no longer be found");
}

#[test]
fn repeating_exposes_a_verdict_that_varies() {
    let dir = dir(&[]);
    dir.script("main", "read n; [ $n = 3 ] && ! mkdir seen && n=0; echo $((2 * n))");
    let run = dir.run("test double --repeat 3 --report json -- ./main").exits(1);
    let result = &run.json()["results"][0];
    assert_eq!((&result["verdict"], &result["score"]), (&json!("WA"), &json!(30.0)));
    assert_eq!(result["cases"][0]["runs"], json!({"AC": 3}));
    assert_eq!(result["cases"][3]["runs"], json!({"AC": 1, "WA": 2}));
    run.says("the verdict varies: 1 AC, 2 WA in 3 runs").says("--repeat 3 --case whole/3");
}
