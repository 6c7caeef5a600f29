//! What becomes of the files that are handed in: drivers, data, libraries, and the doubts about them.

mod builds;
mod data;
mod doubts;
mod drivers;
mod libraries;
mod rules;
mod students;
mod trials;

use serde_json::Value;

use crate::support::TestDir;

/// The verdict of a folder of these files on the problem `sum`, and the kind of each doubt.
#[track_caller]
fn outcome(dir: &TestDir, files: &[(&str, &str)]) -> String {
    let _ = std::fs::remove_dir_all(dir.path("mine"));
    for (name, text) in files {
        dir.write(&format!("mine/{name}"), text);
    }
    summary(&dir.judge("sum mine --time-limit 20s"))
}

/// The verdict, and the kinds of the doubts on the result and on its cases.
fn summary(result: &Value) -> String {
    let of_cases = result["cases"].as_array().unwrap().iter().filter_map(|case| case.get("doubt"));
    let doubts = result["doubts"].as_array().into_iter().flatten().chain(of_cases);
    let kinds = doubts.map(|doubt| &doubt["kind"]);
    let words: Vec<_> = [&result["verdict"]].into_iter().chain(kinds).collect();
    words.iter().map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// With the problem `sum`, which supplies these files.
fn supplying(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_sum();
    for (name, text) in files {
        dir.write(&format!("sum/supplied/{name}"), text);
    }
    dir
}
