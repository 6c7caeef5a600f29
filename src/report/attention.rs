//! "For your attention": sorts a class's students by what the teacher has to do about them.

use std::collections::HashSet;

use super::wording;
use crate::model::{ChangedTotal, Class, ClassFlag, DoubtKind, Record, Verdict};
use crate::support::groups::{distinct, grouped};
use crate::support::units::{decimal, plural};

/// Stands for the verdict and the total of a student of whom no work is expected.
pub const EXCUSED: &str = "excused";

/// Why a student needs attention. The most pressing comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// `JE` or `UNCLEAR`: there is no grade until the teacher acts.
    Unsettled(Verdict),
    Flag(DoubtKind),
    NotOnRoster,
    Other,
    /// A manual mark is not given yet.
    Unmarked,
    Missing,
    CompileError,
}

/// The students who share a reason, by their places among the records.
pub struct Topic {
    pub reason: Reason,
    pub students: Vec<usize>,
}

impl Reason {
    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Unsettled(verdict) => Some(verdict),
            Self::Missing => Some(Verdict::Missing),
            Self::CompileError => Some(Verdict::CompileError),
            Self::Flag(_) | Self::NotOnRoster | Self::Other | Self::Unmarked => None,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Flag(kind) => wording::doubt::label(kind),
            Self::NotOnRoster => "not on roster",
            Self::Unmarked => "no manual mark yet",
            _ => self.verdict().map_or("other notes", Verdict::code),
        }
    }

    /// The label, with the meaning of a verdict.
    pub fn title(self) -> String {
        match self.verdict() {
            Some(verdict) => format!("{}: {}", self.label(), verdict.meaning()),
            None => self.label().to_owned(),
        }
    }

    /// What to do, where the students' own notes do not say.
    pub fn advice(self) -> Option<&'static str> {
        match self {
            Self::Unsettled(Verdict::JudgeError) => Some(
                "JE leaves the grade empty: mend its cause and grade again, or set `points` in the adjustments file",
            ),
            Self::Unmarked => Some(
                "A manual mark that is not given leaves the total empty: give it with --marks FILE, or as `manual` in the adjustments file",
            ),
            Self::Unsettled(Verdict::Unclear) => Some(
                "UNCLEAR leaves the grade empty: set `file` or `points` for the student in the adjustments file",
            ),
            _ => None,
        }
    }

    /// Whether the reason is part of any class, and asks for no action.
    pub fn is_routine(self) -> bool {
        self >= Self::Missing
    }
}

fn reasons(record: &Record) -> Vec<Reason> {
    let student = record.student;
    if student.attention.is_empty() {
        return Vec::new();
    }
    let mut reasons = Vec::new();
    for (result, mark) in record.marked() {
        match result.verdict {
            // Points that the teacher has set settle any verdict.
            _ if mark.overridden => {}
            Verdict::JudgeError | Verdict::Unclear => {
                reasons.push(Reason::Unsettled(result.verdict))
            }
            Verdict::Missing => reasons.push(Reason::Missing),
            Verdict::CompileError => reasons.push(Reason::CompileError),
            _ => {}
        }
    }
    reasons.extend(student.flags.iter().copied().map(Reason::Flag));
    if student.on_roster == Some(false) {
        reasons.push(Reason::NotOnRoster);
    }
    if !record.awaited_marks().is_empty() {
        reasons.push(Reason::Unmarked);
    }
    // Each reason so far has one note, so any further note is about something else.
    if student.attention.len() > reasons.len() {
        reasons.push(Reason::Other);
    }
    distinct(reasons)
}

/// The most pressing first. A student may be in several.
pub fn topics(records: &[Record]) -> Vec<Topic> {
    let mut all = Vec::new();
    for (place, record) in records.iter().enumerate() {
        all.extend(reasons(record).into_iter().map(|reason| (reason, place)));
    }
    grouped(all).into_iter().map(|(reason, students)| Topic { reason, students }).collect()
}

/// Each student of `topics` once, the most pressing first.
pub fn students(topics: &[Topic]) -> Vec<usize> {
    let mut seen = HashSet::new();
    topics
        .iter()
        .flat_map(|topic| &topic.students)
        .copied()
        .filter(|student| seen.insert(*student))
        .collect()
}

pub fn flag_text(flag: &ClassFlag) -> String {
    format!("{}: {}", flag.problem, flag.doubt)
}

/// What concerns the whole class: its flags, then its other notes.
pub fn class_notes(class: &Class) -> Vec<String> {
    class.flags.iter().map(flag_text).chain(class.notes.iter().cloned()).collect()
}

/// `50 → 100`.
pub fn change_text(change: &ChangedTotal) -> String {
    format!("{} → {}", grade_text(change.before), grade_text(change.after))
}

/// `7 of 9 students graded, 1 excused`.
pub fn graded_text(class: &Class) -> String {
    let graded =
        format!("{} of {} graded", class.graded(), plural(class.students.len(), "student"));
    match class.excused() {
        0 => graded,
        excused => format!("{graded}, {excused} {EXCUSED}"),
    }
}

pub fn grade_text(points: Option<f64>) -> String {
    points.map_or("no grade".to_owned(), |points| decimal(points, 2))
}
