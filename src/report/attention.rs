//! "For your attention": sorts a class's students by what the teacher has to do about them.

use std::collections::HashSet;

use super::wording;
use crate::model::{ChangedTotal, ClassFlag, DoubtKind, Record, Verdict};
use crate::support::groups::{distinct, grouped};
use crate::support::units::decimal;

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

    /// Its label, with the meaning of a verdict.
    pub fn title(self) -> String {
        let meaning = self.verdict().map(|verdict| format!(": {}", verdict.meaning()));
        format!("{}{}", self.label(), meaning.unwrap_or_default())
    }

    /// What to do, where the students' own notes do not say.
    pub fn advice(self) -> Option<&'static str> {
        match self {
            Self::Unsettled(Verdict::JudgeError) => Some(
                "JE is not the student's fault, and leaves the grade empty: mend its cause, and grade again",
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

    /// Whether it is part of any class, and asks for no action.
    pub fn is_routine(self) -> bool {
        self >= Self::Missing
    }
}

fn reasons(record: &Record) -> Vec<Reason> {
    let student = record.student;
    let unsettled = record.marked().filter(|(_, mark)| !mark.overridden);
    let verdicts = unsettled.filter_map(|(result, _)| match result.verdict {
        Verdict::JudgeError | Verdict::Unclear => Some(Reason::Unsettled(result.verdict)),
        Verdict::Missing => Some(Reason::Missing),
        Verdict::CompileError => Some(Reason::CompileError),
        _ => None,
    });
    let mut reasons: Vec<_> = verdicts.collect();
    reasons.extend(student.flags.iter().copied().map(Reason::Flag));
    reasons.extend((student.on_roster == Some(false)).then_some(Reason::NotOnRoster));
    reasons.extend((!record.awaited_marks().is_empty()).then_some(Reason::Unmarked));
    // Each of those has one note, so any further note is about something else.
    reasons.extend((student.attention.len() > reasons.len()).then_some(Reason::Other));
    if student.attention.is_empty() { Vec::new() } else { distinct(reasons) }
}

/// The most pressing first. A student may be in several.
pub fn topics(records: &[Record]) -> Vec<Topic> {
    let mut all = Vec::new();
    for (place, record) in records.iter().enumerate() {
        all.extend(reasons(record).into_iter().map(|reason| (reason, place)));
    }
    grouped(all)
        .into_iter()
        .map(|(reason, students)| Topic { reason, students })
        .collect::<Vec<_>>()
}

/// Each student of `topics` once, the most pressing first.
pub fn students(topics: &[Topic]) -> Vec<usize> {
    let mut seen = HashSet::new();
    topics
        .iter()
        .flat_map(|topic| &topic.students)
        .copied()
        .filter(|it| seen.insert(*it))
        .collect::<Vec<_>>()
}

pub fn flag_text(flag: &ClassFlag) -> String {
    format!("{}: {}", flag.problem, flag.doubt)
}

/// `50 → 100`.
pub fn change_text(change: &ChangedTotal) -> String {
    let total = |total: Option<f64>| total.map_or("no grade".to_owned(), |it| decimal(it, 2));
    format!("{} → {}", total(change.before), total(change.after))
}
