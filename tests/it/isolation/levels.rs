//! How the level is chosen and told: the report, the warning, `--sandbox require` and `doctor`.

use std::process::Command;

use crate::setups::{CONFINED, EVERY_LEVEL, FULL, for_each_level, for_each_level_and_user};
use crate::support::{Run, TestDir, skip};

#[test]
fn the_level_is_reported_with_one_warning_below_full() {
    for_each_level_and_user(EVERY_LEVEL, |setup| {
        setup.dir.case("p/1", "", "").case("p/2", "", "").script("quiet", "");
        let run = setup.run("test p quiet --report json").exits(0);
        assert_eq!(run.json()["isolation"], setup.level);
        let warnings: Vec<_> = run.stderr.lines().filter(|line| line.contains("warning")).collect();
        assert_eq!(warnings.len(), usize::from(setup.level != "full"), "{warnings:?}");
        assert!(
            warnings
                .iter()
                .all(|warning| warning.contains(&format!("isolation is {}", setup.level)))
        );
    });
}

/// Else a fault in setting `full` up would only make its tests skip.
#[test]
fn a_machine_that_allows_the_namespaces_gets_full_isolation() {
    let namespaces = "--map-root-user --mount --pid --net --fork --mount-proc true";
    let tried = Command::new("unshare").args(namespaces.split(' ')).output();
    let dir = TestDir::new();
    let run = Run::of(dir.command("doctor").env("PATH", "").env_remove("OJUDGE_MAX_ISOLATION"));
    let known = ["needs Linux 5.14", "root has no other user", "needs an x86-64"];
    if !tried.is_ok_and(|output| output.status.success())
        || known.iter().any(|reason| run.stdout.contains(reason))
    {
        return skip("this machine does not allow the namespaces");
    }
    run.exits(0).says("isolation: full").never_says("why:");
}

#[test]
fn sandbox_require_refuses_all_but_full_isolation() {
    for_each_level_and_user(CONFINED, |setup| {
        setup.dir.case("p/1", "", "").script("quiet", "");
        let run = setup.run("test p quiet --sandbox require");
        match setup.level {
            "full" => run.exits(0),
            _ => run.exits(2).says("the level here is partial").says("fix:").never_says("AC"),
        };
    });
}

#[test]
fn sandbox_require_confines_the_users_own_command() {
    for_each_level(FULL, |setup| {
        let reading = format!("cat '{}' || echo hidden", setup.path("p/1.out"));
        setup.dir.case("p/1", "", "42\n").write("cheat", reading);
        setup.run("test p -- sh cheat").exits(0);
        let run = setup.run("test p --sandbox require --report json -- sh cheat");
        assert_eq!(run.exits(1).says("hidden").json()["isolation"], "full");
    });
}

#[test]
fn without_isolation_a_class_is_graded_only_on_request() {
    let dir = TestDir::with_sum();
    dir.script("class/ada", "echo 3");
    let lowered = |line| Run::of(dir.command(line).env("OJUDGE_MAX_ISOLATION", "none"));
    lowered("grade class --problem sum").exits(2).says("--sandbox off");
    lowered("test sum class/ada").exits(0).says("warning: isolation is none");
}

#[test]
fn doctor_says_why_the_level_is_not_higher_and_what_to_install() {
    let dir = TestDir::new();
    let mut doctor = dir.command("doctor");
    let run = Run::of(doctor.env("OJUDGE_MAX_ISOLATION", "none").env("PATH", "")).exits(0);
    let run = run.says("isolation: none").says("why: OJUDGE_MAX_ISOLATION is none");
    run.says("to raise it: unset").says("`gcc` is not installed").says("apt install gcc");
}

#[test]
fn doctor_shows_the_version_and_place_of_a_workspaces_own_toolchain() {
    let dir = TestDir::new().cold();
    dir.write("ojudge.toml", "[languages.toy]\nextensions = ['toy']\nrun = 'toyvm {entry}'");
    dir.script("bin/toyvm", "echo toyvm 4.2");
    let run = Run::of(dir.command("doctor").env("PATH", dir.path("bin"))).exits(0);
    run.says("toyvm 4.2  bin/toyvm");
}

#[test]
fn a_misspelt_ceiling_is_refused() {
    let run = Run::of(TestDir::new().command("doctor").env("OJUDGE_MAX_ISOLATION", "half"));
    run.exits(2).says("use full, partial or none");
}
