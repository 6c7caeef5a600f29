//! No choice of solvers, and no flaw of the old checkout, lets a regression through.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{SUM, two_folders};
use crate::setups::for_each_level_and_user;
use crate::support::{Run, SHELL, TestDir};

#[test]
fn a_saved_run_misses_a_case_of_a_solver_that_shares_its_folder() {
    let dir = TestDir::new();
    let table = "[[solvers]]\nfiles = '*.sh'\nproblem = 'data'\ncase = '{stem}.*'";
    dir.write("ojudge.toml", format!("{SHELL}\n{table}")).write("a.sh", SUM).write("b.sh", SUM);
    for name in ["a.1", "a.2", "b.1"] {
        dir.case(&format!("data/{name}"), "1 2\n", "3\n");
    }
    dir.run("test --report json=old.json --report markdown").exits(0).never_says("not run");
    for file in ["data/a.2.in", "data/a.2.out"] {
        fs::remove_file(dir.path(file)).unwrap();
    }
    for part in 1..=2 {
        dir.run(&format!("test --shard {part}/2 --report json={part}.json")).exits(0);
    }
    let merged = dir.run("report 1.json 2.json --baseline old.json --report markdown");
    merged.exits(1).says("| **gone** | data | a.sh | a.2 |");
}

#[test]
fn under_only_a_new_solver_inherits_no_failure_and_a_lost_one_is_missed() {
    let dir = two_folders();
    dir.write("a/sol.sh", "echo 3").run("test --report json=old.json").exits(1);
    dir.write("a/new.sh", "echo 3").run("test --only a/new.sh --baseline old.json").exits(1);
    dir.write("a/new.sh", SUM).run("test --only a/new.sh --baseline old.json").exits(0);
    fs::remove_file(dir.path("a/sol.sh")).unwrap();
    dir.run("test --only b --baseline old.json").exits(0);
    dir.run("test --only a --baseline old.json").exits(1).says("gone");
}

#[test]
fn an_old_solver_gets_its_own_library_and_excuses_nothing_if_it_only_crashes() {
    let (dir, old) = (two_folders(), two_folders());
    for (checkout, library) in [(&dir, "echo 0"), (&old, SUM)] {
        checkout.write("a/sol.sh", ". $LIBRARY/sum").write("lib/sum", library);
    }
    let against = || {
        let mut command = dir.command("test --budget 1ms --against");
        Run::of(command.arg(old.path("")).env("LIBRARY", dir.path("lib")))
    };
    against().exits(1).says("was AC, now WA");
    old.write("lib/sum", "exit 1");
    against().exits(1).says("the old program is RE");
    dir.write("lib/sum", "exit 7");
    against().exits(1).says("excuses no other failure");
    old.write("a/sol.sh", "if");
    against().exits(1).says("the old program is CE");
}

#[test]
fn a_folder_that_may_not_be_read_is_an_error_unless_it_is_excluded() {
    for_each_level_and_user(&["none"], |setup| {
        let (dir, table) = (&setup.dir, format!("{SHELL}\n[[solvers]]\nfiles = '*/*.sh'\n"));
        dir.write("ojudge.toml", &table).write("a/sol.sh", SUM).case("a/1", "1 2\n", "3\n");
        let set_mode = |mode| fs::set_permissions(dir.path("b"), fs::Permissions::from_mode(mode));
        dir.write("b/sol.sh", SUM);
        set_mode(0).unwrap();
        let refused = setup.run("test");
        dir.write("ojudge.toml", table + "exclude = 'b'");
        let excluded = setup.run("test");
        set_mode(0o755).unwrap();
        // Root reads it, and finds a solver without cases.
        assert!(refused.code != Some(0), "{}", refused.stdout);
        excluded.exits(0);
    });
}

#[test]
fn a_suggestion_names_the_sources_that_it_leaves_out() {
    let dir = TestDir::new();
    for file in ["a/sol.py", "b/sol.py", "c/sol.py", "d/other.py"] {
        dir.write(file, "print(1)").case(&format!("{}/1", &file[..1]), "", "1");
    }
    dir.run("test").exits(2).says("leave out 1 other source with cases nearby: d/other.py");
}
