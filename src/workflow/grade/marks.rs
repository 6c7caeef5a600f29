//! Works out a student's total and notes from their results and the teacher's adjustments.

use super::adjustments::Adjustments;
use crate::model::{Mark, Student, SubmissionResult, Verdict};
use crate::support::units::{decimal, tidy};

pub struct Marking<'a> {
    pub adjustments: &'a Adjustments,
    /// What was not handed in counts as 0 rather than staying empty.
    pub missing_zero: bool,
}

impl Marking<'_> {
    /// Fills in the marks, the total and the notes. `results` has one for each problem.
    pub fn mark(&self, student: &mut Student, results: &[SubmissionResult]) {
        if student.on_roster == Some(false) {
            flag(student, "not on the roster".to_owned());
        }
        let mut unsettled = false;
        for result in results {
            let label =
                if results.len() > 1 { format!("{}: ", result.problem) } else { String::new() };
            let mark = self.mark_problem(student, result, &label);
            unsettled |= mark.points.is_none() && result.verdict != Verdict::Missing;
            student.marks.push(mark);
        }
        let earned = student.marks.iter().filter_map(|mark| mark.points).reduce(|a, b| a + b);
        let earned = earned.filter(|_| !unsettled);

        let own = self.adjustments.of(&student.id);
        let for_lateness = self.adjustments.late_penalty.filter(|_| student.late);
        let penalty = own.and_then(|own| own.penalty).or(for_lateness);
        student.penalty = penalty.zip(earned).map_or(0.0, |(penalty, earned)| penalty.on(earned));
        student.total = earned.map(|earned| tidy(earned - student.penalty));
        match (student.late, penalty) {
            (true, Some(penalty)) => student.notes.push(format!("late: penalty of {penalty}")),
            (false, Some(penalty)) => student.notes.push(format!("penalty of {penalty}")),
            (true, None) => student.notes.push("late".to_owned()),
            (false, None) => {}
        }
        if let Some(own) = own.filter(|own| !own.comment.trim().is_empty()) {
            student.comment = own.comment.trim().to_owned();
            student.notes.push(student.comment.clone());
        }
    }

    fn mark_problem(&self, student: &mut Student, result: &SubmissionResult, label: &str) -> Mark {
        let set = self.adjustments.points(&student.id, &result.problem);
        let is_missing = result.verdict == Verdict::Missing;
        match (obstacle(result).filter(|_| !(is_missing && student.exempt)), set) {
            (Some(obstacle), None) => flag(student, format!("{label}{obstacle}")),
            (Some(obstacle), Some(_)) => student.notes.push(format!("{label}{obstacle}")),
            (None, _) => {}
        }
        student.notes.extend(result.notes.iter().map(|note| format!("{label}{note}")));
        if let Some(points) = set {
            let judged = result.score.map(|score| format!(" (judged {})", decimal(score, 2)));
            let note = format!(
                "{label}points set to {} by the teacher{}",
                decimal(points, 2),
                judged.unwrap_or_default()
            );
            if points > result.max_score {
                flag(student, format!("{note}, above the full {}", decimal(result.max_score, 2)));
            } else {
                student.notes.push(note);
            }
        }
        let zero = (self.missing_zero && is_missing && !student.exempt).then_some(0.0);
        Mark {
            problem: result.problem.clone(),
            points: set.or(result.score).or(zero),
            overridden: set.is_some(),
        }
    }
}

fn flag(student: &mut Student, note: String) {
    student.attention.push(note.clone());
    student.notes.push(note);
}

/// Why the score, or its absence, is not simply what the program earned on the cases.
fn obstacle(result: &SubmissionResult) -> Option<String> {
    let failed = result.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
    let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
    let cause = match (result.verdict, failed) {
        (Verdict::JudgeError, Some(case)) if result.message.is_empty() => {
            format!("{}: {}", case.name, first_line(&case.message))
        }
        (Verdict::JudgeError | Verdict::Unclear, _) => first_line(&result.message),
        (Verdict::CompileError, _) => "does not compile".to_owned(),
        (Verdict::Missing, _) => result.verdict.meaning().to_owned(),
        _ if result.score.is_none() => return Some("not all cases were run".to_owned()),
        _ => return None,
    };
    Some(format!("{}: {cause}", result.verdict))
}
