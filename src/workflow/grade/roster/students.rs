//! Who is in the class: everyone on the roster, and everyone who handed something in.

use std::collections::{BTreeMap, HashSet};

use super::{Roster, RosterEntry, normalized};
use crate::model::{Platform, Student};
use crate::support::text::natural_order;
use crate::workflow::grade::adjustments::Adjustments;
use crate::workflow::grade::intake::{HandIn, moodle_feedback_name};

/// Well below the 255 bytes that a file's name may have.
const LONGEST_NAME: usize = 160;

/// In the roster's order, then everyone else by id.
pub fn class_list(
    roster: Option<&Roster>,
    hand_ins: &BTreeMap<String, HandIn>,
    adjustments: &Adjustments,
) -> Vec<Student> {
    let listed =
        roster.iter().flat_map(|roster| &roster.students).map(|entry| (&entry.id, Some(entry)));
    let mut others: Vec<_> = hand_ins
        .keys()
        .filter(|id| roster.is_none_or(|roster| roster.find(id).is_none()))
        .collect();
    // Without a roster, only their team tells of those who handed in nothing themselves.
    let known: HashSet<_> = others.iter().map(|id| normalized(id)).collect();
    let members = adjustments.teams.members().filter(|_| roster.is_none());
    others.extend(members.filter(|id| !known.contains(&normalized(id))));
    others.sort_by(|one, other| natural_order(one, other));
    let upload = roster.and_then(|roster| roster.upload.as_ref());
    // Moodle sends a group's feedback by the group's number, which may be a participant's too.
    let goes_by_participant = upload.is_some_and(|sheet| sheet.platform == Platform::Moodle)
        && roster.is_some_and(|roster| !roster.has_groups)
        && hand_ins.values().all(|hand_in| hand_in.ownership.is_none());

    let mut file_names = FileNames::default();
    let everyone = listed.chain(others.into_iter().map(|id| (id, None))).enumerate();
    let student = |(place, (id, entry)): (usize, (&String, Option<&RosterEntry>))| {
        let hand_in = hand_ins.get(id);
        let name = entry.map(|entry| &entry.name).filter(|name| !name.is_empty());
        let name = name.or(hand_in.map(|hand_in| &hand_in.name)).cloned().unwrap_or_default();
        let from_download = hand_in.and_then(|hand_in| hand_in.feedback_upload_name.clone());
        let from_roster =
            || entry.filter(|_| goes_by_participant).map(|_| moodle_feedback_name(&name, id));
        let team = adjustments.teams.of(id);
        let ownership = hand_in.and_then(|hand_in| hand_in.ownership.clone());
        Student {
            id: id.clone(),
            feedback_upload_name: from_download.or_else(from_roster),
            name,
            school_id: entry.and_then(|entry| entry.school_id.clone()),
            place,
            file_name: file_names.claim(id),
            on_roster: roster.map(|_| entry.is_some()),
            team: team.map(|team| team.name.clone()),
            notes: team
                .map(|team| format!("team {}", team.name))
                .into_iter()
                .chain(ownership)
                .collect(),
            ..Student::default()
        }
    };
    everyone.map(student).collect::<Vec<_>>()
}

/// The names in one folder, each safe on any system and unlike the others in any letter case.
#[derive(Default)]
pub struct FileNames(HashSet<String>);

impl FileNames {
    pub fn claim(&mut self, wanted: &str) -> String {
        let wanted =
            &wanted[wanted.ceil_char_boundary(wanted.len().saturating_sub(LONGEST_NAME))..];
        let is_unsafe = |(at, c): (usize, char)| {
            c.is_control() || "/\\:*?\"<>|".contains(c) || (at, c) == (0, '.')
        };
        let plain: String =
            wanted.char_indices().map(|part| if is_unsafe(part) { '_' } else { part.1 }).collect();
        let mut name = plain.clone();
        for number in 2.. {
            if !name.is_empty() && self.0.insert(name.to_lowercase()) {
                break;
            }
            name = format!("{plain}~{number}");
        }
        name
    }
}
