//! `--baseline` and `--max-slowdown`.

use serde_json::json;

use super::{add_case, dir, edit, remove_case, solver};
use crate::support::TestDir;

/// With the run of a solver that is wrong for these inputs saved as `old.json`.
fn with_baseline(wrong: &[u32]) -> TestDir {
    let dir = dir(wrong);
    dir.run("test double main --report json=old.json").exits(i32::from(!wrong.is_empty()));
    dir
}

/// The changes in verdicts as `kind case`, with `!` for those that are worse.
#[track_caller]
fn changes(dir: &TestDir, command: &str, exit_code: i32) -> Vec<String> {
    let report = dir.run(&format!("{command} --baseline old.json --report json"));
    let report = report.exits(exit_code).json();
    let changes = report["baseline"]["changes"].as_array().unwrap().iter();
    let changes = changes.filter(|change| change["kind"] != "slower").map(|change| {
        let [kind, case] = ["kind", "case"].map(|field| change[field].as_str().unwrap());
        format!("{kind} {case}{}", if change["worse"] == true { "!" } else { "" })
    });
    changes.collect()
}

#[test]
fn known_failures_do_not_fail_the_run() {
    let dir = with_baseline(&[2, 3]);
    let run = dir.run("test double main --baseline old.json").exits(0);
    run.says("nothing got worse; 2 known failures");
}

#[test]
fn every_kind_of_change_is_listed_with_the_worse_first() {
    let dir = with_baseline(&[2]);
    solver(&dir, &[3, 6]);
    remove_case(&dir, "each/10");
    add_case(&dir, "each", 5);
    add_case(&dir, "each", 6);
    let expected = [
        "newly_fails whole/3!",
        "gone each/10!",
        "new each/6!",
        "new each/5",
        "newly_passes each/2",
    ];
    assert_eq!(changes(&dir, "test double main", 1), expected);
    dir.run("test double main --baseline old.json")
        .says("newly fails   whole/3")
        .says("was AC, now WA")
        .says("worse: 1 newly failing, 1 gone, 1 new and failing");
}

#[test]
fn a_vanished_case_is_worse_unless_it_was_left_out() {
    let dir = with_baseline(&[]);
    assert!(changes(&dir, "test double main --shard 2/2", 0).is_empty());
    remove_case(&dir, "each/10");
    assert!(changes(&dir, "test double main --case whole", 0).is_empty());
    assert_eq!(changes(&dir, "test double main --case 'each/*'", 1), ["gone each/10!"]);
    assert_eq!(changes(&dir, "test double main --shard 2/2", 1), ["gone each/10!"]);
}

#[test]
fn a_vanished_problem_is_worse_unless_another_is_named() {
    let dir = dir(&[]);
    dir.case("cases/other/1", "1\n", "2\n").write("problems/other/problem.toml", "");
    for problem in ["double", "other"] {
        dir.script(&format!("problems/{problem}/solution.sh"), "read n; echo $((2 * n))");
    }
    dir.run("test --report json=old.json").exits(0);
    dir.run("test double --baseline old.json").exits(0).says("1 case left out");
    for folder in ["problems/other", "cases/other"] {
        std::fs::remove_dir_all(dir.path(folder)).unwrap();
    }
    dir.run("test --baseline old.json").exits(1).says("gone  other · 1");
}

#[test]
fn a_baseline_of_another_problem_is_no_pass() {
    let dir = with_baseline(&[]);
    dir.case("other/1", "1\n", "2\n");
    dir.run("test other main --baseline old.json").exits(1).says("has no case of what is judged");
}

#[test]
fn the_program_may_have_another_name_than_in_the_baseline() {
    let dir = with_baseline(&[2]);
    assert!(changes(&dir, "test double ./main", 0).is_empty());
}

#[test]
fn a_program_that_cannot_be_run_is_worse() {
    let dir = with_baseline(&[2]);
    dir.write("notes/readme.txt", "");
    dir.run("test double notes --baseline old.json").exits(1).says("was AC, now UNCLEAR");
}

#[test]
fn a_judge_error_is_exit_3_even_if_the_baseline_has_it() {
    let dir = dir(&[]);
    dir.script("checker", "exit 3");
    dir.run("test double main --checker checker --report json=old.json").exits(3);
    dir.run("test double main --checker checker --baseline old.json").exits(3);
}

#[test]
fn fail_fast_goes_on_past_known_failures() {
    let dir = with_baseline(&[1]);
    assert!(changes(&dir, "test double main --fail-fast -j 1", 0).is_empty());
    solver(&dir, &[1, 3]);
    let expected = ["newly_fails whole/3!", "not_judged whole/4!"];
    assert_eq!(changes(&dir, "test double main --fail-fast -j 1", 1), expected);
}

#[test]
fn saved_shards_are_compared_as_one_run() {
    let dir = with_baseline(&[1, 2]);
    solver(&dir, &[1, 2, 3]);
    remove_case(&dir, "each/10");
    for shard in 1..=2 {
        let run = format!("test double main --shard {shard}/2");
        dir.run(&format!("{run} --report json=plain-{shard}.json"));
        dir.run(&format!("{run} --baseline old.json --report json={shard}.json"));
    }
    let expected = ["newly_fails whole/3!", "gone each/10!"];
    assert_eq!(changes(&dir, "report plain-1.json plain-2.json", 1), expected);
    let merged = dir.run("report 1.json 2.json").exits(1);
    merged.says("worse: 1 newly failing, 1 gone; 2 known failures\n");
}

/// The case each/1 took no time in the baseline, and the others an hour.
fn with_one_quick_case() -> TestDir {
    let dir = with_baseline(&[]);
    edit(&dir, "old.json", |old| {
        for case in old["results"][0]["cases"].as_array_mut().unwrap() {
            case["cpu_ms"] = json!(if case["name"] == "each/1" { 0.0 } else { 3.6e6 });
        }
    });
    dir
}

/// Spends 50 ms of CPU time, however busy the machine is.
const SPIN: &str = "while read _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ </proc/$$/stat
    [ $((user + system)) -lt 5 ]; do :; done";

#[test]
fn slowness_is_listed_but_fails_only_past_a_threshold() {
    if !crate::support::on_linux() {
        return;
    }
    let dir = with_one_quick_case();
    dir.script("main", &format!("read n; [ $n = 1 ] && {SPIN}\necho $((2 * n))"));
    dir.run("test double --baseline old.json -- ./main").exits(0).says("slower  each/1");
    dir.run("test double --baseline old.json --max-slowdown 1.5x --report json=new.json -- ./main")
        .exits(1)
        .says("worse: 1 slower");
    assert_eq!(dir.read_json("new.json")["results"][0]["cases"][0]["runs"], json!({"AC": 4}));
}

#[test]
fn a_case_that_was_slow_once_raises_no_alarm() {
    if !crate::support::on_linux() {
        return;
    }
    let dir = with_one_quick_case();
    let once = format!("[ $n = 1 ] && [ ! -e spun ] && : >spun && {SPIN}");
    dir.script("main", &format!("read n; {once}\necho $((2 * n))"));
    let run = dir.run("test double --baseline old.json --max-slowdown 1.5x -- ./main");
    run.exits(0).never_says("slower");
    assert!(dir.path("spun").exists());
}

#[test]
fn more_memory_is_listed_and_fails_nothing() {
    let dir = with_baseline(&[]);
    dir.run("test double main --report json=new.json").exits(0);
    edit(&dir, "new.json", |new| new["results"][0]["cases"][1]["memory_kib"] = json!(102_400));
    assert_eq!(changes(&dir, "report new.json", 0), ["larger each/2"]);
}

#[test]
fn a_baseline_that_cannot_be_read_is_refused_before_the_run() {
    let dir = dir(&[]);
    dir.script("main", ": >ran").write("old.json", "{\"format_version\": 1, ");
    dir.run("test double --baseline old.json -- ./main")
        .exits(2)
        .says("old.json: the report is cut");
    assert!(!dir.path("ran").exists());
}
