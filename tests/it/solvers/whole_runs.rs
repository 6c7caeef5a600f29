//! `--baseline` and `--against` compare two whole runs, and so agree on every commit.

use std::fs;

use super::{SUM, two_folders};
use crate::support::{Run, SHELL, TestDir, have, have_pytest, on_linux};

const TABLE: &str = "[[solvers]]\nfiles = '*/*.sh'\n";

/// Two checkouts that `prepare` has made alike. The old one's run is the new one's `base.json`.
struct Commit {
    old: TestDir,
    new: TestDir,
}

impl Commit {
    fn after(prepare: impl Fn(&TestDir) -> &TestDir) -> Self {
        let commit = Self { old: two_folders(), new: two_folders() };
        prepare(&commit.old);
        prepare(&commit.new);
        commit.new.write("base.json", commit.old.run("test --report json").stdout);
        commit
    }

    fn remove(&self, file: &str) -> &Self {
        fs::remove_file(self.new.path(file)).unwrap();
        self
    }

    fn against(&self, flags: &str) -> Run {
        let mut command = self.new.command(&format!("test {flags} --budget 1ms --against"));
        Run::of(command.arg(self.old.path("")))
    }

    #[track_caller]
    fn both_gates(&self, flags: &str, exit_code: i32, said: &str) {
        self.new.run(&format!("test {flags} --baseline base.json")).exits(exit_code).says(said);
        self.against(flags).exits(exit_code).says(said);
    }
}

#[test]
fn a_change_of_settings_that_breaks_a_solver_is_worse() {
    let commit = Commit::after(|dir| {
        dir.write("a/sol.sh", "read a b; echo $((a + b)).0001");
        dir.write("a/problem.toml", "check = { float_tolerance = 1e-3 }")
    });
    commit.both_gates("", 0, "nothing got worse");
    commit.remove("a/problem.toml");
    for target in ["", "a/sol.sh", "a -- sh a/sol.sh"] {
        let old = commit.old.path("");
        let line = format!("test --budget 1ms --against {} {target}", old.display());
        commit.new.run(&line).exits(1).says("2 newly failing");
    }

    let commit = Commit::after(|dir| dir);
    let settings = SHELL.replace("run = \"sh ", "run = \"sh -n ");
    commit.new.write("ojudge.toml", format!("{settings}{TABLE}"));
    commit.both_gates("", 1, "4 newly failing");
    commit.against("a a/sol.sh").exits(1).says("2 newly failing");
}

#[test]
fn the_old_solver_is_timed_with_its_own_flags() {
    let with_rounds = |rounds| {
        let run = format!("run = \"sh {{entry}} {rounds}\"");
        format!("{}{TABLE}", SHELL.replace("run = \"sh {entry}\"", &run))
    };
    let commit = Commit::after(|dir| {
        dir.write("a/sol.sh", format!("i=0; while [ $i -lt $1 ]; do i=$((i + 1)); done; {SUM}"));
        dir.write("ojudge.toml", with_rounds(0))
    });
    commit.new.write("ojudge.toml", with_rounds(15000));
    let mut command = commit.new.command("test a/sol.sh --case 1 --max-slowdown 1.25x --against");
    Run::of(command.arg(commit.old.path(""))).exits(1).says("worse: 1 slower");
}

#[test]
fn a_solver_or_a_case_that_is_no_longer_judged_is_worse_unless_that_is_allowed() {
    let commit = Commit::after(|dir| dir);
    commit.new.write("ojudge.toml", format!("{SHELL}{TABLE}exclude = 'b'"));
    commit.both_gates("", 1, "worse: 2 gone");
    commit.both_gates("--only a", 0, "nothing got worse");
    commit.both_gates("--allow-unchecked b/sol.sh", 0, "no longer there");
    commit.remove("a/2.in").remove("a/2.out");
    commit.both_gates("--allow-unchecked b", 1, "worse: 1 gone");
    commit.both_gates("--allow-unchecked b --allow-unchecked a/2", 0, "nothing got worse");
    commit.new.write("a/sol.sh", "echo 0");
    commit.both_gates("--allow-unchecked '**'", 1, "worse: 1 newly failing");
}

#[test]
fn a_lost_or_rewritten_answer_is_worse() {
    let commit =
        Commit::after(|dir| dir.write("ojudge.toml", format!("{SHELL}{TABLE}unanswered = 'run'")));
    commit.remove("a/1.out").new.write("a/2.out", "0\n").write("a/sol.sh", "echo 0");
    commit.both_gates("", 1, "its answer is gone");
    commit.both_gates("", 1, "its answer has changed");
    commit.new.run("test --report json=new.json").exits(0);
    commit.new.run("report new.json --baseline base.json").exits(1).says("2 less checked");
    commit.new.run("report new.json --baseline base.json --allow-unchecked a").exits(0);
}

#[test]
fn a_looser_rule_is_worse_and_a_stricter_one_is_not() {
    for (strict, loose, said) in [
        ("time_limit = '5s'", "time_limit = '9s'", "its time limit was 5"),
        ("", "memory_limit = '1GiB'", "its memory limit was 256 MiB"),
        ("", "[cases.1]\nexit_code = 'any'", "it allows other exit codes"),
        ("", "check = { compare = 'contains' }", "its comparison accepts more"),
        ("check.float_tolerance = 1e-6", "check.float_tolerance = 1e-2", "accepts more"),
        ("", "[languages.sh]\ntime_factor = 3", "its time limit was 2"),
    ] {
        let loose = loose.replace("[languages.sh]", SHELL.trim_start().lines().next().unwrap());
        let commit = Commit::after(|dir| dir.write("a/problem.toml", strict));
        commit.new.write("a/problem.toml", &loose);
        commit.both_gates("--only a", 1, said);

        commit.new.run("test --report json=base.json");
        commit.new.write("a/problem.toml", strict).run("test --baseline base.json").exits(0);
    }
}

#[test]
fn an_edited_checker_is_worse_if_it_hides_a_failure_and_a_removed_one_always() {
    let commit = Commit::after(|dir| {
        dir.write("ojudge.toml", format!("{SHELL}{TABLE}exclude = '*/checker.sh'"))
            .script("a/checker.sh", "cmp -s $2 $3")
    });
    commit.both_gates("", 0, "nothing got worse");
    commit.new.script("a/checker.sh", "grep -q '^[0-4]$' $2");
    commit.both_gates("", 0, "its checker has changed, but");
    commit.new.write("a/sol.sh", "echo 3");
    commit.both_gates("", 1, "worse: 1 less checked");
    commit.remove("a/checker.sh").both_gates("", 1, "its checker is gone");
}

#[test]
fn a_corrected_answer_and_other_line_ends_are_not_worse() {
    let commit = Commit::after(|dir| dir.write("a/2.out", "5\n"));
    commit.new.write("a/2.out", "4\n").case("b/1", "1 2\r\n", "3 \r\n\r\n").write("b/2.out", "4");
    commit.both_gates("", 0, "but it failed before");
    commit.against("--only b").exits(0).never_says("less checked");
}

#[test]
fn a_replaced_input_is_worse_only_if_the_old_one_fails_now() {
    let commit = Commit::after(|dir| dir);
    commit.new.case("a/2", "2 1\n", "3\n");
    commit.against("").exits(0).says("meets the old checks too");
    commit.new.write("a/sol.sh", "echo 3");
    commit.both_gates("", 1, "worse: 1 less checked");
}

#[test]
fn a_weakened_driver_is_worse_if_it_hides_a_failure() {
    if !have("gcc") {
        return;
    }
    let driver = |check: &str| {
        let start = "#include <stdio.h>\nint add(int, int);\nint main(void) {";
        format!("{start} {check} printf(\"%d\", add(1, 2)); return 0; }}")
    };
    let commit = Commit::after(|dir| {
        dir.write("ojudge.toml", "").case("problems/p/cases/1", "", "3\n");
        dir.write("problems/p/problem.toml", "");
        dir.write("problems/p/supplied/main.c", driver("if (add(-1, -1) != -2) return 1;"));
        dir.write("problems/p/solution.c", "int add(int a, int b) { return a + b; }")
    });
    commit.new.write("problems/p/supplied/main.c", driver(""));
    commit.both_gates("", 0, "supplied/main.c has changed, but");
    commit.new.write("problems/p/solution.c", "int add(int a, int b) { return b + a; }");
    commit.both_gates("", 0, "meets the old checks too");
    commit
        .new
        .write("problems/p/solution.c", "int add(int a, int b) { return a < 0 ? 0 : a + b; }");
    commit.both_gates("", 1, "worse: 1 less checked");
}

#[test]
fn a_weakened_test_of_a_suite_is_worse_if_it_hides_a_failure() {
    if !have_pytest() {
        return;
    }
    let test = |line: &str| {
        let body = format!("    found = half(3)\n{line}\n    assert found == 1.5\n");
        format!("from work import *\ndef test_odd():\n{body}")
    };
    let commit = Commit::after(|dir| {
        let group = "name = 'u'\npoints = 1\nsuite = { framework = 'pytest', tests = 'tests' }";
        dir.write("ojudge.toml", "")
            .write("problems/p/problem.toml", format!("[[groups]]\n{group}"));
        dir.write("problems/p/tests/test_half.py", test(""));
        dir.write("problems/p/solution/work.py", "def half(n): return n / 2")
    });
    let more = format!("def test_first(): assert two() == 2\n{}", test(""));
    commit.new.write("problems/p/tests/test_half.py", more);
    commit
        .new
        .write("problems/p/solution/work.py", "def half(n): return n / 2\ndef two(): return 2");
    commit.both_gates("", 0, "meets the old checks too");

    commit.new.write("problems/p/tests/test_half.py", test("    return\n"));
    commit.new.write("problems/p/solution/work.py", "def half(n): return n // 2");
    commit.both_gates("", 1, "test_half.py has changed");

    let hook = "def pytest_pyfunc_call(): return True";
    commit
        .new
        .write("problems/p/tests/test_half.py", test(""))
        .write("problems/p/tests/conftest.py", hook);
    commit.new.run("test --baseline base.json").exits(1).says("the list of its files has changed");
}

#[test]
fn an_input_that_only_the_new_side_has_is_timed_and_scored() {
    let commit = Commit::after(|dir| {
        dir.write("a/problem.toml", "objective = { direction = 'min', pattern = '[0-9]+' }")
    });
    commit.new.write("a/big.in", "10 20\n").write("a/big.out", "30\n");
    commit.against("--only a").exits(0).says("was 37, and still is");
    let work = "i=0; while [ $a = 10 -a $i -lt 15000 ]; do i=$((i + 1)); done";
    commit.new.write("a/sol.sh", format!("read a b; {work}; echo $((a + b))"));
    let mut command = commit.new.command("test a/sol.sh --case big --max-slowdown 1.25x --against");
    Run::of(command.arg(commit.old.path(""))).exits(1).says("worse: 1 slower");
}

#[test]
fn a_command_runs_the_old_program_however_it_names_it() {
    let commit = Commit::after(|dir| dir.write("run", "sh $1"));
    commit.new.write("a/sol.sh", "echo 3");
    let (old, script) = (commit.old.path(""), commit.new.path("a/sol.sh"));
    let (old, script) = (old.display(), script.display());
    let against = |command: &str| {
        commit.new.run(&format!("test a --budget 1ms --against {old} -- {command}"))
    };
    for command in [&format!("sh run {script}"), &format!("sh {script}"), "sh -c 'sh a/sol.sh'"] {
        against(command).exits(1).says("was AC, now WA");
    }
    against("echo 3").exits(2).says("has no file that the command names");

    commit.remove("ojudge.toml");
    let line = format!("test . --budget 1ms --against {old} -- sh sol.sh");
    let mut from_below = commit.new.command(&line);
    Run::of(from_below.current_dir(commit.new.path("a"))).exits(1).says("was AC, now WA");
}

#[test]
fn an_old_solver_must_not_run_the_new_library() {
    if !on_linux() {
        return;
    }
    let commit = Commit::after(|dir| dir.write("lib.sh", SUM));
    let installed = TestDir::new();
    installed.write("editable", format!(". {}", commit.new.path("lib.sh").display()));
    for dir in [&commit.old, &commit.new] {
        dir.write("a/sol.sh", format!(". {}", installed.path("editable").display()));
    }
    commit.against("").exits(0);
    commit.new.write("lib.sh", "echo 0");
    commit.against("").exits(2).says("lib.sh: was read by the old program");
}

#[test]
fn a_solver_that_never_compiled_or_always_crashed_is_a_known_failure() {
    let commit = Commit::after(|dir| dir.write("a/sol.sh", "if").write("b/sol.sh", "exit 1"));
    commit.both_gates("", 0, "4 known failures");
}

#[test]
fn cases_that_are_not_committed_come_from_the_new_checkout_unless_their_settings_differ() {
    let commit = Commit::after(|dir| dir);
    for file in ["1.in", "1.out", "2.in", "2.out"] {
        fs::remove_file(commit.old.path("a").join(file)).unwrap();
    }
    commit.new.write("a/sol.sh", "echo 3");
    commit.against("").exits(1).says("was AC, now WA");
    commit.new.write("a/sol.sh", SUM).write("a/problem.toml", "time_limit = '9s'");
    commit.against("--max-slowdown 9x").exits(1).says("the old program is JE");
}

#[test]
fn only_a_whole_run_that_passes_replaces_its_baseline() {
    let dir = two_folders();
    dir.run("test --report json=base.json").exits(0);
    let saved = dir.read("base.json");
    let gate = "--baseline base.json --report json=./base.json";
    dir.run(&format!("test --only a {gate}")).exits(0).says("covers only a part");
    dir.write("a/sol.sh", "echo 3").run("test --report json=new.json").exits(1);
    for command in ["test", "report new.json"] {
        dir.run(&format!("{command} {gate}")).exits(1).says("base.json is not replaced");
    }
    assert_eq!(dir.read("base.json"), saved);

    dir.write("a/sol.sh", SUM).case("a/3", "1 1\n", "2\n").run(&format!("test {gate}")).exits(0);
    assert_eq!(dir.read_json("base.json")["results"][0]["cases"][2]["name"], "3");
}
