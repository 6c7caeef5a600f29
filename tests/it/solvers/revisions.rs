//! `--against` with a Git revision.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::{SUM, two_folders};
use crate::support::{Run, SHELL, TestDir, have, on_linux};

const TABLE: &str = "[[solvers]]\nfiles = '*/*.sh'\n";
const GATE: &str = "test --budget 1ms --against";

/// Runs a shell's line of Git commands.
#[track_caller]
fn git(dir: &TestDir, line: &str) {
    let mut command = Command::new("sh");
    command.args(["-ec", line]).current_dir(dir.path(""));
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_ALLOW_PROTOCOL", "file");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "a").env(format!("GIT_{role}_EMAIL"), "a@b");
    }
    Run::of(&mut command).exits(0);
}

const COMMIT: &str = "git init -qb main; git add -A; git commit -qm next";

fn run_in(dir: &TestDir, folder: &str, line: &str) -> Run {
    Run::of(dir.command(line).current_dir(dir.path(folder)))
}

fn all_files(dir: &TestDir) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths =
        walkdir::WalkDir::new(dir.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
}

#[test]
fn a_revision_is_judged_as_it_was_and_the_repository_is_left_alone() {
    if !have("git") {
        return;
    }
    let dir = two_folders();
    git(dir.write("b/2.out", "5\n"), COMMIT);
    git(dir.write("a/sol.sh", "echo 3").write("notes", ""), "git add a");
    let before = all_files(&dir);
    for target in ["", "a/sol.sh", "a a/sol.sh", "a -- sh a/sol.sh"] {
        let run = dir.run(&format!("{GATE} main {target}")).exits(1);
        run.says("against main").says("worse: 1 newly failing");
    }
    assert!(all_files(&dir) == before);
    dir.write("a/sol.sh", SUM)
        .run(&format!("{GATE} HEAD --fail-fast"))
        .exits(0)
        .says("1 known failure");
    fs::remove_dir_all(dir.path("a")).unwrap();
    dir.run(&format!("{GATE} HEAD")).exits(1).says("worse: 2 gone");
}

#[test]
fn only_the_solvers_that_a_change_affects_run() {
    if !have("git") || !on_linux() {
        return;
    }
    let dir = TestDir::new().cold();
    let log = dir.path("log");
    dir.write("repo/w/ojudge.toml", format!("{SHELL}{TABLE}")).write("repo/lib/sum", SUM);
    for (name, body) in
        [("a", ". $LIBRARY/sum"), ("b", "ls ../.. >/dev/null; echo 3"), ("c", "echo 0")]
    {
        dir.write(&format!("repo/w/{name}/sol.sh"), format!("echo {name} >>$LOG; {body}"));
        dir.case(&format!("repo/w/{name}/1"), "1 2\n", "3\n");
    }
    git(dir.write("repo/.gitignore", "built"), &format!("cd repo; {COMMIT}"));
    dir.write("repo/built", "");
    let gate = |exit_code, said| {
        fs::write(&log, "").unwrap();
        let mut command = dir.command(&format!("{GATE} HEAD"));
        command
            .current_dir(dir.path("repo/w"))
            .env("LOG", &log)
            .env("LIBRARY", dir.path("repo/lib"));
        Run::of(&mut command).exits(exit_code).says(said);
        let mut names: Vec<_> = dir.read("log").lines().map(str::to_owned).collect();
        names.sort();
        names.concat()
    };
    assert_eq!(gate(0, "1 known failure; 3 unchanged programs not timed"), "abc");
    assert_eq!(gate(0, "nothing got worse"), "c");
    dir.write("repo/lib/sum", format!("{SUM}\n"));
    assert_eq!(gate(0, "2 unchanged programs not timed"), "aaaac");
    dir.write("repo/lib/sum", "echo 0");
    assert_eq!(gate(1, "was AC, now WA"), "aac");
    dir.write("repo/lib/sum", SUM).write("repo/README", "");
    assert_eq!(gate(0, "3 unchanged programs not timed"), "abbc");
}

#[test]
fn ignored_cases_count_on_both_sides_and_an_ignored_program_excuses_nothing() {
    if !have("git") {
        return;
    }
    let dir = two_folders();
    git(dir.write(".gitignore", "2.*\nb/1.*\nbuilt").write("a/2.out", "5\n"), COMMIT);
    dir.write("a/sol.sh", format!("{SUM}\n"))
        .run(&format!("{GATE} HEAD"))
        .exits(0)
        .says("1 known failure");
    dir.write("b/sol.sh", "echo 3").run(&format!("{GATE} HEAD")).exits(1).says("was AC, now WA");

    git(dir.write("b/sol.sh", ". ../built"), COMMIT);
    dir.write("built", "echo 3")
        .run(&format!("{GATE} HEAD"))
        .exits(1)
        .says("lacked the ignored built");
}

#[test]
fn an_old_build_must_not_replace_the_new_program() {
    if !have("git") || !on_linux() {
        return;
    }
    let (dir, shared) = (two_folders(), TestDir::new());
    let with_product = |path: &str| {
        let keys = format!("build = 'cp sum {path}'\nrun = 'sh {path}'");
        git(dir.write("ojudge.toml", format!("{TABLE}{keys}")).write("sum", SUM), COMMIT);
        dir.write("sum", "echo 3").run(&format!("{GATE} HEAD"))
    };
    with_product("built").exits(1).says("2 newly failing");
    with_product(shared.path("built").to_str().unwrap())
        .exits(2)
        .says("was replaced by the old side");
}

/// The command between backticks in what ojudge said.
fn advised(run: &Run) -> &str {
    run.stderr.split('`').nth(1).unwrap()
}

#[test]
fn a_shallow_clone_is_told_the_commands_that_fetch_a_revision_and_its_submodule() {
    if !have("git") {
        return;
    }
    let dir = TestDir::new();
    git(dir.write("lib/sum", SUM), &format!("cd lib; {COMMIT}"));
    dir.write("origin/ojudge.toml", format!("{SHELL}{TABLE}"))
        .write("origin/a/sol.sh", ". ../lib/sum");
    dir.case("origin/a/1", "1 2\n", "3\n");
    git(
        &dir,
        &format!("cd origin; git init -qb main; git submodule add file://$PWD/../lib; {COMMIT}"),
    );
    git(dir.write("lib/sum", "echo 0"), &format!("cd lib; {COMMIT}"));
    git(&dir, &format!("cd origin; git checkout -qb topic; git -C lib pull -q; {COMMIT}"));
    git(
        &dir,
        "git clone -q --depth=1 --recurse-submodules --shallow-submodules file://$PWD/origin clone",
    );

    let gate = || run_in(&dir, "clone", &format!("{GATE} origin/main"));
    for cause in ["nor a revision of this shallow clone", "this submodule lacks the commit"] {
        let refused = gate().exits(2).says(cause);
        git(&dir, &format!("cd clone; {} --no-recurse-submodules", advised(&refused)));
    }
    gate().exits(1).says("was AC, now WA");
    git(&dir, "cd clone; git rm -q lib");
    dir.write("clone/a/sol.sh", "echo 1");
    gate().exits(1).says("was AC, now WA");
}

#[test]
fn a_name_that_is_unclear_is_refused_and_a_new_workspace_is_all_new() {
    if !have("git") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.script("main", SUM).run("test sum main --against v1").exits(2).says("v1: no such path");
    git(&dir, COMMIT);
    dir.run("test sum main --against main").exits(2).says("write ./main for the path, or 'main~0'");
    dir.run(&format!("{GATE} main~0 sum main")).exits(0);
    dir.run(&format!("{GATE} ./main sum main")).exits(0);

    dir.write("w/ojudge.toml", format!("{SHELL}{TABLE}")).write("w/a/sol.sh", "echo 0");
    dir.case("w/a/1", "1 2\n", "3\n");
    run_in(&dir, "w", &format!("{GATE} HEAD"))
        .exits(1)
        .says("all count as new")
        .says("1 new and failing");
    git(dir.write("w/ojudge.toml", "["), COMMIT);
    dir.write("w/ojudge.toml", format!("{SHELL}{TABLE}"));
    run_in(&dir, "w", &format!("{GATE} HEAD")).exits(2).says("HEAD:w/ojudge.toml");
}

#[test]
fn a_case_that_a_change_adds_hides_no_fetched_one() {
    if !have("git") {
        return;
    }
    let fetch = "url = 'site/{dir}'\nfetch = 'cp kept/1.in kept/1.out {cases}'\n";
    for (keys, said) in [("", "was AC, now WA"), ("problem = '{dir}/own'", "worse: 1 gone")] {
        let dir = TestDir::new().cold();
        dir.write("ojudge.toml", format!("{SHELL}{TABLE}{fetch}{keys}")).write("a/sol.sh", SUM);
        git(dir.case("kept/1", "1 2\n", "3\n"), COMMIT);
        dir.write("a/sol.sh", "echo 4").case("a/own/mine", "2 2\n", "4\n");
        dir.run(&format!("{GATE} HEAD")).exits(1).says(said);
        // Ignored cases are no part of the change, so the old side has them too.
        dir.write("a/sol.sh", SUM).write(".gitignore", "own").run(&format!("{GATE} HEAD")).exits(0);
    }
}

#[test]
fn an_old_program_that_misses_an_ignored_file_excuses_no_failure() {
    if !have("git") || !on_linux() {
        return;
    }
    for (old, new) in [("cat ../table; true", "echo 0"), ("cat ../t*e; true", "cat ../t*e ../t*e")]
    {
        let dir = TestDir::new();
        dir.write("ojudge.toml", format!("{SHELL}{TABLE}")).case("a/1", "", "3\n");
        git(dir.write("a/sol.sh", old).write("table", "3\n").write(".gitignore", "table"), COMMIT);
        dir.run(&format!("{GATE} HEAD")).exits(0);
        dir.write("a/sol.sh", new).run(&format!("{GATE} HEAD")).exits(1).says("the ignored table");
    }
}

#[test]
fn an_old_build_writes_no_case_of_the_work_tree() {
    if !have("git") {
        return;
    }
    let dir = two_folders();
    dir.write("ojudge.toml", dir.read("ojudge.toml") + "build = 'sh make'");
    git(dir.write("make", "echo 2 1 >a/1.in").write(".gitignore", "*.in"), COMMIT);
    dir.write("make", "").run(&format!("{GATE} HEAD")).says("against HEAD");
    assert_eq!(dir.read("a/1.in"), "1 2\n");
}

#[test]
fn the_first_cases_of_a_skipped_solver_are_new() {
    if !have("git") {
        return;
    }
    let dir = TestDir::new();
    dir.write("ojudge.toml", format!("{SHELL}{TABLE}no_cases = 'skip'"));
    git(dir.write("a/sol.sh", SUM), COMMIT);
    dir.case("a/1", "1 2\n", "3\n").write("a/problem.toml", "time_limit = '9s'");
    for target in ["", "a/sol.sh"] {
        dir.run(&format!("{GATE} HEAD --max-slowdown 9x {target}"))
            .exits(0)
            .says("new  1  accepted");
    }
    dir.run("test --list --against HEAD").exits(0).says("ignores --against");
    for unknown in ["nonesuch", "./nonesuch"] {
        dir.run(&format!("test --list --against {unknown}")).exits(2).says("nonesuch");
    }
}
