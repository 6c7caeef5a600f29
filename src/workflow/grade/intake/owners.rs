//! Works out which students a name in a download stands for.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Intake;
use super::hand_in::Ownership;
use super::names::is_number;
use super::platforms::Reading;
use crate::model::Layout;
use crate::workflow::grade::adjustments::Team;
use crate::workflow::grade::roster::{RosterEntry, name_words};

pub enum Owner {
    /// One student, or the members of a group.
    Students {
        ids: Vec<String>,
        ownership: Option<Ownership>,
    },
    Staff,
}

/// What the names of a download show when they are taken together.
pub struct Owners<'a> {
    intake: &'a Intake<'a>,
    /// The `<assignment>-` before the logins in the names of Git clones, or nothing.
    clone_prefix: &'a str,
    /// The `<assignment>_` before Blackboard's user names.
    blackboard_prefix: &'a str,
    /// By Brightspace's number for the user.
    brightspace_users: HashMap<&'a str, &'a RosterEntry>,
    has_moodle_groups: bool,
}

impl<'a> Owners<'a> {
    pub fn new(intake: &'a Intake<'a>, readings: &[Reading<'a>]) -> Self {
        let in_layout = |layout| readings.iter().filter(move |reading| reading.layout == layout);
        let folders = in_layout(Layout::Folders).map(|reading| reading.id).collect();
        let blackboard_ids = in_layout(Layout::Blackboard).map(|reading| reading.id).collect();
        let has_moodle_groups = intake.roster.is_some_and(|roster| roster.has_groups)
            || in_layout(Layout::Moodle).any(|reading| !moodle_group(intake, reading).is_empty());
        Self {
            intake,
            clone_prefix: clone_prefix(intake, &folders),
            blackboard_prefix: blackboard_prefix(intake, &blackboard_ids),
            brightspace_users: brightspace_users(intake, in_layout(Layout::Brightspace)),
            has_moodle_groups,
        }
    }

    pub fn of(&self, reading: &Reading) -> Owner {
        if let Some(team) = self.team(reading) {
            let ids = team.members.clone();
            return Owner::Students { ids, ownership: Some(Ownership::TeamName) };
        }
        match reading.layout {
            Layout::Canvas | Layout::Files => self.person(reading.id),
            Layout::Folders => match reading.id.strip_prefix(self.clone_prefix) {
                Some(login) if !login.is_empty() => self.person(login),
                _ => self.person(reading.id),
            },
            Layout::Blackboard => self.person(&reading.id[self.blackboard_prefix.len()..]),
            Layout::Brightspace => match self.brightspace_users.get(reading.id) {
                Some(entry) => Owner::Students {
                    ids: vec![entry.id.clone()],
                    ownership: Some(Ownership::BrightspaceUser(reading.id.to_owned())),
                },
                None => self.person(reading.id),
            },
            Layout::Moodle => self.moodle_owner(reading),
        }
    }

    /// The one person with this id, under the roster's spelling of it.
    fn person(&self, id: &str) -> Owner {
        let id = match self.intake.roster_entry(id) {
            Some(entry) => entry.id.clone(),
            None if self.intake.is_staff(id) => return Owner::Staff,
            None => id.to_owned(),
        };
        Owner::Students { ids: vec![id], ownership: None }
    }

    fn moodle_owner(&self, reading: &Reading) -> Owner {
        let members = moodle_group(self.intake, reading);
        if !members.is_empty() {
            return Owner::Students {
                ids: members.iter().map(|member| member.id.clone()).collect(),
                ownership: Some(Ownership::MoodleGroup(reading.name.to_owned())),
            };
        }
        // Moodle's default group has no number.
        if reading.id.is_empty() {
            return self.person(reading.name);
        }
        // A group's number must never be taken for the participant who has the same.
        if self.has_moodle_groups && !is_moodle_participant(self.intake, reading) {
            return self.person(&format!("{}_{}", reading.name, reading.id));
        }
        self.person(reading.id)
    }

    /// The team of the adjustments that the item is named for, unless the name is a student's.
    fn team(&self, reading: &Reading) -> Option<&'a Team> {
        let intake = self.intake;
        let teams = &intake.adjustments.teams;
        match reading.layout {
            Layout::Moodle => {
                let is_known = is_moodle_participant(intake, reading)
                    || !moodle_group(intake, reading).is_empty();
                if is_known { None } else { teams.named(reading.name) }
            }
            Layout::Folders | Layout::Files => {
                let id = reading.id.strip_prefix(self.clone_prefix).unwrap_or(reading.id);
                if intake.is_on_roster(id) || teams.of(id).is_some() {
                    return None;
                }
                if let Some(team) = teams.named(reading.id) {
                    return Some(team);
                }
                // A clone is called `<assignment>-<team>`, and both parts may hold a `-`.
                let endings =
                    reading.id.match_indices('-').map(|(dash, _)| &reading.id[dash + 1..]);
                endings.filter(|ending| !is_number(ending)).find_map(|ending| teams.named(ending))
            }
            Layout::Canvas | Layout::Blackboard | Layout::Brightspace => None,
        }
    }
}

/// Whether the roster has a student with both this number and this name.
fn is_moodle_participant(intake: &Intake, reading: &Reading) -> bool {
    intake.roster_entry(reading.id).is_some_and(|entry| entry.is_called(reading.name))
}

/// The members of the roster's group that the item is named for, if there is one.
fn moodle_group<'a>(intake: &Intake<'a>, reading: &Reading) -> Vec<&'a RosterEntry> {
    match intake.roster {
        Some(roster) if !is_moodle_participant(intake, reading) => roster.group(reading.name),
        _ => Vec::new(),
    }
}

/// Brightspace's numbers are in none of its exports, so its users are found by their names, where
/// just one user and just one row of the roster have the name.
fn brightspace_users<'r, 'a: 'r>(
    intake: &Intake<'a>,
    readings: impl Iterator<Item = &'r Reading<'a>>,
) -> HashMap<&'a str, &'a RosterEntry> {
    #[derive(Default)]
    struct Namesakes<'a> {
        users: BTreeSet<&'a str>,
        entries: Vec<&'a RosterEntry>,
    }

    let Some(roster) = intake.roster else { return HashMap::new() };
    let mut by_name: HashMap<Vec<String>, Namesakes> = HashMap::new();
    for reading in readings {
        by_name.entry(name_words(reading.name)).or_default().users.insert(reading.id);
    }
    for entry in &roster.students {
        by_name.entry(name_words(&entry.name)).or_default().entries.push(entry);
    }
    let mut found = HashMap::new();
    for Namesakes { users, entries } in by_name.into_values() {
        let users: Vec<_> = users.into_iter().collect();
        if let (&[user], &[entry]) = (&users[..], &entries[..])
            && !intake.is_on_roster(user)
        {
            found.insert(user, entry);
        }
    }
    found
}

/// The `<assignment>-` of Git clones, if most folders have it and the roster has what follows.
fn clone_prefix<'a>(intake: &Intake, folders: &BTreeSet<&'a str>) -> &'a str {
    let mut logins_after: BTreeMap<&str, usize> = BTreeMap::new();
    for folder in folders.iter().filter(|folder| !intake.is_on_roster(folder)) {
        for (dash, _) in folder.match_indices('-') {
            let (prefix, login) = folder.split_at(dash + 1);
            if intake.is_on_roster(login) {
                *logins_after.entry(prefix).or_default() += 1;
            }
        }
    }
    // Of equals, the first in alphabetical order.
    let Some((prefix, _)) = logins_after.into_iter().rev().max_by_key(|&(_, count)| count) else {
        return "";
    };
    let with_prefix = folders.iter().filter(|folder| folder.starts_with(prefix)).count();
    if with_prefix * 2 > folders.len() { prefix } else { "" }
}

/// The `<assignment>_` before Blackboard's user names, though both may hold a `_`: of the prefixes
/// that all share, the one after which most are on the roster, and then the longest.
fn blackboard_prefix<'a>(intake: &Intake, ids: &BTreeSet<&'a str>) -> &'a str {
    let Some(first) = ids.first() else { return "" };
    first
        .match_indices('_')
        .map(|(underscore, _)| &first[..=underscore])
        .filter(|prefix| ids.iter().all(|id| id.starts_with(prefix) && id != prefix))
        .max_by_key(|prefix| {
            ids.iter().filter(|id| intake.is_on_roster(&id[prefix.len()..])).count()
        })
        .unwrap_or_default()
}
