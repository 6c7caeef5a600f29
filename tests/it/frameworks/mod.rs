//! The built-in runners, for pytest and JUnit.

mod by_hand;
mod gradescope;
mod junit;
mod pytest;
mod teachers_files;
mod tricks;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::support::{TestDir, have, skip};

const JARS: &str = "/usr/share/java";

fn have_junit() -> bool {
    let found = Path::new(JARS).join("junit-vintage-engine.jar").exists();
    if !found {
        skip("JUnit 4 and 5 are not installed");
    }
    found && have("javac")
}

/// With the problem `p`, whose one group has the suite in `p/tests`. `keys` are added to the group.
fn with_suite(framework: &str, keys: &str) -> TestDir {
    let dir = TestDir::new();
    let suite = format!("suite = {{ framework = '{framework}', tests = 'tests' }}");
    let settings = format!("time_limit = '20s'\n[[groups]]\nname = 'unit'\n{suite}\n{keys}");
    dir.write("p/problem.toml", settings);
    dir
}

/// Grades the folder `class`, and gives each student's result.
fn grade(dir: &TestDir) -> BTreeMap<String, Value> {
    dir.run("grade class --problem p");
    let mut report = dir.read_json("grades/results.json");
    let results = report["results"].as_array_mut().unwrap().drain(..);
    results.map(|result| (result["student"].as_str().unwrap().to_owned(), result)).collect()
}

/// The cases' verdicts, in the order of their names.
fn verdicts(result: &Value) -> String {
    let mut cases: Vec<_> = result["cases"].as_array().unwrap().iter().collect();
    cases.sort_by_key(|case| case["name"].as_str());
    cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn feedback(dir: &TestDir, student: &str) -> String {
    dir.read(&format!("grades/feedback/{student}.html"))
}
