//! `problem.toml` and `ojudge.toml`: what they set, and what their mistakes are told.

use crate::support::TestDir;

const GROUPS: &str = "[[groups]]\nname = 'easy'\npoints = 30\n[[groups]]\nname = 'hard'\npoints = 70\nscoring = 'all'\n";

fn grouped() -> TestDir {
    let dir = TestDir::new();
    for (name, answer) in
        [("easy/1", "a"), ("easy/2", "a"), ("easy/3", "b"), ("hard/1", "b"), ("hard/2", "a")]
    {
        dir.case(&format!("p/cases/{name}"), "a", answer);
    }
    dir
}

#[test]
fn groups_share_their_points_or_give_all_or_nothing_and_every_case_runs() {
    let dir = grouped();
    dir.write("p/problem.toml", GROUPS);
    let result = dir.judge("p -- cat");
    assert_eq!(result["score"], 20.0);
    assert_eq!(result["cases"][4]["verdict"], "AC");
}

#[test]
fn a_case_outside_every_group_and_a_group_without_cases_are_errors() {
    let dir = grouped();
    dir.write("p/problem.toml", format!("{GROUPS}[[groups]]\nname = 'huge'"));
    dir.run("test p -- cat").exits(2).says("`huge` has no case");
    dir.write("p/problem.toml", GROUPS).case("p/cases/stray", "", "");
    dir.run("test p -- cat").exits(2).says("stray.in: this case is in no group");
}

#[test]
fn a_mistake_in_a_problems_settings_is_told_with_its_line() {
    let dir = TestDir::with_sum();
    for (settings, advice) in [
        ("title = 'x'\ntime_limt = '1s'", "problem.toml:2: unknown key `time_limt`"),
        ("time_limt = '1s'", "did you mean `time_limit`?"),
        ("[check]\ncompare = 'token'", "did you mean `tokens`?"),
        ("\n\ntime_limit = 2", "problem.toml:3: `2` is not a time"),
        ("memory_limit = '0MiB'", "out of range"),
        ("title = “x”", "curly"),
        ("output_file = '../x'", "plain file name"),
        ("[check]\nfloat_tolerance = -1", "problem.toml:2"),
        ("[check]\nprotocol = 'testlib'", "no checker"),
        ("[[groups]]\nname = 'a'\npoints = nan", "problem.toml:3"),
        ("[[groups]]\nname = '../a'", "problem.toml:2"),
        ("[[groups]]\nname = 'a'\n[[groups]]\nname = 'a'", "problem.toml:4"),
    ] {
        dir.write("sum/problem.toml", settings);
        dir.run("test sum -- cat").exits(2).says(advice).says("fix:");
    }
}

#[test]
fn a_mistake_in_the_workspaces_settings_is_told() {
    let dir = TestDir::with_sum();
    for (settings, advice) in [
        ("[languages.cpp]\nflag = '-O0'", "did you mean `flags`?"),
        ("[languages.cpp]\nhead_start = 'none'", "unknown key `head_start`"),
        ("[languages.python]\ntime_factor = 0", "ojudge.toml:2"),
        ("[languages.perl]\nextensions = ['pl']", "needs `extensions` and `run`"),
        ("[languages.c]\nmain = '('", "correct the expression"),
        ("[default]", "did you mean `defaults`?"),
    ] {
        dir.write("ojudge.toml", settings);
        dir.run("test sum -- cat").exits(2).says("ojudge.toml").says(advice);
    }
}

#[test]
fn settings_saved_by_notepad_are_read() {
    let dir = TestDir::new();
    dir.case("p/1", "A", "a");
    let text = "\u{feff}[check]\r\nignore_case = true\r\n";
    dir.write("p/problem.toml", text).run("test p -- cat").exits(0);
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write("p/problem.toml", utf16).run("test p -- cat").exits(0);
}

#[test]
fn a_flag_beats_the_problem_which_beats_the_workspace() {
    let dir = TestDir::new();
    dir.case("p/1", "123456", "123456").write("ojudge.toml", "[defaults]\noutput_limit = '2B'");
    dir.run("test p -- cat").exits(1).says("OLE").says("2 B");
    dir.write("p/problem.toml", "output_limit = '4B'").run("test p -- cat").exits(1).says("4 B");
    dir.run("test p --output-limit 6B -- cat").exits(0);
}

#[test]
fn a_checker_is_never_passed_over_in_silence() {
    let dir = TestDir::with_sum();
    dir.write("sum/checker.ml", "exit 0").run("test sum -- cat").exits(2).says("checker.ml");
    dir.write("sum/problem.toml", "[check]\ncompare = 'lines'");
    dir.run("test sum -- cat").exits(1).says("checker.ml is not used");
}
