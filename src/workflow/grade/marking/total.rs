//! Works out a student's total and notes from their results and the teacher's adjustments.

use super::lateness::Lateness;
use super::marks_file::Given;
use crate::model::{Mark, Record, Student, SubmissionResult, Verdict};
use crate::support::units::{decimal, plural, tidy};
use crate::workflow::grade::adjustments::{Adjustments, Penalty};

pub struct Marking<'a> {
    pub adjustments: &'a Adjustments,
    /// What was not handed in counts as 0 rather than staying empty.
    pub missing_zero: bool,
}

impl Marking<'_> {
    /// Fills in the marks, the total and the notes. `results` has one for each problem.
    pub fn mark(
        &self,
        student: &mut Student,
        results: &[SubmissionResult],
        given: &Given,
        lateness: Lateness,
    ) {
        if student.on_roster == Some(false) {
            student.flag("not on the roster".to_owned());
        }
        let mut unsettled = false;
        for result in results {
            let label =
                if results.len() > 1 { format!("{}: ", result.problem) } else { String::new() };
            let mark = self.mark_problem(student, result, &label);
            unsettled |= mark.points.is_none() && result.verdict != Verdict::Missing;
            student.marks.push(mark);
        }
        unsettled |= !self.mark_manually(student, results, given);
        let marks = student.marks.iter().map(|mark| mark.points);
        let earned = marks.chain(student.manual.values().copied()).flatten().reduce(|a, b| a + b);
        let earned = earned.filter(|_| !unsettled);

        let penalty = self.penalty(student, given, lateness);
        student.penalty = penalty.zip(earned).map_or(0.0, |(penalty, earned)| penalty.on(earned));
        student.total = earned.map(|earned| tidy(earned - student.penalty));
        student.comment.clone_from(&given.comment);
        student.notes.extend(Some(given.comment.clone()).filter(|comment| !comment.is_empty()));
    }

    /// Tells whether no mark is awaited.
    fn mark_manually(
        &self,
        student: &mut Student,
        results: &[SubmissionResult],
        given: &Given,
    ) -> bool {
        let is_missing = results.iter().all(|result| result.verdict == Verdict::Missing)
            && !student.marks.iter().any(|mark| mark.overridden);
        let is_zero = self.missing_zero && is_missing && !student.exempt && given.manual.is_empty();
        for mark in &self.adjustments.manual {
            let points = given.manual.get(&mark.name).copied().or(is_zero.then_some(0.0));
            student.manual.insert(mark.name.clone(), points);
        }
        let awaited = Record { student, results }.awaited_marks().join(", ");
        if !awaited.is_empty() {
            student.flag(format!("no mark yet for {awaited}"));
        }
        awaited.is_empty()
    }

    /// Notes the student's lateness, and gives the penalty that falls on them.
    fn penalty(&self, student: &mut Student, given: &Given, told: Lateness) -> Option<Penalty> {
        let lateness = given.days_late.map_or(told, Lateness::of_days);
        student.late = lateness != Lateness::InTime;
        student.days_late = match lateness {
            Lateness::Days(days) => Some(days),
            _ => given.days_late,
        };
        let own = self.adjustments.of(&student.id).and_then(|own| own.penalty());
        let penalty = own.or(self.adjustments.late_penalty.filter(|_| student.late));
        let is_daily = penalty.is_some_and(|penalty| penalty.is_daily);
        let penalty = penalty.filter(|_| student.late || !is_daily);
        let penalty = penalty.map(|penalty| penalty.after(student.days_late.unwrap_or(1)));
        let when = match lateness {
            Lateness::InTime => (told != lateness).then(|| "extension".to_owned()),
            Lateness::Days(days) if is_daily || given.days_late.is_some() => {
                Some(format!("{} late", plural(days as usize, "day")))
            }
            _ => Some("late".to_owned()),
        };
        let parts = when.into_iter().chain(penalty.map(|penalty| format!("penalty of {penalty}")));
        let note = parts.collect::<Vec<_>>().join(": ");
        if is_daily && lateness == Lateness::Late {
            student.flag(format!(
                "{note}, for one day, as the platform does not say how many: set `days_late`"
            ));
        } else if !note.is_empty() {
            student.notes.push(note);
        }
        penalty
    }

    fn mark_problem(&self, student: &mut Student, result: &SubmissionResult, label: &str) -> Mark {
        let set = self.adjustments.points(&student.id, &result.problem);
        let is_missing = result.verdict == Verdict::Missing;
        match (obstacle(result).filter(|_| !(is_missing && student.exempt)), set) {
            (Some(obstacle), None) => student.flag(format!("{label}{obstacle}")),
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
                student.flag(format!("{note}, above the full {}", decimal(result.max_score, 2)));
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
