//! Formats that are not read, and those that have no file of tests of their own.

use serde_json::json;

use crate::support::TestDir;

#[test]
fn another_systems_task_is_not_taken_for_a_bare_folder() {
    for (name, file, content) in [
        ("CMS", "task.yaml", "name: sum\ntime_limit: 1"),
        ("DMOJ", "init.yml", "test_cases: []"),
        ("TPS", "subtasks.json", r#"{"subtasks": {}}"#),
        ("UOJ", "problem.conf", "n_tests 1"),
    ] {
        let dir = TestDir::with_sum();
        dir.write(&format!("sum/{file}"), content);
        for command in ["test sum -- echo 3", "verify sum"] {
            dir.run(command).exits(2).says(&format!("is a problem for {name}"));
        }
        dir.run("test sum --ignore-unsupported -- echo 3").exits(0);
        dir.write("sum/problem.toml", "").run("test sum -- echo 3").exits(0).never_says(name);
    }
    TestDir::with_sum().write("sum/task.yaml", "owner: ana").run("test sum -- echo 3").exits(0);
}

#[test]
fn cargo_compete_may_write_a_limit_in_parts_and_leave_out_an_answer() {
    let dir = TestDir::new();
    dir.write("a.yml", "type: Batch\ntimelimit: 2s 500ms\nmatch: Lines\ncases:\n  - in: '1 2'\n");
    dir.run("import a.yml --out w").exits(0);
    assert!(dir.read("w/problems/a/problem.toml").contains(r#"time_limit = "2.5s""#));
    for problem in ["a.yml", "w/problems/a"] {
        dir.run(&format!("test {problem} -- echo anything")).exits(0);
        dir.run(&format!("test {problem} -- false")).exits(1);
    }
}

#[test]
fn classrooms_tests_compare_as_its_action_does() {
    let rows = [
        ("exact", "a,b\n1,2", r" a,b\r\n1,2\r\n", "AC"),
        ("exact", "a\nb", r"a \nb", "WA"),
        ("included", "Sum: 7", r"Sum: \033[1m7", "WA"),
        ("regex", r#"{"a": 1}"#, r#"{"a": 1}"#, "AC"),
        ("regex", r"\<b\>", "b", "WA"),
        ("regex", r"7\s", r"7\n", "WA"),
        ("regex", r"^\d*$", r"\n", "AC"),
        ("regex", "^7 ", r"\n7 x", "AC"),
    ];
    let test = |&(comparison, output, printed, _): &(&str, &str, &str, &str)| json!({ "run": format!("printf '{printed}'"), "output": output, "comparison": comparison });
    let tests: Vec<_> = rows.iter().map(test).collect();
    let dir = TestDir::new();
    dir.write("r/.github/classroom/autograding.json", json!({ "tests": tests }).to_string());
    dir.write("ana/main.py", "").run("import r --out w").exits(0);
    for problem in ["r", "w/problems/r"] {
        let verdicts = super::of_cases(&dir.judge(&format!("{problem} ana")), "verdict");
        assert_eq!(verdicts, rows.map(|(.., verdict)| verdict).join(" "), "{problem}");
    }
}
