//! `--list` says what would run.

use super::{report, rows, two_folders};

#[test]
fn the_list_has_what_a_run_would_judge_and_nothing_is_started() {
    let dir = two_folders();
    dir.write("ojudge.toml", dir.read("ojudge.toml") + "build = 'touch started'");
    dir.write("c/sol.sh", "");
    let run = dir.run("test --list").exits(0);
    run.says("b · b/sol.sh · 2 cases\n  1\n  2\n")
        .says("no case found")
        .says("3 programs, 4 cases");
    assert_eq!(rows(&report(&dir, "--list --only b --case 2")), ["b/sol.sh b SKIPPED 1"]);
    dir.run("test --list --report junit").exits(2);
    assert!(!dir.path("started").exists());

    for flags in ["--shard 1/2", "--shard 2/2", "a/sol.sh --shard 2/2"] {
        let listed = rows(&report(&dir, &format!("{flags} --list"))).join("\n");
        assert_eq!(listed.replace("SKIPPED", "AC"), rows(&report(&dir, flags)).join("\n"));
    }
}
