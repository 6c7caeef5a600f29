//! Sorts the students of a class into groups that fail in the same way.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::likeness::{self, StatedCause};
use crate::model::{Failure, KnownMistake, SubmissionResult, Verdict};

/// What the students of one group have in common.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub enum Likeness {
    /// The same wrong outputs or crashes, on the same cases.
    Failures(Vec<Failure>),
    /// A cause that the results state, without its names and numbers.
    Cause(Verdict, StatedCause),
    /// Only the failed cases and their verdicts, for those whom nothing finer joins to another.
    FailedCases(Vec<Failure>),
    /// The message of the first broken rule, for those who fail no case.
    Rule(String),
}

pub struct Alike {
    pub likeness: Likeness,
    /// Their positions among the results.
    pub students: Vec<usize>,
    /// Those who break its rule too, but whose own group is another.
    pub joined: Vec<usize>,
}

/// The largest group first. Each student who has lost points by a mistake is in one, if only alone.
/// `results` are the whole class's, on one problem.
pub fn groups(results: &[&SubmissionResult], known: &[KnownMistake]) -> Vec<Alike> {
    let mut by_likeness: HashMap<Likeness, Vec<usize>> = HashMap::new();
    for (student, result) in results.iter().enumerate() {
        if let Some(likeness) = finest_likeness(result, known) {
            by_likeness.entry(likeness).or_default().push(student);
        }
    }

    let mut by_failed_cases: HashMap<Vec<Failure>, Vec<usize>> = HashMap::new();
    let mut groups = Vec::new();
    for (likeness, students) in by_likeness {
        let first = results[students[0]];
        let failures = likeness::failures(first);
        if students.len() > 1 || failures.is_empty() || !known_like(first, known).is_empty() {
            let joined = others_who_break(&likeness, &students, results);
            groups.push(Alike { likeness, students, joined });
            continue;
        }
        let without_outputs = failures.into_iter().map(|failure| Failure {
            output_digest: None,
            crash_digest: None,
            ..failure
        });
        by_failed_cases.entry(without_outputs.collect()).or_default().extend(students);
    }
    for (failures, mut students) in by_failed_cases {
        students.sort_unstable();
        groups.push(Alike {
            likeness: Likeness::FailedCases(failures),
            students,
            joined: Vec::new(),
        });
    }
    groups.sort_by_key(|group| {
        (Reverse(group.students.len() + group.joined.len()), group.students[0])
    });
    groups
}

fn others_who_break(
    likeness: &Likeness,
    own: &[usize],
    results: &[&SubmissionResult],
) -> Vec<usize> {
    let Likeness::Rule(message) = likeness else { return Vec::new() };
    let breaks_it = |result: &SubmissionResult| {
        result.score.is_some() && result.broken_rules.iter().any(|rule| rule.message == *message)
    };
    (0..results.len()).filter(|other| !own.contains(other) && breaks_it(results[*other])).collect()
}

/// The wrong submissions of the result's problem that have just its failures.
pub fn known_like<'a>(
    result: &SubmissionResult,
    known: &'a [KnownMistake],
) -> Vec<&'a KnownMistake> {
    let failures = likeness::failures(result);
    known.iter().filter(|one| one.problem == result.problem && one.failures == failures).collect()
}

fn finest_likeness(result: &SubmissionResult, known: &[KnownMistake]) -> Option<Likeness> {
    // Without a score, only a part of the failures is known.
    result.score?;
    // A mistake that the teacher has named says more than the cause does.
    if known_like(result, known).is_empty()
        && let Some(cause) = likeness::stated_cause(result)
    {
        return Some(Likeness::Cause(result.verdict, cause.normalized()));
    }
    let failures = likeness::failures(result);
    if failures.is_empty() {
        return Some(Likeness::Rule(result.broken_rules.first()?.message.clone()));
    }
    Some(Likeness::Failures(failures))
}
