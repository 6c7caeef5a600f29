use std::fs;
use std::os::unix::fs::symlink;

use super::{dir_with, of_cases};
use crate::support::{TestDir, have};

/// A pass-fail package with one case, whose answer is `Yes 1`.
fn plain(config: &str) -> TestDir {
    let dir = dir_with(&[]);
    dir.write("p/problem.yaml", config).write("p/.timelimit", "2\n");
    dir.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "Yes 1\n");
    dir
}

#[test]
fn legacy_groups_are_scored_as_the_default_grader_does() {
    let dir = dir_with(&["legacy"]);
    assert_eq!(dir.outcome("legacy right"), "AC 100/100");
    assert_eq!(dir.outcome("legacy small"), "WA 65/100");
    assert_eq!(dir.outcome("legacy not_two"), "WA 70/100");
    dir.change("legacy/data/secret/hard/testdata.yaml", "sum", "avg");
    assert_eq!(dir.outcome("legacy small"), "WA 47.5/65");
}

#[test]
fn cases_come_in_the_jurys_order_and_a_groups_flags_follow_the_problems() {
    let result = dir_with(&["legacy"]).judge("legacy nearly");
    let names = "sample/1 secret/easy/10 secret/easy/9 secret/hard/1 secret/hard/2";
    assert_eq!(of_cases(&result, "name"), names);
    assert_eq!(of_cases(&result, "verdict"), "AC AC AC WA WA");
}

#[test]
fn current_groups_have_dependencies_arguments_and_partial_scores() {
    let dir = dir_with(&["current"]);
    assert_eq!(dir.outcome("current right"), "AC 100/100");
    assert_eq!(dir.outcome("current small"), "AC 80/100");
    assert_eq!(dir.outcome("current not_two"), "WA 0/100");
    assert_eq!(of_cases(&dir.judge("current right"), "public"), "true false false true");
    dir.write("current/data/secret/a/test_group.yaml", "scoring: {score: 5, aggregation: min}");
    assert_eq!(dir.outcome("current right"), "AC 85/85");
}

#[test]
fn the_default_validator_ignores_case_and_layout_unless_told_otherwise() {
    for (flags, verdicts) in [
        ("", ["AC", "AC"]),
        ("case_sensitive", ["WA", "AC"]),
        ("space_change_sensitive", ["AC", "WA"]),
    ] {
        let dir = plain(&format!("validator_flags: {flags}"));
        let judge = |output: &str| dir.judge(&format!("p -- echo '{output}'"))["verdict"].take();
        assert_eq!([judge("yes 1"), judge("Yes  1")], verdicts, "{flags}");
    }
    plain("validator_flags: float_tolerence 1")
        .run("test p right")
        .exits(2)
        .says("`float_tolerence`");
}

#[test]
fn a_pass_fail_problem_gives_all_or_nothing() {
    let dir = dir_with(&["legacy"]);
    dir.change("legacy/problem.yaml", "type: scoring", "");
    assert_eq!(dir.outcome("legacy right --ignore-unsupported"), "AC 100/100");
    assert_eq!(dir.outcome("legacy small --ignore-unsupported"), "WA 0/100");
}

#[test]
fn an_interactive_validator_talks_with_the_program() {
    let dir = plain("validation: custom interactive");
    dir.script(
        "p/output_validators/ask.sh",
        "echo 21; read n; [ \"$n\" = 42 ] && exit 42; exit 43",
    );
    assert_eq!(dir.outcome("p right"), "AC 100/100");
    assert_eq!(dir.outcome("p small"), "WA 0/100");
}

#[test]
fn verify_holds_validators_and_submissions_to_what_the_package_says() {
    let dir = dir_with(&["legacy", "current"]);
    dir.write("legacy/submissions/accepted/right.hs", "main = interact id");
    dir.write("legacy/submissions/accepted/a.out", "\x7fELF");
    dir.run("verify legacy current").exits(0).says("right.hs").never_says("a.out");
    dir.write("legacy/data/secret/easy/9.in", "10\n")
        .write("legacy/data/secret/easy/9.ans", "20\n");
    dir.run("verify legacy").exits(1).says("1 of 5 cases not valid");
    dir.change("current/submissions/submissions.yaml", "score: 80", "score: 70");
    dir.run("verify current").exits(1).says("should earn 70");
}

#[test]
fn a_jurys_python_2_is_told_by_its_syntax() {
    let dir = dir_with(&["legacy"]);
    dir.write(
        "ojudge.toml",
        "[languages.python2]\nbuild = 'absent2 {entry}'\nrun = 'absent2 {entry}'",
    );
    dir.write("legacy/submissions/accepted/old.py", "print 2 * input()\n");
    dir.run("verify legacy").exits(3).says("install Python 2.7");
}

#[test]
fn included_files_join_a_submission() {
    if !have("gcc") {
        return;
    }
    let dir = plain("");
    dir.write(
        "p/include/c/main.c",
        "#include <stdio.h>\nint f(void);\nint main() { printf(\"yes %d\", f()); }",
    );
    dir.write("f.c", "int f(void) { return 1; }");
    assert_eq!(dir.outcome("p f.c"), "AC 100/100");
}

#[test]
fn the_limit_on_code_holds_and_is_imported() {
    let dir = plain("limits: {code: 1}");
    dir.script("short", "echo Yes 1").script("long", &format!("echo Yes 1 #{}", "-".repeat(1024)));
    dir.run("test p short").exits(0);
    dir.run("test p long").exits(1).says("this problem allows only 1 KiB");
    dir.run("import p --out w").exits(0);
    dir.run("test w/problems/p long").exits(1).says("this problem allows only 1 KiB");
}

#[test]
fn what_is_not_supported_is_named() {
    for (config, code, word) in [
        ("type: multi-pass", 2, "multi-pass"),
        ("type: [submit-answer]", 2, "submit-answer"),
        ("validation: custom", 2, "there is none"),
        ("limits: {memory: lots}", 2, "`lots` is not a size"),
        ("limits:\n\tmemory: 1\n x", 2, "problem.yaml"),
        ("languages: [cobol]", 2, "`languages` names none"),
        ("languages: cpp python3", 1, "allows only C++ or Python"),
    ] {
        plain(config).run("test p right").exits(code).says(word);
    }
    let dir = plain("type: scoring");
    dir.write("p/data/secret/testdata.yaml", "grading: custom");
    dir.run("test p right").exits(2).says("graders: is not supported");
    dir.run("import p --out w").exits(2).says("--ignore-unsupported");
    dir.run("test p right --ignore-unsupported").exits(1).says("warning: p/graders: is not");
    dir.run("import p --out w --ignore-unsupported").exits(0);
}

#[test]
fn what_has_no_effect_in_this_kind_of_package_gets_a_warning() {
    let (group, scoring) = ("data/secret/testdata.yaml", "type: scoring");
    for (config, file, content, word) in [
        ("", group, "max_score: 30", "lacks `type: scoring`"),
        (scoring, group, "max_score: 30", "need `problem_format_version: 2025-09`"),
        (scoring, "data/testdata.yaml", "range: 0 100", "allows 100 points"),
        ("", "data/samples/1.in", "1", "samples: is not judged"),
        ("", "problem.yaml", "limits: {time_multipliers: {ac: 3}}", "`ac` is not supported"),
    ] {
        let dir = plain(config);
        dir.run("test p -- echo yes 1").exits(0).never_says("warning");
        dir.write(&format!("p/{file}"), content).run("test p -- echo yes 1").exits(0).says(word);
    }
    let dir = dir_with(&["current"]);
    dir.write("current/data/secret/test_group.yaml", "max_score: 50");
    dir.run("test current right").exits(0).says("allows 50 points");
}

#[test]
fn an_input_without_an_answer_is_an_error_and_an_answer_without_an_input_a_warning() {
    let dir = plain("");
    dir.write("p/data/secret/2.ans", "");
    dir.run("test p -- echo yes 1").exits(0).says("2.ans: this answer has no input");
    dir.write("p/data/secret/3.in", "");
    dir.run("test p -- echo yes 1").exits(2).says("3.in: this input has no answer");
}

#[test]
fn a_link_may_lead_to_another_case_but_not_out_of_the_package_or_in_a_circle() {
    let dir = plain("");
    dir.write("p/data/secret/2.ans", "yes 1");
    let link = dir.path("p/data/secret/2.in");
    symlink("1.in", &link).unwrap();
    dir.run("test p -- echo yes 1").exits(0).says("2 of 2 cases");
    fs::remove_file(&link).unwrap();
    symlink(dir.path("right"), &link).unwrap();
    dir.run("test p right").exits(2).says("outside the package");
    fs::remove_file(&link).unwrap();
    symlink(".", dir.path("p/data/secret/again")).unwrap();
    dir.run("test p right").exits(2).says("a folder above it");
}

const CURRENT: &str = "problem_format_version: 2025-09";

#[test]
fn a_sample_is_withheld_if_the_format_shows_something_else_in_its_place() {
    let interactive = format!("{CURRENT}\ntype: interactive");
    for (config, beside, is_shown) in [
        ("validation: custom", "1.out", true),
        ("validation: custom interactive", "1.desc", false),
        (&interactive, "1.desc", true),
        (&interactive, "1.interaction", false),
        (CURRENT, "1.in.statement", false),
        (CURRENT, "1.ans.statement", false),
        (CURRENT, "1.out", false),
    ] {
        let dir = plain(config);
        dir.script("p/output_validators/reject.sh", "exit 43");
        dir.write("p/data/sample/1.in", "731731\n").write("p/data/sample/1.ans", "");
        dir.write(&format!("p/data/sample/{beside}"), "").run("import p --out w").exits(0);
        for problem in ["p", "w/problems/p"] {
            let page = dir.run(&format!("test {problem} --report gradescope -- true")).exits(1);
            assert_eq!(page.stdout.contains("731731"), is_shown, "{problem}: {config}, {beside}");
        }
    }
}

#[test]
fn files_whose_names_the_format_does_not_allow_are_ignored_with_a_warning() {
    let dir = plain("");
    for name in ["-old", "1 (copy)", "old cases/1"] {
        dir.write(&format!("p/data/secret/{name}.in"), "1\n");
        dir.write(&format!("p/data/secret/{name}.ans"), "no\n");
    }
    dir.script("p/submissions/accepted/right.sh", "echo yes 1");
    dir.script("p/submissions/accepted/right (old).sh", "echo no");
    let run = dir.run("verify p").exits(0).says("-old.in: is ignored");
    run.says("old cases: is ignored").says("right (old).sh: is ignored");
}

#[test]
fn secret_is_worth_100_unless_it_says_otherwise() {
    let dir = dir_with(&["current"]);
    dir.run("test current right").exits(0).never_says("allows");
    dir.write("current/data/secret/a/test_group.yaml", "max_score: 5");
    dir.run("test current right").exits(0).says("allows 100 points");
}

#[test]
fn a_rejected_submission_has_no_legacy_score() {
    let dir = dir_with(&["legacy"]);
    dir.write("legacy/data/secret/testdata.yaml", "grader_flags: sum");
    assert_eq!(dir.outcome("legacy right"), "AC 100/100");
    assert_eq!(dir.outcome("legacy small"), "WA 0/100");
    dir.run("import legacy --out w").exits(0).says("grader_flags: always_accept");
    assert_eq!(dir.outcome("w/problems/legacy small"), "WA 0/100");
    dir.change("legacy/data/testdata.yaml", "ignore_sample", "ignore_sample always_accept");
    assert_eq!(dir.outcome("legacy small"), "WA 65/100");
}

#[test]
fn partial_points_need_an_accepted_group_where_any_one_suffices() {
    let dir = dir_with(&["legacy"]);
    dir.write("legacy/data/secret/easy/9.ans", "0\n");
    assert_eq!(dir.outcome("legacy right"), "WA 70/100");
    assert_eq!(dir.outcome("legacy small"), "WA 0/100");
    dir.run("import legacy --out w").exits(0).never_says("no group is accepted");
    assert_eq!(dir.outcome("w/problems/legacy small"), "WA 0/100");
    dir.change("legacy/data/secret/hard/testdata.yaml", "sum", "sum accept_if_any_accepted");
    assert_eq!(dir.outcome("legacy small"), "WA 35/100");
}

#[test]
fn a_sample_that_is_not_ignored_must_pass_for_any_legacy_score() {
    let dir = dir_with(&["legacy"]);
    dir.write("legacy/data/sample/1.ans", "0\n");
    assert_eq!(dir.outcome("legacy right"), "WA 100/100");
    dir.write("legacy/data/testdata.yaml", "on_reject: continue");
    assert_eq!(dir.outcome("legacy right"), "WA 0/101");
}

#[test]
fn the_old_grading_keys_of_problem_yaml_replace_the_groups() {
    let dir = plain("type: scoring\ngrading: {accept_score: 25, range: 0 30, weight: 2}");
    dir.write("p/data/secret/testdata.yaml", "accept_score: 7");
    let run = dir.run("test p -- echo yes 1").exits(0).says("25 of 25 points");
    run.says("allows 30 points").says("`weight` is not supported");
}

#[test]
fn use_for_time_limit_makes_a_submission_a_bound() {
    let dir = plain(CURRENT);
    dir.script("p/submissions/rejected/wrong.sh", "echo no");
    let rule = |bound: &str| {
        let text = format!("rejected/wrong.sh: {{use_for_time_limit: {bound}}}");
        dir.write("p/submissions/submissions.yaml", text)
    };
    rule("upper").run("verify p").exits(1).says("should get TLE");
    rule("both").run("verify p").exits(2).says("`both`");
    fs::remove_file(dir.path("p/.timelimit")).unwrap();
    rule("false").run("verify p").exits(0).says("none is stated");
    rule("lower").run("verify p").exits(0).never_says("none is stated");
}

#[test]
fn other_cases_can_be_chosen_beside_an_input_without_an_answer() {
    let dir = plain("");
    dir.write("p/data/secret/2.in", "");
    dir.run("test p --case secret/1 -- echo yes 1").exits(0).never_says("100 of 100");
    dir.run("test p --case secret -- echo yes 1").exits(2).says("into p/data/secret/2.ans");
}

#[test]
fn what_would_change_a_result_is_refused() {
    let group = "data/secret/testdata.yaml";
    for (config, file, content, word) in [
        ("", group, "grader_flags: always_accept", "`always_accept` is not supported"),
        ("type: scoring", group, "reject_score: 1", "`reject_score` is not supported"),
        ("", "domjudge-problem.ini", "special_compare='float'", "`special_compare` is not"),
        ("constants: {n: 1}", "include/c/limit.h", "{{n}}", "`constants` are not supported"),
        ("", "static_validator/check.py", "", "static_validator: is not supported"),
    ] {
        let dir = plain(config);
        dir.run("test p -- echo yes 1").exits(0).never_says("warning");
        dir.write(&format!("p/{file}"), content).run("test p -- echo yes 1").exits(2).says(word);
    }
    let part = plain("").run("test p/data/secret -- echo yes 1").exits(2);
    part.says("name p, and choose cases with --case");
}

#[test]
fn a_folder_without_a_program_is_no_program() {
    let dir = plain(CURRENT);
    for folder in ["output_validator", "output_validators/old", "static_validator"] {
        dir.write(&format!("p/{folder}/.gitkeep"), "").write(&format!("p/{folder}/README.md"), "");
    }
    dir.run("test p -- echo yes 1").exits(0).never_says("warning");
}

#[test]
fn a_pattern_of_submissions_yaml_starts_at_its_folder() {
    let dir = plain(CURRENT);
    dir.script("p/submissions/accepted/good.sh", "echo yes 1");
    dir.write("p/submissions/submissions.yaml", "good.sh: {required: [WA]}")
        .run("verify p")
        .exits(0);
    dir.write("p/submissions/submissions.yaml", "'*/good.sh': {required: [WA]}");
    dir.run("verify p").exits(1);
}

#[test]
fn the_default_validator_folds_only_ascii_letters() {
    let dir = plain("");
    dir.write("p/data/secret/1.ans", "é a").run("import p --out w").exits(0);
    for problem in ["p", "w/problems/p"] {
        dir.run(&format!("test {problem} -- echo é A")).exits(0);
        dir.run(&format!("test {problem} -- echo É a")).exits(1);
    }
}
