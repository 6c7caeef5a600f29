//! What a released version stored still opens whole. Never write these fixtures anew.

mod course;
mod workspace;

use serde_json::Value;

use crate::support::{TestDir, repository};

/// A scratch copy of a folder of `tests/fixtures`, with an empty cache.
fn copy_of(fixture: &str) -> TestDir {
    let dir = TestDir::new().cold();
    dir.copy_folder(&repository("tests/fixtures").join(fixture));
    dir
}

/// Fields may be added, but each that `old` has must have its value in `new`.
#[track_caller]
fn assert_keeps(new: &Value, old: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), _) => {
            old.iter().for_each(|(key, old)| assert_keeps(&new[key], old, &format!("{path}.{key}")))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_keeps(new, old, path))
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}
