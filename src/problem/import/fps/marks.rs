//! The points and subtasks that HUSTOJ reads from tests' names, such as `big.1[20]`.

use std::collections::HashSet;

use crate::problem::import::draft::FULL_POINTS;

/// For a test that has no mark, beside others that do.
const USUAL_MARK: u32 = 10;

/// Each test's points, or `None` if no name has a mark. Marks that exceed 100 are scaled down.
pub fn points(names: &[String]) -> Option<Vec<f64>> {
    let marks: Vec<_> = names.iter().map(|name| mark(name)).collect();
    if marks.iter().all(Option::is_none) {
        return None;
    }
    let marks: Vec<_> = marks.iter().map(|mark| f64::from(mark.unwrap_or(USUAL_MARK))).collect();
    let total: f64 = marks.iter().sum();
    if total == 0.0 {
        return None;
    }
    let scale = (FULL_POINTS / total).min(1.0);
    Some(marks.iter().map(|mark| mark * scale).collect())
}

fn mark(name: &str) -> Option<u32> {
    let (_, rest) = name.split_once('[').filter(|(start, _)| !start.is_empty())?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// Tests with the same name up to the first dot earn their marks together or not at all.
pub fn subtask_of(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// The subtasks that have more than one test.
pub fn shared_subtasks(names: &[String]) -> HashSet<&str> {
    let mut seen = HashSet::new();
    names.iter().map(|name| subtask_of(name)).filter(|&subtask| !seen.insert(subtask)).collect()
}
