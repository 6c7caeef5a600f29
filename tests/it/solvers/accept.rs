//! `--accept`

use super::two_folders;
use crate::support::{Run, TestDir};

fn accept(dir: &TestDir, flags: &str) -> Run {
    Run::of(dir.command(&format!("test --accept {flags}")).env_remove("CI"))
}

#[test]
fn absent_and_differing_answers_are_written_but_not_those_of_a_crash() {
    let dir = two_folders();
    dir.write("a/1.out", "3 \r\n").write("a/2.out", "5\n").write("a/3.in", "5 5\n");
    dir.write("b/sol.sh", "echo 9; exit 1").write("b/3.in", "");
    accept(&dir, "")
        .exits(1)
        .says("a/3.out: not accepted, as a/sol.sh fails the case 2")
        .says("a/2.out: not accepted");
    assert_eq!(dir.read("a/2.out"), "5\n");
    accept(&dir, "--case *").exits(1).says("replaced a/2.out\nwrote a/3.out\naccepted 2 answers");
    assert_eq!(
        ["a/1.out", "a/2.out", "a/3.out", "b/1.out"].map(|file| dir.read(file)),
        ["3 \r\n", "4\n", "10\n", "3\n"]
    );
    assert!(!dir.path("b/3.out").exists());
    accept(&dir, "a/sol.sh").exits(0).says("accepted 0 answers");
}

#[test]
fn a_stub_writes_no_absent_answer_beside_a_solver_that_does() {
    let dir = two_folders();
    dir.write("a/3.in", "5 5\n").write("b/3.in", "5 5\n").write("b/sol.sh", "echo TODO");
    dir.write("c/1.in", "5 5\n").write("c/sol.sh", "true");
    accept(&dir, "").says("wrote a/3.out\naccepted 1 answer").says("c/sol.sh gives nothing");
    assert!(!dir.path("b/3.out").exists() && !dir.path("c/1.out").exists());
}

#[test]
fn an_answer_stays_where_solvers_disagree() {
    let dir = two_folders();
    dir.write("a/other.sh", "echo 3");
    accept(&dir, "").exits(1).says("a/2.out: not accepted, as a/other.sh and a/sol.sh disagree");
    assert_eq!(dir.read("a/2.out"), "4\n");
}

#[test]
fn it_is_refused_in_ci_with_a_checker_and_for_a_pattern() {
    let dir = two_folders();
    dir.write("a/1.out", "7\n").script("check", "exit 0");
    Run::of(dir.command("test --accept").env("CI", "true")).exits(2).says("CI=true");
    accept(&dir, "--checker check --lenient").exits(2).says("it has a checker");
    accept(&dir, "--compare regex").exits(2).says("patterns");
    assert_eq!(dir.read("a/1.out"), "7\n");
}
