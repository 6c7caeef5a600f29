//! What goes wrong with the machine never becomes a program's verdict.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::with_uses_resources;
use crate::setups::{
    CONFINED, EVERY_LEVEL, Setup, assert_verdict, for_each_level, for_each_level_and_user,
    have_fixtures,
};
use crate::support::{Run, assert_has, on_linux, skip, wait_until};

/// The levels whose scratch folders are in `$TMPDIR`.
const ON_DISK: &[&str] = &["partial", "none"];
const OWN_MOUNTS: &str = "unshare --map-root-user --mount";
/// Longer than the wall time that goes with a time limit of 400 ms.
const PAUSE: Duration = Duration::from_secs(3);

/// The first case of `ojudge test p ARGUMENTS`, in a shell that `wrapper` starts and that has
/// run `prelude`.
fn judge_after(setup: &Setup, wrapper: &str, prelude: &str, arguments: &str) -> Value {
    let plain = setup.command(&format!("test --report json p {arguments}"));
    let mut command = Command::new("env");
    command.args(wrapper.split_whitespace());
    command.args(["sh", "-ec", &format!("{prelude}; exec \"$@\""), "sh"]);
    command.arg(plain.get_program()).args(plain.get_args()).current_dir(setup.path(""));
    command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Run::of(&mut command).json()["results"][0]["cases"][0].take()
}

fn with_own_mounts(levels: &[&'static str], test: impl Fn(&Setup)) {
    match Command::new("sh").args(["-c", &format!("{OWN_MOUNTS} true")]).output() {
        Ok(tried) if tried.status.success() => for_each_level(levels, test),
        _ => skip("this machine allows no mount namespace"),
    }
}

fn judge_on_disk(setup: &Setup, options: &str, script: &str) -> Value {
    setup.dir.case("p/1", "", "42\n").script("it", script);
    let mount = format!("mount -t tmpfs -o {options} none tmp");
    judge_after(setup, OWN_MOUNTS, &mount, "it --time-limit 20s")
}

#[test]
fn a_full_disk_is_a_judge_error_however_the_program_takes_it() {
    with_own_mounts(ON_DISK, |setup| {
        for (options, script) in [
            ("size=4m", "head -c 5000000 /dev/zero > big && echo 42"),
            ("size=4m", "head -c 5000000 /dev/zero > big 2>&- && echo 42; true"),
            ("size=4m", "head -c 5000000 /dev/zero > big && echo 42; rm big"),
            ("nr_inodes=20", "tee $(seq 30) 2>&- && echo 42; true"),
        ] {
            assert_verdict(&judge_on_disk(setup, options, script), "JE", "set TMPDIR");
            assert_verdict(&judge_on_disk(setup, "size=8m", script), "AC", "");
        }
    });
}

#[test]
fn a_program_that_fills_all_the_space_that_it_is_due_is_not_taken_for_a_full_disk() {
    let filling = "for n in $(seq 20); do head -c 10000000 /dev/zero > $n || exit; done";
    with_own_mounts(ON_DISK, |setup| {
        assert_verdict(&judge_on_disk(setup, "size=140m", filling), "RE", "");
        let lying = "echo No space left on device >&2; exit 1";
        assert_verdict(&judge_on_disk(setup, "size=140m", lying), "RE", "");
        assert_verdict(&judge_on_disk(setup, "size=4m", "echo 7 | tee small"), "WA", "");
    });
    for_each_level(&["full"], |setup| {
        setup.dir.case("p/1", "", "").script("it", filling);
        let case = &setup.judge("p it --time-limit 20s")["cases"][0];
        assert_verdict(case, "JE", "");
        assert_has(&case["doubt"]["cause"].to_string(), "more space for files");
    });
}

#[test]
fn a_failure_while_the_machine_runs_out_of_memory_is_a_judge_error() {
    with_own_mounts(&["none"], |setup| {
        // The program plays the kernel, on a stand-in for the kernel's counters.
        let counters = setup.path("vmstat");
        let counts = format!("read _ n < '{counters}'; echo oom_kill $((n + 1)) > '{counters}'");
        setup.dir.case("p/1", "", "").write("vmstat", "oom_kill 0\n");
        for (script, verdict, cause) in [
            (format!("{counts}; exit 1"), "JE", "ran out of memory"),
            (counts.clone(), "AC", ""),
            ("exit 1".to_owned(), "RE", ""),
        ] {
            setup.dir.script("it", &script);
            let case = judge_after(setup, OWN_MOUNTS, "mount --bind vmstat /proc/vmstat", "it");
            assert_verdict(&case, verdict, cause);
        }
    });
}

#[test]
fn a_soft_ulimit_is_lifted_and_a_hard_one_is_named() {
    with_uses_resources(|setup| {
        for (ulimit, input) in [("-s 8192", "recurse 500000"), ("-d 150000", "touch 200")] {
            setup.dir.case("p/1", input, "done\n");
            let judge = |flags: &str| {
                let prelude = format!("ulimit {flags} {ulimit}");
                judge_after(setup, "", &prelude, "uses_resources -j 1 --time-limit 20s")
            };
            assert_verdict(&judge("-S"), "AC", "");
            assert_verdict(&judge(""), "JE", &format!("`ulimit {}`", &ulimit[..2]));
        }
    });
}

#[test]
fn any_hard_ulimit_on_reserved_memory_makes_a_crash_no_grade() {
    for_each_level(&["full"], |setup| {
        setup.dir.case("p/1", "", "42\n");
        for (script, is_doubted) in [("kill -SEGV $$", true), ("echo 7", false)] {
            setup.dir.script("it", script);
            let case = judge_after(setup, "", "ulimit -v 8000000", "it -j 1");
            assert_eq!(case["doubt"].to_string().contains("`ulimit -v`"), is_doubted, "{case}");
            assert_verdict(&case, if is_doubted { "JE" } else { "WA" }, "");
        }
    });
}

/// The process and all below it, parents first.
fn tree(pid: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let lists: String = lists.collect();
    let children = lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().unwrap()));
    [pid].into_iter().chain(children.flat_map(tree)).collect()
}

fn sleeper(grader: &Child) -> Option<Pid> {
    let name = |pid: &Pid| fs::read_to_string(format!("/proc/{pid}/comm")).unwrap_or_default();
    tree(Pid::from_child(grader)).into_iter().find(|pid| name(pid) == "sleep\n")
}

/// Runs `script`, whose `GO` is a file that appears once it sleeps, just before `disturb`.
fn disturbed(setup: &Setup, script: &str, disturb: impl Fn(&Child)) -> Value {
    setup.dir.case("p/1", "", "42\n").write("gate/.keep", "");
    setup.dir.script("it", &script.replace("GO", &setup.path("gate/go")));
    let mut grader = setup.start("p it -j 1 --time-limit 400ms --allow-read gate --report json");
    drop(grader.stdin.take());
    wait_until("the program sleeps", || sleeper(&grader).is_some());
    disturb(&grader);
    Run::from(grader.wait_with_output().unwrap()).json()["results"][0]["cases"][0].take()
}

fn pause(processes: &[Pid], meanwhile: impl Fn()) {
    // One that has ended since it was listed needs no signal.
    let send = |signal| processes.iter().for_each(|pid| _ = kill_process(*pid, signal));
    send(Signal::STOP);
    meanwhile();
    std::thread::sleep(PAUSE);
    send(Signal::CONT);
}

#[test]
fn a_pause_of_the_programs_and_their_helpers_is_not_wall_time() {
    for_each_level(if on_linux() { EVERY_LEVEL } else { &[] }, |setup| {
        let script = "until [ -e GO ]; do sleep 0.1; done; sleep 0.1; echo 42";
        let case = disturbed(setup, script, |grader| {
            pause(&tree(Pid::from_child(grader))[1..], || _ = setup.dir.write("gate/go", ""));
        });
        assert_verdict(&case, "AC", "");
        assert!(case["wall_ms"].as_f64().unwrap() < PAUSE.as_secs_f64() * 1000.0, "{case}");
    });
}

#[test]
fn a_pause_is_not_the_wall_time_of_a_suites_test() {
    const RUNNER: &str = "printf one >$2; . ./m.sh && echo \"<testcase id='one'/>\" >$1; : >$2";
    const SUITE: &str = "[[groups]]\nname = 'u'\n\
        suite = { command = 'sh run.sh {report} {progress} {wanted}', tests = 't', cases = [['one', 'one']] }";
    for_each_level(if on_linux() { &["partial"] } else { &[] }, |setup| {
        setup.dir.write("p/problem.toml", SUITE).write("p/t/run.sh", RUNNER);
        let script =
            format!("until [ -e {} ]; do sleep 0.1; done; sleep 0.1", setup.path("gate/go"));
        setup.dir.write("it/m.sh", script).write("gate/.keep", "");
        let mut grader =
            setup.start("p it -j 1 --time-limit 400ms --allow-read gate --report json");
        drop(grader.stdin.take());
        wait_until("the test sleeps", || sleeper(&grader).is_some());
        pause(&tree(Pid::from_child(&grader)), || _ = setup.dir.write("gate/go", ""));
        let result = Run::from(grader.wait_with_output().unwrap()).json()["results"][0].take();
        assert_verdict(&result["cases"][0], "AC", "");
    });
}

#[test]
fn an_interactive_program_is_not_idle_while_the_grader_is_stopped() {
    for_each_level(if on_linux() { &["none"] } else { &[] }, |setup| {
        setup.dir.script("p/interactor", "read question; echo 42; [ \"$question\" = what ]");
        let script = "until [ -e GO ]; do sleep 0.1; done; echo what; read reply";
        let case = disturbed(setup, script, |grader| {
            pause(&[Pid::from_child(grader)], || _ = setup.dir.write("gate/go", ""));
        });
        assert_verdict(&case, "AC", "");
    });
}

#[test]
fn a_program_that_is_killed_from_outside_runs_again() {
    for signal in [Signal::KILL, Signal::TERM] {
        for_each_level(if on_linux() { EVERY_LEVEL } else { &[] }, |setup| {
            let case = disturbed(setup, "[ -e GO ] || exec sleep 50; echo 42", |grader| {
                setup.dir.write("gate/go", "");
                kill_process(sleeper(grader).unwrap(), signal).unwrap();
            });
            assert_verdict(&case, "AC", "");
        });
    }
}

#[test]
fn a_program_that_is_killed_every_time_gets_no_grade_unless_it_is_small_and_brief() {
    for_each_level(if on_linux() { EVERY_LEVEL } else { &[] }, |setup| {
        for script in ["kill -KILL $$", "sh -c 'kill -TERM $$'; exit $?"] {
            setup.dir.case("p/1", "", "42\n").script("it", script);
            let case = &setup.judge("p it")["cases"][0];
            assert_verdict(case, "RE", "");
            assert!(case["doubt"].is_null(), "{case}");
        }
    });
    for_each_level(&["none"], |setup| {
        setup.dir.case("p/1", "", "").script("it", "sleep 1.5; kill -KILL $$");
        assert_verdict(&setup.judge("p it --time-limit 20s")["cases"][0], "JE", "killed twice");
    });
}

#[test]
fn a_run_that_reports_a_shortage_is_made_again_and_then_gets_no_grade() {
    let lacks = "echo 'sh: 1: Cannot fork' >&2; exit 2";
    for_each_level(&["none"], |setup| {
        let seen = setup.path("seen");
        let once = format!("[ -e '{seen}' ] && exit; touch '{seen}'; {lacks}");
        setup.dir.case("p/1", "", "").script("once", &once).script("always", lacks);
        assert_verdict(&setup.judge("p once")["cases"][0], "AC", "");
        assert_verdict(&setup.judge("p always")["cases"][0], "JE", "could not get a process");
    });
}

#[test]
fn a_confined_run_is_sampled_on_a_kernel_without_pr_get_auxv() {
    if !have_fixtures() {
        return;
    }
    for_each_level_and_user(CONFINED, |setup| {
        setup.program("without_get_auxv");
        setup.dir.case("p/1", "", "42\n").script("it", "sleep 0.1; echo 42");
        let plain = setup.command("test p it");
        let owner = fs::metadata(setup.path("")).unwrap();
        let mut command = Command::new(setup.path("without_get_auxv"));
        command.arg(plain.get_program()).args(plain.get_args()).current_dir(setup.path(""));
        command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Run::of(command.uid(owner.uid()).gid(owner.gid())).exits(0);
    });
}
