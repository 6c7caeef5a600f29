//! Who is in the class: everyone on the roster, and everyone who handed something in.

use std::collections::{BTreeMap, HashSet};

use super::ids::normalize_id;
use super::{Roster, RosterEntry};
use crate::model::{Platform, Student};
use crate::support::text::natural_order;
use crate::workflow::grade::adjustments::Adjustments;
use crate::workflow::grade::folder::file_names::FileNames;
use crate::workflow::grade::intake::{HandIn, Ownership, moodle_feedback_name};

/// In the roster's order, then everyone else by id.
pub fn class_list(
    roster: Option<&Roster>,
    hand_ins: &BTreeMap<String, HandIn>,
    adjustments: &Adjustments,
) -> Vec<Student> {
    let mut students = Vec::new();
    if let Some(roster) = roster {
        let feedback_by_participant = takes_feedback_by_participant(roster, hand_ins);
        for entry in &roster.students {
            let mut student = new_student(&entry.id, hand_ins.get(&entry.id), adjustments);
            add_roster_entry(&mut student, entry);
            if feedback_by_participant && student.feedback_upload_name.is_none() {
                student.feedback_upload_name = Some(moodle_feedback_name(&student.name, &entry.id));
            }
            students.push(student);
        }
    }
    for id in unlisted_ids(roster, hand_ins, adjustments) {
        let mut student = new_student(id, hand_ins.get(id), adjustments);
        if roster.is_some() {
            student.on_roster = Some(false);
        }
        students.push(student);
    }
    let mut file_names = FileNames::default();
    for (place, student) in students.iter_mut().enumerate() {
        student.place = place;
        student.file_name = file_names.claim(&student.id);
    }
    students
}

/// The ids of the students who are on no roster, in natural order.
fn unlisted_ids<'a>(
    roster: Option<&Roster>,
    hand_ins: &'a BTreeMap<String, HandIn>,
    adjustments: &'a Adjustments,
) -> Vec<&'a String> {
    let mut ids: Vec<_> = hand_ins.keys().collect();
    match roster {
        Some(roster) => ids.retain(|id| roster.find(id).is_none()),
        // Only their team tells of the students who handed in nothing themselves.
        None => {
            let known: HashSet<_> = ids.iter().map(|id| normalize_id(id)).collect();
            ids.extend(adjustments.teams.members().filter(|id| !known.contains(&normalize_id(id))));
        }
    }
    ids.sort_by(|one, other| natural_order(one, other));
    ids
}

/// Whether Moodle takes a feedback page under a participant's number. For group work it goes by
/// the group's number, which may be a participant's too.
fn takes_feedback_by_participant(roster: &Roster, hand_ins: &BTreeMap<String, HandIn>) -> bool {
    roster.platform() == Some(Platform::Moodle)
        && !roster.has_groups
        && hand_ins.values().all(|hand_in| hand_in.ownership.is_none())
}

/// A student as the download and the teams describe them.
fn new_student(id: &str, hand_in: Option<&HandIn>, adjustments: &Adjustments) -> Student {
    let mut student = Student { id: id.to_owned(), ..Student::default() };
    if let Some(team) = adjustments.teams.of(id) {
        student.team = Some(team.name.clone());
        student.notes.push(format!("team {}", team.name));
    }
    if let Some(hand_in) = hand_in {
        student.name = hand_in.name.clone();
        student.feedback_upload_name = hand_in.feedback_upload_name.clone();
        if let Some(ownership) = &hand_in.ownership {
            student.notes.push(ownership.to_string());
        }
        if let Some(Ownership::TeamName | Ownership::MoodleGroup(_)) = hand_in.ownership
            && hand_in.feedback_upload_name.is_some()
        {
            student.group = Some(hand_in.name.clone());
        }
    }
    student
}

fn add_roster_entry(student: &mut Student, entry: &RosterEntry) {
    student.on_roster = Some(true);
    student.school_id = entry.school_id.clone();
    if !entry.name.is_empty() {
        student.name = entry.name.clone();
    }
}
