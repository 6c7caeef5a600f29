//! What a case gives and expects, and what its failure shows.

use super::{problem, verdicts};
use crate::support::{TestDir, assert_has, assert_lacks};

const TOOL: &str = r#"
[cases."sample/copy"]
args = ["notes.txt", "my copy"]
files = "data"
output = "copied\n"
stderr = "working\n"
output_files = "expected/{case}"
hint = "Write to the <second> argument."

[cases."secret/usage"]
args = "SECRETARG"
output = "SECRETUSAGE\n"
exit_code = [1, 2]
hint = "What if one argument is missing?"
"#;
const RIGHT: &str = r#"[ $# = 2 ] || { echo SECRETUSAGE; exit 2; }
echo working >&2; echo more >> "$1"; cp "$1" "out/$2"; echo copied"#;

fn tool() -> crate::support::TestDir {
    let dir = problem(TOOL);
    dir.write("p/data/notes.txt", "one\r\n").write("p/data/out/.gitkeep", "");
    dir.write("p/data/1.in", "no case").write("p/expected/sample/copy/out/my copy", "one\nmore\n");
    dir.script("right", RIGHT);
    dir.script("wrong", "echo resting >&2; echo two > 'out/my copy'; echo moved");
    dir
}

#[test]
fn a_case_gives_arguments_and_files_and_expects_streams_files_and_an_exit_code() {
    let dir = tool();
    for program in ["right", "-- ./right"] {
        assert_eq!(
            verdicts(&dir.judge(&format!("p {program}"))),
            "sample/copy AC, secret/usage AC"
        );
    }
    assert_eq!(dir.read("p/data/notes.txt"), "one\r\n");
    dir.script("lazy", "echo working >&2; echo copied");
    dir.run("test p lazy").exits(1).says("did not write the file out/my copy");
}

#[test]
fn a_failure_shows_the_command_and_each_difference_in_every_format() {
    let dir = tool();
    assert_eq!(verdicts(&dir.judge("p wrong")), "sample/copy WA, secret/usage RE");
    let reports = "--report junit=junit --report markdown=markdown --report html=html";
    let run = dir.run(&format!("test p wrong {reports} --report gradescope=gradescope")).exits(1);
    let run = run.says("exited with code 0, but the exit code must be 1 or 2").says("SECRETUSAGE");
    for text in ["junit", "markdown", "html", "gradescope"]
        .map(|file| dir.read(file))
        .into_iter()
        .chain([run.stdout])
    {
        for part in
            ["./wrong notes.txt ", "in standard error", "in out/my copy", "moved", "Write to the"]
        {
            assert_has(&text, part);
        }
    }
    assert_lacks(&dir.read("html"), &["<second>"]);
}

#[test]
fn a_secret_case_discloses_only_its_hint_which_is_never_stale() {
    let dir = tool();
    dir.write("ojudge.toml", crate::support::SHELL).write("class/ann.sh", "echo \"$@\"");
    dir.write("class/bob.sh", RIGHT);
    let grade = || dir.run("grade class --problem p --out grades --report json").exits(0).json();
    grade();
    let page = |name: &str| dir.read(&format!("grades/feedback/{name}.html"));
    assert_has(&page("ann"), "What if one argument is missing?");
    assert_lacks(&page("ann"), &["SECRET"]);
    assert_lacks(&page("bob"), &["What if"]);
    let usage = |settings: String| {
        dir.write("p/problem.toml", settings);
        grade()["results"][0]["cases"][1].take()
    };
    let reworded = usage(TOOL.replace("What if", "And if"));
    assert_eq!(reworded["reused"], true);
    assert_eq!(reworded["hint"], "And if one argument is missing?");
    for (old, new) in
        [("[1, 2]", "0"), ("SECRETARG", "other"), ("exit_code", "stderr = ''\nexit_code")]
    {
        assert_eq!(usage(TOOL.replace(old, new))["reused"], false, "{new}");
    }
}

#[test]
fn a_signal_fails_whatever_the_exit_code_may_be() {
    let dir = problem(
        "[cases.'']\nexit_code = 'any'\n[cases.alone]\noutput = 'hi'\n\
         [cases.shell]\noutput = 'hi'\ncommand = 'true; {program}; exit'",
    );
    dir.script("exits", "echo hi; exit 7").script("crashes", "echo hi; kill -SEGV $$");
    assert_eq!(verdicts(&dir.judge("p exits")), "alone AC, shell AC");
    assert_eq!(verdicts(&dir.judge("p crashes")), "alone RE, shell RE");
}

#[test]
fn a_command_runs_in_place_of_the_program_and_a_missing_tool_is_the_judges_fault() {
    let dir = problem(
        r#"
        [cases.piped]
        args = ["b", "a"]
        command = "{program} | sort"
        output = "a\nb\n"
        [cases.script]
        files = "scripts"
        command = "./twice {program} {case}"
        output = "script\nscript\n"
        [cases.tool]
        command = "no-such-tool {program} | sort"
        output = "x"
        "#,
    );
    dir.script("p/scripts/twice", r#""$@"; "$@""#).script("each", r#"printf '%s\n' "$@""#);
    assert_eq!(verdicts(&dir.judge("p each")), "piped AC, script AC, tool JE");
    dir.script("none", "").run("test p none").exits(3).says("command: ./none b a | sort");
}

#[test]
fn a_folders_keys_hold_for_its_cases_and_two_cases_may_share_an_input() {
    let dir = problem(
        r#"
        [cases.day]
        input = { file = "input.txt" }
        [cases."day/1"]
        args = "-l"
        output = "2"
        [cases."day/2"]
        args = "-w"
        output = "3"
        [cases.refused]
        args = "--nonsense"
        exit_code = 1
        [cases.twin]
        input = { file = "lines.in" }
        args = "-c"
        [cases.lines]
        args = "-l"
        "#,
    );
    dir.write("p/input.txt", "a b\nc\n").write("p/refused/1.in", "").write("p/twin.out", "4");
    dir.case("p/lines", "abc\n", "1").script("count", r#"exec wc "$@""#);
    assert_eq!(
        verdicts(&dir.judge("p count")),
        "day/1 AC, day/2 AC, lines AC, refused/1 AC, twin AC"
    );
}

#[test]
fn a_long_standard_error_is_compared_to_its_end_beside_a_checker() {
    let dir = problem("[cases.long]\noutput = ''\nstderr = { file = '{case}.err' }");
    dir.write("p/long.err", (1..=20_000).map(|number| format!("{number}\n")).collect::<String>());
    dir.script("p/checker", r#"! test -s "$2""#).script("right", "seq 20000 >&2");
    dir.script("wrong", "seq 20000 | sed s/^9999$/x/ >&2").script("loud", "seq 20000 >&2; echo x");
    dir.run("test p right").exits(0);
    dir.run("test p wrong").exits(1).says("standard error: line 9999");
    assert_eq!(verdicts(&dir.judge("p loud")), "long WA");
}

#[test]
fn a_text_of_several_lines_is_the_same_in_a_file_saved_on_windows() {
    let settings = "check.compare = 'exact'\n[cases.a]\noutput = '''\n1\n2\n'''\n";
    problem(&settings.replace('\n', "\r\n")).run("test p -- seq 2").exits(0);
}

#[test]
fn a_project_may_change_a_supplied_file_but_not_hand_in_the_expected_one() {
    let dir = problem(
        "[project]\nrun = 'sh bin/main.sh {input} | sort'\n\
         [cases.a]\ninput = 'new'\nfiles = 'data'\noutput_files = 'expected'",
    );
    dir.write("p/supplied/log", "old\n").write("p/data/bin/.gitkeep", "");
    dir.write("p/expected/log", "old\nnew").write("p/expected/made", "");
    dir.write("right/bin/main.sh", "cat $1 >> log; touch made");
    dir.write("stale/bin/main.sh", "cat $1 >> log").write("stale/made", "");
    dir.run("test p right").exits(0);
    let stale = dir.run("test p stale").exits(1).says("did not write the file made");
    stale.says("command: sh bin/main.sh input.txt | sort\n");
}

#[test]
fn files_hold_no_answer_unless_the_case_names_it_and_never_the_reference() {
    let dir = TestDir::new();
    let table = |more: &str| format!("[cases.a]\noutput = {{ file = 'data/a.txt' }}\n{more}");
    dir.write("p/data/a.txt", "1\n").write("p/solution/a.py", "print(1)");
    dir.write("p/problem.toml", table("files = 'data'\nargs = 'a.txt'"))
        .run("test p -- cat")
        .exits(0);
    let run = dir.write("p/problem.toml", table("files = 'data'")).run("test p -- cat");
    run.exits(2).says("`files` would hand p/data/a.txt to the program");
    let run = dir.write("p/problem.toml", table("files = 'solution'")).run("test p -- cat");
    run.exits(2).says("`files` would hand p/solution/a.py to the program");
}
