//! The points and subtasks that HUSTOJ reads from tests' names, such as `big.1[20]`.

use std::collections::HashMap;

use crate::problem::import::draft::FULL_POINTS;

/// For a test that has no mark, beside others that do.
const USUAL_MARK: u32 = 10;

/// Each test's points, or `None` if no name has a mark. Marks that exceed 100 are scaled down.
pub fn points(names: &[String]) -> Option<Vec<f64>> {
    let marks: Vec<_> = names.iter().map(|name| mark(name)).collect();
    let each = marks.iter().map(|mark| f64::from(mark.unwrap_or(USUAL_MARK)));
    let total: f64 = each.clone().sum();
    let scale = (FULL_POINTS / total).min(1.0);
    (total > 0.0 && marks.iter().any(Option::is_some))
        .then(|| each.map(|it| it * scale).collect::<Vec<_>>())
}

fn mark(name: &str) -> Option<u32> {
    let (_, rest) = name.split_once('[').filter(|(start, _)| !start.is_empty())?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// Tests with the same name up to the first dot earn their marks together or not at all.
pub fn subtask_of(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// The subtasks of several tests, each with room for its group's index.
pub fn subtasks(names: &[String]) -> HashMap<&str, Option<usize>> {
    let mut sizes = HashMap::new();
    names.iter().for_each(|name| *sizes.entry(subtask_of(name)).or_insert(0) += 1);
    sizes.into_iter().filter(|(_, size)| *size > 1).map(|(name, _)| (name, None)).collect()
}
