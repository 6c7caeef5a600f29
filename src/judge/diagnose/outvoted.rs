//! Finds the answers against which most of a class agree. A popular mistake looks the same, so the
//! vote changes no grade.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{CaseResult, DoubtCause, SubmissionResult, Verdict};

/// Fewer programs than this may agree by chance.
const FEWEST_TO_OUTVOTE: usize = 5;

pub struct Outvoted {
    pub cause: DoubtCause,
    /// The indices in the class of those who agree.
    pub students: Vec<usize>,
}

/// How a class did on one case.
#[derive(Default)]
struct Vote<'a> {
    judged: usize,
    passing: usize,
    /// By a wrong output's digest: the students who gave it.
    dissenters: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Vote<'a> {
    fn add(&mut self, student: usize, case: &'a CaseResult) {
        self.judged += 1;
        if case.verdict == Verdict::Accepted {
            self.passing += 1;
        }
        // An output with a doubt, such as one that differs only in its layout, has its own flag.
        if let Some(digest) = &case.output_digest
            && case.doubt.is_none()
        {
            self.dissenters.entry(digest).or_default().push(student);
        }
    }

    /// The students who give one wrong output, if they are most of the class.
    fn majority(&self) -> Option<&[usize]> {
        let largest = self.dissenters.values().max_by_key(|students| students.len())?;
        let is_majority = largest.len() >= FEWEST_TO_OUTVOTE && 2 * largest.len() > self.judged;
        // A case that nobody passes has its own flag too.
        (is_majority && self.passing > 0).then_some(largest)
    }
}

/// `results` are the whole class's, on one problem.
pub fn find(results: &[&SubmissionResult]) -> Option<Outvoted> {
    let mut votes: BTreeMap<&str, Vote> = BTreeMap::new();
    for (student, result) in results.iter().enumerate() {
        for case in result.cases.iter().filter(|case| !case.free) {
            if case.verdict == Verdict::Accepted || case.verdict.is_failure() {
                votes.entry(&case.name).or_default().add(student, case);
            }
        }
    }
    votes.retain(|_, vote| vote.majority().is_some());

    let first = votes.values().next()?;
    let cause = DoubtCause::AnswerOutvoted {
        cases: votes.keys().map(|&name| name.to_owned()).collect(),
        agreeing: first.majority()?.len(),
        passing: first.passing,
    };
    let students: BTreeSet<_> =
        votes.values().filter_map(Vote::majority).flatten().copied().collect();
    Some(Outvoted { cause, students: students.into_iter().collect() })
}
