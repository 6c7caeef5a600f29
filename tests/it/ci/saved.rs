//! `ojudge report` on whole runs.

use serde_json::json;

use super::{dir, edit};
use crate::support::{Run, TestDir};

#[test]
fn a_saved_run_is_shown_as_it_was_with_its_exit_code() {
    let dir = dir(&[2]);
    let run = dir.run("test double main --report json=run.json").exits(1);
    assert_eq!(dir.run("report run.json").exits(1).stdout, run.stdout);
    assert_eq!(dir.run("report run.json --report json").stdout, dir.read("run.json"));
    edit(&dir, "run.json", |run| run["interrupted"] = json!(true));
    dir.run("report run.json").exits(130);
}

#[test]
fn a_report_of_format_1_still_opens() {
    let dir = TestDir::new();
    dir.fixture("reports/test-format-1.json", "test.json");
    dir.run("report test.json").exits(1).says("WA  4 of 5 cases, 30 of 100 points").says("- 1 │ 6");
    dir.fixture("reports/class-format-1.json", "class.json");
    dir.run("report class.json --out grades").exits(0).says("2 of 2 students graded");
    assert!(dir.read("grades/grades.csv").contains("bob,,30,30,"));
}

#[test]
fn a_report_saved_by_powershell_opens() {
    let dir = TestDir::new();
    let text = dir.fixture("reports/test-format-1.json", "test.json").read("test.json");
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    dir.write("test.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    dir.run("report test.json").exits(1).says("30 of 100 points");
}

#[test]
fn a_newer_damaged_or_foreign_file_is_refused_with_the_cause() {
    let dir = TestDir::new();
    for (content, cause) in [
        (r#"{"format_version": 2, "results": {}}"#, "its format_version is 2, which is newer"),
        (r#"{"format_version": 1, "isolation": "full", "res"#, "the report is cut short"),
        (r#"{"format_version": 1, "isolation": "full"}"#, "the report is damaged: missing field"),
        (r#"{"tests": []}"#, "is not ojudge's"),
        ("<testsuites/>", "is not a JSON report"),
        ("\n", "is empty"),
    ] {
        dir.write("run.json", content);
        dir.run("report run.json").exits(2).says(&format!("run.json: {cause}"));
    }
}

#[test]
fn a_class_that_has_lost_a_result_is_refused() {
    let dir = TestDir::new();
    dir.fixture("reports/class-format-1.json", "class.json");
    edit(&dir, "class.json", |class| drop(class["results"].as_array_mut().unwrap().pop()));
    dir.run("report class.json --out grades").exits(2).says("the report is damaged");
    assert!(!dir.path("grades").exists());
}

#[test]
fn runs_of_different_programs_are_joined_but_not_one_twice() {
    let dir = dir(&[2]);
    dir.script("right", "read n; echo $((2 * n))");
    dir.run("test double right --report json=a.json").exits(0);
    dir.run("test double main --report json=b.json").exits(1);
    dir.run("report a.json b.json --report json=both.json").exits(1).says("1 of 2 programs");
    assert_eq!(dir.read_json("both.json")["problems"].as_array().unwrap().len(), 1);
    dir.run("report a.json a.json").exits(2).says("right on double is there twice");
    dir.run("report a.json --out grades").exits(2).says("--out is for a class");
}

#[test]
fn different_problems_with_one_id_are_merged_and_matched_apart() {
    let dir = TestDir::new();
    for (name, cases) in [("a", 1), ("b", 1), ("c", 2)] {
        for case in 0..cases {
            dir.case(&format!("{name}/tests/{case}"), name, name);
        }
        dir.script(&format!("{name}/main"), "cat");
        let mut test = dir.command(&format!("test tests main --report json=../{name}.json"));
        Run::of(test.current_dir(dir.path(name))).exits(0);
    }
    let merge = "report a.json b.json c.json";
    dir.run(&format!("{merge} --report json=all.json")).exits(0).says("tests (b.json) · main");
    assert_eq!(dir.read_json("all.json")["problems"].as_array().unwrap().len(), 3);
    edit(&dir, "b.json", |run| run["results"][0]["cases"][0]["verdict"] = json!("WA"));
    let run = dir.run(&format!("{merge} --baseline all.json"));
    run.exits(1).says("tests (b.json) · 0  was AC, now WA").says("worse: 1 newly failing\n");
    dir.run("report a.json b.json a.json").exits(2).says("is there twice");
}

#[test]
fn a_program_is_the_same_however_its_path_is_spelled() {
    let dir = dir(&[]);
    dir.script("other", "read n; echo $((2 * n))");
    for (program, report) in [("main", "a"), ("other", "b"), ("./main", "c")] {
        dir.run(&format!("test double {program} --report json={report}.json")).exits(0);
    }
    dir.run("report a.json b.json --report json=old.json").exits(0);
    dir.run("report c.json b.json --baseline old.json").exits(0).never_says("gone");
    dir.run("test double ./main --baseline old.json").exits(0).never_says("gone");
    dir.run("report a.json c.json").exits(2).says("is there twice");
}
