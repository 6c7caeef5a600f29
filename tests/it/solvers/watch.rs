//! `--watch`

use std::fs::File;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use super::{SUM, two_folders};
use crate::support::{TestDir, assert_has, on_linux, wait_until};

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn each_change_that_matters_starts_one_run_with_the_last_failure_first() {
    if !on_linux() {
        return;
    }
    let dir = two_folders();
    dir.write("b/sol.sh", "echo run >>../log; . ../lib/part.inc").write("lib/part.inc", SUM);
    let (mut command, screen) = (
        dir.command("test --watch --report json=last.json"),
        File::create(dir.path("screen")).unwrap(),
    );
    let mut watching =
        Watching(command.stderr(screen.try_clone().unwrap()).stdout(screen).spawn().unwrap());
    let round = |number: usize| {
        let rounds =
            || Vec::from_iter(dir.read("screen").split("watching for changes").map(str::to_owned));
        wait_until("the run has ended", || rounds().len() > number);
        rounds().remove(number - 1)
    };
    // A file that is written in place may be seen empty.
    let save = |name: &str, text: &str| {
        std::fs::rename(dir.write("draft", text).path("draft"), dir.path(name)).unwrap()
    };
    assert_has(&round(1), "2 of 2 programs accepted");
    dir.write("notes.txt", "no matter");
    save("lib/part.inc", "echo 3");
    assert_has(&round(2), "1 of 2 programs accepted");
    save("a/3.in", "1 1\n");
    assert_has(&round(3), "has no answer");
    save("a/3.out", "2\n");
    assert_has(&round(4), "3 of 3 cases");
    let first = &dir.read_json("last.json")["results"][0];
    assert_eq!([&first["submission"], &first["cases"][0]["name"]], ["b/sol.sh", "2"]);
    assert_eq!(dir.read("log").lines().count(), 8);
    kill_process(Pid::from_child(&watching.0), Signal::INT).unwrap();
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
}

#[test]
fn a_file_that_only_a_build_command_reads_is_watched_wherever_it_lies() {
    if !on_linux() {
        return;
    }
    let dir = TestDir::new();
    let keys = "files = 'a/sol.txt'\nbuild = 'cat .first ../lib/part >built'\nrun = 'sh built'";
    dir.write("work/ojudge.toml", format!("[[solvers]]\n{keys}")).write("work/a/sol.txt", "");
    dir.write("work/.first", "").write("lib/part", SUM).case("work/a/1", "1 2\n", "3\n");
    let mut command = dir.command("test --watch");
    command.current_dir(dir.path("work")).stdout(File::create(dir.path("screen")).unwrap());
    let _watching = Watching(command.spawn().unwrap());
    let wait_for = |text: &str| {
        let has_ended = |screen: &str| {
            screen.rsplit_once(text).is_some_and(|(_, rest)| rest.contains("watching"))
        };
        wait_until(text, || has_ended(&dir.read("screen")));
    };
    wait_for("AC ");
    dir.write("lib/part", "echo 4");
    wait_for("WA ");
    dir.write("work/.first", "exit 7\n");
    wait_for("code 7");
}
