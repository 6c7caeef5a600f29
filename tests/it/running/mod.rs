//! How runs are measured and ended, as docs/limits.md says.

mod compiling;
mod inputs;
mod interrupt;
mod machine;
mod memory;
mod portable;
mod runtimes;
mod streams;
mod time;

use serde_json::Value;

use crate::setups::{EVERY_LEVEL, Setup, for_each_level, have_fixtures};

/// At each level, with `uses_resources` in the folder.
fn with_uses_resources(test: impl Fn(&Setup)) {
    if have_fixtures() {
        for_each_level(EVERY_LEVEL, |setup| test(setup.program("uses_resources")));
    }
}

/// What comes of each of these inputs of `uses_resources`.
#[track_caller]
fn cases<const N: usize>(setup: &Setup, inputs: [&str; N], flags: &str) -> [Value; N] {
    let _ = std::fs::remove_dir_all(setup.path("p"));
    for (number, input) in inputs.iter().enumerate() {
        setup.dir.case(&format!("p/{number}"), format!("{input}\n"), "done\n");
    }
    let mut result = setup.judge(&format!("p uses_resources {flags}"));
    std::array::from_fn(|number| result["cases"][number].take())
}

#[track_caller]
fn assert_within(case: &Value, measure: &str, range: std::ops::Range<f64>) {
    assert!(range.contains(&case[measure].as_f64().unwrap()), "{measure} {range:?}: {case}");
}
