//! `--add` and `--reject`.

use super::{all_of, audit, dir};
use crate::support::{TestDir, assert_has};

#[test]
fn after_adding_grade_runs_only_the_new_case_and_lists_whose_total_changed() {
    let dir = dir();
    dir.run("grade class --problem largest").exits(0).says("ojudge audit");
    dir.write("audit/1.in", "4 4 1\n").write("audit/1.out", "4\n");
    dir.run("audit largest --add audit/1.in").exits(0).says("added as largest/cases/audit-1.in");
    dir.run("audit largest --add audit/1.in").exits(0).says("it is already the case");
    let regrade = dir.run("grade class --problem largest").exits(0);
    regrade.says("4 cases run, 12 reused").says("2 totals changed").says("bo");
}

#[test]
fn an_answer_that_is_not_the_references_is_refused_and_nothing_is_added() {
    let dir = dir();
    dir.write("audit/1.in", "4 4 1\n").write("audit/2.in", "7 1 1\n").write("audit/2.out", "4\n");
    let run = dir.run("audit largest --add audit/1.in audit/2.in").exits(2);
    run.says("audit/2.out: is not the reference's answer");
    assert!(!dir.path("largest/cases/audit-1.in").exists());
    dir.run("audit largest --add audit/2.out").exits(2).says("name the files that end in .in");
}

#[test]
fn nothing_like_a_rejected_input_is_offered_again() {
    let dir = dir();
    dir.write("mine.in", "-1 -2 -3\n");
    dir.run("audit largest --reject mine.in").exits(0).says("a negative number");
    assert_has(&dir.read("largest/rejected-inputs.toml"), "-1 -2 -3");
    let found = audit(&dir, "largest class --rounds 80", 1);
    assert_eq!(all_of(&found, "stops"), ["bo"]);
    assert!(!all_of(&found, "unlike").contains(&"a negative number".to_owned()));
    dir.run("stress largest class/chen.sh --rounds 80").exits(0);
}

#[test]
fn a_proposal_with_arguments_becomes_a_case_with_its_files_and_its_exit_code() {
    let dir = TestDir::new();
    let settings = r#"
        [[groups]]
        name = "sample"
        public = true
        [[groups]]
        name = "secret"
        [cases."secret/one"]
        args = "-n 2 list.txt"
        files = "data"
        output = "b\n"
        stderr = "line 2\n"
        exit_code = 3
        [cases."sample/none"]
        output = ""
    "#;
    dir.write("line/problem.toml", settings).write("line/data/list.txt", "a\nb\nc\n");
    let program = |line: &str| {
        format!("[ $# = 0 ] && exit\nsed -n {line}p $3 2>/dev/null\necho line $2 >&2\nexit 3\n")
    };
    dir.write("line/solution.sh", program("$2")).write("class/bo.sh", program("2"));
    let found = audit(&dir, "line class --rounds 20", 1);
    assert_eq!(found["proposals"][0]["args"][2], "list.txt");

    dir.run("audit line --add audit/1.in").exits(0).says("secret/audit-1.in");
    assert!(dir.read("line/problem.toml").starts_with(settings.trim_end()));
    dir.run("test line line/solution.sh").exits(0).says("3 cases");
    dir.run("test line class/bo.sh").exits(1).says("secret/audit-1");
}

#[test]
fn a_case_that_would_be_public_or_earn_nothing_needs_a_named_group() {
    let dir = dir();
    dir.write("mine.in", "4 4 1\n");
    std::fs::rename(dir.path("largest/cases"), dir.path("old")).unwrap();
    dir.case("largest/cases/hidden/1", "1 2 3\n", "3\n");
    dir.case("largest/cases/shown/1", "3 2 1\n", "3\n");
    let groups = "[[groups]]\nname = 'hidden'\npoints = 0\n\
                  [[groups]]\nname = 'shown'\npoints = 9\npublic = true\n";
    dir.write("largest/problem.toml", groups);
    dir.run("audit largest --add mine.in").exits(2).says("name one with --group");
    dir.run("stress largest class/bo.sh --add-case").exits(2).says("name one with --group");
    dir.run("audit largest --add mine.in --group hidden").exits(0).says("it earns no points");
}

#[test]
fn proposals_are_added_all_or_none_and_other_files_make_another_case() {
    let dir = dir();
    let tables = "[cases.1]\nfiles = 'one'\n[cases.2]\nfiles = 'two'\n";
    dir.write("largest/one/data", "1").write("largest/two/data", "2");
    dir.write("plain.in", "4 4 1\n").write("other.in", "1 2 3\n").write("other.toml", "like = '2'");
    dir.write("largest/problem.toml", "cases = { 1 = { files = 'one' }, 2 = { files = 'two' } }");
    dir.run("audit largest --add plain.in other.in").exits(2).says("in one line");
    assert!(!dir.path("largest/cases/audit-1.in").exists());

    dir.write("largest/problem.toml", tables);
    let run = dir.run("audit largest --add plain.in other.in other.in").exits(0);
    run.says("added as largest/cases/audit-2.in").says("already the case largest/cases/audit-2.in");
}
