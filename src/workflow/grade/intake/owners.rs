//! Works out whose each item of a download is, and so which layout the download has.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Intake;
use super::hand_in::HandIn;
use super::layout::split;
use super::listing::{Content, Item};
use super::names::{is_number, is_zip, stem};
use super::platforms::PlatformName;
use super::unpack::StudentItem;
use crate::model::Layout;
use crate::support::groups::{counted, distinct};
use crate::support::text::visible;
use crate::workflow::grade::adjustments::Team;
use crate::workflow::grade::roster::{RosterEntry, name_words};

#[derive(Default)]
pub struct Sorted {
    /// By their owners' ids, of which a group has several. The hand-ins hold no files yet.
    pub works: BTreeMap<Vec<String>, (HandIn, Vec<StudentItem>)>,
    /// On the items that are nobody's.
    pub notes: Vec<String>,
}

/// The name of a file or a folder at the top of the download, and whether it is a folder.
type Top<'a> = (&'a str, bool);

struct Owner {
    ids: Vec<String>,
    /// Why, where the item's name does not simply hold the id.
    reason: Option<String>,
}

impl Intake<'_> {
    pub(super) fn sort_by_owner(&self, mut items: Vec<Item>) -> Sorted {
        // A path that starts outside may still hold its owner's name, and is then refused as theirs.
        let tops: HashSet<_> = items.iter().map(|item| split(item).0.to_owned()).collect();
        for item in &mut items {
            let inner = item.name.trim_start_matches("../").trim_start_matches('/');
            if inner
                .split_once('/')
                .is_some_and(|(top, _)| tops.contains(top) || self.is_on_roster(top))
            {
                item.name = inner.to_owned();
            }
        }
        let (strays, items): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| self.has_no_owner(item));
        let top_of = |item: &Item| (split(item).0.to_owned(), split(item).1.is_some());
        let tops = distinct(items.iter().map(top_of));
        let names = self.read_names(tops.iter().map(|(top, is_folder)| (top.as_str(), *is_folder)));
        let mut owners = self.owners(&names);

        let mut sorted = Sorted::default();
        let has_index = names.values().any(|name| name.layout == Layout::Brightspace);
        for item in strays.iter().filter(|item| !(has_index && item.name == "index.html")) {
            sorted.notes.push(match &item.content {
                Content::Refused(fault) => format!("{fault}, and is no student's: passed over"),
                _ => format!("`{}` is no student's: passed over", visible(item.name.as_bytes())),
            });
        }
        for (top, is_folder) in &tops {
            let why = match (owners.get(&(top, *is_folder)), self.layout) {
                (Some(owner), _) if owner.ids.is_empty() => "is the staff's".to_owned(),
                (None, Some(layout)) => format!("does not fit --layout {layout}"),
                _ => continue,
            };
            sorted.notes.push(format!("`{}` {why}: passed over", visible(top.as_bytes())));
        }
        owners.retain(|_, owner| !owner.ids.is_empty());
        for item in items {
            let Ok(place) = tops.binary_search(&top_of(&item)) else { continue };
            let (top, is_folder) = &tops[place];
            let top = (top.as_str(), *is_folder);
            let Some((owner, name)) = owners.get(&top).zip(names.get(&top)) else { continue };
            let (hand_in, own) = sorted.works.entry(owner.ids.clone()).or_default();
            if hand_in.layout.is_none() || hand_in.name.is_empty() && !name.name.is_empty() {
                (hand_in.layout, hand_in.name) = (Some(name.layout), name.name.to_owned());
                hand_in.ownership.clone_from(&owner.reason);
            }
            hand_in.late |= name.late;
            hand_in.feedback_upload_name =
                hand_in.feedback_upload_name.take().max(name.feedback_name());
            if !item.is_folder() {
                let parts = [name.file, split(&item).1.unwrap_or_default()];
                own.push(StudentItem {
                    name: parts.join("/").trim_matches('/').to_owned(),
                    original: item.name,
                    content: item.content,
                    attachment: name.attachment,
                    date: name.date.to_owned(),
                });
            }
        }
        sorted
    }

    /// The best reading of each name that has one. The rest of the download and the roster decide.
    fn read_names<'n>(
        &self,
        tops: impl Iterator<Item = Top<'n>>,
    ) -> BTreeMap<Top<'n>, PlatformName<'n>> {
        let readings: Vec<_> = tops.map(|top| (top, self.readings(top.0, top.1))).collect();
        let layouts = readings.iter().map(|(_, all)| distinct(all.iter().map(|it| it.layout)));
        let counts = counted(layouts.flatten());
        let best = |(top, readings): (Top<'n>, Vec<PlatformName<'n>>)| {
            let best = readings.into_iter().min_by_key(|reading| {
                let entry = self.roster.and_then(|roster| roster.find(reading.id));
                // No other name holds Moodle's mark by chance.
                let is_moodle = reading.layout == Layout::Moodle && !reading.id.is_empty();
                Reverse((
                    is_moodle,
                    counts.get(&reading.layout),
                    entry.map(|entry| entry.is_called(reading.name)),
                ))
            });
            (top, best)
        };
        let best: Vec<_> = readings.into_iter().map(best).collect();
        // A number that follows several names is no Canvas user's, as in `ana_2024_1_hw.py`.
        let mut names = HashMap::new();
        let canvas =
            best.iter().filter_map(|(_, best)| best.filter(|it| it.layout == Layout::Canvas));
        let shared = canvas.filter(|it| *names.entry(it.id).or_insert(it.name) != it.name);
        let shared: HashSet<_> = shared.map(|it| it.id).collect();
        let read = |(top, best): (Top<'n>, Option<PlatformName<'n>>)| {
            let (name, is_folder) = top;
            let plain = match self.layout {
                None | Some(Layout::Folders) if is_folder => {
                    Some(PlatformName::new(Layout::Folders, name, "", ""))
                }
                Some(Layout::Folders) if is_zip(name) => {
                    Some(PlatformName::new(Layout::Folders, stem(name), "", name))
                }
                None | Some(Layout::Files) if !is_folder => {
                    Some(PlatformName::new(Layout::Files, stem(name), "", name))
                }
                _ => None,
            };
            let is_plain = |best: &PlatformName| {
                best.layout == Layout::Canvas
                    && plain.is_some()
                    && (self.is_on_roster(stem(name))
                        || shared.contains(best.id) && !self.is_on_roster(best.id))
            };
            Some((top, best.filter(|best| !is_plain(best)).or(plain)?))
        };
        BTreeMap::from_iter(best.into_iter().filter_map(read))
    }

    fn owners<'n>(&self, names: &BTreeMap<Top<'n>, PlatformName<'n>>) -> BTreeMap<Top<'n>, Owner> {
        let of = |layout| names.values().filter(move |name| name.layout == layout);
        let clone_prefix = self.clone_prefix(&of(Layout::Folders).map(|name| name.id).collect());
        let title = self.assignment_title(&of(Layout::Blackboard).map(|name| name.id).collect());
        let namesakes = self.namesakes(of(Layout::Brightspace));
        let has_groups = self.roster.is_some_and(|roster| roster.has_groups)
            || of(Layout::Moodle).any(|name| !self.group(name).is_empty());
        let one = |id: &str| {
            let ids = match self.roster {
                Some(roster) if roster.find(id).is_none() && roster.is_staff(id) => Vec::new(),
                roster => {
                    vec![roster.and_then(|it| it.find(id)).map_or(id, |it| &it.id).to_owned()]
                }
            };
            Owner { ids, reason: None }
        };
        let owner = |name: &PlatformName| match name.layout {
            _ if let Some(team) = self.team(name, clone_prefix) => Owner {
                ids: team.members.clone(),
                reason: Some("handed in under the team's name".to_owned()),
            },
            Layout::Folders => one(name
                .id
                .strip_prefix(clone_prefix)
                .filter(|id| !id.is_empty())
                .unwrap_or(name.id)),
            Layout::Blackboard => one(&name.id[title.len()..]),
            Layout::Brightspace if let Some(entry) = namesakes.get(name.id) => Owner {
                ids: vec![entry.id.clone()],
                reason: Some(format!("Brightspace user {}, found on the roster by name", name.id)),
            },
            Layout::Moodle if let members @ [_, ..] = &self.group(name)[..] => Owner {
                ids: members.iter().map(|member| member.id.clone()).collect(),
                reason: Some(format!("the work of the group {}", name.name)),
            },
            Layout::Moodle if name.id.is_empty() => one(name.name),
            // A group's number must never be taken for the participant who has the same.
            Layout::Moodle if has_groups && !self.is_participant(name) => {
                one(&format!("{}_{}", name.name, name.id))
            }
            _ => one(name.id),
        };
        BTreeMap::from_iter(names.iter().map(|(top, name)| (*top, owner(name))))
    }

    /// The team that `name` is named for, where it is no student's.
    fn team(&self, name: &PlatformName, clone_prefix: &str) -> Option<&Team> {
        let teams = &self.adjustments.teams;
        let is_student = |id: &str| self.is_on_roster(id) || teams.of(id).is_some();
        match name.layout {
            Layout::Moodle if !self.is_participant(name) && self.group(name).is_empty() => {
                teams.named(name.name)
            }
            Layout::Folders | Layout::Files => {
                let id = name.id.strip_prefix(clone_prefix).unwrap_or(name.id);
                // A clone is called `<assignment>-<team>`.
                let ends = name.id.match_indices('-').map(|(at, _)| &name.id[at + 1..]);
                let mut names = [name.id].into_iter().chain(ends.filter(|it| !is_number(it)));
                names.find_map(|name| teams.named(name)).filter(|_| !is_student(id))
            }
            _ => None,
        }
    }

    fn is_participant(&self, name: &PlatformName) -> bool {
        self.roster
            .and_then(|roster| roster.find(name.id))
            .is_some_and(|it| it.is_called(name.name))
    }

    /// The members of the Moodle group that `name` is named for.
    fn group(&self, name: &PlatformName) -> Vec<&RosterEntry> {
        let roster = self.roster.filter(|_| !self.is_participant(name));
        roster.map(|roster| roster.group(name.name)).unwrap_or_default()
    }

    /// Brightspace's numbers are in none of its exports, so its users are found by their names,
    /// where just one user and one row have the name.
    fn namesakes<'n>(
        &self,
        names: impl Iterator<Item = &'n PlatformName<'n>>,
    ) -> HashMap<String, &RosterEntry> {
        let mut sides = HashMap::<_, (BTreeSet<_>, Vec<_>)>::new();
        for name in names {
            sides.entry(name_words(name.name)).or_default().0.insert(name.id);
        }
        let roster = self.roster.filter(|_| !sides.is_empty());
        for entry in roster.iter().flat_map(|roster| &roster.students) {
            sides.entry(name_words(&entry.name)).and_modify(|(_, entries)| entries.push(entry));
        }
        let pairs =
            sides.into_values().filter(|(ids, entries)| ids.len() == 1 && entries.len() == 1);
        let pairs = pairs.filter_map(|(ids, entries)| Some((ids.first()?.to_string(), entries[0])));
        pairs.filter(|(id, _)| !self.is_on_roster(id)).collect()
    }

    /// The `<assignment>-` of Git clones, if most folders have it and the roster has what follows.
    fn clone_prefix<'n>(&self, folders: &BTreeSet<&'n str>) -> &'n str {
        let mut matches = BTreeMap::<&str, usize>::new();
        for folder in folders.iter().filter(|folder| !self.is_on_roster(folder)) {
            for (prefix, login) in folder.match_indices('-').map(|(at, _)| folder.split_at(at + 1))
            {
                *matches.entry(prefix).or_default() += usize::from(self.is_on_roster(login));
            }
        }
        let best = matches.into_iter().rev().max_by_key(|&(_, count)| count);
        let is_shared =
            |prefix| folders.iter().filter(|it| it.starts_with(prefix)).count() * 2 > folders.len();
        best.filter(|&(prefix, count)| count > 0 && is_shared(prefix))
            .map_or("", |(prefix, _)| prefix)
    }

    /// The `<assignment>_` before Blackboard's user names, though both may hold a `_`: of the starts
    /// that all share, the one after which most are on the roster, and then the longest.
    fn assignment_title<'n>(&self, ids: &BTreeSet<&'n str>) -> &'n str {
        let first = ids.first().copied().unwrap_or_default();
        let starts = first.match_indices('_').map(|(at, _)| &first[..=at]);
        let shared =
            starts.filter(|start| ids.iter().all(|id| id.starts_with(start) && id != start));
        let known =
            |start: &&str| ids.iter().filter(|id| self.is_on_roster(&id[start.len()..])).count();
        shared.max_by_key(known).unwrap_or_default()
    }
}
