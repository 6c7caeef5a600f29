//! `--reuse` runs what a change affects, and nothing else.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{SUM, report, two_folders};
use crate::support::{Run, SHELL, TestDir, have, on_linux};

/// The cases that were run, each with its verdict.
pub(super) fn fresh(report: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for result in report["results"].as_array().unwrap() {
        for case in result["cases"].as_array().unwrap().iter().filter(|case| case["reused"] != true)
        {
            let words = [&result["submission"], &case["name"], &case["verdict"]];
            found.push(words.map(|word| word.as_str().unwrap()).join(" "));
        }
    }
    found
}

pub(super) fn run(dir: &TestDir) -> Vec<String> {
    fresh(&report(dir, "--reuse"))
}

/// Another checkout, with a copy of the cache.
fn copy_of(dir: &TestDir) -> TestDir {
    let other = TestDir::new().cold();
    assert!(
        Command::new("cp")
            .arg("-R")
            .args([dir.path("."), other.path("")])
            .status()
            .unwrap()
            .success()
    );
    other
}

/// With one solver, whose one case wants `1`. It has passed, and been reused.
#[track_caller]
pub(super) fn passed(file: &str, keys: &str, fill: impl Fn(&TestDir) -> &TestDir) -> TestDir {
    let dir = TestDir::new().cold();
    dir.write("ojudge.toml", format!("{SHELL}\n[[solvers]]\nfiles = '{file}'\n{keys}\n"));
    fill(&dir).case("p/1", "", "1\n");
    assert_eq!(run(&dir), [format!("{file} 1 AC")]);
    assert_eq!(run(&dir), [""; 0]);
    dir
}

#[test]
fn only_what_changed_runs_again_and_a_failure_always_does() {
    if !on_linux() {
        return;
    }
    let dir = two_folders().cold();
    assert_eq!(run(&dir).len(), 4);
    assert_eq!(run(dir.write("README.md", "new").write("a/sol.sh", SUM)), [""; 0]);
    assert_eq!(run(dir.write("a/sol.sh", format!("{SUM}\n"))), ["a/sol.sh 1 AC", "a/sol.sh 2 AC"]);
    assert_eq!(run(dir.write("b/2.out", "5\n")), ["b/sol.sh 2 WA"]);
    assert_eq!(run(&dir), ["b/sol.sh 2 WA"]);
    assert_eq!(fresh(&report(&dir, "--reuse --time-limit 1s")).len(), 4);
    assert_eq!(fresh(&report(&dir, "")).len(), 4);
    dir.run("test --report json=old.json");
    assert_eq!(fresh(&report(&dir, "--reuse --baseline old.json")), ["b/sol.sh 2 WA"]);
}

#[test]
fn each_solver_that_runs_again_says_why() {
    if !on_linux() {
        return;
    }
    let dir = two_folders().cold();
    dir.write("a/sol.sh", "ls ../lib >/dev/null; . ../lib/sum").write("lib/sum", SUM);
    let run = |dir: &TestDir| dir.run("test --reuse --only a");
    run(&dir).never_says("ran again");
    run(&dir).never_says("ran again");
    run(dir.write("lib/sum", format!("{SUM}\n"))).says("ran again: lib/sum changed\n");
    run(dir.write("lib/more", "")).says("ran again: the names in lib/ changed\n");
    run(dir.write("a/sol.sh", SUM)).says("ran again: a/sol.sh changed\n");
    run(dir.write("a/2.out", "5\n")).says("ran again: case 2 is new or edited\n");
    run(&dir).says("ran again: case 2 did not pass last time\n");
    run(dir.write("a/problem.toml", "time_limit = '9s'")).says("ran again: its limits, comparison");
    let settings = dir.read("ojudge.toml").replace("run = \"sh ", "run = \"sh -e ");
    run(dir.write("ojudge.toml", settings)).says("ran again: its commands, flags or tools");
    let report = Run::of(dir.command("test --reuse --report json").env("MODE", "1")).json();
    let cause = serde_json::json!({"kind": "variables", "names": ["MODE"]});
    assert_eq!(report["results"][0]["ran_again"][0], cause);
}

#[test]
fn another_checkout_with_a_copy_of_the_cache_runs_nothing_and_sees_its_own_changes() {
    if !on_linux() || !have("gcc") {
        return;
    }
    let source = "#include <stdio.h>\n#include <x.h>\nint main() { printf(\"%d\", X); }";
    let keys = "[languages.c]\nflags = '-I{workspace}/first -Ilib'";
    let dir = passed("p/a.c", keys, |dir| {
        dir.write("p/a.c", source).write("lib/x.h", "#define X 1").write("first/y.h", "")
    });
    let other = copy_of(&dir);
    assert_eq!(run(other.write("lib/unused.h", "")), [""; 0]);
    assert_eq!(run(other.write("lib/x.h", "#define X 2")), ["p/a.c 1 WA"]);
    assert_eq!(run(dir.write("first/x.h", "#define X 3")), ["p/a.c 1 WA"]);
}

#[test]
fn a_module_counts_however_python_finds_it() {
    if !on_linux() || !have("python3") {
        return;
    }
    let source = "import sys\nsys.path.append('../lib')\nprint(__import__('u' + 'til').X)";
    let dir = passed("p/a.py", "", |dir| dir.write("p/a.py", source).write("lib/util.py", "X = 1"));
    assert_eq!(run(dir.case("p/2", "", "1\n")), ["p/a.py 1 AC", "p/a.py 2 AC"]);
    assert_eq!(run(dir.write("lib/util.py", "X = 2")), ["p/a.py 1 WA", "p/a.py 2 WA"]);
    assert_eq!(run(dir.write("lib/util.py", "X = 1")).len(), 2);
    assert_eq!(run(dir.write("p/util.py", "X = 3")), ["p/a.py 1 WA", "p/a.py 2 WA"]);
}

#[test]
fn whatever_a_run_finds_or_misses_counts() {
    if !on_linux() {
        return;
    }
    let shell =
        |body: &str| passed("p/a.sh", "", |dir| dir.write("p/a.sh", body).write("data/x", "1\n"));
    for (body, changed) in [
        ("cat ../data/x", "data/x"),
        ("cd .. && cat data/*", "data/new"),
        ("cat ../override 2>/dev/null || echo 1", "override"),
        ("ls ../data | wc -l", "data/new"),
    ] {
        assert_eq!(run(shell(body).write(changed, "2\n")), ["p/a.sh 1 WA"], "{body}");
    }
    let dir = shell("echo run >>../log; echo ${SOLVER_MODE:-1}");
    let with =
        |name| fresh(&Run::of(dir.command("test --reuse --report json").env(name, "2")).json());
    assert_eq!(with("JOB_NUMBER"), [""; 0]);
    assert_eq!(dir.read("log"), "run\n");
    assert_eq!(with("SOLVER_MODE"), ["p/a.sh 1 WA"]);
}

#[test]
fn a_variable_in_the_command_counts_and_a_fixed_path_ties_a_result_to_its_checkout() {
    if !on_linux() {
        return;
    }
    let dir = passed("p/a.txt", "run = ['sh', '-c', 'echo ${SOLVER_MODE:-1}']", |dir| {
        dir.write("p/a.txt", "")
    });
    Run::of(dir.command("test --reuse").env("SOLVER_MODE", "2")).exits(1);

    let dir = passed("p/a.sh", "", |dir| {
        dir.write("p/a.sh", format!("cat {}", dir.path("x").display())).write("x", "1")
    });
    let other = copy_of(&dir);
    dir.write("x", "2");
    assert_eq!(run(&other), ["p/a.sh 1 WA"]);
}

#[test]
fn a_build_always_runs_and_its_products_count() {
    if !on_linux() {
        return;
    }
    let keys = "build = 'cat p/a.txt lib.txt >program'\nrun = 'sh program'";
    let dir = passed("p/a.txt", keys, |dir| dir.write("p/a.txt", "echo ").write("lib.txt", "1"));
    fs::remove_file(dir.path("program")).unwrap();
    assert_eq!(run(&dir), [""; 0]);
    assert_eq!(run(dir.write("lib.txt", "2")), ["p/a.txt 1 WA"]);
}

#[test]
fn what_a_checker_or_a_command_reads_counts() {
    if !on_linux() {
        return;
    }
    let dir = TestDir::with_sum().cold();
    dir.write("program", SUM).write("verdict", "0");
    dir.script("check", &format!("exit $(cat {})", dir.path("verdict").display()));
    let run = || fresh(&report(&dir, "sum --reuse --checker check --lenient -- sh program")).len();
    assert_eq!([run(), run()], [1, 0]);
    dir.write("program", "echo 3");
    assert_eq!([run(), run()], [1, 0]);
    dir.write("verdict", "1");
    assert_eq!([run(), run()], [1, 1]);
}

#[test]
fn a_pass_is_not_kept_if_a_file_changed_after_it_was_read() {
    let dir = two_folders().cold();
    dir.write("a/sol.sh", ". ../part; echo 'exit 1' >../part").write("part", SUM);
    dir.run("test a/sol.sh --case 1 --reuse").exits(0).says("1 passing result cannot be reused");
    dir.run("test a/sol.sh --case 1 --reuse").exits(1);
}

#[test]
fn a_link_on_the_way_to_a_folder_counts() {
    if !on_linux() {
        return;
    }
    let point = |dir: &TestDir, to: &str| {
        let _ = fs::remove_file(dir.path("now"));
        std::os::unix::fs::symlink(to, dir.path("now")).unwrap();
    };
    let dir = passed("p/a.sh", "", |dir| {
        point(dir, "v1");
        dir.write("p/a.sh", "cd ../now/t; cat k").write("v1/t/k", "1\n").write("v2/t/k", "2\n")
    });
    assert_eq!(run(&copy_of(&dir)), [""; 0]);
    point(&dir, "v2");
    assert_eq!(run(&dir), ["p/a.sh 1 WA"]);
}

#[test]
fn a_pass_that_old_bytecode_earned_is_not_kept() {
    if !on_linux() || !have("python3") {
        return;
    }
    let dir = TestDir::new().cold();
    dir.write("ojudge.toml", "[[solvers]]\nfiles = 'p/a.py'\nrun = 'python3 p/a.py'");
    dir.write("p/a.py", "import m\nprint(m.K)").case("p/1", "", "1\n");
    let run_with = |module: &str, seconds| {
        let file = fs::File::options().write(true).open(dir.write("p/m.py", module).path("p/m.py"));
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        file.unwrap().set_modified(time).unwrap();
        let mut command = dir.command("test --reuse --report json");
        fresh(&Run::of(command.env_remove("PYTHONDONTWRITEBYTECODE")).json())
    };
    assert_eq!(run_with("K = 1", 1000), ["p/a.py 1 AC"]);
    assert_eq!(run_with("K = 2", 1000), ["p/a.py 1 AC"]);
    assert_eq!(run_with("K = 2", 2000), ["p/a.py 1 WA"]);
}

#[test]
fn a_variable_that_a_cases_command_names_counts() {
    if !on_linux() {
        return;
    }
    let dir = TestDir::new().cold();
    dir.write("ojudge.toml", format!("{SHELL}\n[[solvers]]\nfiles = 'p/a.sh'"));
    dir.write("p/a.sh", "echo $1");
    dir.write("p/problem.toml", "[cases.1]\noutput = '1'\ncommand = '{program} $DEPTH'");
    let run_with = |depth| {
        fresh(&Run::of(dir.command("test --reuse --report json").env("DEPTH", depth)).json())
    };
    assert_eq!(run_with("1"), ["p/a.sh 1 AC"]);
    assert_eq!(run_with("1"), [""; 0]);
    assert_eq!(run_with("2"), ["p/a.sh 1 WA"]);
}
