//! `{input}`, `--inputs`, `--exit-code` and `--unanswered`.

use super::{problem, verdicts};
use crate::support::{TestDir, assert_has, assert_lacks};

fn formulas() -> TestDir {
    let dir = TestDir::new();
    dir.write("cnf/a.cnf", "1\r\n").write("cnf/a.out", "1\n").write("cnf/notes.in", "");
    dir.write("cnf/deep/b.cnf", "2\n").write("cnf/deep/b.cnf.out", "2\n");
    dir.script("solve", r#"case $1 in *.cnf) cat "${1#--file=}" -; exit 10;; esac"#);
    dir
}

#[test]
fn a_glob_names_the_inputs_and_a_solver_gets_each_ones_path() {
    let dir = formulas();
    let judge = |rest: &str| verdicts(&dir.judge(&format!("cnf --inputs *.cnf {rest}")));
    assert_eq!(judge("--exit-code 10,20 -- ./solve {input}"), "a AC, deep/b AC");
    assert_eq!(judge("--exit-code any -- ./solve --file={input}"), "a AC, deep/b AC");
    let run = dir.run("test cnf --inputs *.cnf --exit-code 20 -- ./solve {input}").exits(1);
    let run = run.says("exited with code 10, but the exit code must be 20");
    run.says("command: ./solve input.cnf").says("--exit-code 20 --inputs '*.cnf'");
    dir.run("test cnf --inputs *.smt -- cat").exits(2).says("no input matches *.smt");
    dir.write("cnf/problem.toml", "inputs = '*.cnf'\nexit_code = 10\n[cases.'']\nargs = '{input}'");
    assert_eq!(verdicts(&dir.judge("cnf solve")), "a AC, deep/b AC");
}

#[test]
fn inputs_without_an_answer_are_refused_skipped_or_run() {
    let dir = TestDir::with_sum();
    dir.write("sum/2.in", "4 5\n").write("sum/3.in", "oops\n");
    dir.script("add", "read a b; echo $((a + ${b:?}))");
    dir.run("test sum add").exits(2).says("--unanswered skip");
    let skipped = dir.run("test sum add --unanswered skip").exits(0).says("100 of 100 points");
    skipped.says("skipped 2 inputs without an answer");
    assert_eq!(verdicts(&dir.judge("sum add --unanswered run")), "1 AC, 2 AC, 3 RE");
    dir.run("test sum add --unanswered run").exits(1).says("output, not checked:\n        │ 9");
    let none_left = dir.run("test sum add --inputs 2.in --unanswered skip").exits(2);
    none_left.says("no case is left").says("--unanswered run").never_says("--unanswered skip");
}

#[test]
fn the_path_of_an_input_leads_to_no_file_of_the_problem() {
    let dir = problem("[cases.'']\nargs = '{input}'");
    dir.case("p/telltale", "1", "the answer");
    dir.script("look", r#"realpath "$1"; stat -c 'links %h' "$1"; ls -A "$(dirname "$1")""#);
    let result = dir.judge("p look --compare exact --exit-code 0");
    let seen = result["cases"][0]["detail"]["diff"].to_string();
    assert_has(&seen, "input.in");
    assert_has(&seen, "links 1");
    assert_lacks(&seen, &["telltale", dir.path("p").to_str().unwrap()]);
}
