//! Sorts the items of a download by their owners.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::hand_in::{HandIn, Ownership};
use super::layout::has_no_owner;
use super::listing::{Content, Item, TopItem};
use super::owners::{Owner, Owners};
use super::platforms::Reading;
use super::unpack::{PackedHandIn, StudentItem};
use super::{Intake, readings};
use crate::model::Layout;
use crate::support::text::visible;

pub struct SortedItems {
    /// By their owners' ids, of which a group has several.
    pub hand_ins: BTreeMap<Vec<String>, PackedHandIn>,
    /// On the items that are nobody's.
    pub notes: Vec<String>,
}

pub fn by_owner(intake: &Intake, mut items: Vec<Item>) -> SortedItems {
    strip_leading_escapes(intake, &mut items);
    let passive: Vec<_> = items.extract_if(.., |item| item.is_passive()).collect();
    let mut strays: Vec<_> = items.extract_if(.., |item| has_no_owner(intake, item)).collect();
    // The readings borrow from copies of the names, so that the items themselves can be moved.
    let copies: BTreeSet<_> =
        items.iter().map(Item::top).map(|top| (top.name.to_owned(), top.kind)).collect();
    let tops = copies.iter().map(|(name, kind)| TopItem { name, kind: *kind }).collect();
    let readings = readings::choose(intake, &tops);
    let all_readings: Vec<_> = readings.values().copied().collect();

    let is_brightspace = all_readings.iter().any(|reading| reading.layout == Layout::Brightspace);
    if is_brightspace {
        // Brightspace adds this page to every download.
        strays.retain(|stray| stray.name != "index.html");
    }
    let notes = strays.iter().map(note_on_stray).collect();
    let mut sorted = SortedItems { hand_ins: BTreeMap::new(), notes };

    let owners = Owners::new(intake, &all_readings);
    let mut ids_by_top = BTreeMap::new();
    for top in tops {
        let shown = visible(top.name.as_bytes());
        let Some(reading) = readings.get(&top) else {
            if let Some(layout) = intake.layout {
                sorted.notes.push(format!("`{shown}` does not fit --layout {layout}: passed over"));
            }
            continue;
        };
        match owners.of(reading) {
            Owner::Staff => sorted.notes.push(format!("`{shown}` is the staff's: passed over")),
            Owner::Students { ids, ownership } => {
                ids_by_top.insert(top, (ids, ownership));
            }
        }
    }

    for item in items.into_iter().chain(passive) {
        let top = item.top();
        let Some((ids, ownership)) = ids_by_top.get(&top) else { continue };
        let reading = &readings[&top];
        let packed = sorted.hand_ins.entry(ids.clone()).or_default();
        describe(&mut packed.hand_in, reading, ownership.as_ref());
        let is_extra = item.is_folder() || item.is_passive();
        let name = format!("{}/{}", reading.file, item.below_top());
        let own = StudentItem {
            name: name.trim_matches('/').to_owned(),
            attachment: reading.attachment,
            date: reading.date.to_owned(),
            original: item.name,
            content: item.content,
        };
        if is_extra {
            packed.extras.push(own);
        } else {
            packed.items.push(own);
        }
    }
    sorted
}

/// A path such as `../ana/main.py` still holds its owner's name, and is then refused as theirs.
fn strip_leading_escapes(intake: &Intake, items: &mut [Item]) {
    let tops: HashSet<_> = items.iter().map(|item| item.top().name.to_owned()).collect();
    for item in items {
        let inner = item.name.trim_start_matches("../").trim_start_matches('/');
        if let Some((top, _)) = inner.split_once('/')
            && (tops.contains(top) || intake.is_on_roster(top))
        {
            item.name = inner.to_owned();
        }
    }
}

fn note_on_stray(stray: &Item) -> String {
    match &stray.content {
        Content::Refused(fault) => format!("{fault}, and is no student's: passed over"),
        _ => format!("`{}` is no student's: passed over", visible(stray.name.as_bytes())),
    }
}

/// Adds to a hand-in what the name of one of its items says.
fn describe(hand_in: &mut HandIn, reading: &Reading, ownership: Option<&Ownership>) {
    let is_first = hand_in.layout.is_none();
    let is_first_with_name = hand_in.name.is_empty() && !reading.name.is_empty();
    if is_first || is_first_with_name {
        hand_in.layout = Some(reading.layout);
        hand_in.name = reading.name.to_owned();
        hand_in.ownership = ownership.cloned();
    }
    hand_in.late |= reading.late;
    hand_in.feedback_upload_name = hand_in.feedback_upload_name.take().max(reading.feedback_name());
}
