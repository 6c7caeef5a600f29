//! Chooses how to read each name at the top of a download, and so which layout the download has.
//!
//! A name may fit several platforms, or one in several ways. The other names and the roster decide.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Intake;
use super::listing::{ItemKind, TopItem};
use super::names::{is_zip, stem};
use super::platforms::Reading;
use crate::model::Layout;
use crate::support::groups::{counted, distinct};

/// The best reading of each name. A name that does not fit `--layout` has none.
pub fn choose<'n>(
    intake: &Intake,
    tops: &BTreeSet<TopItem<'n>>,
) -> BTreeMap<TopItem<'n>, Reading<'n>> {
    let mut chosen = best_platform_readings(intake, tops);
    let shared_ids = ids_with_several_names(chosen.values());
    for &top in tops {
        let Some(plain) = plain_reading(top, intake.layout) else { continue };
        let is_plain = match chosen.get(&top) {
            None => true,
            // Many a plain name fits Canvas by chance, as `ana_2024_1_hw.py` does.
            Some(reading) if reading.layout == Layout::Canvas => {
                intake.is_on_roster(stem(top.name))
                    || (shared_ids.contains(reading.id) && !intake.is_on_roster(reading.id))
            }
            Some(_) => false,
        };
        if is_plain {
            chosen.insert(top, plain);
        }
    }
    chosen
}

/// What speaks for a reading. The fields are compared in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Support {
    /// No other name holds Moodle's mark and a number by chance.
    is_moodle: bool,
    /// How many of the download's names can be read in the same layout.
    names_in_layout: usize,
    id_is_on_roster: bool,
    name_is_on_roster: bool,
}

fn best_platform_readings<'n>(
    intake: &Intake,
    tops: &BTreeSet<TopItem<'n>>,
) -> BTreeMap<TopItem<'n>, Reading<'n>> {
    let candidates: BTreeMap<_, _> =
        tops.iter().map(|&top| (top, intake.readings(top.name, top.kind))).collect();
    let names_by_layout = counted(
        candidates
            .values()
            .flat_map(|readings| distinct(readings.iter().map(|reading| reading.layout))),
    );
    let mut best = BTreeMap::new();
    for (top, readings) in candidates {
        // `max_by_key` takes the last of equals, and the likeliest reading is the first.
        let reading = readings.into_iter().rev().max_by_key(|reading| {
            let entry = intake.roster_entry(reading.id);
            Support {
                is_moodle: reading.layout == Layout::Moodle && !reading.id.is_empty(),
                names_in_layout: names_by_layout[&reading.layout],
                id_is_on_roster: entry.is_some(),
                name_is_on_roster: entry.is_some_and(|entry| entry.is_called(reading.name)),
            }
        });
        if let Some(reading) = reading {
            best.insert(top, reading);
        }
    }
    best
}

/// A number that follows several names is no Canvas user's.
fn ids_with_several_names<'r, 'n: 'r>(
    readings: impl Iterator<Item = &'r Reading<'n>>,
) -> HashSet<&'n str> {
    let mut first_names = HashMap::new();
    let mut ids = HashSet::new();
    for reading in readings.filter(|reading| reading.layout == Layout::Canvas) {
        let first_name = *first_names.entry(reading.id).or_insert(reading.name);
        if first_name != reading.name {
            ids.insert(reading.id);
        }
    }
    ids
}

/// Reads a name as nothing but a student's id, where `layout` allows that.
fn plain_reading(top: TopItem<'_>, layout: Option<Layout>) -> Option<Reading<'_>> {
    let name = top.name;
    match (layout, top.kind) {
        (None | Some(Layout::Folders), ItemKind::Folder) => {
            Some(Reading::new(Layout::Folders, name))
        }
        (Some(Layout::Folders), ItemKind::File) if is_zip(name) => {
            Some(Reading { file: name, ..Reading::new(Layout::Folders, stem(name)) })
        }
        (None | Some(Layout::Files), ItemKind::File) => {
            Some(Reading { file: name, ..Reading::new(Layout::Files, stem(name)) })
        }
        _ => None,
    }
}
