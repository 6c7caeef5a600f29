//! The keys of a case, inputs as solvers take them, and courses' own formats.

mod courses;
mod example;
mod faults;
mod generating;
mod inputs;
mod keys;
mod shell_lines;

use serde_json::Value;

use crate::support::TestDir;

/// With the problem `p`, which has these settings.
fn problem(settings: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.toml", settings);
    dir
}

/// `a AC, b WA`
fn verdicts(result: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let cases = result["cases"].as_array().unwrap().iter();
    let each: Vec<_> =
        cases.map(|case| text(&case["name"]) + " " + &text(&case["verdict"])).collect();
    each.join(", ")
}
