//! The main messages, each kept whole under `snapshots/`, so that a change of wording is read as a
//! user would read it. `cargo insta review` shows what changed.

use crate::support::{SHELL, TestDir, on_linux};

/// What differs from run to run, or from machine to machine.
const FILTERS: [(&str, &str); 5] = [
    (r"(?m)^warning: isolation is .*\n", ""),
    (r"(?m) +[\d.]+ m?s +[\d.]+ [KMG]iB$", "  [time]  [memory]"),
    (r"(slowest|after|used|took|takes) [\d.]+ m?s", "$1 [time]"),
    (r"/\S*/replaced/\S+", "[state]/replaced/[date]"),
    (r"/\S*/ojudge-test-\w+", "[folder]"),
];

/// Compares all that `ojudge LINE` prints, and its exit code, with the snapshot `name`.
#[track_caller]
fn assert_transcript(name: &str, dir: &TestDir, line: &str) {
    let run = dir.run(line);
    let code = run.code.unwrap();
    let transcript = format!("$ ojudge {line}\n{}{}[exit code {code}]", run.stderr, run.stdout);
    insta::with_settings!({ filters => FILTERS, omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, transcript);
    });
}

/// A workspace with the problem `sum`, which has a public case and a secret one.
fn workspace() -> TestDir {
    let dir = TestDir::new();
    let groups = "[[groups]]\nname = 'sample'\npoints = 20\npublic = true\n\n\
                  [[groups]]\nname = 'secret'\npoints = 80\n";
    dir.write("ojudge.toml", SHELL).write("problems/sum/problem.toml", groups);
    dir.write("problems/sum/solution.sh", "read a b; echo Sum: $((a + b))\n");
    dir.case("cases/sum/sample/1", "1 2\n", "Sum: 3\n");
    dir.case("cases/sum/secret/1", "2 2\n", "Sum: 4\n");
    dir
}

#[track_caller]
fn assert_judged(name: &str, program: &str, flags: &str) {
    let dir = workspace();
    dir.write("main.sh", program);
    assert_transcript(name, &dir, format!("test sum main.sh {flags}").trim_end());
}

#[test]
fn an_accepted_program() {
    assert_judged("accepted", "read a b; echo Sum: $((a + b))", "");
}

#[test]
fn wrong_answers() {
    assert_judged("wrong_answer", "read a b; echo Sum: $((a * b))", "");
    assert_judged("wrong_letter_case", "read a b; echo sum: $((a + b))", "--case sample");
    assert_judged("output_in_a_file", "echo Sum: 3 > out.txt", "--case sample");
    assert_judged("output_file_not_written", "echo Sum: 3", "--case sample --output-file out.txt");
}

#[test]
fn crashes() {
    assert_judged("exit_code", "echo no input >&2; exit 4", "--case sample");
    assert_judged("exit_code_after_right_output", "echo Sum: 3; exit 1", "--case sample");
    assert_judged("signal", "kill -SEGV $$", "--case sample");
}

#[test]
fn limits() {
    assert_judged("time_limit", "while :; do :; done", "--case sample --time-limit 50ms");
    assert_judged("idle", "sleep 50", "--case sample --time-limit 100ms");
    assert_judged("output_limit", "echo Sum: 3 and more", "--case sample --output-limit 8B");
}

#[test]
fn a_program_that_cannot_be_run() {
    let dir = workspace();
    let language = "[languages.strict]\nextensions = ['strict']\nrun = 'sh {entry}'\n\
                    build = ['sh', '-c', 'echo main.strict:1: error: no semicolon >&2; exit 1']";
    dir.write("ojudge.toml", format!("{SHELL}{language}")).write("main.strict", "echo");
    assert_transcript("compile_error", &dir, "test sum main.strict");
    dir.write("two/draft.sh", "echo 1").write("two/final.sh", "echo 2");
    assert_transcript("unclear", &dir, "test sum two");
}

#[test]
fn a_checker_that_crashes() {
    let dir = workspace();
    dir.script("checker", "kill -SEGV $$");
    assert_transcript("judge_error", &dir, "test sum --case sample --checker checker");
}

#[test]
fn bad_input() {
    let dir = workspace();
    assert_transcript("unknown_problem", &dir, "test sun main.sh");
    dir.write("cases/sum/secret/2.in", "5 5\n");
    assert_transcript("input_without_answer", &dir, "test sum");
    dir.write("problems/sum/problem.toml", "time_limt = '1s'\n");
    assert_transcript("misspelled_key", &dir, "test sum");
}

#[test]
fn a_gate() {
    let dir = workspace();
    dir.write("main.sh", "echo Sum: 3");
    dir.run("test sum main.sh --report json=old.json").exits(1);
    dir.write("main.sh", "echo Sum: 4");
    assert_transcript("baseline", &dir, "test sum main.sh --baseline old.json --quiet");
}

#[test]
fn a_class() {
    if !on_linux() {
        return;
    }
    let dir = workspace();
    dir.write("class/ana.sh", "read a b; echo Sum: $((a + b))");
    dir.write("class/bo.sh", "read a b; echo sum: $((a + b))");
    dir.write("class/cy.sh", "read a b; echo Sum: $((a + b)); exit 2");
    dir.write("class/di.sh", "if");
    dir.write("class/ed/draft.sh", "echo 1").write("class/ed/final.sh", "echo 2");
    dir.write("roster.csv", "student\nana\nbo\ncy\ndi\ned\nfay\n");
    assert_transcript("class", &dir, "grade class --problem sum --roster roster.csv");
    dir.write("class/bo.sh", "read a b; echo Sum: $((a + b))");
    assert_transcript("regrade", &dir, "grade class --problem sum --roster roster.csv");
}

#[test]
fn a_problem_with_a_fault() {
    let dir = workspace();
    dir.write("problems/sum/submissions/wrong_answer/right.sh", "read a b; echo Sum: $((a + b))");
    assert_transcript("verify", &dir, "verify sum");
}

#[test]
fn the_help() {
    assert_transcript("help", &TestDir::new(), "--help");
}
