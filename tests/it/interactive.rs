//! Interactive problems: both protocols, the transcript, and whose failure decides.

use crate::support::{TestDir, have};

/// Sends the input, and wants the answer back.
const KATTIS: &str = r#"cat $1; read reply || { echo no reply > $3judgemessage.txt; exit 43; }
[ "$reply" = "$(cat $2)" ] && echo right && exit 42
echo wrong; sleep 0.05; exit 43"#;

const DOUBLES: &str = "read n; echo $((2 * n)); read verdict";

fn problem(interactor: &str, protocol: &str, program: &str) -> TestDir {
    let dir = TestDir::new();
    dir.case("p/1", "21\n", "42\n").script("p/interactor", interactor).script("it", program);
    dir.write("p/problem.toml", format!("[check]\nprotocol = '{protocol}'\n"));
    dir
}

#[track_caller]
fn assert_verdict(program: &str, verdict: &str) {
    let result = problem(KATTIS, "kattis", program).judge("p it --time-limit 0.1s");
    assert_eq!(result["verdict"], verdict, "{program}: {result}");
}

#[test]
fn a_kattis_interactor_accepts_a_submission_or_a_command() {
    let dir = problem(KATTIS, "kattis", DOUBLES);
    dir.run("test p it").exits(0);
    dir.run("test p -- ./it").exits(0);
    dir.run("test p it --compare tokens").exits(2).says("is interactive");
}

#[test]
fn a_failure_shows_the_transcript() {
    let dir = problem(KATTIS, "kattis", "read n; echo 7; read verdict");
    dir.run("test p it").exits(1).says("│ < 21\n").says("│ > 7\n");
    assert_eq!(dir.judge("p it")["cases"][0]["detail"]["transcript"]["text"], "< 21\n> 7\n< wrong");
}

#[test]
fn a_testlib_checker_reads_what_the_interactor_wrote() {
    let interactor = "cat $1; read reply || exit 2; echo $reply > $2; echo thanks";
    let dir = problem(interactor, "testlib", DOUBLES);
    dir.script("p/checker", "cmp -s $2 $3 || { echo points 0.5; exit 7; }");
    dir.run("test p it").exits(0);
    dir.script("it", "read n; echo 7").run("test p it").exits(1).says("50 of 100 points");
    dir.script("it", "true").run("test p it").exits(1).says("the interactor rejects");
}

#[test]
fn a_failure_after_the_interactor_said_wrong_is_a_wrong_answer() {
    for afterwards in ["kill -SEGV $$", "read end || exit 1", "while :; do :; done", "yes"] {
        assert_verdict(&format!("read n; echo 7; read verdict; {afterwards}"), "WA");
    }
}

#[test]
fn a_crash_before_the_interactor_objects_or_after_it_accepts_is_the_verdict() {
    assert_verdict("read n; kill -SEGV $$", "RE");
    assert_verdict("read n; printf 4; exit 1", "RE");
    assert_verdict(&format!("{DOUBLES}; exit 1"), "RE");
    assert_verdict("while :; do :; done", "TLE");
}

#[test]
fn after_a_clean_early_exit_the_interactor_decides_and_can_still_write() {
    problem(KATTIS, "kattis", "true").run("test p it").exits(1).says("WA").says("no reply");
    problem("sleep 0.1; seq 100000 && exit 42", "kattis", "true")
        .run("test p it --lenient")
        .exits(0);
}

#[test]
fn an_interactor_that_trips_over_the_end_of_its_input_is_a_judge_error_unless_the_program_crashed()
{
    if have("python3") {
        let dir = problem("", "kattis", "true");
        dir.write("p/interactor.py", "input()");
        dir.run("test p it").exits(3).says("let it reject at the end of its input");
        dir.script("it", "exit 1").run("test p it").exits(1).says("RE");
    }
}

#[test]
fn both_waiting_is_a_time_limit() {
    let dir = problem(KATTIS, "kattis", "read n; read more");
    dir.run("test p it --time-limit 0.2s").exits(1).says("TLE").says("flush");
}

#[test]
fn a_deadlock_is_stopped_long_before_the_wall_time_but_a_sleeper_is_waited_for() {
    if !crate::support::on_linux() {
        return;
    }
    let judge = |interactor, program| {
        problem(interactor, "kattis", program).judge("p it --lenient --time-limit 20s")["cases"][0]
            .take()
    };
    let stuck = judge(KATTIS, "read n; read more");
    assert!(stuck["verdict"] == "TLE" && stuck["wall_ms"].as_f64() < Some(30_000.0), "{stuck}");
    assert_eq!(judge("sleep 4; echo 1; read reply && exit 42", "read n; echo 2")["verdict"], "AC");
    assert_eq!(judge("read reply && exit 42", "echo $(sleep 4)")["verdict"], "AC");
}

#[test]
fn a_side_that_closes_its_output_ends_the_others_input() {
    let closes = "seq 2; exec >&-; read reply || exit 1; [ $reply = 2 ] && exit 42; exit 43";
    let reads_all = "[ $(wc -l) = 2 ] && echo right && exit 42; exit 43";
    for (interactor, program, verdict) in [
        (closes, "wc -l", "AC"),
        (closes, "wc -c", "WA"),
        (closes, "cat > /dev/null; exit 1", "RE"),
        (reads_all, "seq 2; exec >&-; read verdict", "AC"),
    ] {
        let result = problem(interactor, "kattis", program).judge("p it");
        assert_eq!(result["verdict"], verdict, "{program}: {result}");
    }
}

#[test]
fn an_endless_talker_is_stopped_and_its_transcript_is_short() {
    let dir = problem("cat > /dev/null; exit 43", "kattis", "yes");
    let result = dir.judge("p it --output-limit 1MiB");
    let transcript = result["cases"][0]["detail"]["transcript"]["text"].as_str().unwrap();
    assert_eq!((result["verdict"].as_str(), transcript.lines().count()), (Some("OLE"), 25));
}

#[test]
fn an_interactor_that_crashes_or_hangs_is_a_judge_error() {
    for interactor in ["kill -SEGV $$", "exit 0", "sleep 60"] {
        let dir = problem(interactor, "kattis", "read n || exit 1");
        dir.write("p/problem.toml", "check = { protocol = 'kattis', time_limit = '0.3s' }");
        dir.run("test p it --time-limit 0.1s").exits(3).says("the interactor");
    }
}

#[test]
fn an_interactors_own_work_is_not_the_programs_time() {
    if have("python3") {
        let dir = problem("", "testlib", "read n");
        let works = "import time\nwhile time.process_time() < 1.5: pass\nprint(1)";
        dir.write("p/interactor.py", works).run("test p it --time-limit 0.1s").exits(0);
    }
}

#[test]
fn the_program_cannot_read_the_input_or_the_answer() {
    let dir = problem(KATTIS, "kattis", "");
    let peeks = format!("read n; cat answer {} || echo blind", dir.path("p/1.out").display());
    dir.script("it", &peeks);
    let report = dir.run("test p it --report json").json();
    if report["isolation"] == "none" {
        return crate::support::skip("this machine offers no isolation");
    }
    let transcript = &report["results"][0]["cases"][0]["detail"]["transcript"]["text"];
    assert_eq!(transcript, "< 21\n> blind\n< wrong");
}

#[test]
fn cases_need_no_answer_and_gen_writes_none() {
    let dir = TestDir::new();
    dir.script("p/interactor", "cat $1; read reply; [ $reply = 6 ]")
        .script("p/solution", "read n; echo 6");
    dir.script("p/generator", "echo $1")
        .write("p/problem.toml", "[[groups]]\nname = 'g'\ngenerate = ['3']");
    dir.run("gen p").exits(0);
    assert!(dir.path("p/g/01.in").exists() && !dir.path("p/g/01.out").exists());
    dir.run("verify p").exits(0);
}

#[test]
fn a_program_that_runs_on_after_it_is_rejected_has_no_say_in_the_time_limit() {
    let dir = problem(KATTIS, "kattis", "");
    let settings = "time_limit = 'auto'\ntiming.resolution = '0.1s'\ncheck.protocol = 'kattis'\n\
        submissions.wrong_answer = [{ permitted = ['AC', 'WA'] }]";
    dir.write("p/problem.toml", settings).script("p/solution", DOUBLES);
    dir.script("p/submissions/wrong_answer/it", "echo 7; while :; do :; done");
    dir.run("verify p").exits(0).says("100 ms, inferred").never_says("warn");
}
