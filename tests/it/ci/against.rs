//! `--against`. The statistics have seeded tests of their own, so the programs here differ plainly.
//!
//! No outcome here depends on how long a round takes. A gate without a budget gets its rounds however
//! slow they are, `--budget 1h` never ends first, and `--budget 1ms` always does.

use serde_json::json;

use super::{dir, objectives, solver};
use crate::support::TestDir;

/// Many times the CPU time of the shell's start, on any machine.
const WORK: &str = "i=0; while [ $i -lt 15000 ]; do i=$((i + 1)); done";

fn with_quick_and_slow() -> TestDir {
    let dir = TestDir::with_sum();
    dir.script("quick", "echo 3").script("slow", &format!("{WORK}; echo 3"));
    dir
}

#[test]
fn a_slower_program_fails_only_under_a_limit_and_a_faster_one_never() {
    let dir = with_quick_and_slow();
    let run = dir.run("test sum slow --against quick --max-slowdown 1.25x --report json=run.json");
    run.exits(1).says("against quick").says("times as long (").says("worse: 1 slower");
    let report = dir.read_json("run.json");
    let time = &report["baseline"]["totals"][0]["time"];
    let figures = ["low", "ratio", "high"].map(|field| time[field].as_f64().unwrap());
    assert!(figures[0] > 1.25 && figures.is_sorted(), "{time}");
    assert_eq!(report["results"].as_array().unwrap().len(), 1);
    for format in ["junit", "markdown", "csv", "html"] {
        dir.run(&format!("report run.json --report {format}")).exits(1).says("times as long (");
    }
    dir.run("test sum slow --against quick --budget 1h").exits(0).says("slower");
    dir.run("test sum quick --against slow --max-slowdown 1.25x").exits(0).says("faster");
}

#[test]
fn a_budget_that_ends_first_lets_only_a_program_pass_that_seems_fast_enough() {
    let dir = with_quick_and_slow();
    let run = dir.run("test sum quick --against slow --max-slowdown 2x --budget 1ms");
    run.exits(0).says("too few for an interval").says("nothing got worse; 1 undecided");
    let run = dir.run("test sum slow --against quick --max-slowdown 2x --budget 1ms");
    run.exits(1).says("worse: 1 slower");
}

#[test]
fn shards_are_gated_when_they_are_merged() {
    let dir = with_quick_and_slow();
    dir.case("sum/2", "2 1\n", "3\n");
    for part in 1..=2 {
        let flags = format!("--shard {part}/2 --report json={part}.json");
        dir.run(&format!("test sum slow --against quick --max-slowdown 1.25x {flags}")).exits(0);
    }
    dir.run("report 1.json 2.json").exits(1).says("worse: 1 slower");
    dir.run("test sum slow --against slow --max-slowdown 1.25x --shard 2/2 --report json=2.json --budget 1ms");
    dir.run("report 1.json 2.json").exits(2).says("they differ in the old slow");
}

#[test]
fn verdicts_are_compared_as_with_a_baseline() {
    let dir = dir(&[2]);
    dir.write("old", dir.read("main"));
    dir.run("test double main --against old --budget 1ms --fail-fast")
        .exits(0)
        .says("1 known failure");
    solver(&dir, &[3]);
    let run = dir.run("test double main --against old --budget 1ms").exits(1);
    run.says("newly passes").says("worse: 1 newly failing");
}

#[test]
fn a_failure_in_a_later_round_counts() {
    let dir = with_quick_and_slow();
    let run = dir.run(
        "test sum --against quick --budget 1h -- sh -c 'echo >>count; [ $(wc -l <count) != 4 ] && echo 3'",
    );
    run.exits(1).says("the verdict varies: 3 AC, 1 RE").says("1 newly failing");
}

#[test]
fn an_objective_is_gated_against_the_old_program() {
    let dir = objectives::dir("max");
    objectives::solver(&dir, "old", "100 400 500");
    objectives::solver(&dir, "new", "90 405 500");
    dir.run("test pack new --against old --budget 1ms").exits(1).says("was 1000, now 995");
    dir.run("test pack new --against old --budget 1ms --max-loss 1%").exits(0);
    objectives::solver(&dir, "old", "100");
    dir.run("test pack new --against old --budget 1ms").exits(1).says("the old program is JE");
}

#[test]
fn a_checkout_holds_the_old_references_and_its_own_cases() {
    let dir = TestDir::new();
    for id in ["kept", "added"] {
        dir.case(&format!("cases/{id}/1"), "", "3\n")
            .script(&format!("problems/{id}/solution"), "echo 4");
    }
    dir.script("base/problems/kept/solution", "echo 3").case("base/cases/kept/1", "", "3\n");
    let report = dir.run("test --against base --budget 1ms --report json").exits(1).json();
    let changes = report["baseline"]["changes"].as_array().unwrap().iter();
    let changes: Vec<_> =
        changes.map(|change| json!([change["kind"], change["problem"]])).collect();
    assert_eq!(
        json!(changes),
        json!([["newly_fails", "kept"], ["new", "added"], ["undecided", "kept"]])
    );
    dir.run("test --against cases").exits(2).says("holds none of the programs");
}

#[test]
fn a_checkout_builds_and_runs_its_own_solvers_and_commands() {
    let dir = objectives::dir("max");
    let table = "files = '*.sh'\nproblem = 'pack'\nbuild = 'cp a.sh built'\nrun = 'sh built'";
    dir.write("ojudge.toml", format!("[[solvers]]\n{table}"));
    objectives::solver(&dir, "a.sh", "1 2 3");
    objectives::solver(&dir, "base/a.sh", "1 2 4");
    for arguments in ["", "a.sh", "pack -- sh a.sh"] {
        let run = dir.run(&format!("test --against base --budget 1ms {arguments}"));
        run.exits(1).says("was 7, now 6");
    }
    dir.run("test a.sh --against base/a.sh --budget 1ms").exits(1).says("was 7, now 6");
}

#[test]
fn an_old_program_that_cannot_run_is_an_error() {
    let dir = with_quick_and_slow();
    dir.write("ojudge.toml", crate::support::SHELL).write("old.sh", "if");
    dir.run("test sum quick --against old.sh").exits(2).says("is CE, so nothing can be compared");
    dir.run("test sum quick --against absent").exits(2).says("absent");
}
