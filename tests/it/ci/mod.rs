//! Baselines, shards and saved reports, on a problem that asks for a number's double.

mod against;
mod baseline;
mod objectives;
mod reruns;
mod saved;
mod shards;

use serde_json::Value;

use crate::support::TestDir;

const GROUPS: &str = r#"
[[groups]]
name = "each"
points = 30

[[groups]]
name = "whole"
points = 70
scoring = "all"
"#;

/// A workspace with the problem `double`: each/1, each/2, each/10, whole/3 and whole/4, whose
/// input is the number in their name. `main` is right but for the inputs in `wrong`.
fn dir(wrong: &[u32]) -> TestDir {
    let dir = TestDir::new();
    dir.write("problems/double/problem.toml", GROUPS);
    for (group, number) in [("each", 1), ("each", 2), ("each", 10), ("whole", 3), ("whole", 4)] {
        add_case(&dir, group, number);
    }
    solver(&dir, wrong);
    dir
}

fn add_case(dir: &TestDir, group: &str, number: u32) {
    let name = format!("cases/double/{group}/{number}");
    dir.case(&name, format!("{number}\n"), format!("{}\n", 2 * number));
}

fn remove_case(dir: &TestDir, name: &str) {
    for extension in ["in", "out"] {
        std::fs::remove_file(dir.path(&format!("cases/double/{name}.{extension}"))).unwrap();
    }
}

fn solver(dir: &TestDir, wrong: &[u32]) {
    let wrong: String = wrong.iter().map(|number| format!("[ $n = {number} ] && n=0\n")).collect();
    dir.script("main", &format!("read n\n{wrong}echo $((2 * n))"));
}

fn edit(dir: &TestDir, file: &str, change: impl FnOnce(&mut Value)) {
    let mut report = dir.read_json(file);
    change(&mut report);
    dir.write(file, report.to_string());
}

fn case_names(report: &Value) -> Vec<&str> {
    let results = report["results"].as_array().unwrap();
    let cases = results.iter().flat_map(|result| result["cases"].as_array().unwrap());
    cases.map(|case| case["name"].as_str().unwrap()).collect()
}
