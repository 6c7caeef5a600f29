//! `[objective]` and `--max-loss`.

use serde_json::{Value, json};

use crate::support::{TestDir, assert_has, assert_lacks};

/// The problem `pack`, whose inputs 1, 2 and 3 have no answers.
pub fn dir(direction: &str) -> TestDir {
    let dir = TestDir::new();
    let manifest = format!("[objective]\ndirection = '{direction}'\npattern = 'Score = (\\S+)'\n");
    dir.write("pack/problem.toml", manifest);
    for number in 1..=3 {
        dir.write(&format!("pack/{number}.in"), format!("{number}\n"));
    }
    dir
}

/// A solver that prints these values, for the inputs in order.
pub fn solver(dir: &TestDir, name: &str, values: &str) {
    dir.script(name, &format!("read n; set -- {values}; shift $((n - 1)); echo Score = $1"));
}

/// Of each case, then the total.
fn values(result: &Value) -> Value {
    let all = result["cases"].as_array().unwrap().iter().chain([result]);
    all.map(|scored| scored.get("objective").unwrap().clone()).collect()
}

#[test]
fn every_format_has_each_value_and_the_total() {
    let dir = dir("max");
    solver(&dir, "main", "1111 -2222.5 4444");
    dir.run("test pack main --report json=run.json")
        .exits(0)
        .says("-2222.5")
        .says("objective 3332.5");
    assert_eq!(
        values(&dir.read_json("run.json")["results"][0]),
        json!([1111.0, -2222.5, 4444.0, 3332.5])
    );
    for format in ["junit", "markdown", "csv", "html"] {
        let page = dir.run(&format!("report run.json --report {format}")).exits(0).stdout;
        ["1111", "-2222.5", "3332.5"].iter().for_each(|value| assert_has(&page, value));
    }
}

#[test]
fn a_student_sees_the_values_of_public_cases_only() {
    let dir = dir("max");
    dir.write("pack/sample/4.in", "4\n");
    solver(&dir, "main", "1111 0 0 4444");
    let page = dir.run("test pack main --report gradescope").exits(0).stdout;
    assert_has(&page, "Objective: 4444");
    assert_lacks(&page, &["1111", "5555"]);
}

#[test]
fn a_failure_leaves_no_total_and_a_pass_without_a_value_is_a_judge_error() {
    let dir = dir("min");
    dir.script("main", "read n; echo Score = $n >&2; [ $n != 2 ]");
    assert_eq!(values(&dir.judge("pack main")), json!([1.0, null, 3.0, null]));
    solver(&dir, "main", "1 nan");
    let run = dir.run("test pack main").exits(3);
    run.says("finds `nan`, which is no number").says("matches nothing in the output");
}

#[test]
fn with_a_checker_only_its_words_count() {
    let dir = dir("max");
    let checker = "read n <$1; seq 100; echo Score = $((n * $(wc -l <$2))); [ $n != 3 ]";
    dir.script("pack/checker", checker).script("main", "echo Score = 999; echo");
    assert_eq!(values(&dir.judge("pack main --lenient")), json!([2.0, 4.0, null, null]));
    dir.script("pack/checker", "exit 0");
    dir.run("test pack main --lenient").exits(3).says("matches nothing that the checker said");
}

#[test]
fn an_interactor_gives_the_value() {
    let dir = dir("min");
    dir.script("pack/interactor", "cat $1; read reply; echo Score = $reply >&2");
    dir.script("main", "read n; echo ${n}0");
    assert_eq!(values(&dir.judge("pack main --lenient")), json!([10.0, 20.0, 30.0, 60.0]));
}

#[test]
fn only_the_total_is_gated_and_only_in_its_direction() {
    for (direction, lower, higher) in [("max", 1, 0), ("min", 0, 1)] {
        let dir = dir(direction);
        let judge = |values, flags: &str| {
            solver(&dir, "main", values);
            dir.run(&format!("test pack main {flags}"))
        };
        judge("100 400 500", "--report json=old.json").exits(0);
        judge("50 450 500", "--baseline old.json").exits(0).says("worse value").says("same total");
        judge("100 400 495", "--baseline old.json").exits(lower).says("was 1000, now 995: 0.5%");
        judge("100 400 505", "--baseline old.json --max-loss 0.5%").exits(0);
        judge("100 400 506", "--baseline old.json --report json=new.json").exits(higher);
        dir.run("report new.json --baseline old.json --max-loss 0.5%").exits(higher);
        dir.run("report new.json --baseline old.json --max-loss 1%").exits(0);
    }
}

#[test]
fn a_new_case_does_not_hide_a_loss() {
    let dir = dir("max");
    solver(&dir, "main", "10 10 10");
    dir.run("test pack main --report json=old.json").exits(0);
    dir.write("pack/4.in", "4\n");
    solver(&dir, "main", "10 10 9 100");
    dir.run("test pack main --baseline old.json").exits(1).says("was 30, now 29");
}

#[test]
fn a_baseline_without_values_does_not_pass_in_silence() {
    let dir = dir("max");
    let manifest = dir.read("pack/problem.toml");
    dir.write("pack/problem.toml", "");
    (1..=3).for_each(|number| _ = dir.write(&format!("pack/{number}.out"), "Score = 7\n"));
    solver(&dir, "main", "7 7 7");
    dir.run("test pack main --report json=old.json").exits(0);
    dir.write("pack/problem.toml", manifest);
    dir.run("test pack main --baseline old.json").exits(1).says("has no values of the objective");
}

#[test]
fn shards_are_gated_on_their_sum_when_they_are_merged() {
    let dir = dir("max");
    solver(&dir, "main", "100 100 100");
    dir.run("test pack main --report json=old.json").exits(0);
    for (now, total, exit_code) in [("50 160 100", 310.0, 0), ("50 140 100", 290.0, 1)] {
        solver(&dir, "main", now);
        for part in 1..=2 {
            let flags = format!("--shard {part}/2 --report json={part}.json --max-loss 1%");
            let run = dir.run(&format!("test pack main --baseline old.json {flags}"));
            run.exits(0).says("totals are compared when the shards are merged");
        }
        let merged = dir.run("report 1.json 2.json --report json").exits(exit_code).json();
        assert_eq!(merged["results"][0]["objective"], total);
        let expected = json!({"direction": "max", "before": 300.0, "after": total});
        assert_eq!(merged["baseline"]["totals"][0]["objective"], expected);
    }
}

#[test]
fn the_last_value_counts_in_the_middle_of_a_long_standard_error() {
    let dir = crate::support::TestDir::new();
    let settings = "[objective]\ndirection = 'min'\npattern = 'Score = ([0-9]+)'";
    dir.write("p/problem.toml", settings).write("p/1.in", "1");
    dir.script("solver", "exec >&2; echo Score = 5; seq 20000; echo Score = 900; seq 20000");
    assert_eq!(dir.judge("p solver")["objective"], 900.0);
}

#[test]
fn a_relative_total_shows_what_a_large_case_would_hide() {
    let dir = dir("min");
    let summed = dir.read("pack/problem.toml");
    solver(&dir, "old", "10 10 10000");
    solver(&dir, "new", "30 30 9700");
    dir.run("test pack old --report json=sum.json").exits(0);
    dir.run("test pack new --baseline sum.json").exits(0).says("better total");

    dir.write("pack/problem.toml", format!("{summed}total = 'relative'"));
    dir.run("test pack old --baseline sum.json --report json=old.json").exits(0);
    for part in 1..=2 {
        let flags = format!("--baseline old.json --shard {part}/2 --report json={part}.json");
        dir.run(&format!("test pack new {flags}")).exits(0);
    }
    for line in [
        "test pack new --baseline old.json",
        "test pack new --against old --budget 1ms",
        "report 1.json 2.json",
    ] {
        dir.run(line).exits(1).says("the mean case is 132.33% worse");
    }
    dir.run("test pack new --baseline old.json --max-loss 133%").exits(0);
    dir.write("pack/problem.toml", summed);
    dir.run("test pack new --baseline old.json").exits(1).says("no longer relative");
}
