//! Shards of a workspace: whole solvers, and one version of what they read.

use super::{SUM, report, rows, two_folders};
use crate::support::{SHELL, TestDir, on_linux};

#[test]
fn a_solver_has_one_shard_and_keeps_it_as_cases_and_solvers_are_added() {
    let dir = two_folders();
    for name in ["c", "d", "e", "f"] {
        dir.write(&format!("{name}/sol.sh"), SUM).case(&format!("{name}/1"), "1 2\n", "3\n");
    }
    let shard = |index| rows(&report(&dir, &format!("--shard {index}/2")));
    let before = [shard(1), shard(2)];
    assert_eq!(before[0].len() + before[1].len(), 6);
    assert!(before.iter().all(|rows| !rows.is_empty()));

    dir.write("0/sol.sh", SUM).case("0/1", "1 2\n", "3\n").case("a/0", "1 1\n", "2\n");
    for (rows_before, mut rows_now) in before.into_iter().zip([shard(1), shard(2)]) {
        rows_now.retain(|row| !row.starts_with("0/"));
        let wanted: Vec<_> =
            rows_before.iter().map(|row| row.replace("a AC 2", "a AC 3")).collect();
        assert_eq!(rows_now, wanted);
    }
}

#[test]
fn shards_that_read_two_versions_of_a_file_do_not_merge() {
    if !on_linux() {
        return;
    }
    for (solver, keys, library) in [
        (". ../lib/sum.inc", "", "lib/sum.inc"),
        ("sh ../lib/data.txt", "", "lib/data.txt"),
        ("", "build = 'cat lib/sum.inc >built; date +%N >stamp'\nrun = 'sh built'", "lib/sum.inc"),
    ] {
        let dir = TestDir::new();
        dir.write("ojudge.toml", format!("{SHELL}[[solvers]]\nfiles = 'a/sol.sh'\n{keys}"));
        dir.write("a/sol.sh", solver).case("a/1", "1 2\n", "3\n").case("a/2", "2 2\n", "4\n");
        dir.write(library, "echo 3");
        dir.run("test --shard 1/2 --report json=1.json").exits(0);
        dir.run("test --shard 2/2 --report json=2.json").exits(1);
        dir.run("report 1.json 2.json").exits(1);

        dir.write(library, "echo 4");
        for flags in ["", "--reuse", "--reuse"] {
            dir.run(&format!("test --shard 2/2 --report json=2.json {flags}")).exits(0);
            dir.run("report 1.json 2.json").exits(2).says(&format!("read another {library}"));
        }
    }
}
