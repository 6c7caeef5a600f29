//! What `verify` finds, the time limits that are inferred, and what `gen` leaves alone.

use crate::support::{Run, TestDir, have};

const SETTINGS: &str =
    "groups = [{ name = 'a', generate = ['1', '2'] }, { name = 'b', generate = ['3'] }]\n";
const SPIN: &str = "while :; do :; done";

/// The problem `p`, which asks for its input's double. `more` goes into problem.toml.
fn sound(more: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.toml", format!("{SETTINGS}{more}"));
    dir.script("p/generator", "echo $1").script("p/solution", "read n; echo $((2 * n))");
    dir.script("p/validator", "read n; [ $n -le 3 ] || { echo $n is too large; exit 1; }");
    dir.script(
        "p/checker",
        "[ $(cat $2) = $((2 * $(cat $1))) ] || { echo not twice >&2; exit 1; }",
    );
    dir.case("p/a/01", "1\n", "2\n").case("p/a/02", "2\n", "4\n").case("p/b/01", "3\n", "6\n");
    dir
}

/// A submission that is right, but for `fault` on the inputs from `from` up.
fn example(dir: &TestDir, name: &str, from: u32, fault: &str) {
    let body = format!("read n; if [ $n -lt {from} ]; then echo $((2 * n)); else {fault}; fi");
    dir.script(&format!("p/submissions/{name}"), &body);
}

/// A submission that is right after so many seconds of CPU time.
fn slow_example(dir: &TestDir, name: &str, seconds: f64) {
    let source = format!(
        "import os, time\nwhile time.process_time() < {seconds}: pass\n\
        print(2 * int(input()), flush=True)\nos._exit(0)"
    );
    dir.write(&format!("p/submissions/{name}.py"), source);
    // After a warm start, the program's own clock would lack the start-up that it is charged.
    dir.write("ojudge.toml", "[languages.python]\nwarm_start = 'none'\n");
}

#[track_caller]
fn finds(dir: &TestDir, subject: &str, status: &str, text: &str) -> Run {
    let run = dir.run("verify p --report json");
    let report = run.json();
    let found =
        report["findings"].as_array().unwrap().iter().find(|finding| finding["subject"] == subject);
    let found = found.unwrap();
    assert!(
        found["status"] == status && found["message"].as_str().unwrap().contains(text),
        "{found}"
    );
    run
}

#[test]
fn a_sound_problem_passes_every_check() {
    sound("").run("verify p").exits(0).says("5 checks passed");
}

#[test]
fn an_invalid_input_is_a_fault() {
    let dir = sound("");
    dir.case("p/a/03", "4\n", "8\n");
    finds(&dir, "inputs", "fault", "a/03: 4 is too large").exits(1);
}

#[test]
fn validators_follow_their_protocol_and_get_their_arguments() {
    let settings =
        "validate = { protocol = 'kattis', args = '2' }\ncases.b.validator_args = { top = '3' }";
    let dir = sound(settings);
    finds(&dir, "inputs", "fault", "exited with code 0, not 42");
    dir.script("p/validator", "exit 42");
    dir.write("p/validators/top/run", "read n; [ $n -le $1 ] && exit 42");
    finds(&dir, "inputs", "passed", "3 cases");
    dir.case("p/a/03", "3\n", "6\n");
    finds(&dir, "inputs", "fault", "1 of 4 cases");
}

#[test]
fn a_failing_reference_is_a_fault() {
    let dir = sound("");
    dir.script("p/solution", "echo 2");
    finds(&dir, "reference", "fault", "WA on a/02, but should get AC").exits(1);
}

#[test]
fn an_answer_that_the_checker_rejects_is_a_fault_unless_answers_are_hints() {
    for (settings, status, code) in
        [("", "fault", 1), ("check.answers_are_hints = true", "warning", 0)]
    {
        let dir = sound(settings);
        dir.write("p/b/01.out", "7\n");
        finds(&dir, "answers", status, "b/01").exits(code);
    }
}

#[test]
fn a_case_that_the_generator_does_not_print_is_a_fault() {
    let dir = sound("");
    dir.case("p/a/02", "0\n", "0\n");
    finds(&dir, "generator", "fault", "a/02: differs").exits(1);
}

#[test]
fn each_folder_of_submissions_promises_its_outcome() {
    for (folder, from, fault, status, text) in [
        ("accepted", 3, "echo 0", "fault", "WA on b/01, but should get AC"),
        ("wrong_answer", 2, "echo 0", "passed", "WA on a/02"),
        ("wrong_answer", 2, "exit 1", "fault", "RE on a/02, but should get WA"),
        ("wrong_answer", 9, "echo 0", "fault", "the cases are too weak"),
        ("rejected", 3, "exit 1", "passed", "RE on b/01"),
        ("rejected", 9, "exit 1", "fault", "the cases are too weak"),
        ("brute_force", 2, "exit 1", "passed", "RE on a/02"),
        ("brute_force", 2, "echo 0; [ $n = 3 ]", "fault", "WA on b/01"),
        ("partially_accepted", 2, "echo 0", "passed", "33.33 of 100 points"),
        ("partially_accepted", 1, "echo 0", "fault", "some but not all"),
    ] {
        let (dir, name) = (sound(""), format!("{folder}/it"));
        example(&dir, &name, from, fault);
        finds(&dir, &name, status, text).exits((status == "fault").into());
    }
}

#[test]
fn listed_expectations_replace_the_folders() {
    for (rule, status, text) in [
        ("cases = 'a', permitted = ['AC']", "passed", "WA on b/01"),
        ("cases = '*/01', permitted = ['AC']", "fault", "WA on b/01"),
        ("cases = 'a', required = ['WA']", "fault", "passes every case of a"),
        ("cases = 'c', required = ['WA']", "fault", "names no case"),
        ("score = [66, 67]", "passed", "66.67 of 100"),
        ("cases = 'b', score = [1, 1]", "fault", "should earn 1"),
        ("message = 'not twice'", "passed", ""),
        ("message = 'absent'", "fault", "`absent`"),
    ] {
        let dir = sound(&format!("submissions.accepted = [{{ {rule} }}]"));
        example(&dir, "accepted/it", 3, "echo 0");
        finds(&dir, "accepted/it", status, text);
    }
}

#[test]
fn a_submission_in_an_unknown_language_is_named_and_the_rest_is_checked() {
    let dir = sound("");
    dir.write("p/submissions/accepted/it.cob", "DISPLAY 2.");
    finds(&dir, "accepted/it.cob", "warning", "not run").exits(0);
}

#[test]
fn a_too_slow_submission_is_not_run_once_its_verdict_is_settled() {
    let dir = sound("");
    example(&dir, "time_limit_exceeded/it", 1, SPIN);
    let report = dir.run("verify p -j1 --time-limit 50ms --report json").exits(0).json();
    let verdicts = [0, 1, 2].map(|at| report["results"][1]["cases"][at]["verdict"].clone());
    assert_eq!(verdicts, ["TLE", "SKIPPED", "SKIPPED"]);
}

#[test]
fn a_limit_that_is_close_to_a_submissions_time_gets_a_warning() {
    if have("python3") {
        let dir = sound("time_limit = '0.4s'");
        slow_example(&dir, "accepted/slow", 0.25);
        slow_example(&dir, "time_limit_exceeded/quick", 0.45);
        finds(&dir, "time limit", "warning", "accepted/slow.py takes")
            .exits(0)
            .says("it should take 1.5 times the limit");
    }
}

#[test]
fn a_limit_is_inferred_from_the_slowest_accepted_run_and_never_used_in_silence() {
    let dir = sound("time_limit = 'auto'\ntiming = { accepted_margin = 3, resolution = '0.3s' }");
    dir.script("spin", SPIN);
    dir.run("test p spin --case b")
        .exits(1)
        .says("states no time limit, so it is 300 ms")
        .says("the limit is 300 ms");
    dir.run("test p --time-limit 1s").exits(0).never_says("states no");
    if have("python3") {
        slow_example(&dir, "accepted/slow", 0.12);
        dir.run("test p").exits(0).says("so it is 600 ms").says("of accepted/slow.py");
        finds(&dir, "time limit", "passed", "600 ms, inferred").exits(0);
    }
}

#[test]
fn with_nothing_to_infer_from_the_default_limit_is_named() {
    let dir = TestDir::with_sum();
    dir.write("sum/problem.toml", "time_limit = 'auto'");
    dir.run("test sum -- echo 3").exits(0).says("the default of 2 s");
    dir.run("verify sum").exits(0).says("1 warning");
}

#[test]
fn gen_replaces_only_what_it_made_unless_forced() {
    let dir = sound("");
    dir.run("gen p").exits(0);
    dir.script("p/generator", "echo $(($1 - 1))").run("gen p").exits(0);
    assert_eq!(dir.read("p/a/02.out"), "2\n");
    dir.write("p/b/01.in", "mine\n").script("p/generator", "echo $1");
    dir.run("gen p").exits(2).says("b/01.in: was not written by `ojudge gen`");
    assert_eq!([dir.read("p/b/01.in"), dir.read("p/a/02.in")], ["mine\n", "1\n"]);
    dir.run("gen p --force").exits(0);
    assert_eq!(dir.read("p/b/01.in"), "3\n");
}

#[test]
fn gen_keeps_a_case_written_by_hand_and_writes_no_invalid_one() {
    let dir = sound("");
    dir.case("p/a/01", "0\n", "0\n").run("gen p").exits(2).says("--force");
    dir.script("p/generator", "echo 9").run("gen p --force").exits(2).says("9 is too large");
    assert_eq!(dir.read("p/a/01.in"), "0\n");
}
