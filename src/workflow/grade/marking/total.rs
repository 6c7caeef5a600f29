//! Works out a student's total and notes from their results and the teacher's adjustments.

use super::lateness::{Arrival, Deadline, Lateness};
use super::marks_file::EnteredMarks;
use crate::model::{Mark, Record, Student, SubmissionResult, Verdict, note_label};
use crate::support::settings::deduction::Deduction;
use crate::support::units::{decimal, plural, tidy};
use crate::workflow::grade::adjustments::{Adjustments, Penalty};

pub struct Marking<'a> {
    pub adjustments: &'a Adjustments,
    /// What was not handed in counts as 0 rather than staying empty.
    pub missing_zero: bool,
}

impl Marking<'_> {
    /// Fills in the marks, the total and the notes. `results` and `arrivals` have one for each
    /// problem.
    pub fn mark(
        &self,
        student: &mut Student,
        results: &[SubmissionResult],
        given: &EnteredMarks,
        arrivals: &[Arrival],
    ) {
        if student.on_roster == Some(false) {
            student.flag("not on the roster".to_owned());
        }
        // The total stays empty for as long as the teacher has something to settle.
        let mut is_settled = true;
        for result in results {
            let label = note_label(&result.problem, results.len());
            let mark = self.mark_problem(student, result, &label);
            if mark.points.is_none() && result.verdict != Verdict::Missing {
                is_settled = false;
            }
            student.marks.push(mark);
        }
        self.enter_manual_marks(student, results, given);
        let awaited = Record { student, results }.awaited_marks();
        if !awaited.is_empty() {
            is_settled = false;
            let note = format!("no mark yet for {}", awaited.join(", "));
            student.flag(note);
        }

        let reported = self.reported_lateness(student, arrivals);
        let penalty = self.settle_lateness(student, given, reported);
        if self.lacks_days(student, reported) {
            is_settled = false;
        }
        if is_settled && let Some(earned) = points_earned(student) {
            student.penalty = penalty.map_or(0.0, |penalty| penalty.points_off(earned));
            student.penalty_percent = penalty.and_then(Deduction::percent);
            student.total = Some(tidy(earned - student.penalty));
        }
        if !given.comment.is_empty() {
            student.comment = given.comment.clone();
            student.notes.push(given.comment.clone());
        }
    }

    /// `label` starts each note, and names the problem where there are several.
    fn mark_problem(&self, student: &mut Student, result: &SubmissionResult, label: &str) -> Mark {
        let overriding = self.adjustments.points(&student.id, &result.problem);
        let is_missing = result.verdict == Verdict::Missing;
        let is_excused = is_missing && student.exempt;
        if !is_excused && let Some(obstacle) = obstacle(result) {
            // Once the teacher has set the points, it needs no more attention.
            match overriding {
                Some(_) => student.notes.push(format!("{label}{obstacle}")),
                None => student.flag(format!("{label}{obstacle}")),
            }
        }
        for rule in &result.broken_rules {
            student.notes.push(format!("{label}{rule}"));
        }
        for note in &result.notes {
            student.notes.push(format!("{label}{note}"));
        }
        if let Some(points) = overriding {
            note_override(student, result, points, label);
        }
        let mut points = overriding.or(result.score);
        if points.is_none() && self.missing_zero && is_missing && !student.exempt {
            points = Some(0.0);
        }
        Mark { problem: result.problem.clone(), points, overridden: overriding.is_some() }
    }

    fn enter_manual_marks(
        &self,
        student: &mut Student,
        results: &[SubmissionResult],
        given: &EnteredMarks,
    ) {
        let has_nothing = results.iter().all(|result| result.verdict == Verdict::Missing)
            && !student.marks.iter().any(|mark| mark.overridden)
            && given.manual.is_empty();
        let gets_zero = has_nothing && self.missing_zero && !student.exempt;
        for mark in &self.adjustments.manual {
            let points = if gets_zero { Some(0.0) } else { given.manual.get(&mark.name).copied() };
            student.manual.insert(mark.name.clone(), points);
        }
    }

    /// A member of a team is as late as the latest hand-in that counts for them.
    fn reported_lateness(&self, student: &mut Student, arrivals: &[Arrival]) -> Lateness {
        let Adjustments { due, grace, .. } = *self.adjustments;
        let own_due = self.adjustments.own_due(&student.id);
        if let Some(own_due) = own_due {
            student.notes.push(format!("due {}", own_due.strftime("%Y-%m-%d %H:%M")));
        }
        let deadline = Deadline { due, own_due, grace };
        let latest = arrivals.iter().map(|&arrival| deadline.lateness(arrival)).max();
        latest.unwrap_or(Lateness::InTime)
    }

    /// Whether the penalty hangs on how late the work is, which is not known.
    fn lacks_days(&self, student: &Student, reported: Lateness) -> bool {
        student.late
            && student.days_late.is_none()
            && self
                .penalty_rule(student)
                .is_some_and(|rule| rule.is_daily || reported == Lateness::Perhaps)
    }

    /// Notes the student's lateness, and gives the penalty that falls on them.
    fn settle_lateness(
        &self,
        student: &mut Student,
        given: &EnteredMarks,
        reported: Lateness,
    ) -> Option<Deduction> {
        // The teacher's word comes before the platform's.
        let lateness = given.days_late.map_or(reported, Lateness::of_days);
        student.late = lateness != Lateness::InTime;
        student.days_late = match lateness {
            Lateness::Days(days) => Some(days),
            Lateness::InTime | Lateness::Perhaps | Lateness::Late => given.days_late,
        };
        let rule = self.penalty_rule(student);
        let is_daily = rule.is_some_and(|rule| rule.is_daily);
        let penalty = rule.map(|rule| rule.after_days(student.days_late.unwrap_or(1)));

        let mut parts = Vec::new();
        match lateness {
            Lateness::InTime if reported == Lateness::InTime && !given.is_team_late => {}
            Lateness::InTime => parts.push("extension".to_owned()),
            Lateness::Days(days) if is_daily || given.days_late.is_some() => {
                parts.push(format!("{} late", plural(days as usize, "day")));
            }
            Lateness::Perhaps | Lateness::Days(_) | Lateness::Late => parts.push("late".to_owned()),
        }
        if let Some(penalty) = penalty {
            parts.push(format!("penalty of {penalty}"));
        }
        let note = parts.join(": ");
        if self.lacks_days(student, reported) {
            let late = if reported == Lateness::Perhaps { "perhaps late" } else { "late" };
            student.flag(format!(
                "{late}, and the platform does not say by how many days: set `days_late`"
            ));
        } else if !parts.is_empty() {
            student.notes.push(note);
        }
        penalty
    }

    /// The student's own penalty, or else the class's if they are late.
    fn penalty_rule(&self, student: &Student) -> Option<Penalty> {
        let own = self.adjustments.of(&student.id).and_then(|entry| entry.penalty());
        if student.late {
            return own.or(self.adjustments.late_penalty);
        }
        own.filter(|penalty| !penalty.is_daily)
    }
}

/// The sum of the student's marks, the manual ones included. `None` if they have none.
fn points_earned(student: &Student) -> Option<f64> {
    let judged = student.marks.iter().filter_map(|mark| mark.points);
    let manual = student.manual.values().flatten().copied();
    judged.chain(manual).reduce(|sum, points| sum + points)
}

fn note_override(student: &mut Student, result: &SubmissionResult, points: f64, label: &str) {
    let mut note = format!("{label}points set to {} by the teacher", decimal(points, 2));
    if let Some(score) = result.score {
        note += &format!(" (judged {})", decimal(score, 2));
    }
    if points > result.max_score {
        student.flag(format!("{note}, above the full {}", decimal(result.max_score, 2)));
    } else {
        student.notes.push(note);
    }
}

/// Why the score, or its absence, is not simply what the program earned on the cases.
fn obstacle(result: &SubmissionResult) -> Option<String> {
    let unjudged_case = result.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
    let cause = match (result.verdict, unjudged_case) {
        (Verdict::JudgeError, Some(case)) if result.message.is_empty() => {
            format!("{}: {}", case.name, first_line(&case.message))
        }
        (Verdict::JudgeError | Verdict::Unclear, _) => first_line(&result.message).to_owned(),
        (Verdict::CompileError, _) if result.count(Verdict::Accepted) > 0 => {
            "some tests do not compile with it".to_owned()
        }
        (Verdict::CompileError, _) => "does not compile".to_owned(),
        (Verdict::Missing, _) => result.verdict.meaning().to_owned(),
        _ if result.score.is_none() => return Some("not all cases were run".to_owned()),
        _ => return None,
    };
    Some(format!("{}: {cause}", result.verdict))
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
