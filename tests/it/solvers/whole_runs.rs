//! `--baseline` and `--against` compare two whole runs, and so agree on every commit.

use std::fs;

use super::{SUM, two_folders};
use crate::support::{Run, SHELL, TestDir};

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
fn a_checker_that_is_edited_or_removed_is_worse() {
    let commit = Commit::after(|dir| {
        dir.write("ojudge.toml", format!("{SHELL}{TABLE}exclude = '*/checker.sh'"))
            .script("a/checker.sh", "cmp -s $2 $3")
    });
    commit.both_gates("", 0, "nothing got worse");
    commit.new.script("a/checker.sh", "grep -q '^[0-4]$' $2");
    commit.both_gates("", 1, "its checker has changed");
    commit.remove("a/checker.sh").both_gates("", 1, "its checker is gone");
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
