//! A repository of solvers, judged where they lie.

mod accept;
mod attributes;
mod cache;
mod fetching;
mod gates;
mod layouts;
mod listing;
mod reports;
mod reuse;
mod revisions;
mod shards;
mod stale;
mod watch;
mod whole_runs;

use serde_json::Value;

use crate::support::{SHELL, TestDir};

const SUM: &str = "read a b; echo $((a + b))";

/// `a/sol.sh` and `b/sol.sh`, each with the cases `1` and `2` beside it.
fn two_folders() -> TestDir {
    let dir = TestDir::new();
    dir.write("ojudge.toml", format!("{SHELL}\n[[solvers]]\nfiles = '*/*.sh'\n"));
    for name in ["a", "b"] {
        dir.write(&format!("{name}/sol.sh"), SUM);
        dir.case(&format!("{name}/1"), "1 2\n", "3\n").case(&format!("{name}/2"), "2 2\n", "4\n");
    }
    dir
}

fn report(dir: &TestDir, flags: &str) -> Value {
    dir.run(&format!("test --report json {flags}")).json()
}

/// For each result: the solver, its problem, its verdict and how many cases it has.
fn rows(report: &Value) -> Vec<String> {
    let row = |result: &Value| {
        let [solver, problem, verdict] =
            ["submission", "problem", "verdict"].map(|key| result[key].as_str().unwrap());
        format!("{solver} {problem} {verdict} {}", result["cases"].as_array().unwrap().len())
    };
    report["results"].as_array().unwrap().iter().map(row).collect()
}
