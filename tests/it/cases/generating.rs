//! `gen`, `verify` and `stress` on cases that have arguments and files.

use crate::support::TestDir;

const SETTINGS: &str = r#"
[[groups]]
name = "big"
generate = ["5"]
[[groups]]
name = "sample"

[cases.""]
args = "log.txt"
files = "data"
exit_code = 3
stderr = { file = "expected/{case}.err" }
output_files = "expected/{case}"
[cases."sample/inline"]
input = "1\n"
output = "2\n"

[stress]
generate = "{seed}"
"#;
const REFERENCE: &str = r#"read n; echo $((n * 2)); echo "got $n" >&2; echo $n >> $1
mkdir sub; echo $n > sub/copy; exit 3"#;

fn workspace() -> TestDir {
    let dir = TestDir::new();
    dir.write("problems/p/problem.toml", SETTINGS).write("cases/p/sample/hand.in", "4\n");
    dir.write("problems/p/data/log.txt", "start\n").write("problems/p/data/untouched", "");
    dir.script("problems/p/solution", REFERENCE).script("problems/p/generator", "echo $1");
    dir
}

#[test]
fn gen_writes_all_that_a_case_expects_and_keeps_what_was_edited() {
    let dir = workspace();
    dir.run("test p").exits(2).says("ojudge gen");
    dir.run("gen").exits(0).says("12 files written");
    assert_eq!(dir.read("cases/p/big/01.out"), "10\n");
    assert_eq!(dir.read("problems/p/expected/sample/inline.err"), "got 1\n");
    assert_eq!(dir.read("problems/p/expected/sample/hand/log.txt"), "start\n4\n");
    assert!(!dir.path("problems/p/expected/sample/hand/untouched").exists());
    dir.run("verify").exits(0);
    dir.run("gen").exits(0).says("0 files written, 12 unchanged");

    dir.write("problems/p/expected/sample/hand/log.txt", "mine");
    dir.script("problems/p/solution", &REFERENCE.replace("sub/copy", "other"));
    dir.run("gen").exits(0).says("2 files written").says("2 removed");
    assert_eq!(dir.read("problems/p/expected/sample/hand/log.txt"), "mine");
    assert_eq!(dir.read("problems/p/expected/sample/hand/sub/copy"), "4\n");
    dir.script("problems/p/solution", "exit 0").run("gen").says("the exit code must be 3");
}

#[test]
fn gen_answers_an_inline_case_in_a_file() {
    let dir = TestDir::new();
    dir.write("p/problem.toml", "[cases.a]\ninput = 'x'\nargs = 'y'");
    dir.script("p/solution", "cat; echo $1").run("gen p").exits(0);
    assert_eq!(dir.read("p/a.out"), "xy\n");
    dir.run("test p").exits(0);
}

#[test]
fn stress_compares_the_files_that_the_reference_leaves() {
    let dir = workspace();
    dir.script("right", REFERENCE).script("wrong", &REFERENCE.replace("$n > sub", "0 > sub"));
    dir.run("stress p right --rounds 3").exits(0);
    dir.run("stress p wrong --rounds 3").exits(1).says("difference in sub/copy");
}
